// Finds the texels that a texture instruction touches. For a sample, that is the nearest one: a
// filter reads more, but a race is reported only where it is certain.
#include "cpu/validation/races/races.h"

#include "cpu/texture/routines.h"
#include "ir/interface/sampler.h"

static uint32_t locate(const struct cpu_texture *texture, union cpu_texture_operation operation,
                       uint32_t lanes, const struct cpu_texture_frame *frame, int64_t *offsets) {
    uint8_t *texels[IR_LANE_COUNT];
    size_t count = CPU_SIMD_SELECT(cpu_texture_locate)(texture, operation, lanes, frame, texels);
    bool are_inside = count == (size_t)__builtin_popcount(lanes);
    uint8_t *const *next = texels;
    CPU_FOR_EACH_LANE(lane, lanes) {
        if (are_inside) {
            offsets[lane] = *next++ - texture->data;
        } else if (CPU_SIMD_SELECT(cpu_texture_locate)(texture, operation, 1U << lane, frame,
                                                       texels)) {
            offsets[lane] = texels[0] - texture->data;
        } else {
            lanes &= ~(1U << lane);
        }
    }
    return lanes;
}

// The settled routines touch the same texels as the plain ones.
static bool is_gather(const struct cpu_texel_access *access) {
    return access->routine == CPU_TEXTURE_GATHER || access->routine == CPU_TEXTURE_SETTLED_GATHER;
}

static bool is_sample(const struct cpu_texel_access *access) {
    return access->routine == CPU_TEXTURE_SAMPLE || access->routine == CPU_TEXTURE_SETTLED_SAMPLE;
}

// A level that a sample is sure to read, or -1.
static int32_t level_of_sample(const struct cpu_shader_worker *worker,
                               union cpu_texture_operation operation, uint32_t lane) {
    const struct cpu_texel_access *access = &worker->texel_access;
    union ir_sampler sampler = {access->sampler};
    if (access->texture->level_count == 1 || sampler.mip_filter == IR_MIP_NONE ||
        is_gather(access)) {
        return 0;
    }
    bool has_level = operation.present >> IR_OPERAND_LEVEL & 1;
    uint32_t adjustments =
        1U << IR_OPERAND_BIAS | 1U << IR_OPERAND_MINIMUM_LEVEL | 1U << IR_OPERAND_GRADIENT_X;
    if ((operation.is_in_quads && !has_level) || (operation.present & adjustments) ||
        sampler.minimum_level) {
        return -1;
    }
    float level = has_level ? worker->scratch.texture.operands[IR_OPERAND_LEVEL].floats[lane] : 0;
    bool is_plain = level >= 0 && level * IR_SAMPLER_LEVEL_SCALE <= (float)sampler.maximum_level &&
                    level == (float)(int32_t)level;
    return is_plain ? (int32_t)level : -1;
}

// Gives `nearest` the operands of a read, for the lanes that sample inside a level that is known.
static uint32_t find_nearest(const struct cpu_shader_worker *worker,
                             union cpu_texture_operation operation, uint32_t lanes,
                             struct cpu_texture_frame *nearest) {
    const struct cpu_texture *texture = worker->texel_access.texture;
    const union cpu_texture_lanes *operands = worker->scratch.texture.operands;
    union ir_sampler sampler = {worker->texel_access.sampler};
    nearest->operands[IR_OPERAND_LAYER] = operands[IR_OPERAND_LAYER];
    CPU_FOR_EACH_LANE(lane, lanes) {
        int32_t level = level_of_sample(worker, operation, lane);
        bool is_inside = (uint32_t)level < texture->level_count;
        nearest->operands[IR_OPERAND_LEVEL].integers[lane] = level;
        const int32_t *sizes[] = {texture->width, texture->height, texture->depth};
        for (uint32_t axis = 0; axis < 3 && is_inside; axis++) {
            uint32_t operand = IR_OPERAND_COORDINATE + axis;
            float size = (float)sizes[axis][level];
            float texel = operation.present >> operand & 1 ? operands[operand].floats[lane] : 0;
            texel *= sampler.pixel_coordinates ? 1 : size;
            is_inside = texel >= 0 && texel < size;
            nearest->operands[operand].integers[lane] = is_inside ? (int32_t)texel : 0;
        }
        lanes &= ~((is_inside ? 0U : 1U) << lane);
    }
    return lanes;
}

uint32_t cpu_find_touched_texels(const struct cpu_shader_worker *worker,
                                 union cpu_texture_operation operation, uint32_t lanes,
                                 int64_t offsets[IR_LANE_COUNT]) {
    const struct cpu_texel_access *access = &worker->texel_access;
    const struct cpu_texture *texture = access->texture;
    if (texture->shape != operation.shape) {
        return 0;
    }
    if (!is_sample(access) && !is_gather(access)) {
        return locate(texture, operation, lanes, &worker->scratch.texture, offsets);
    }
    if (texture->shape == IR_TEXTURE_CUBE || texture->shape == IR_TEXTURE_CUBE_ARRAY ||
        (operation.present >> IR_OPERAND_OFFSET & 1)) {
        return 0;
    }
    struct cpu_texture_frame nearest = {0};
    lanes = find_nearest(worker, operation, lanes, &nearest);
    operation.present |= 1U << IR_OPERAND_LEVEL;
    return locate(texture, operation, lanes, &nearest, offsets);
}
