// Objective-C++: exceptions of both languages, and objects of each inside the other's.
#include "exceptions.h"

#include <exception>
#include <memory>
#include <stdexcept>
#include <string>
#include <vector>

typedef NS_ENUM(NSInteger, Side) {
    SideLeft,
    SideRight
};
typedef NS_OPTIONS(NSUInteger, Marks) {
    MarkA = 1,
    MarkB = 2
};

@interface Mixed : Counted {
  @public
    std::vector<Counted *> children;
}
@property std::string title;
@end

@implementation Mixed
@end

static void instance_variables_are_constructed_and_destroyed() {
    Mixed *object = [Mixed new];
    object.title = std::string(100, 'x');
    object->children.push_back([Counted new]);
    CHECK(object.title.size() == 100 && living_count() == 2);
    Marks marks = MarkA | MarkB;
    CHECK(marks == 3 && sizeof(Side) == sizeof(NSInteger));
}

static void blocks_copy_cpp_objects() {
    auto shared = std::make_shared<int>(1);
    @autoreleasepool {
        __block std::string text = "a";
        NSArray *blocks = @[ [^{
          text += std::to_string(*shared);
        } copy] ];
        ((void (^)())blocks[0])();
        CHECK(text == "a1" && shared.use_count() > 1);
    }
    CHECK(shared.use_count() == 1);
}

static void each_language_catches_its_own() {
    std::string steps;
    try {
        @try {
            throw std::runtime_error("c");
        } @catch (id object) {
            steps += "x";
        } @finally {
            steps += "f";
        }
    } catch (const std::exception &error) {
        steps += error.what();
    }
    std::exception_ptr kept;
    try {
        throw_object(@"o");
    } catch (const std::exception &) {
        steps += "x";
    } catch (void *) {
        steps += "x";
    } catch (...) {
        kept = std::current_exception();
    }
    try {
        std::rethrow_exception(kept);
    } catch (NSString *text) {
        steps += text.UTF8String;
    }
    CHECK(steps == "fco" && std::uncaught_exceptions() == 0);
}

// It runs ahead of every constructor that has no priority, in this file or an earlier one.
static NSUInteger early_length;
__attribute__((constructor(200))) static void use_a_class_early() {
    early_length = [NSString stringWithFormat:@"%d", 123].length;
}

int main() {
    CHECK(early_length == 3);
    run_shared_tests();
    RUN(instance_variables_are_constructed_and_destroyed);
    RUN(blocks_copy_cpp_objects);
    RUN(each_language_catches_its_own);
}
