// Tests of exceptions that Objective-C and Objective-C++ must both pass, in different ways.
#pragma once

#include "check.h"

#include <objc/objc-sync.h>

__attribute__((noinline)) static void throw_object(id object) {
    NS_VALID_UNTIL_END_OF_SCOPE Counted *local = [Counted new];
    local.number = 1;
    @throw object;
}

static int clause_for(id object) {
    @try {
        throw_object(object);
    } @catch (NSException *exception) {
        return 1;
    } @catch (NSString *string) {
        return [string isEqual:object] ? 2 : 0;
    } @catch (id other) {
        return other == object ? 3 : 0;
    }
    return 0;
}

static void the_first_clause_that_matches_catches(void) {
    CHECK(clause_for([NSException exceptionWithName:@"a" reason:nil userInfo:nil]) == 1);
    CHECK(clause_for(@"tiny") == 2 && clause_for([@"text" mutableCopy]) == 2);
    CHECK(clause_for([Counted new]) == 3);
}

static void finally_runs_and_the_exception_goes_on(void) {
    NSMutableString *steps = [NSMutableString string];
    @try {
        @try {
            @try {
                @synchronized(steps) {
                    throw_object([Counted new]);
                }
            } @catch (NSString *string) {
                [steps appendString:@"x"];
            } @finally {
                [steps appendString:@"a"];
            }
        } @catch (Counted *object) {
            [steps appendString:@"b"];
            @throw;
        } @finally {
            [steps appendString:@"c"];
        }
    } @catch (...) {
        [steps appendString:@"d"];
    }
    CHECK_EQUAL(steps, @"abcd");
    CHECK(objc_sync_exit(steps) == OBJC_SYNC_NOT_OWNING_THREAD_ERROR);
}

static void say_goodbye(NSException *exception) {
    fprintf(stderr, "goodbye %s\n", exception.name.UTF8String);
}

static void an_uncaught_exception_is_described(void) {
    CHECK(ends_with(ABORTS, "goodbye Odd\npewter: uncaught exception Odd: 3 is odd", ^{
      NSSetUncaughtExceptionHandler(say_goodbye);
      [NSException raise:@"Odd" format:@"%d is odd", 3];
    }));
    CHECK(ends_with(ABORTS, "uncaught exception NSInternalInconsistencyException: not 2", ^{
      @try {
          NSCAssert(getpid() < 0, @"not %d", 2);
      } @finally {
          fputs("finally\n", stderr);
      }
    }));
}

static void run_shared_tests(void) {
    RUN(the_first_clause_that_matches_catches);
    RUN(finally_runs_and_the_exception_goes_on);
    RUN(an_uncaught_exception_is_described);
}
