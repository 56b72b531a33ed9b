// Multisampling as Apple's GPUs do it, where Vulkan differs or leaves the driver free.
#include "backend/rasterization.h"
#include "vulkan/spirv/stages/stages.h"

bool spirv_runs_per_sample(const struct spirv_emitter *emitter) {
    const struct ir_shader *shader = emitter->shader;
    return emitter->options->sample_count > 1 &&
           (shader->runs_per_sample || shader->summary.has_side_effects);
}

static spirv_id is_odd_pixel(struct spirv_emitter *emitter, uint32_t axis) {
    struct spirv_writer *writer = &emitter->writer;
    spirv_id pixel = spirv_unary(writer, SpvOpConvertFToU, IR_I32,
                                 spirv_read_builtin(emitter, SpvBuiltInFragCoord, axis));
    return spirv_binary(writer, SpvOpINotEqual, IR_BOOL,
                        spirv_with_uint(writer, SpvOpBitwiseAnd, pixel, 1), spirv_uint(writer, 0));
}

static spirv_id coverage_threshold(struct spirv_emitter *emitter) {
    static const float dither[4] = BACKEND_COVERAGE_DITHER;
    struct spirv_writer *writer = &emitter->writer;
    if (emitter->options->sample_count <= 1) {
        return spirv_float(writer, 0.5F);
    }
    spirv_id is_right = is_odd_pixel(emitter, 0);
    spirv_id rows[2];
    for (size_t y = 0; y < 2; y++) {
        rows[y] = spirv_select(writer, IR_F32, is_right, spirv_float(writer, dither[2 * y + 1]),
                               spirv_float(writer, dither[2 * y]));
    }
    return spirv_select(writer, IR_F32, is_odd_pixel(emitter, 1), rows[1], rows[0]);
}

spirv_id spirv_samples_covered_by(struct spirv_emitter *emitter, spirv_id alpha) {
    struct spirv_writer *writer = &emitter->writer;
    uint32_t sample_count = MAXIMUM(emitter->options->sample_count, 1U);
    spirv_id type = spirv_type(writer, IR_F32);
    spirv_id clamped = spirv_glsl(writer, GLSLstd450NClamp, type,
                                  OPERANDS(alpha, spirv_float(writer, 0), spirv_float(writer, 1)));
    spirv_id scaled =
        spirv_binary(writer, SpvOpFMul, IR_F32, clamped, spirv_float(writer, (float)sample_count));
    spirv_id excess = spirv_binary(writer, SpvOpFSub, IR_F32, scaled, coverage_threshold(emitter));
    spirv_id count = spirv_unary(writer, SpvOpConvertFToS, IR_I32,
                                 spirv_glsl(writer, GLSLstd450Ceil, type, OPERANDS(excess)));
    if (sample_count > 4) { // No Apple GPU has so many, and so there is no order to follow.
        spirv_id next =
            spirv_binary(writer, SpvOpShiftLeftLogical, IR_I32, spirv_uint(writer, 1), count);
        return spirv_with_uint(writer, SpvOpISub, next, 1);
    }
    spirv_id digits = spirv_binary(writer, SpvOpShiftRightLogical, IR_I32,
                                   spirv_uint(writer, backend_coverage_masks(sample_count)),
                                   spirv_with_uint(writer, SpvOpIMul, count, 4));
    return spirv_with_uint(writer, SpvOpBitwiseAnd, digits, (1U << sample_count) - 1);
}
