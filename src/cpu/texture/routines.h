// The texture routines that are built for each instruction set.
#pragma once

#include "cpu/isa.h"
#include "cpu/texture/texture.h"

#define CPU_TEXTURE_PARAMETERS                                                                 \
    (const struct cpu_texture *texture, uint64_t sampler, uint64_t operation, uint32_t active, \
     struct cpu_texture_frame *frame)

CPU_SIMD_DECLARE(void, cpu_texture_sample, CPU_TEXTURE_PARAMETERS);
CPU_SIMD_DECLARE(void, cpu_texture_sample_plane, CPU_TEXTURE_PARAMETERS);
CPU_SIMD_DECLARE(void, cpu_texture_sample_borderless, CPU_TEXTURE_PARAMETERS);
CPU_SIMD_DECLARE(void, cpu_texture_sample_ellipses, CPU_TEXTURE_PARAMETERS);
CPU_SIMD_DECLARE(void, cpu_texture_gather, CPU_TEXTURE_PARAMETERS);
CPU_SIMD_DECLARE(void, cpu_texture_level_of_detail, CPU_TEXTURE_PARAMETERS);
CPU_SIMD_DECLARE(void, cpu_texture_read, CPU_TEXTURE_PARAMETERS);
CPU_SIMD_DECLARE(void, cpu_texture_settled_sample, CPU_TEXTURE_PARAMETERS);
CPU_SIMD_DECLARE(void, cpu_texture_settled_gather, CPU_TEXTURE_PARAMETERS);
CPU_SIMD_DECLARE(void, cpu_texture_settled_read, CPU_TEXTURE_PARAMETERS);
CPU_SIMD_DECLARE(void, cpu_texture_write, CPU_TEXTURE_PARAMETERS);
CPU_SIMD_DECLARE(void, cpu_texture_atomic, CPU_TEXTURE_PARAMETERS);

// Lists the texels that a write or an atomic would change, and returns how many.
CPU_SIMD_DECLARE(size_t, cpu_texture_locate,
                 (const struct cpu_texture *texture, union cpu_texture_operation operation,
                  uint32_t active, const struct cpu_texture_frame *frame,
                  uint8_t *texels[IR_LANE_COUNT]));

static inline bool cpu_texture_has(union cpu_texture_operation operation,
                                   enum ir_texture_operand operand) {
    return operation.present >> operand & 1;
}

// An argument buffer can hand any texture to any instruction. If this one does not fit, the results
// are zeros and the routine must return.
static inline bool cpu_texture_refuses(const struct cpu_texture *texture,
                                       union cpu_texture_operation operation,
                                       struct cpu_texture_frame *frame) {
    if (texture->data && texture->shape == operation.shape) {
        return false;
    }
    __builtin_memset(frame->results, 0, sizeof frame->results);
    return true;
}
