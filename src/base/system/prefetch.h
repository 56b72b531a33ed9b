// Asks for a cache line that is about to be written.
#pragma once

#include <stdint.h>

// The address need not be valid. For plain x86-64 the compiler would only ask to read, which leaves
// the store to take the line from the other cores. Processors without the instruction ignore it.
static inline void prefetch_for_writing(uintptr_t address) {
#ifdef __x86_64__
    __asm__ volatile("prefetchw (%0)" : : "r"(address));
#else
    __builtin_prefetch((const void *)address, 1);
#endif
}
