// A tile function that is a kernel is a stage of its own. One that is a fragment function is drawn,
// as a triangle over each whole layer.
#include "api/pipelines/tiles.h"

#include "api/library/links.h"
#include "api/pipelines/attachments.h"
#include "api/pipelines/compute_pipeline.h"
#include "api/resources/resources.h"
#include "backend/formats.h"
#include "backend/imageblocks.h"
#include "base/memory.h"
#include "ir/builder/builder.h"
#include "ir/passes/passes.h"
#include <pewter/tiles.h>

enum {
    THREAD_GRANULE = 64,
    COLOR_GRANULE = 8, // The colours take a multiple of this beside an explicit imageblock.
};

// ---- Shaders

static void add_output(struct ir_builder *builder, struct ir_shader *shader,
                       struct ir_stage_value output, struct ir_value *const *values) {
    union ir_immediate slot = {.slot.index = shader->outputs.count};
    output.declared_bits = 32;
    ARRAY_PUSH(&shader->arena, &shader->outputs, output);
    for (; slot.slot.component < output.component_count; slot.slot.component++) {
        ir_emit(builder, IR_OUTPUT, slot, &values[slot.slot.component], 1, IR_VOID, 0);
    }
}

static void build_cover(void *context) {
    struct ir_shader *shader = context;
    struct ir_builder builder = ir_builder_begin(shader);
    struct ir_value *vertex = ir_slot(&builder, IR_BUILTIN, IR_I32, IR_BUILTIN_VERTEX_ID, 0);
    struct ir_value *layer = ir_slot(&builder, IR_BUILTIN, IR_I32, IR_BUILTIN_INSTANCE_ID, 0);
    struct ir_value *position[4] = {[2] = ir_float(&builder, IR_F32, 0),
                                    ir_float(&builder, IR_F32, 1)};
    for (uint32_t axis = 0; axis < 2; axis++) {
        struct ir_value *is_far =
            ir_binary(&builder, IR_EQUAL, vertex, ir_constant(&builder, IR_I32, axis + 1));
        position[axis] = ir_select(&builder, is_far, ir_float(&builder, IR_F32, 3),
                                   ir_float(&builder, IR_F32, -1));
    }
    add_output(&builder, shader,
               (struct ir_stage_value){"position", "float4", .semantic = IR_SEMANTIC_POSITION,
                                       .type = IR_F32, .component_count = 4},
               position);
    add_output(&builder, shader,
               (struct ir_stage_value){"layer", "uint",
                                       .semantic = IR_SEMANTIC_RENDER_TARGET_ARRAY_INDEX,
                                       .type = IR_I32, .component_count = 1},
               &layer);
    ir_return(&builder);
    ir_optimize(shader);
}

static bool add_cover(pw_render_pipeline *pipeline, pw_error *error) {
    const struct ir_shader *fragment = pipeline->shaders[IR_STAGE_FRAGMENT];
    ARRAY_FOR_EACH(input, &fragment->inputs) {
        if (input->semantic == IR_SEMANTIC_VARYING) {
            return api_fail(error, RULE_TILE_FUNCTION,
                            "'%s' takes '%s', and a tile pipeline has no vertex function",
                            fragment->name, input->name);
        }
    }
    struct ir_shader *cover = ir_shader_create(IR_STAGE_VERTEX, "(tile)");
    pipeline->shaders[IR_STAGE_VERTEX] = cover;
    return (cover && memory_guard(build_cover, cover)) || error_out_of_memory(error);
}

static bool set_max_threads(pw_render_pipeline *pipeline, const struct ir_shader *shader,
                            pw_error *error) {
    uint32_t *count = &pipeline->descriptor.max_total_threads_per_threadgroup;
    uint32_t limit = PW_MAX_THREADS_PER_THREADGROUP;
    limit = shader->maximum_threads ? MINIMUM(shader->maximum_threads, limit) : limit;
    if (*count > limit) {
        return api_fail(error, RULE_THREADGROUP_SIZE,
                        "maxTotalThreadsPerThreadgroup is %u, and the limit for '%s' is %u", *count,
                        shader->name, limit);
    }
    *count = *count > THREAD_GRANULE ? *count / THREAD_GRANULE * THREAD_GRANULE
             : *count                ? *count
                                     : limit;
    return true;
}

