// What both devices need to know in order to run a partial threadgroup.
#pragma once

#include "ir/ir.h"

// Whether a kernel can tell how its threads are numbered, or which share a SIMD-group or a quad. If
// it cannot, a partial threadgroup may run as a whole one with some threads switched off.
static inline bool backend_sees_thread_numbers(const struct ir_shader *kernel) {
    const uint64_t numbers = UINT64_C(1) << IR_BUILTIN_THREAD_INDEX_IN_THREADGROUP |
                             UINT64_C(1) << IR_BUILTIN_SIMDGROUP_INDEX_IN_THREADGROUP |
                             UINT64_C(1) << IR_BUILTIN_THREAD_INDEX_IN_SIMDGROUP |
                             UINT64_C(1) << IR_BUILTIN_THREAD_INDEX_IN_QUADGROUP;
    return kernel->summary.uses_simdgroups || kernel->summary.uses_quads ||
           (kernel->summary.builtins & numbers);
}
