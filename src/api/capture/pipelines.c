// Describes pipelines, with their functions and libraries, in the keys of a draw or a dispatch.
#include "api/capture/session.h"

#include "api/library/dynamic.h"
#include "api/library/links.h"
#include "base/numbers/scalars.h"
#include <ctype.h>
#include <inttypes.h>
#include <string.h>

// The library is kept alive, since its reflection is needed for as long as the pipeline is used.
static const char *store_library(struct capture *capture, pw_library *library) {
    if (library->object.captured) {
        return library->object.captured;
    }
    pw_error error;
    pw_data *data = pw_library_serialize(library, &error);
    if (!data) {
        capture_end(capture, "the library '%s' cannot be stored: %s", api_name(library),
                    error.message);
        return "";
    }
    const char *name = capture_store(capture, pw_data_bytes(data), pw_data_size(data), "metallib");
    pw_release(data);
    ARRAY_PUSH(&capture->arena, &capture->libraries, pw_retain(library));
    return library->object.captured = arena_format(&capture->arena, "%s", name);
}

static void write_component(struct text *text, pw_scalar_type type, const uint8_t *bytes) {
    scalar_value value = scalar_load(type, bytes);
    if (type == PW_SCALAR_TYPE_BOOL) {
        text_append(text, value != 0 ? "true" : "false");
    } else {
        text_format(text, "%.*Lg", scalar_is_float(type) ? 9 : 20, value);
    }
}

static void write_constant(struct text *text, const struct msl_constant_value *constant) {
    text_format(text, "%u: %s", constant->index, constant->length > 1 ? "[" : "");
    for (size_t i = 0; i < constant->length; i++) {
        write_component(text, constant->scalar,
                        constant->bytes + i * pw_scalar_type_size(constant->scalar));
        text_append(text, ", ");
    }
    capture_close(text, constant->length > 1 ? "], " : ", ");
}

void capture_function(struct capture *capture, struct text *text, pw_function *function) {
    text_append(text, "{name: ");
    capture_string(text, function->reflection->name);
    if (strcmp(function->name, function->reflection->name) != 0) {
        text_append(text, ", specializedName: ");
        capture_string(text, function->name);
    }
    text_format(text, ", library: %s, ", store_library(capture, function->library));
    if (function->constant_count > 0) {
        text_append(text, "constants: {");
        for (size_t i = 0; i < function->constant_count; i++) {
            write_constant(text, &function->constants[i]);
        }
        capture_close(text, "}");
    }
    capture_close(text, "}, ");
}

static const pw_function_reflection *write_function(struct capture *capture, struct text *text,
                                                    const char *key, pw_function *function) {
    text_format(text, "%s: ", key);
    capture_function(capture, text, function);
    return function->reflection;
}

// A job has no stitching, so the parts of a stitched function are linked beside it.
static void write_with_parts(struct capture *capture, struct text *text,
                             pw_function *const *functions, size_t count) {
    for (size_t i = 0; i < count; i++) {
        const pw_library *library = functions[i]->library;
        capture_function(capture, text, functions[i]);
        write_with_parts(capture, text, library->parts, library->part_count);
    }
}

static void write_functions(struct capture *capture, struct text *text, const char *key,
                            pw_function *const *functions, size_t count) {
    capture_string(text, key);
    text_append(text, ": [");
    write_with_parts(capture, text, functions, count);
    capture_close(text, "], ");
}

// Every dynamic library is stored and preloaded, so that a replay looks for none.
static const char *store_dynamic_libraries(struct capture *capture, const pw_function *function,
                                           const pw_linked_functions *linked) {
    struct api_loaded_libraries loaded = {0};
    pw_error error;
    if (!api_load_libraries(&loaded, function, linked, &error)) {
        capture_end(capture, "%s", error.message);
    }
    struct text names = {.arena = &capture->scratch};
    ARRAY_FOR_EACH(library, &loaded.list) {
        text_format(&names, "%s%s", names.length ? ", " : "", store_library(capture, *library));
    }
    api_unload_libraries(&loaded);
    return text_string(&names);
}

