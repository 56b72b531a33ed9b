#include "base/numbers/denormals.h"

#include <fpu_control.h>

#ifdef __x86_64__
#define FLUSHING 0x8040 // In MXCSR: flush to zero, and denormals are zero.
#define GET_MODE(mode) ((mode) = __builtin_ia32_stmxcsr())
#define SET_MODE(mode) __builtin_ia32_ldmxcsr((uint32_t)(mode))
#else
#define FLUSHING (1 << 24) // In AArch64's FPCR: flush to zero, which covers operands too.
#define GET_MODE(mode) _FPU_GETCW(mode)
#define SET_MODE(mode) _FPU_SETCW(mode)
#endif

uint64_t denormals_flush(void) {
    uint64_t mode;
    GET_MODE(mode);
    SET_MODE(mode | FLUSHING);
    return mode;
}

void denormals_restore(const uint64_t *mode) {
    SET_MODE(*mode);
}
