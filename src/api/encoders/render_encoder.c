// Records draws.
#include "api/encoders/render_encoder.h"

#include "api/encoders/tiles.h"
#include "api/pipelines/attachment_variants.h"
#include "api/pipelines/depth_stencil.h"
#include "api/pipelines/geometry.h"
#include "api/resources/resources.h"
#include "base/formats/indices.h"
#include "base/formats/vertex_format.h"
#include <inttypes.h>
#include <string.h>

bool api_reset_render_state(pw_render_encoder *encoder) {
    encoder->arguments = api_take_argument_tables(encoder->base.commands, IR_RENDER_STAGE_COUNT);
    if (!encoder->arguments) {
        return false;
    }
    uint32_t width = encoder->pass.recorded->descriptor.render_target_width;
    uint32_t height = encoder->pass.recorded->descriptor.render_target_height;
    encoder->state.depth_stencil = api_default_depth_stencil;
    encoder->state.amplification_count = 1;
    pw_render_encoder_set_viewport(encoder, (pw_viewport){0, 0, width, height, 0, 1});
    pw_render_encoder_set_scissor_rect(encoder, (pw_scissor_rect){0, 0, width, height});
    return true;
}

void pw_render_encoder_set_pipeline(pw_render_encoder *encoder, pw_render_pipeline *pipeline) {
    if (!api_is_recording(encoder) || (pipeline && pipeline == encoder->pipeline)) {
        return;
    }
    pw_command_buffer *commands = encoder->base.commands;
    if (!api_use(commands, pipeline, "the pipeline")) {
        return;
    }
    pipeline =
        api_pipeline_for_pass(pipeline, &encoder->pass.recorded->descriptor, &commands->failure);
    if (pipeline &&
        api_check_pipeline_fits_pass(pipeline, &encoder->pass.recorded->descriptor,
                                     &commands->failure) &&
        (!pipeline->tiles.is_used ||
         api_add_tile_use(commands, encoder->pass.recorded, &pipeline->tiles))) {
        encoder->pipeline = pipeline;
        encoder->pipeline_kind = api_draw_kind_of(pipeline);
        encoder->vertex_buffers = NULL;
    }
}

// Where the rule is relaxed, a test that has no attachment passes.
static bool drop_tests_without_attachments(pw_render_encoder *encoder,
                                           pw_depth_stencil_descriptor *tests) {
    pw_command_buffer *commands = encoder->base.commands;
    const pw_render_pass_descriptor *pass = &encoder->pass.recorded->descriptor;
    const char *lacked = NULL;
    if (!pass->stencil_attachment.texture && api_uses_stencil(tests)) {
        lacked = "stencil";
        tests->front_face_stencil = api_default_depth_stencil.front_face_stencil;
        tests->back_face_stencil = api_default_depth_stencil.back_face_stencil;
    }
    if (!pass->depth_attachment.texture && api_uses_depth(tests)) {
        lacked = "depth";
        tests->depth_compare_function = PW_COMPARE_FUNCTION_ALWAYS;
        tests->is_depth_write_enabled = false;
    }
    return !lacked ||
           api_relax(commands->object.device, &commands->failure, RULE_ATTACHMENT_MISSING,
                     "the draw tests or writes %s, and the pass has no %s attachment", lacked,
                     lacked);
}

static bool snapshot_state(pw_render_encoder *encoder) {
    if (!encoder->state_snapshot &&
        drop_tests_without_attachments(encoder, &encoder->state.depth_stencil)) {
        encoder->state_snapshot =
            api_record_copy(encoder->base.commands, &encoder->state, sizeof encoder->state);
    }
    return encoder->state_snapshot != NULL;
}

static bool relax_unbound_vertex_buffer(const pw_render_pipeline *pipeline, uint32_t index,
                                        pw_error *error) {
    const struct ir_shader *vertex = pipeline->shaders[IR_STAGE_VERTEX];
    const char *name = "";
    ARRAY_FOR_EACH(input, &vertex->inputs) {
        if (input->is_used &&
            pipeline->descriptor.vertex_descriptor.attributes[input->index].buffer_index == index) {
            name = input->name;
        }
    }
    return api_relax(
        pipeline->object.device, error, RULE_UNBOUND_ARGUMENT,
        "attribute '%s' of vertex function '%s' comes from vertex buffer %u, which is not bound",
        name, vertex->name, index);
}

