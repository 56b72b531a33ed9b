// What a Mac's C library has beyond glibc. It comes with CoreFoundation and every framework.
#pragma once

#include <dispatch/dispatch.h>
#include <pewter_nullability.h>
#include <pthread.h>

// The clock of mach_absolute_time.
#define CLOCK_UPTIME_RAW CLOCK_MONOTONIC

// Gives zero if there is no such clock.
static inline uint64_t clock_gettime_nsec_np(clockid_t clock) {
    struct timespec now;
    return clock_gettime(clock, &now) == 0 ? now.tv_sec * NSEC_PER_SEC + now.tv_nsec : 0;
}

// A quality of service is a hint, and all threads are treated alike.
static inline int pthread_set_qos_class_self_np(qos_class_t quality, int priority) {
    (void)quality, (void)priority;
    return 0;
}

#if !__GLIBC_PREREQ(2, 38)
static inline size_t strlcpy(char *to, const char *from, size_t size) {
    if (size) {
        *to = 0;
        strncat(to, from, size - 1);
    }
    return strlen(from);
}

static inline size_t strlcat(char *to, const char *from, size_t size) {
    size_t length = strnlen(to, size);
    return length + strlcpy(to + length, from, size - length);
}
#endif

#if defined(__OBJC__) && !defined(__unused)
#define __unused __attribute__((unused))
#endif
