// Works out what a pair of shaders asks of the fixed stages, and makes them ready to run.
#include "cpu/raster/pipeline.h"
#include "backend/slots.h"
#include "base/memory.h"
#include "cpu/compute/runner.h"
#include "cpu/raster/geometry/meshes.h"
#include "cpu/raster/raster.h"
#include "cpu/raster/tile/tile_memory.h"
#include "cpu/raster/varyings.h"
#include "ir/ir.h"
#include <string.h>

static void describe_varyings(struct raster_pipeline *pipeline) {
    pipeline->vertex_cells = 1 + (pipeline->varyings.count + 3) / 4;
    pipeline->viewport_varying = pipeline->point_coord_varying = RASTER_NO_ROW;
    for (uint32_t i = 0; i < pipeline->varyings.count; i++) {
        const struct raster_varying *varying = &pipeline->varyings.items[i];
        if (varying->reader == RASTER_BUILTIN_READER + IR_BUILTIN_VIEWPORT_ARRAY_INDEX) {
            pipeline->viewport_varying = i;
            pipeline->has_private_vertices = true;
        }
        if (varying->source == SOURCE_POINT_COORD && varying->component == 0) {
            pipeline->point_coord_varying = i;
        }
        if (varying->source == SOURCE_BARYCENTRIC || varying->source == SOURCE_PRIMITIVE_ID ||
            varying->source == SOURCE_LATER_CORNER) {
            pipeline->has_private_vertices = true;
        }
        if (varying->interpolation != IR_INTERPOLATE_FLAT) {
            pipeline->weight_sets |= 1U << raster_weight_set(varying);
        }
        if (varying->location == IR_AT_CENTROID) {
            pipeline->needs |= NEED_CENTROID;
        }
    }
}

static struct pixel_format as_pixel_format(const struct vertex_format *source) {
    struct pixel_format format = {
        .size = source->size,
        .channel_count = source->channel_count,
        .encoding = source->encoding,
    };
    memcpy(format.channels, source->channels, sizeof format.channels);
    return format;
}

static void describe_attributes(struct raster_pipeline *pipeline,
                                const pw_vertex_descriptor *descriptor) {
    ARRAY_FOR_EACH(input, &pipeline->vertex_source->inputs) {
        if (!input->is_used) {
            continue;
        }
        const pw_vertex_attribute *attribute = &descriptor->attributes[input->index];
        pipeline->attributes[pipeline->attribute_count++] = (struct raster_attribute){
            .format = as_pixel_format(vertex_format_get(attribute->format)),
            .layout = descriptor->layouts[attribute->buffer_index],
            .input = (uint32_t)(input - pipeline->vertex_source->inputs.items),
            .buffer_index = attribute->buffer_index,
            .offset = attribute->offset,
            .row = VERTEX_ROW_ATTRIBUTE + 4 * input->index,
            .component_count = input->component_count,
            .wants_floats = input->type == IR_F32,
        };
    }
}

static void describe_vertex_outputs(struct raster_pipeline *pipeline) {
    ARRAY_FOR_EACH(output, &pipeline->vertex_source->outputs) {
        if (raster_output_row(output) != RASTER_NO_ROW) {
            pipeline->fixed_rows |= ((1U << output->component_count) - 1)
                                    << raster_output_row(output);
        }
        if (output->semantic == IR_SEMANTIC_CLIP_DISTANCE) {
            pipeline->clip_distance_count = output->component_count;
        }
    }
}

uint32_t raster_channels_of(const struct pixel_format *format) {
    uint32_t mask = 0;
    for (uint32_t channel = 0; channel < 4; channel++) {
        mask |= format->channels[channel].bits ? 1U << channel : 0;
    }
    return mask;
}

static void describe_colors(struct raster_pipeline *pipeline, const struct ir_shader *shader,
                            const pw_render_pipeline_descriptor *descriptor) {
    ARRAY_FOR_EACH(input, &shader->inputs) {
        if (input->semantic == IR_SEMANTIC_COLOR && input->is_used) {
            pipeline->tile_reads |= 1U << input->index;
        }
    }
    ARRAY_FOR_EACH(output, &shader->outputs) {
        if (output->semantic != IR_SEMANTIC_COLOR || output->blend_source != 0) {
            continue;
        }
        if (output->index == 0 && output->type == IR_F32) {
            pipeline->has_alpha_to_coverage =
                descriptor->is_alpha_to_coverage_enabled && output->component_count == 4;
            pipeline->has_alpha_to_one = descriptor->is_alpha_to_one_enabled;
        }
        const pw_pipeline_color_attachment *state = &descriptor->color_attachments[output->index];
        uint32_t channels = raster_channels_of(pixel_format_get(state->pixel_format));
        if (state->write_mask & channels) {
            pipeline->written_attachments |= 1U << output->index;
            pipeline->outputs[pipeline->output_count++] = (struct raster_output){
                .index = output->index,
                .state = *state,
                .keeps_channels = (channels & ~state->write_mask) != 0,
                .blend = raster_blend_of(state, output, shader->is_fast_math),
            };
        }
    }
}

