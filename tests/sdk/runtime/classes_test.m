// Classes, messages, categories, protocols, properties and introspection.
#include "check.h"
#include <objc/runtime.h>

typedef float Wide __attribute__((vector_size(32)));
typedef struct {
    long values[5];
} Large;
typedef NS_ENUM(uint8_t, Side) {
    SideLeft,
    SideRight
};
typedef NS_OPTIONS(NSUInteger, Marks) {
    MarkA = 1,
    MarkB = 2
};

static char events[16];

static void note(char event) {
    events[strlen(events)] = event;
}

@protocol Named <NSObject>
- (NSString *)name;
@end
@protocol Shape <Named>
@optional
- (int)corners;
@end

@interface Base : Counted <Shape> {
  @public
    char first;
}
@property(copy) NSString *name;
@property Large large;
@end

@interface Derived : Base {
  @public
    char packed;
    unsigned low : 3, high : 20;
    Wide wide;
    short last;
}
@property(nonatomic) id child;
@end

@implementation Derived
+ (void)load {
    note('D');
}
- (NSString *)name {
    return [super.name stringByAppendingString:@"!"];
}
- (double)sum:(int)a b:(long)b c:(char)c d:(short)d e:(long)e f:(double)f g:(float)g h:(Large)h {
    return a + b + c + d + e + f + g + h.values[4];
}
@end

@implementation Base {
    double hidden;
}
+ (void)load {
    note('B');
}
+ (void)initialize {
    note(self == Base.class ? 'b' : 'd');
}
- (int)one {
    return 1;
}
- (int)two {
    return 2;
}
@end

@interface NSString (Shouting) <Named>
@end
@implementation NSString (Shouting)
+ (void)load {
    note('C');
}
- (NSString *)name {
    return self.uppercaseString;
}
@end

static int answer(id self, SEL selector) {
    return 42;
}

@interface Dynamic : NSObject
@property id helper;
@end
@implementation Dynamic
+ (BOOL)resolveInstanceMethod:(SEL)selector {
    return sel_isEqual(selector, @selector(corners)) &&
           class_addMethod(self, selector, (IMP)answer, "i@:");
}
- (id)forwardingTargetForSelector:(SEL)selector {
    return self.helper;
}
@end

static void classes_load_and_initialise_in_order(void) {
    CHECK(strcmp(events, "BDC") == 0);
    [Derived class];
    [Derived class];
    CHECK(strcmp(events, "BDCbd") == 0);
}

static void instance_variables_do_not_overlap(void) {
    Derived *object = [Derived new];
    object.number = -1;
    object.large = (Large){{1, 2, 3, 4, 5}};
    object->first = 1, object->packed = 2, object->low = 5, object->high = 99999, object->last = 7;
    object->wide = (Wide){1, 2, 3, 4, 5, 6, 7, 8};
    object.child = [Counted new];
    CHECK((uintptr_t)&object->wide % 32 == 0 && object->wide[0] == 1 && object->wide[7] == 8);
    CHECK(object->first == 1 && object->packed == 2 && object->low == 5 && object->high == 99999);
    CHECK(object->last == 7 && object.number == -1 && object.large.values[4] == 5);
    CHECK(CFGetRetainCount((__bridge CFTypeRef)object) < 4);
    CHECK(sizeof(Side) == 1 && (Marks)(MarkA | MarkB) == 3);
}

static void messages_keep_their_arguments(void) {
    Derived *object = [Derived new];
    // The first misses the cache, and the second hits it.
    for (int i = 0; i < 2; i++) {
        CHECK([object sum:1 b:2 c:4 d:8 e:16 f:0.5 g:0.25f h:(Large){{0, 0, 0, 0, 32}}] == 63.75);
    }
    object = nil;
    CHECK(object.number == 0 && object.name == nil && object.large.values[4] == 0);
    CHECK([(NSNumber *)nil doubleValue] == 0);
}

static void properties_follow_their_attributes(void) {
    NSMutableString *name = [@"cube" mutableCopy];
    Derived *object = [Derived new];
    object.name = name;
    [name appendString:@"s"];
    CHECK_EQUAL(object.name, @"cube!");
}