static bool set_required_threads(pw_render_pipeline *pipeline, const pw_function *function,
                                 pw_error *error) {
    pw_size declared = function->reflection->required_threads_per_threadgroup;
    pw_size *asked = &pipeline->descriptor.required_threads_per_threadgroup;
    *asked = asked->width ? api_resolve_size(*asked) : declared;
    return api_check_required_threads(declared, *asked, function->name, error);
}

static void clear_what_draws_use(pw_render_pipeline_descriptor *descriptor) {
    for (uint32_t i = 0; i < PW_MAX_COLOR_ATTACHMENTS; i++) {
        pw_pipeline_color_attachment *color = &descriptor->color_attachments[i];
        *color = (pw_pipeline_color_attachment){.pixel_format = color->pixel_format};
    }
    descriptor->vertex_descriptor = (pw_vertex_descriptor){0};
    descriptor->depth_attachment_pixel_format = PW_PIXEL_FORMAT_INVALID;
    descriptor->stencil_attachment_pixel_format = PW_PIXEL_FORMAT_INVALID;
    descriptor->input_primitive_topology = PW_PRIMITIVE_TOPOLOGY_TRIANGLE;
    descriptor->is_alpha_to_coverage_enabled = descriptor->is_alpha_to_one_enabled = false;
    descriptor->is_rasterization_disabled = false;
    descriptor->max_vertex_amplification_count = PW_MAX_VERTEX_AMPLIFICATION_COUNT; // Ignored.
}

bool api_lower_tile_pipeline(pw_render_pipeline *pipeline,
                             const pw_render_pipeline_descriptor *descriptor, pw_error *error) {
    const pw_function *function = descriptor->tile_function;
    pipeline->is_for_tiles = true;
    clear_what_draws_use(&pipeline->descriptor);
    if (descriptor->vertex_function || descriptor->fragment_function ||
        descriptor->object_function || descriptor->mesh_function ||
        descriptor->supports_indirect_commands) {
        return api_fail(error, RULE_TILE_FUNCTION, "the pipeline of tile function '%s' also has %s",
                        api_name(function),
                        descriptor->supports_indirect_commands ? "support for indirect commands"
                                                               : "another function");
    }
    if (!api_lower_render_stage(pipeline, descriptor, IR_STAGE_TILE, error)) {
        return false;
    }
    struct ir_shader *shader = pipeline->shaders[IR_STAGE_TILE];
    pipeline->shaders[IR_STAGE_TILE] = NULL;
    pipeline->shaders[shader->stage] = shader;
    if (pipeline->links) {
        pipeline->links->stage = IR_STAGE_TILE;
    }
    if (shader->stage == IR_STAGE_TILE && shader->inputs.count > 0) {
        return api_fail(error, RULE_TILE_FUNCTION, "tile function '%s' has [[stage_in]]",
                        shader->name);
    }
    return set_max_threads(pipeline, shader, error) &&
           set_required_threads(pipeline, function, error) &&
           (shader->stage == IR_STAGE_TILE || add_cover(pipeline, error));
}

// ---- Imageblocks

static bool check_color(const pw_render_pipeline *pipeline, const struct ir_binding *color,
                        pw_error *error) {
    const char *function = pipeline->shaders[IR_STAGE_TILE]->name;
    const struct pixel_format *format =
        pixel_format_get(pipeline->descriptor.color_attachments[color->index].pixel_format);
    if (format->size == 0) {
        return !color->is_used ||
               api_fail(error, RULE_ATTACHMENT_MISSING,
                        "the imageblock of tile function '%s' has %s, which has no pixel format",
                        function, api_attachment_name(color->index));
    }
    return color->texture.texel == backend_kind_of_encoding(format->encoding) ||
           api_fail(error, RULE_COLOR_TYPE,
                    "%s is %s, and the imageblock of tile function '%s' has %s for it",
                    api_attachment_name(color->index), format->name, function,
                    backend_kind_name(color->texture.texel));
}

static bool note_data(pw_render_pipeline *pipeline, const struct ir_binding *data,
                      pw_error *error) {
    bool is_alias = ir_is_alias(data);
    pipeline->tiles.sample_sizes[is_alias] = (uint32_t)data->minimum_size;
    pipeline->tiles.alignments[is_alias] = data->alignment;
    if (data->minimum_size > PW_MAX_THREADGROUP_MEMORY) {
        return api_fail(error, RULE_TILE_MEMORY,
                        "one sample of the imageblock '%s' is larger than a tile", data->name);
    }
    return data->index <= 1 ||
           pipeline->descriptor.color_attachments[ir_first_aliased_color(data)].pixel_format ||
           api_fail(error, RULE_ATTACHMENT_MISSING, "'%s' aliases %s, which has no pixel format",
                    data->name, api_attachment_name(ir_first_aliased_color(data)));
}

