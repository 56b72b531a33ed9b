// Where a shader's bindings lie in the slots of a recorded command.
#include "backend/commands.h"

#include "backend/slots.h"
#include "ir/ir.h"

uint32_t backend_first_slot(const struct ir_shader *shader, uint32_t binding) {
    uint32_t slot = 0;
    for (uint32_t i = 0; i < binding; i++) {
        slot += backend_slots_of_binding(&shader->bindings.items[i]);
    }
    return slot;
}

uint32_t backend_factors_size(const pw_render_pipeline *pipeline) {
    bool is_quad = pipeline->shaders[IR_STAGE_VERTEX]->patch.type == PW_PATCH_TYPE_QUAD;
    return (is_quad ? 6 : 4) * sizeof(uint16_t);
}

uint64_t backend_factors_offset(const struct backend_draw *draw, uint32_t patch,
                                uint32_t instance_id) {
    const uint64_t beyond_any_buffer = UINT64_C(1) << 62;
    uint32_t step = draw->pipeline->descriptor.tessellation.factor_step_function;
    uint64_t offset = 0;
    if (step & PW_TESSELLATION_FACTOR_STEP_FUNCTION_PER_INSTANCE &&
        __builtin_mul_overflow(draw->patches->factor_instance_stride, instance_id, &offset)) {
        return beyond_any_buffer;
    }
    uint64_t stride = step & PW_TESSELLATION_FACTOR_STEP_FUNCTION_PER_PATCH
                          ? backend_factors_size(draw->pipeline)
                          : 0;
    return MINIMUM(offset, beyond_any_buffer) + patch * stride;
}
