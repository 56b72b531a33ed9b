// Makes a level by sampling the one above at each texel's centre. Where the size halves exactly,
// that is the mean of four texels, or of eight.
#include "cpu/texture/texture.h"

#include "ir/sampler.h"

// One layer of one level as a 2D texture, or all of a level of a 3D one, with no swizzle.
static struct cpu_texture view_of(const struct cpu_texture *texture, uint32_t level,
                                  uint32_t slice) {
    bool is_volume = texture->shape == IR_TEXTURE_3D;
    struct cpu_texture_view view = {
        .format = texture->format,
        .shape = is_volume ? IR_TEXTURE_3D : IR_TEXTURE_2D,
        .first_level = level,
        .level_count = 1,
        .first_layer = is_volume ? 0 : slice,
        .layer_count = 1,
    };
    struct cpu_texture parent = *texture;
    for (int i = 0; i < 4; i++) {
        parent.swizzle[i] = (uint8_t)i;
        view.swizzle[i] = (uint8_t)i;
    }
    struct cpu_texture result;
    cpu_texture_initialize_view(&result, &parent, &view);
    return result;
}

static void reduce_run(const struct cpu_texture *source, const struct cpu_texture *target,
                       const int32_t first[3], struct cpu_texture_frame *frame) {
    union ir_sampler sampler = {.magnify = IR_FILTER_LINEAR, .minify = IR_FILTER_LINEAR};
    int dimensions = target->shape == IR_TEXTURE_3D ? 3 : 2;
    union cpu_texture_operation operation = {
        .flags = IR_TEXEL_ROUNDS_TO_EVEN,
        .present = ((1U << dimensions) - 1) << IR_OPERAND_COORDINATE,
        .shape = target->shape,
        .wanted = 15,
    };
    union cpu_texture_lanes *coordinates = &frame->operands[IR_OPERAND_COORDINATE];
    for (int axis = 0; axis < dimensions; axis++) {
        float size = (float)target->queries[IR_QUERY_WIDTH + axis];
        for (int lane = 0; lane < IR_LANE_COUNT; lane++) {
            coordinates[axis].floats[lane] =
                ((float)(first[axis] + (axis == 0) * lane) + 0.5F) / size;
        }
    }
    source->routines[CPU_TEXTURE_SAMPLE](source, sampler.bits, operation.bits, UINT32_MAX, frame);
    for (int axis = 0; axis < dimensions; axis++) {
        for (int lane = 0; lane < IR_LANE_COUNT; lane++) {
            coordinates[axis].integers[lane] = first[axis] + (axis == 0) * lane;
        }
    }
    for (int i = 0; i < 4; i++) {
        frame->operands[IR_OPERAND_VALUE + i] = frame->results[i];
    }
    target->routines[CPU_TEXTURE_WRITE](target, 0, operation.bits, UINT32_MAX, frame);
}

void cpu_texture_reduce_rows(const struct cpu_texture *texture, uint32_t level, uint32_t slice,
                             uint32_t first_row, uint32_t row_count) {
    struct cpu_texture source = view_of(texture, level - 1, slice);
    struct cpu_texture target = view_of(texture, level, slice);
    struct cpu_texture_frame frame;
    for (uint32_t y = first_row; y < first_row + row_count; y++) {
        for (int32_t x = 0; x < target.width[0]; x += IR_LANE_COUNT) {
            reduce_run(&source, &target, (int32_t[]){x, (int32_t)y, (int32_t)slice}, &frame);
        }
    }
}