bool api_resolve_tile_use(pw_render_pipeline *pipeline, pw_error *error) {
    const struct ir_shader *kernel = pipeline->shaders[IR_STAGE_TILE];
    const struct ir_shader *shader = kernel ? kernel : pipeline->shaders[IR_STAGE_FRAGMENT];
    if (!shader || !ir_uses_tiles(shader)) {
        return true;
    }
    pipeline->tiles.is_used = true;
    pipeline->tiles.variable_length = align_up(shader->summary.threadgroup_size, 16);
    ARRAY_FOR_EACH(binding, &shader->bindings) {
        bool is_color = binding->kind == IR_BINDING_IMAGEBLOCK_TEXTURE &&
                        binding->index != IR_IMAGEBLOCK_GROUPS;
        if ((is_color && !check_color(pipeline, binding, error)) ||
            (binding->kind == IR_BINDING_IMAGEBLOCK_DATA && !note_data(pipeline, binding, error))) {
            return false;
        }
    }
    return shader->summary.threadgroup_size <= PW_MAX_THREADGROUP_MEMORY ||
           api_fail(error, RULE_THREADGROUP_MEMORY,
                    "'%s' declares %u bytes of threadgroup memory, and the limit is %d (32 KiB)",
                    shader->name, shader->summary.threadgroup_size, PW_MAX_THREADGROUP_MEMORY);
}

bool api_check_compute_imageblock(const struct ir_shader *kernel, pw_error *error) {
    const char *taken = kernel->summary.builtins >> IR_BUILTIN_RENDER_TARGET_ARRAY_INDEX & 1
                            ? "[[render_target_array_index]]"
                            : NULL;
    ARRAY_FOR_EACH(binding, &kernel->bindings) {
        if ((binding->kind == IR_BINDING_IMAGEBLOCK_DATA && ir_is_alias(binding)) ||
            (binding->kind == IR_BINDING_IMAGEBLOCK_TEXTURE &&
             binding->index != IR_IMAGEBLOCK_GROUPS)) {
            taken = "an imageblock of color attachments";
        }
    }
    return !taken || api_fail(error, RULE_TILE_FUNCTION,
                              "'%s' takes %s, which a compute pipeline lacks", kernel->name, taken);
}

// ---- Queries

uint32_t pw_render_pipeline_imageblock_sample_length(const pw_render_pipeline *pipeline) {
    uint32_t colors = 0;
    for (uint32_t i = 0; i < PW_MAX_COLOR_ATTACHMENTS; i++) {
        pw_pixel_format format = pipeline->descriptor.color_attachments[i].pixel_format;
        if (format) {
            backend_place_color(&colors, pixel_format_get(format));
        }
    }
    const struct backend_tile_use *use = &pipeline->tiles;
    if (use->sample_sizes[0] == 0) {
        return MAXIMUM(colors, use->sample_sizes[1]);
    }
    return use->sample_sizes[0] +
           (uint32_t)align_up(colors, MAXIMUM(use->alignments[0], (uint32_t)COLOR_GRANULE));
}

uint64_t pw_render_pipeline_imageblock_memory_length(const pw_render_pipeline *pipeline,
                                                     pw_size dimensions) {
    return (uint64_t)dimensions.width * dimensions.height *
           pw_render_pipeline_imageblock_sample_length(pipeline) *
           pipeline->descriptor.raster_sample_count;
}

uint32_t pw_render_pipeline_max_threads(const pw_render_pipeline *pipeline) {
    return pipeline->is_for_tiles ? pipeline->descriptor.max_total_threads_per_threadgroup : 0;
}

bool pw_render_pipeline_threadgroup_size_matches_tile_size(const pw_render_pipeline *pipeline) {
    return pipeline->is_for_tiles && pipeline->descriptor.threadgroup_size_matches_tile_size;
}

uint64_t pw_compute_pipeline_imageblock_memory_length(const pw_compute_pipeline *pipeline,
                                                      pw_size dimensions) {
    const struct ir_binding *data = ir_find_binding(pipeline->kernel, IR_BINDING_IMAGEBLOCK_DATA);
    return data ? (uint64_t)dimensions.width * dimensions.height * data->minimum_size : 0;
}