// `stage` begins the keys of a draw, and is "" for a dispatch.
static void write_links(struct capture *capture, struct text *text, const char *stage,
                        const pw_function *function, const pw_linked_functions *linked) {
    if (linked->max_call_stack_depth > 1) {
        text_format(text, "max%.1s%sCallStackDepth: %u, ", (char[]){(char)toupper(*stage)},
                    stage + (*stage != 0), linked->max_call_stack_depth);
    }
    const char *libraries = store_dynamic_libraries(capture, function, linked);
    if (linked->function_count + linked->private_function_count == 0 && !*libraries) {
        return;
    }
    text_format(text, "%s%sinkedFunctions: {", stage, *stage ? "L" : "l");
    write_functions(capture, text, "functions", linked->functions, linked->function_count);
    write_functions(capture, text, "privateFunctions", linked->private_functions,
                    linked->private_function_count);
    if (*libraries) {
        text_format(text, "preloadedLibraries: [%s], ", libraries);
    }
    text_append(text, "groups: {");
    for (const pw_function_group *group = linked->groups;
         group && group < linked->groups + linked->group_count; group++) {
        write_functions(capture, text, group->name, group->functions, group->function_count);
    }
    capture_close(text, "}}, ");
}

static void write_vertex_descriptor(struct text *text, const char *key,
                                    const pw_vertex_descriptor *descriptor) {
    uint32_t buffers = 0;
    for (uint32_t i = 0; i < PW_MAX_VERTEX_ATTRIBUTES; i++) {
        const pw_vertex_attribute *attribute = &descriptor->attributes[i];
        if (!pw_enum_name(PW_ENUM_VERTEX_FORMAT, attribute->format) || !attribute->format ||
            attribute->buffer_index >= PW_MAX_BUFFERS) {
            continue;
        }
        if (!buffers) {
            text_format(text, "%s: {attributes: {", key);
        }
        buffers |= 1U << attribute->buffer_index;
        text_format(text, "%u: {format: %s, offset: %u, bufferIndex: %u}, ", i,
                    pw_enum_name(PW_ENUM_VERTEX_FORMAT, attribute->format), attribute->offset,
                    attribute->buffer_index);
    }
    if (!buffers) {
        return;
    }
    capture_close(text, "}, layouts: {");
    for (uint32_t i = 0; i < PW_MAX_BUFFERS; i++) {
        const pw_vertex_buffer_layout *layout = &descriptor->layouts[i];
        if (buffers >> i & 1) {
            text_format(text, "%u: {stride: %u, ", i, layout->stride);
            capture_enum(text, "stepFunction", PW_ENUM_VERTEX_STEP_FUNCTION, layout->step_function);
            capture_number(text, "stepRate", MAXIMUM(layout->step_rate, 1U), 1);
            capture_close(text, "}, ");
        }
    }
    capture_close(text, "}}, ");
}

static void write_blending(struct text *text, const pw_pipeline_color_attachment *color) {
    const pw_enum factor = PW_ENUM_BLEND_FACTOR;
    text_append(text, "isBlendingEnabled: true, ");
    capture_enum(text, "sourceRGBBlendFactor", factor, color->source_rgb_blend_factor);
    capture_enum(text, "destinationRGBBlendFactor", factor, color->destination_rgb_blend_factor);
    capture_enum(text, "sourceAlphaBlendFactor", factor, color->source_alpha_blend_factor);
    capture_enum(text, "destinationAlphaBlendFactor", factor,
                 color->destination_alpha_blend_factor);
    capture_enum(text, "rgbBlendOperation", PW_ENUM_BLEND_OPERATION, color->rgb_blend_operation);
    capture_enum(text, "alphaBlendOperation", PW_ENUM_BLEND_OPERATION,
                 color->alpha_blend_operation);
}

static void write_mask(struct text *text, uint32_t mask) {
    text_append(text, "writeMask: [");
    for (uint32_t bit = 1; bit <= mask; bit <<= 1) {
        if (mask & bit) {
            text_format(text, "%s, ", pw_enum_name(PW_ENUM_COLOR_WRITE_MASK, bit));
        }
    }
    capture_close(text, "], ");
}

static void write_color_attachments(struct text *text,
                                    const pw_render_pipeline_descriptor *descriptor) {
    text_append(text, "colorAttachments: {");
    for (uint32_t i = 0; i < PW_MAX_COLOR_ATTACHMENTS; i++) {
        const pw_pipeline_color_attachment *color = &descriptor->color_attachments[i];
        if (!color->pixel_format) {
            continue;
        }
        text_format(text, "%u: {", i);
        capture_enum(text, "pixelFormat", PW_ENUM_PIXEL_FORMAT, color->pixel_format);
        if (color->write_mask != PW_COLOR_WRITE_MASK_ALL) {
            write_mask(text, color->write_mask);
        }
        if (color->is_blending_enabled) {
            write_blending(text, color);
        }
        capture_close(text, "}, ");
    }
    capture_close(text, "}, ");
}

