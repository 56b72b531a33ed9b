// Tells validation which components of the stages' outputs a pipeline makes no use of. Those may be
// left unset.
#include "cpu/raster/pipeline.h"
#include <string.h>

static uint32_t component_in(const struct ir_shader *fragment, const struct ir_value *value,
                             const char *varying) {
    const struct ir_instruction *source = value->kind == IR_VALUE_RESULT ? value->definition : NULL;
    if (!source || (source->opcode != IR_INPUT && source->opcode != IR_INPUT_AT)) {
        return 0;
    }
    const struct ir_stage_value *input = &fragment->inputs.items[source->immediate.slot.index];
    bool matches = input->semantic == IR_SEMANTIC_VARYING && strcmp(input->name, varying) == 0;
    return (uint32_t)matches << source->immediate.slot.component;
}

// A trace prints every input, which does not count as a use.
static uint32_t components_read(const struct ir_shader *fragment, const char *varying) {
    uint32_t read = 0;
    for (const struct ir_instruction *at = fragment ? fragment->code->body->first : NULL; at;
         at = ir_next_in_program(at)) {
        for (uint32_t i = 0; at->opcode != IR_TRACE && i < at->operand_count; i++) {
            read |= at->operands[i] ? component_in(fragment, at->operands[i], varying) : 0;
        }
    }
    return read;
}

// Blending and coverage may look at an alpha that is not stored.
static uint32_t channels_used(const pw_render_pipeline_descriptor *descriptor,
                              const struct ir_stage_value *output) {
    const pw_pipeline_color_attachment *state = &descriptor->color_attachments[output->index];
    uint32_t used =
        output->blend_source
            ? 0
            : raster_channels_of(pixel_format_get(state->pixel_format)) & state->write_mask;
    pw_blend_factor source = state->source_rgb_blend_factor;
    pw_blend_factor destination = state->destination_rgb_blend_factor;
    bool blends_by_alpha = used && state->is_blending_enabled &&
                           (source == PW_BLEND_FACTOR_SOURCE_ALPHA ||
                            destination == PW_BLEND_FACTOR_ONE_MINUS_SOURCE_ALPHA);
    bool covers_by_alpha =
        output->index == 0 && !output->blend_source && descriptor->is_alpha_to_coverage_enabled;
    return used | (blends_by_alpha || covers_by_alpha ? 1U << 3 : 0);
}

void raster_mark_unread_outputs(pw_render_pipeline *pipeline) {
    struct ir_shader *fragment = pipeline->shaders[IR_STAGE_FRAGMENT];
    const struct raster_pipeline *native = pipeline->native;
    ARRAY_FOR_EACH(output, &backend_vertex_source(pipeline)->outputs) {
        if (output->semantic == IR_SEMANTIC_VARYING) {
            output->unread_components =
                ~components_read(native->shaders[IR_STAGE_FRAGMENT].source, output->name);
        }
    }
    for (uint32_t i = 0; fragment && i < fragment->outputs.count; i++) {
        struct ir_stage_value *output = &fragment->outputs.items[i];
        if (output->semantic == IR_SEMANTIC_COLOR) {
            output->unread_components = ~channels_used(&pipeline->descriptor, output);
        }
    }
}
