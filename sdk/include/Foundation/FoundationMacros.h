// What Foundation.h gives that is written in Objective-C, and so must follow its classes.
#pragma once

#include <objc/message.h>

#ifndef MIN
#define MIN(a, b)                                  \
    ({                                             \
        __typeof__(a) ns_min_a = (a);              \
        __typeof__(b) ns_min_b = (b);              \
        ns_min_a < ns_min_b ? ns_min_a : ns_min_b; \
    })
#endif
#ifndef MAX
#define MAX(a, b)                                  \
    ({                                             \
        __typeof__(a) ns_max_a = (a);              \
        __typeof__(b) ns_max_b = (b);              \
        ns_max_a < ns_max_b ? ns_max_b : ns_max_a; \
    })
#endif
#ifndef ABS
#define ABS(a)                               \
    ({                                       \
        __typeof__(a) ns_abs_a = (a);        \
        ns_abs_a < 0 ? -ns_abs_a : ns_abs_a; \
    })
#endif

#ifdef NS_BLOCK_ASSERTIONS
#define NSAssert(condition, ...) \
    do {                         \
    } while (0)
#else
#define NSAssert(condition, ...)                                                                   \
    do {                                                                                           \
        if (!(condition)) {                                                                        \
            NSLog(@"*** Assertion failure in %s, %s:%d", __PRETTY_FUNCTION__, __FILE__, __LINE__); \
            [NSException raise:NSInternalInconsistencyException format:__VA_ARGS__];               \
        }                                                                                          \
    } while (0)
#endif
#define NSParameterAssert(condition) \
    NSAssert(condition, @"Invalid parameter not satisfying: %s", #condition)
#define NSAssert1 NSAssert
#define NSAssert2 NSAssert
#define NSAssert3 NSAssert
#define NSCAssert NSAssert
#define NSCAssert1 NSAssert
#define NSCAssert2 NSAssert
#define NSCParameterAssert NSParameterAssert

#define NSLocalizedString(key, comment) \
    [NSBundle.mainBundle localizedStringForKey:(key) value:@"" table:nil]

#if __has_feature(objc_arc)
static inline CF_RETURNS_RETAINED CFTypeRef CFBridgingRetain(id object) {
    return (__bridge_retained CFTypeRef)object;
}

static inline id CFBridgingRelease(CFTypeRef __attribute__((cf_consumed)) object) {
    return (__bridge_transfer id)object;
}
#else
static inline CFTypeRef CFBridgingRetain(id object) {
    return (CFTypeRef)[object retain];
}

static inline id CFBridgingRelease(CFTypeRef object) {
    return [(id)object autorelease];
}
#endif

// A Mac's <sys/cdefs.h> has these.
#ifndef __unused
#define __unused __attribute__((unused))
#endif
#ifndef __deprecated
#define __deprecated __attribute__((deprecated))
#endif