struct creation {
    struct backend_object *pipeline;
    const void *descriptor;
};

static void write_tile_pipeline(struct capture *capture, struct text *text,
                                const pw_render_pipeline_descriptor *given,
                                struct captured_pipeline *captured) {
    captured->functions[IR_STAGE_TILE] = captured->functions[IR_STAGE_FRAGMENT] =
        write_function(capture, text, "tileFunction", given->tile_function);
    write_links(capture, text, "tile", given->tile_function,
                &given->linked_functions[IR_STAGE_TILE]);
    capture_number(text, "maxTotalThreadsPerThreadgroup", given->max_total_threads_per_threadgroup,
                   0);
    capture_flag(text, "threadgroupSizeMatchesTileSize", given->threadgroup_size_matches_tile_size,
                 false);
}

static void describe_render_pipeline(struct capture *capture, void *context) {
    const struct creation *creation = context;
    const pw_render_pipeline_descriptor *given = creation->descriptor;
    const pw_render_pipeline *pipeline = (pw_render_pipeline *)creation->pipeline;
    const pw_render_pipeline_descriptor *resolved = &pipeline->descriptor;
    struct captured_pipeline *captured = ARENA_NEW(&capture->arena, struct captured_pipeline);
    struct text text = {.arena = &capture->scratch};
    text_append(&text, "label: ");
    capture_string(&text, pw_label(pipeline));
    text_append(&text, ", ");
    if (pipeline->is_for_tiles) {
        write_tile_pipeline(capture, &text, given, captured);
        captured->keys = arena_format(&capture->arena, "%s", text_string(&text));
        creation->pipeline->captured = captured;
        return;
    }
    BACKEND_FOR_EACH_STAGE(stage, pipeline) {
        const char *name = ir_stages[stage].name;
        pw_function *function = *api_stage_function((pw_render_pipeline_descriptor *)given, stage);
        captured->functions[stage] = write_function(
            capture, &text, arena_format(&capture->scratch, "%sFunction", name), function);
        write_links(capture, &text, name, function, &given->linked_functions[stage]);
    }
    write_vertex_descriptor(&text, "vertexDescriptor", &resolved->vertex_descriptor);
    capture_geometry_pipeline(&text, pipeline);
    write_color_attachments(&text, resolved);
    capture_enum(&text, "inputPrimitiveTopology", PW_ENUM_PRIMITIVE_TOPOLOGY,
                 resolved->input_primitive_topology);
    capture_flag(&text, "isAlphaToCoverageEnabled", resolved->is_alpha_to_coverage_enabled, false);
    capture_flag(&text, "isAlphaToOneEnabled", resolved->is_alpha_to_one_enabled, false);
    capture_flag(&text, "isRasterizationEnabled", !resolved->is_rasterization_disabled, true);
    captured->keys = arena_format(&capture->arena, "%s", text_string(&text));
    creation->pipeline->captured = captured;
}

static void describe_compute_pipeline(struct capture *capture, void *context) {
    const struct creation *creation = context;
    const pw_compute_pipeline_descriptor *given = creation->descriptor;
    struct captured_pipeline *captured = ARENA_NEW(&capture->arena, struct captured_pipeline);
    struct text text = {.arena = &capture->scratch};
    captured->functions[IR_STAGE_KERNEL] =
        write_function(capture, &text, "function", given->compute_function);
    write_links(capture, &text, "", given->compute_function, &given->linked_functions);
    write_vertex_descriptor(&text, "stageInputDescriptor", &given->stage_input_descriptor);
    capture_number(&text, "maxTotalThreadsPerThreadgroup", given->max_total_threads_per_threadgroup,
                   0);
    captured->keys = arena_format(&capture->arena, "%s", text_string(&text));
    creation->pipeline->captured = captured;
}

void api_capture_render_pipeline(pw_render_pipeline *pipeline,
                                 const pw_render_pipeline_descriptor *descriptor) {
    if (api_is_capturing()) {
        capture_do(describe_render_pipeline, &(struct creation){&pipeline->object, descriptor});
    }
}

void api_capture_compute_pipeline(pw_compute_pipeline *pipeline,
                                  const pw_compute_pipeline_descriptor *descriptor) {
    if (api_is_capturing()) {
        capture_do(describe_compute_pipeline, &(struct creation){&pipeline->object, descriptor});
    }
}
