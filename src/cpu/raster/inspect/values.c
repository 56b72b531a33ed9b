// Reads named values out of stored vertices, the shader's rows and a tile's planes.
#include "base/formats/texel.h"
#include "base/numbers/floats.h"
#include "cpu/raster/inspect/inspection.h"
#include <string.h>

static const char *const target_names[RASTER_TARGET_COUNT] = {
    "color0", "color1", "color2", "color3", "color4",
    "color5", "color6", "color7", "depth",  "stencil",
};

static void begin_value(struct raster_values *values, const char *name, bool is_float,
                        bool is_signed) {
    pw_scalar_type integer = is_signed ? PW_SCALAR_TYPE_INT : PW_SCALAR_TYPE_UINT;
    values->items[values->count++] =
        (pw_stage_value){name, is_float ? PW_SCALAR_TYPE_FLOAT : integer};
}

// A fifth component, which only clip distances have, begins another value of the same name.
static void add_component(struct raster_values *values, uint32_t bits) {
    pw_stage_value *value = &ARRAY_LAST(values);
    if (value->component_count == COUNT_OF(value->components)) {
        begin_value(values, value->name, true, true);
        value++;
    }
    value->components[value->component_count++] =
        value->type == PW_SCALAR_TYPE_FLOAT ? float_from_bits(bits)
        : value->type == PW_SCALAR_TYPE_INT ? (double)(int32_t)bits
                                            : (double)bits;
}

static void begin_output(struct raster_values *values, const struct ir_stage_value *output) {
    static const char *const names[] = {
        [IR_SEMANTIC_POSITION] = "position",
        [IR_SEMANTIC_POINT_SIZE] = "point_size",
        [IR_SEMANTIC_CLIP_DISTANCE] = "clip_distance",
        [IR_SEMANTIC_RENDER_TARGET_ARRAY_INDEX] = "render_target_array_index",
        [IR_SEMANTIC_VIEWPORT_ARRAY_INDEX] = "viewport_array_index",
        [IR_SEMANTIC_DEPTH] = "depth",
        [IR_SEMANTIC_STENCIL] = "stencil",
        [IR_SEMANTIC_SAMPLE_MASK] = "sample_mask",
    };
    bool has_own_name =
        output->semantic == IR_SEMANTIC_VARYING || output->semantic == IR_SEMANTIC_IMAGEBLOCK;
    const char *name = has_own_name                            ? output->name
                       : output->semantic != IR_SEMANTIC_COLOR ? names[output->semantic]
                       : output->blend_source                  ? "color0_index1"
                                                               : target_names[output->index];
    begin_value(values, name, output->type == IR_F32, output->is_signed);
}

// `words` has one for each varying, `stride` apart.
static void list_varyings(struct raster_values *values, const struct raster_pipeline *pipeline,
                          const int32_t *words, size_t stride) {
    for (uint32_t i = 0; i < pipeline->varyings.count; i++) {
        const struct raster_varying *varying = &pipeline->varyings.items[i];
        if (varying->source != SOURCE_VERTEX_OUTPUT || varying->reader >= RASTER_BUILTIN_READER) {
            continue;
        }
        if (varying->component == 0) {
            begin_output(values, &pipeline->vertex_source->outputs.items[varying->output]);
        }
        add_component(values, (uint32_t)words[i * stride]);
    }
}

static void list_fixed_outputs(struct raster_values *values, const struct raster_geometry *geometry,
                               uint32_t slot, bool lists_position) {
    ARRAY_FOR_EACH(output, &geometry->draw.pipeline->vertex_source->outputs) {
        if (raster_output_row(output) == RASTER_NO_ROW ||
            (output->semantic == IR_SEMANTIC_POSITION) != lists_position) {
            continue;
        }
        begin_output(values, output);
        for (uint32_t i = 0; i < output->component_count; i++) {
            add_component(values, geometry->fixed[raster_output_row(output) + i].integers[slot]);
        }
    }
}

void raster_list_vertex(struct raster_values *values, const struct raster_geometry *geometry,
                        uint32_t slot) {
    const struct raster_pipeline *pipeline = geometry->draw.pipeline;
    uint32_t cell = geometry->first_cell + slot * pipeline->vertex_cells + 1;
    list_fixed_outputs(values, geometry, slot, true);
    list_fixed_outputs(values, geometry, slot, false);
    list_varyings(values, pipeline, (const int32_t *)&geometry->store->cells.items[cell], 1);
}

void raster_list_varyings(struct raster_values *values, const struct raster_tile *tile,
                          uint32_t lane) {
    const union raster_row *rows = &tile->worker->rows[FRAGMENT_ROW_VARYING];
    list_varyings(values, tile->queue.draw.pipeline, (const int32_t *)rows + lane,
                  sizeof *rows / sizeof(int32_t));
}

void raster_list_outputs(struct raster_values *values, const struct raster_tile *tile,
                         uint32_t lane) {
    ARRAY_FOR_EACH(output, &tile->queue.draw.pipeline->shaders[IR_STAGE_FRAGMENT].source->outputs) {
        begin_output(values, output);
        const union raster_row *rows = &tile->worker->rows[raster_output_row(output)];
        for (uint32_t i = 0; i < output->component_count; i++) {
            add_component(values, (uint32_t)rows[i].integers[lane]);
        }
    }
}

void raster_add_depth(struct raster_values *values, float depth) {
    begin_value(values, "depth", true, true);
    add_component(values, float_to_bits(depth));
}

static void add_color(struct raster_values *values, uint32_t index,
                      const struct pixel_format *format, const int32_t words[4]) {
    uint32_t channels[4];
    texel_unpack(format, words, channels);
    begin_value(values, target_names[index], !channel_encoding_is_integer(format->encoding),
                format->encoding == CHANNEL_SINT);
    for (uint32_t i = 0; i < 4; i++) {
        if (format->channels[i].bits) {
            add_component(values, channels[i]);
        }
    }
}

void raster_list_attachments(struct raster_values *values, const struct raster_pass *pass,
                             const int32_t words[RASTER_TARGET_COUNT][4]) {
    for (uint32_t index = 0; index < RASTER_TARGET_COUNT; index++) {
        uint32_t bits = (uint32_t)words[index][0];
        if (!pass->targets[index].attachment) {
            continue;
        }
        if (index == RASTER_DEPTH_TARGET) {
            raster_add_depth(values, raster_depth_from_tile(pass, float_from_bits(bits)));
        } else if (index == RASTER_STENCIL_TARGET) {
            begin_value(values, target_names[index], false, false);
            add_component(values, bits & UINT8_MAX);
        } else {
            add_color(values, index, pass->targets[index].format, words[index]);
        }
    }
}

pw_stage_values raster_keep_values(struct raster_pass *pass, const struct raster_values *values) {
    const pw_stage_value *items =
        raster_keep(pass, values->items, values->count * sizeof *values->items);
    return (pw_stage_values){items, items ? values->count : 0};
}