// As in Metal, only the first vertex is checked.
static bool check_vertex_buffer_lengths(const pw_render_pipeline *pipeline,
                                        const struct backend_binding *buffers, pw_error *error) {
    const struct ir_shader *vertex = pipeline->shaders[IR_STAGE_VERTEX];
    ARRAY_FOR_EACH(input, &vertex->inputs) {
        const pw_vertex_attribute *attribute =
            &pipeline->descriptor.vertex_descriptor.attributes[input->index];
        const struct backend_binding *buffer = &buffers[attribute->buffer_index];
        uint64_t end = (uint64_t)attribute->offset + vertex_format_get(attribute->format)->size;
        if (input->is_used && buffer->resource && buffer->length < end) {
            return api_relax(pipeline->object.device, error, RULE_BUFFER_TOO_SHORT,
                             "attribute '%s' of vertex function '%s' needs %" PRIu64
                             " bytes, and vertex buffer %u has %" PRIu64,
                             input->name, vertex->name, end, attribute->buffer_index,
                             buffer->length);
        }
    }
    return true;
}

static bool snapshot_vertex_buffers(pw_render_encoder *encoder) {
    struct api_arguments *arguments = &encoder->arguments[IR_STAGE_VERTEX];
    uint32_t fetched = encoder->pipeline->fetched_buffers;
    if (fetched == 0 || (encoder->vertex_buffers && !(arguments->changed_buffers & fetched))) {
        return true;
    }
    pw_command_buffer *commands = encoder->base.commands;
    if (!check_vertex_buffer_lengths(encoder->pipeline, arguments->buffers, &commands->failure)) {
        return false;
    }
    uint32_t count = 32 - __builtin_clz(fetched);
    struct backend_binding *buffers =
        api_record_copy(commands, arguments->buffers, count * sizeof *buffers);
    for (uint32_t i = 0; buffers && i < count; i++) {
        if (fetched >> i & 1 && !buffers[i].resource &&
            !(relax_unbound_vertex_buffer(encoder->pipeline, i, &commands->failure) &&
              api_record_empty_buffer(commands, &buffers[i]))) {
            return false;
        }
    }
    arguments->changed_buffers = 0;
    encoder->vertex_buffers = buffers;
    return buffers != NULL;
}

static bool snapshot_indices(pw_render_encoder *encoder, const pw_draw *draw) {
    pw_command_buffer *commands = encoder->base.commands;
    if ((unsigned)draw->index_type > PW_INDEX_TYPE_UINT32 &&
        !api_check_enum(PW_ENUM_INDEX_TYPE, draw->index_type, "the index type",
                        &commands->failure)) {
        return false;
    }
    uint32_t size = index_type_size(draw->index_type);
    uint64_t length = draw->indirect_buffer ? 0 : (uint64_t)draw->index_count * size;
    const struct backend_binding *last = encoder->indices;
    if (!last || last->resource != draw->index_buffer ||
        last->offset != draw->index_buffer_offset || last->length < length ||
        last->offset % size != 0) {
        encoder->indices = api_use_range(commands, draw->index_buffer, draw->index_buffer_offset,
                                         length, size, "the list of indices");
    }
    return encoder->indices != NULL;
}

static bool check_primitive(const pw_render_pipeline *pipeline, pw_primitive_type type,
                            pw_error *error) {
    if (!api_check_enum(PW_ENUM_PRIMITIVE_TYPE, type, "the primitive type", error)) {
        return false;
    }
    pw_primitive_topology declared = pipeline->descriptor.input_primitive_topology;
    return declared == PW_PRIMITIVE_TOPOLOGY_UNSPECIFIED || declared == backend_topology(type) ||
           api_relax(pipeline->object.device, error, RULE_PRIMITIVE_TOPOLOGY,
                     "pipeline '%s' is for the topology %s, and the draw is of type %s",
                     api_name(pipeline), pw_enum_name(PW_ENUM_PRIMITIVE_TOPOLOGY, declared),
                     pw_enum_name(PW_ENUM_PRIMITIVE_TYPE, type));
}