static void describe_imageblock(struct raster_pipeline *pipeline, const struct ir_shader *shader) {
    struct raster_imageblock_use *use = &pipeline->imageblock;
    pipeline->uses_tiles = ir_uses_tiles(shader);
    use->data = ir_find_binding(shader, IR_BINDING_IMAGEBLOCK_DATA);
    ARRAY_FOR_EACH(output, &shader->outputs) {
        if (output->semantic == IR_SEMANTIC_IMAGEBLOCK) {
            pipeline->written_attachments |= 1U << PW_MAX_COLOR_ATTACHMENTS;
            use->written_words |= 1U << output->index;
            CPU_FOR_EACH_LANE(byte, output->written_bytes) {
                use->written_bits[output->index] |= 0xffU << 8 * byte;
            }
        }
    }
}

// Whether the fragment function sees what earlier ones left at its sample.
static bool reads_samples(const struct raster_pipeline *pipeline) {
    return pipeline->tile_reads ||
           (pipeline->imageblock.data && pipeline->imageblock.data->is_used);
}

// Decides when depth and stencil are tested, and whether the fragments hide earlier ones.
static void describe_order(struct raster_pipeline *pipeline, const struct ir_shader *shader) {
    pipeline->discards = shader->summary.discards;
    pipeline->has_side_effects = shader->summary.has_side_effects;
    pipeline->writes_sample_mask = raster_find_output(shader, IR_SEMANTIC_SAMPLE_MASK, NULL);
    pipeline->writes_depth = raster_find_output(shader, IR_SEMANTIC_DEPTH, NULL);
    pipeline->writes_stencil = raster_find_output(shader, IR_SEMANTIC_STENCIL, NULL);
    bool changes_coverage =
        pipeline->discards || pipeline->writes_sample_mask || pipeline->has_alpha_to_coverage;
    bool must_run = pipeline->has_side_effects || pipeline->writes_stencil;
    pipeline->tests_late = !shader->has_early_fragment_tests &&
                           (must_run || changes_coverage || pipeline->writes_depth);
    pipeline->depth_promise = shader->depth_promise;
    // A rejected fragment may stay as a helper, which the others of its quad must not be able to
    // see.
    bool knows_depth = pipeline->writes_depth ? shader->depth_promise != IR_DEPTH_ANY
                                              : !raster_shader_sees_helpers(shader);
    pipeline->allows_rejection = pipeline->tests_late && !must_run && knows_depth;
    pipeline->has_post_depth_coverage = shader->has_post_depth_coverage;
    // Through a derivative, a pixel may see the tile's colour at a neighbour that gets hidden.
    bool sees_neighbours = reads_samples(pipeline) && shader->summary.uses_quads;
    pipeline->must_shade_all = pipeline->tests_late || pipeline->has_side_effects ||
                               pipeline->has_post_depth_coverage || sees_neighbours;
    pipeline->replaces_colors = !pipeline->tile_reads && !pipeline->imageblock.data;
    bool keeps_channels = false;
    for (uint32_t i = 0; i < pipeline->output_count; i++) {
        pipeline->replaces_colors &= !pipeline->outputs[i].state.is_blending_enabled;
        keeps_channels |= pipeline->outputs[i].keeps_channels;
    }
    pipeline->is_opaque = pipeline->replaces_colors && !keeps_channels && !changes_coverage &&
                          !pipeline->must_shade_all;
}

static uint32_t needs_of(const struct ir_instruction *instruction) {
    static const uint32_t position_needs[4] = {NEED_XY, NEED_XY, NEED_Z, NEED_W};
    if (instruction->opcode == IR_INPUT_AT) {
        bool at_centroid = instruction->immediate.slot.location == IR_AT_CENTROID;
        return NEED_W | (at_centroid ? NEED_CENTROID : 0);
    }
    if (instruction->opcode != IR_BUILTIN) {
        return 0;
    }
    switch (instruction->immediate.slot.index) {
    case IR_BUILTIN_POSITION:
        return position_needs[instruction->immediate.slot.component];
    case IR_BUILTIN_FRONT_FACING:
        return NEED_FACING;
    case IR_BUILTIN_SAMPLE_MASK:
        return NEED_COVERAGE;
    default:
        return 0;
    }
}

static void describe_needs(struct raster_pipeline *pipeline, const struct ir_shader *shader,
                           const struct cpu_device *device) {
    for (const struct ir_instruction *at = shader->code->body->first; at;
         at = ir_next_in_program(at)) {
        pipeline->needs |= needs_of(at);
    }
    pipeline->needs |= raster_shader_needs_live_row(device, shader) ? NEED_LIVE : 0;
    pipeline->needs |= raster_shader_names_lanes(device, shader) ? NEED_XY : 0;
    pipeline->needs |= shader->depth_promise != IR_DEPTH_ANY ? NEED_Z : 0;
}

