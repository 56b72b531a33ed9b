// Assertions for test programs in Objective-C and C++.
#pragma once

#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

#define CHECK(...) check_that(!!(__VA_ARGS__), #__VA_ARGS__, __FILE__, __LINE__)

static inline void check_that(int holds, const char *text, const char *file, int line) {
    if (!holds) {
        fprintf(stderr, "%s:%d: this does not hold: %s\n", file, line, text);
        _exit(1);
    }
}

enum {
    ABORTS = 128 + SIGABRT,
    UNSUPPORTED = 3
};

// Runs the block in a child process, and looks for the text in its standard error.
static inline int ends_with(int wanted_status, const char *wanted_text, void (^block)(void)) {
    FILE *errors = tmpfile();
    pid_t child = fork();
    if (child == 0) {
        dup2(fileno(errors), STDERR_FILENO);
        block();
        _exit(0);
    }
    int status;
    waitpid(child, &status, 0);
    status = WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status);
    char text[1024] = "";
    rewind(errors);
    text[fread(text, 1, sizeof text - 1, errors)] = 0;
    fclose(errors);
    int matches = status == wanted_status && strstr(text, wanted_text);
    if (!matches) {
        fprintf(stderr, "status %d: %s\n", status, text);
    }
    return matches;
}

#ifdef __OBJC__
#import <Foundation/Foundation.h>

#define CHECK_EQUAL(actual, ...) check_equal(actual, __VA_ARGS__, __FILE__, __LINE__)

static inline void check_equal(id actual, id expected, const char *file, int line) {
    if (![expected isEqual:actual]) {
        NSLog(@"got %@, and not %@", actual, expected);
        check_that(0, "the objects are equal", file, line);
    }
}

#define CHECK_RAISES(wanted, ...)            \
    do {                                     \
        NSString *raised = nil;              \
        @try {                               \
            __VA_ARGS__;                     \
        } @catch (NSException * exception) { \
            raised = exception.name;         \
        }                                    \
        CHECK_EQUAL(raised, wanted);         \
    } while (0)

// Each test has a pool of its own, and must leave no Counted object alive.
#define RUN(test)                   \
    do {                            \
        @autoreleasepool {          \
            test();                 \
        }                           \
        CHECK(living_count() == 0); \
    } while (0)

static int living;

static inline int living_count(void) {
    return __atomic_load_n(&living, __ATOMIC_SEQ_CST);
}

@interface Counted : NSObject
@property int number;
@end

@implementation Counted
- (instancetype)init {
    __atomic_add_fetch(&living, 1, __ATOMIC_SEQ_CST);
    return [super init];
}
- (void)dealloc {
    __atomic_sub_fetch(&living, 1, __ATOMIC_SEQ_CST);
#if !__has_feature(objc_arc)
    [super dealloc];
#endif
}
@end
#endif