static bool supply_draw_values(pw_render_encoder *encoder, const struct backend_draw *record) {
    const struct backend_render_state *state = &encoder->state;
    const uint32_t values[IR_DRAW_VALUE_COUNT] = {
        [IR_DRAW_AMPLIFICATION_ID] = state->amplification_id,
        [IR_DRAW_AMPLIFICATION_COUNT] = state->amplification_count,
        [IR_DRAW_VIEWPORT_OFFSET] = state->view.viewport_array_index_offset,
        [IR_DRAW_LAYER_OFFSET] = state->view.render_target_array_index_offset,
        [IR_DRAW_CONTROL_POINT_COUNT] =
            record->kind == BACKEND_DRAW_PATCHES ? record->patches->control_point_count : 0,
    };
    if (memcmp(values, encoder->draw_values, sizeof values) != 0) {
        struct backend_binding *slot = api_record_allocate(encoder->base.commands, sizeof *slot);
        if (!slot ||
            !api_record_inline_bytes(encoder->base.commands, values, sizeof values, slot)) {
            return false;
        }
        memcpy(encoder->draw_values, values, sizeof values);
        encoder->recorded_draw_values = slot;
    }
    BACKEND_FOR_EACH_STAGE(stage, encoder->pipeline) {
        struct api_arguments *arguments = &encoder->arguments[stage];
        arguments->is_current &= arguments->draw_values == encoder->recorded_draw_values;
        arguments->draw_values = encoder->recorded_draw_values;
    }
    return true;
}

static bool take_snapshots(pw_render_encoder *encoder, struct backend_draw *record) {
    if (!snapshot_state(encoder) || !snapshot_vertex_buffers(encoder) ||
        (encoder->pipeline->takes_draw_values && !supply_draw_values(encoder, record))) {
        return false;
    }
    record->state = encoder->state_snapshot;
    record->vertex_buffers = encoder->vertex_buffers;
    BACKEND_FOR_EACH_STAGE(stage, encoder->pipeline) {
        if (!api_snapshot_arguments(encoder->base.commands, &encoder->arguments[stage],
                                    encoder->pipeline->shaders[stage])) {
            return false;
        }
        record->bindings[stage] = encoder->arguments[stage].snapshot;
    }
    return true;
}

static void select_view(pw_render_encoder *encoder, uint32_t view) {
    struct backend_render_state *state = &encoder->state;
    if (state->amplification_id != view) {
        state->amplification_id = view;
        state->view = state->views ? state->views[view] : (pw_view_mapping){0};
        encoder->state_snapshot = NULL;
    }
}

bool api_begin_draw(pw_render_encoder *encoder, enum backend_draw_kind kind,
                    const void *descriptor) {
    static const char *const names[] = {
        [BACKEND_DRAW_PRIMITIVES] = "primitives",
        [BACKEND_DRAW_PATCHES] = "patches",
        [BACKEND_DRAW_MESHES] = "meshes",
        [BACKEND_DRAW_TILES] = "tiles",
    };
    if (!api_is_recording(encoder)) {
        return false;
    }
    pw_error *failure = &encoder->base.commands->failure;
    const pw_render_pipeline *pipeline = encoder->pipeline;
    if (!pipeline) {
        return api_fail(failure, RULE_NO_PIPELINE, "a draw has no render pipeline");
    }
    if (encoder->pipeline_kind != kind) {
        return api_fail(failure, RULE_DRAW_KIND, "pipeline '%s' is for %s, and the draw is of %s",
                        api_name(pipeline), names[encoder->pipeline_kind], names[kind]);
    }
    uint32_t most_views = pipeline->descriptor.max_vertex_amplification_count;
    return api_require(descriptor, "the draw", failure) &&
           (encoder->state.amplification_count <= most_views ||
            api_fail(failure, RULE_AMPLIFICATION_COUNT,
                     "the draw has %u views, and pipeline '%s' allows %u",
                     encoder->state.amplification_count, api_name(pipeline), most_views));
}