static void describe_fragment_stage(struct raster_pipeline *pipeline,
                                    const pw_render_pipeline *source,
                                    const struct cpu_device *device) {
    const struct ir_shader *shader = source->shaders[IR_STAGE_FRAGMENT];
    describe_colors(pipeline, shader, &source->descriptor);
    describe_imageblock(pipeline, shader);
    describe_order(pipeline, shader);
    describe_needs(pipeline, shader, device);
    pipeline->runs_per_sample =
        source->descriptor.raster_sample_count > 1 &&
        (shader->runs_per_sample || reads_samples(pipeline) || pipeline->has_side_effects);
    if (pipeline->written_attachments || pipeline->tests_late || pipeline->has_side_effects) {
        pipeline->shaders[IR_STAGE_FRAGMENT].source = shader;
    }
}

bool raster_prepare_pipeline(struct raster_pipeline *pipeline, const struct cpu_device *device,
                             uint32_t variant, pw_error *error) {
    for (enum ir_stage stage = 0; stage < IR_RENDER_STAGE_COUNT; stage++) {
        struct raster_shader *shader = &pipeline->shaders[stage];
        if (!shader->source || shader->executables[variant]) {
            continue;
        }
        struct cpu_executable *executable =
            stage == IR_STAGE_TILE
                ? cpu_runner_executable(&shader->all, device, shader->source,
                                        (struct ir_lane_layout){0}, variant, error)
                : raster_executable(&shader->all, device, device->tier, shader->source,
                                    &pipeline->varyings, variant, error);
        if (!executable) {
            return false;
        }
        shader->executables[variant] = executable;
    }
    return true;
}

bool cpu_render_pipeline_create(struct cpu_device *device, pw_render_pipeline *pipeline,
                                pw_error *error) {
    struct raster_pipeline *native = memory_allocate(1, sizeof *native);
    if (!native) {
        return error_out_of_memory(error);
    }
    pipeline->native = native;
    const pw_render_pipeline_descriptor *descriptor = &pipeline->descriptor;
    native->shaders[IR_STAGE_VERTEX].source = pipeline->shaders[IR_STAGE_VERTEX];
    native->shaders[IR_STAGE_TILE].source = pipeline->shaders[IR_STAGE_TILE];
    native->vertex_source = backend_vertex_source(pipeline);
    native->is_validated = device->options.shader_validation;
    BACKEND_FOR_EACH_STAGE(stage, pipeline) {
        native->has_unseen_stores |= native->is_validated &&
                                     ir_uses_tiles(pipeline->shaders[stage]) &&
                                     !raster_stores_are_followed(pipeline->shaders[stage]);
    }
    if (pipeline->shaders[IR_STAGE_TILE]) {
        return raster_prepare_pipeline(native, device, 0, error);
    }
    describe_attributes(native, &descriptor->vertex_descriptor);
    describe_vertex_outputs(native);
    native->rasterizes =
        !descriptor->is_rasterization_disabled && raster_writes_row(native, VERTEX_ROW_POSITION);
    if (pipeline->shaders[IR_STAGE_FRAGMENT] && native->rasterizes) {
        describe_fragment_stage(native, pipeline, device);
    }
    const struct ir_shader *fragment = native->shaders[IR_STAGE_FRAGMENT].source;
    struct raster_varyings *varyings = &native->varyings;
    if (!raster_link_varyings(varyings, native->vertex_source, fragment,
                              descriptor->raster_sample_count, error)) {
        return false;
    }
    describe_varyings(native);
    if (pipeline->shaders[IR_STAGE_MESH] && !raster_describe_mesh(native, error)) {
        return false;
    }
    if (native->is_validated) {
        raster_mark_unread_outputs(pipeline);
    }
    BACKEND_FOR_EACH_STAGE(stage, pipeline) {
        const struct ir_shader *shader = pipeline->shaders[stage];
        native->shaders[stage].slot_count = backend_slots_of_shader(shader);
    }
    return raster_prepare_pipeline(native, device, 0, error);
}

void cpu_render_pipeline_destroy(pw_render_pipeline *pipeline) {
    struct raster_pipeline *native = pipeline->native;
    for (enum ir_stage stage = 0; native && stage < IR_RENDER_STAGE_COUNT; stage++) {
        cpu_executables_release(&native->shaders[stage].all);
    }
    memory_free(native);
}

bool cpu_render_check_shader(struct cpu_device *device, struct ir_shader *shader, pw_error *error) {
    struct raster_varyings varyings = {0};
    bool is_linked = shader->stage == IR_STAGE_VERTEX
                         ? raster_keep_all_varyings(&varyings, shader, error)
                         : raster_link_varyings(&varyings, NULL, shader, 1, error);
    struct cpu_executables list = {0};
    bool succeeded =
        is_linked && raster_executable(&list, device, cpu_tier_for_checking(device->tier), shader,
                                       &varyings, 0, error);
    cpu_executables_release(&list);
    return succeeded;
}
