// Counting references by hand.
#include "check.h"

@interface Watched : Counted
@property(nonatomic, retain) id child;
@end

static int retains;

@implementation Watched
- (instancetype)retain {
    retains++;
    return [super retain];
}
- (void)dealloc {
    [[self retain] release];
    [_child release];
    [super dealloc];
}
@end

static void counts_go_up_and_down(void) {
    Counted *object = [Counted new];
    CHECK([object retain].retainCount == 2);
    [object release];
    CHECK(object.retainCount == 1);
    [object release];
    [@"a literal is not counted" release];
    [NSNull.null release];
    [Counted.class release];
}

static void an_overridden_retain_is_called(void) {
    Watched *object = [[Watched new] autorelease];
    object.child = [[Counted new] autorelease];
    [NSArray arrayWithObject:object];
    CHECK(retains == 1);
}

static void a_pool_empties_those_inside_it(void) {
    NSAutoreleasePool *outer = [[NSAutoreleasePool alloc] init];
    [[Counted new] autorelease];
    NSAutoreleasePool *inner = [NSAutoreleasePool new];
    for (int i = 0; i < 1000; i++) {
        [[Counted new] autorelease];
    }
    [inner release];
    CHECK(living_count() == 1);
    [NSAutoreleasePool new];
    [[Counted new] autorelease];
    [outer drain];
    CHECK(living_count() == 0);
}

static void *autorelease_without_a_pool(void *unused) {
    return [[Counted new] autorelease];
}

static void a_thread_releases_what_it_autoreleased(void) {
    pthread_t thread;
    void *result = NULL;
    pthread_create(&thread, NULL, autorelease_without_a_pool, NULL);
    pthread_join(thread, &result);
    CHECK(result && living_count() == 0);
}

typedef int (^Counter)(void);

static Counter copy_counter(void) {
    Counted *start = [Counted new];
    start.number = 5;
    __block int count = 0;
    Counter inner = ^{
      return ++count;
    };
    Counter counter = Block_copy(^{
      return start.number + inner();
    });
    [start release];
    count = 10;
    return counter;
}

static void copied_blocks_outlive_their_scope(void) {
    Counter counter = copy_counter();
    CHECK(counter() == 16 && counter() == 17 && [[counter copy] autorelease] == counter);
    Block_release(counter);
    CHECK(living_count() == 1);
}

int main(void) {
    RUN(counts_go_up_and_down);
    RUN(an_overridden_retain_is_called);
    RUN(a_pool_empties_those_inside_it);
    RUN(a_thread_releases_what_it_autoreleased);
    RUN(copied_blocks_outlive_their_scope);
}