// Copying a record that has just been filled in stalls, so a draw of one view is made where it will
// stay. Returns NULL if that cannot be.
static struct backend_draw *place_of_next_draw(const pw_render_encoder *encoder) {
    struct api_workspace *workspace = encoder->base.commands->workspace;
    bool has_place = workspace->draws.count < workspace->draws.capacity &&
                     encoder->state.amplification_count == 1;
    return has_place ? &workspace->draws.items[workspace->draws.count] : NULL;
}

static bool append_draw(pw_command_buffer *commands, const struct backend_draw *record) {
    struct api_workspace *workspace = commands->workspace;
    if (workspace->draws.items && record == &workspace->draws.items[workspace->draws.count]) {
        workspace->draws.count++;
        return true;
    }
    return API_APPEND(commands, &workspace->draws, *record);
}

void api_record_draw(pw_render_encoder *encoder, struct backend_draw *record, bool has_work) {
    pw_command_buffer *commands = encoder->base.commands;
    record->pipeline = encoder->pipeline;
    record->number = encoder->pass.recorded->call_count++;
    for (uint32_t view = 0; view < encoder->state.amplification_count; view++) {
        select_view(encoder, view);
        if (!take_snapshots(encoder, record) || !has_work || !append_draw(commands, record)) {
            return;
        }
        encoder->pass.recorded->draw_count++;
        api_prefetch_after(&ARRAY_LAST(&commands->workspace->draws));
    }
}

bool api_use_indirect_arguments(pw_render_encoder *encoder, struct backend_draw *record,
                                pw_buffer *buffer, uint64_t offset, size_t size) {
    record->indirect = api_use_range(encoder->base.commands, buffer, offset, size, sizeof(uint32_t),
                                     "the indirect draw");
    return record->indirect != NULL;
}

static bool check_draw(pw_render_encoder *encoder, const pw_draw *draw) {
    pw_error *failure = &encoder->base.commands->failure;
    return (draw->index_count == 0 ||
            api_require(draw->index_buffer, "the index buffer", failure)) &&
           check_primitive(encoder->pipeline, draw->primitive_type, failure) &&
           (!draw->index_buffer || snapshot_indices(encoder, draw));
}

// For the whole struct at once GCC uses `rep stos`, which takes a fifth of the time of a draw.
static void clear_draw(struct backend_draw *record) {
    const size_t half = sizeof *record / 2;
    memset(record, 0, half);
    memset((uint8_t *)record + half, 0, sizeof *record - half);
}

void pw_render_encoder_draw(pw_render_encoder *encoder, const pw_draw *draw) {
    if (!api_begin_draw(encoder, BACKEND_DRAW_PRIMITIVES, draw) || !check_draw(encoder, draw)) {
        return;
    }
    bool is_indexed = draw->index_buffer != NULL;
    struct backend_draw spare;
    struct backend_draw *record = place_of_next_draw(encoder) ?: &spare;
    clear_draw(record);
    record->indices = is_indexed ? encoder->indices : NULL;
    record->primitive_type = draw->primitive_type;
    record->index_type = is_indexed ? draw->index_type : PW_INDEX_TYPE_UINT16;
    record->first = is_indexed ? 0 : draw->vertex_start;
    record->count = is_indexed ? draw->index_count : draw->vertex_count;
    record->base_vertex = is_indexed ? draw->base_vertex : 0;
    record->instance_count =
        draw->has_instance_count ? draw->instance_count : MAXIMUM(draw->instance_count, 1U);
    record->base_instance = draw->base_instance;
    size_t indirect_size = is_indexed ? sizeof(pw_draw_indexed_indirect_arguments)
                                      : sizeof(pw_draw_indirect_arguments);
    if (!draw->indirect_buffer ||
        api_use_indirect_arguments(encoder, record, draw->indirect_buffer,
                                   draw->indirect_buffer_offset, indirect_size)) {
        api_record_draw(encoder, record,
                        record->indirect || (record->count > 0 && record->instance_count > 0));
    }
}
