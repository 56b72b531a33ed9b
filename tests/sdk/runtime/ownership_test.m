// ARC: strong and weak references, blocks and associated objects, on one thread and on several.
#include "check.h"

@interface Holder : Counted
@property id strong;
@property(weak) id weak;
@property(copy) int (^block)(void);
@end

static bool was_nil_in_dealloc;

@implementation Holder
- (void)dealloc {
    was_nil_in_dealloc = self.weak == nil;
}
@end

@interface Slow : NSObject
@end

static int initialisations;

@implementation Slow
+ (void)initialize {
    usleep(20000);
    initialisations++;
}
+ (int)count {
    return initialisations;
}
@end

static void on_threads(void (^block)(size_t index)) {
    dispatch_group_t group = dispatch_group_create();
    for (size_t i = 0; i < 4; i++) {
        dispatch_group_async(group, dispatch_get_global_queue(0, 0), ^{
          block(i);
        });
    }
    dispatch_group_wait(group, DISPATCH_TIME_FOREVER);
}

__attribute__((noinline)) Counted *make_counted(void) {
    return [Counted new];
}

static void results_do_not_linger_in_the_pool(void) {
    for (int i = 0; i < 100; i++) {
        make_counted().number = i;
    }
    CHECK(living_count() == 0);
}

static void weak_references_become_nil(void) {
    __weak id weak, copy, literal = @"a literal that never goes";
    @autoreleasepool {
        NS_VALID_UNTIL_END_OF_SCOPE Holder *holder = [Holder new];
        weak = holder.weak = holder;
        copy = weak;
        CHECK(weak == holder && copy == holder);
    }
    CHECK(!weak && !copy && literal && was_nil_in_dealloc);
}

static void blocks_own_what_they_capture(void) {
    Holder *holder = [Holder new];
    __block int calls = 0;
    __weak id weak_block;
    @autoreleasepool {
        Counted *captured = [Counted new];
        captured.number = 10;
        __block Counted *replaced = [Counted new];
        holder.block = ^{
          replaced = [Counted new];
          return captured.number + ++calls;
        };
        weak_block = holder.block;
    }
    @autoreleasepool {
        CHECK(holder.block() == 11 && holder.block() == 12 && calls == 2 && weak_block);
        int (^from_array)(void) = @[ holder.block ][0];
        CHECK(from_array() == 13 && living_count() == 3);
    }
    holder.block = nil;
    CHECK(!weak_block && holder.number == 0 && living_count() <= 1);
}

static void associated_objects_go_with_their_owner(void) {
    static char key;
    NS_VALID_UNTIL_END_OF_SCOPE NSObject *owner = [NSObject new];
    objc_setAssociatedObject(owner, &key, [Counted new], OBJC_ASSOCIATION_RETAIN);
    objc_setAssociatedObject(owner, &key, [Counted new], OBJC_ASSOCIATION_RETAIN_NONATOMIC);
    NSMutableString *text = [@"a" mutableCopy];
    objc_setAssociatedObject(owner, NULL, text, OBJC_ASSOCIATION_COPY);
    [text appendString:@"b"];
    CHECK(living_count() == 1);
    CHECK_EQUAL(objc_getAssociatedObject(owner, NULL), @"a");
}

static void core_foundation_shares_the_count(void) {
    CFTypeRef bridged = CFBridgingRetain([Counted new]);
    CFRelease(CFRetain(bridged));
    CHECK(living_count() == 1 && CFGetRetainCount(bridged) == 1);
    CFBridgingRelease(bridged);
    CHECK_EQUAL((__bridge NSString *)CFSTR("naïve"), @"naïve");
}

static void threads_share_objects(void) {
    Holder *holder = [Holder new];
    __block int total = 0;
    on_threads(^(size_t index) {
      CHECK([Slow count] == 1);
      for (int i = 0; i < 20000; i++) {
          @autoreleasepool {
              Counted *object = [Counted new];
              object.number = 7;
              holder.weak = object;
              holder.strong = i % 2 ? object : nil;
              Counted *weak = holder.weak, *strong = holder.strong;
              CHECK((!weak || weak.number == 7) && (!strong || strong.number == 7));
              @synchronized(holder) {
                  @synchronized(holder) {
                      total++;
                  }
              }
          }
      }
    });
    CHECK(total == 80000);
}

int main(void) {
    RUN(results_do_not_linger_in_the_pool);
    RUN(weak_references_become_nil);
    RUN(blocks_own_what_they_capture);
    RUN(associated_objects_go_with_their_owner);
    RUN(core_foundation_shares_the_count);
    RUN(threads_share_objects);
}