static void protocols_and_categories_are_known(void) {
    CHECK_EQUAL(@"tiny".name, @"TINY");
    CHECK_EQUAL(@"a longer literal".name, @"A LONGER LITERAL");
    CHECK([@"" conformsToProtocol:@protocol(Named)] && ![@"" conformsToProtocol:@protocol(Shape)]);
    CHECK([Derived conformsToProtocol:@protocol(Named)]);
    CHECK([@[] conformsToProtocol:@protocol(NSFastEnumeration)]);
    CHECK(objc_getProtocol("Shape") == @protocol(Shape));
    CHECK(objc_getProtocol("NSCopying") == @protocol(NSCopying) && !objc_getProtocol("Absent"));
    CHECK(![[Base new] respondsToSelector:@selector(corners)]);
}

static void classes_describe_themselves(void) {
    Derived *object = [Derived new];
    CHECK([object isKindOfClass:Base.class] && ![object isMemberOfClass:Base.class]);
    CHECK(NSClassFromString(@"Derived") == Derived.class && Derived.superclass == Base.class);
    CHECK(class_isMetaClass(object_getClass(Derived.class)) &&
          [Derived isKindOfClass:NSObject.class]);
    CHECK([object.description hasPrefix:@"<Derived: 0x"]);
    CHECK_EQUAL(NSStringFromSelector(@selector(setChild:)), @"setChild:");
    CHECK(strstr(property_getAttributes(class_getProperty(Derived.class, "name")), ",C"));
    unsigned count;
    Ivar *ivars = class_copyIvarList(Derived.class, &count);
    CHECK(count == 6 && strcmp(ivar_getName(ivars[5]), "_child") == 0 && !ivars[6]);
    object_setIvar(object, ivars[5], [Counted new]);
    CHECK(object.child && object.child == object_getIvar(object, ivars[5]));
    free(ivars);
}

static void methods_can_be_changed(void) {
    Derived *object = [Derived new];
    CHECK([object one] == 1 && [object two] == 2);
    method_exchangeImplementations(class_getInstanceMethod(Base.class, @selector(one)),
                                   class_getInstanceMethod(Base.class, @selector(two)));
    CHECK([object one] == 2 && [object two] == 1);
    CHECK(!class_replaceMethod(Derived.class, @selector(one), (IMP)answer, "i@:"));
    CHECK([object one] == 42 && [[Base new] one] == 2);
}

static void classes_can_be_made(void) {
    Class made = objc_allocateClassPair(Base.class, "Made", 0);
    CHECK(class_addIvar(made, "extra", sizeof(double), 3, "d"));
    CHECK(class_addMethod(made, sel_registerName("corners"), (IMP)answer, "i@:"));
    CHECK(!objc_getClass("Made"));
    objc_registerClassPair(made);
    CHECK(!objc_allocateClassPair(Base.class, "Made", 0) &&
          !class_addIvar(made, "late", 1, 0, "c"));
    CHECK([[NSClassFromString(@"Made") new] corners] == 42);
    CHECK(ivar_getOffset(class_getInstanceVariable(made, "extra")) >=
          class_getInstanceSize(Base.class));
}

static void missing_methods_are_resolved_or_forwarded(void) {
    Dynamic *object = [Dynamic new];
    CHECK([(id<Shape>)object corners] == 42);
    Base *helper = object.helper = [Base new];
    helper.large = (Large){{0, 0, 0, 0, 9}};
    [(Base *)object setNumber:7];
    CHECK(helper.number == 7 && [(Base *)object large].values[4] == 9);
    CHECK(ends_with(UNSUPPORTED, "pewter: -[NSArray corners] is not implemented", ^{
      [(id) @[] corners];
    }));
    CHECK(ends_with(UNSUPPORTED, "pewter: +[NSString one] is not implemented", ^{
      [(id)NSString.class one];
    }));
}

static void keys_reach_properties(void) {
    Derived *object = [Derived new];
    [object setValue:[Counted new] forKey:@"child"];
    [object.child setValue:@-7.5 forKey:@"number"];
    CHECK([object.child number] == -7);
    CHECK_EQUAL([@[ object ] valueForKeyPath:@"child.number"], @[ @-7 ]);
    CHECK_EQUAL([@"four" valueForKey:@"length"], @4);
    CHECK_RAISES(@"NSUnknownKeyException", [object valueForKey:@"absent"]);
}

int main(void) {
    RUN(classes_load_and_initialise_in_order);
    RUN(instance_variables_do_not_overlap);
    RUN(messages_keep_their_arguments);
    RUN(properties_follow_their_attributes);
    RUN(protocols_and_categories_are_known);
    RUN(classes_describe_themselves);
    RUN(keys_reach_properties);
    RUN(methods_can_be_changed);
    RUN(classes_can_be_made);
    RUN(missing_methods_are_resolved_or_forwarded);
}
