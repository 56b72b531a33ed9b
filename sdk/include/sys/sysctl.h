// Facts about the machine, by their names on a Mac. Any other name fails with ENOENT.
#pragma once

#include <objc/objc.h>
#include <sys/types.h>

#define CTL_HW 6
#define HW_NCPU 3
#define HW_PAGESIZE 7
#define HW_MEMSIZE 24
#define HW_AVAILCPU 25

OBJC_EXPORT int sysctlbyname(const char *name, void *value, size_t *size, void *new_value,
                             size_t new_size);
// glibc still has a function of this name, which always fails.
OBJC_EXPORT int sysctl(int *name, unsigned name_length, void *value, size_t *size, void *new_value,
                       size_t new_size) __asm__("pewter_sysctl");
