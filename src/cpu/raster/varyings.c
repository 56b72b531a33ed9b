// Links the outputs of a vertex or mesh function to the inputs of a fragment function, as a list of
// the scalars that each stored vertex holds.
#include "cpu/raster/varyings.h"

#include <string.h>

// Built-in inputs of a fragment function that travel as varyings.
static const struct {
    enum ir_builtin builtin;
    enum raster_source source;
    enum ir_interpolation interpolation;
    uint32_t component_count;
    enum ir_semantic output; // The output that gives it, if the vertex or mesh function has one.
} carried_builtins[] = {
    {IR_BUILTIN_POINT_COORD, SOURCE_POINT_COORD, IR_INTERPOLATE_LINEAR, 2},
    {IR_BUILTIN_BARYCENTRIC, SOURCE_BARYCENTRIC, IR_INTERPOLATE_PERSPECTIVE, 3},
    {IR_BUILTIN_BARYCENTRIC_NO_PERSPECTIVE, SOURCE_BARYCENTRIC, IR_INTERPOLATE_LINEAR, 3},
    {IR_BUILTIN_PRIMITIVE_ID, SOURCE_PRIMITIVE_ID, IR_INTERPOLATE_FLAT, 1,
     IR_SEMANTIC_PRIMITIVE_ID},
    {IR_BUILTIN_RENDER_TARGET_ARRAY_INDEX, SOURCE_VERTEX_OUTPUT, IR_INTERPOLATE_FLAT, 1,
     IR_SEMANTIC_RENDER_TARGET_ARRAY_INDEX},
    {IR_BUILTIN_VIEWPORT_ARRAY_INDEX, SOURCE_VERTEX_OUTPUT, IR_INTERPOLATE_FLAT, 1,
     IR_SEMANTIC_VIEWPORT_ARRAY_INDEX},
};

static bool reads_builtin(const struct ir_shader *shader, enum ir_builtin builtin) {
    return shader && (shader->summary.builtins >> builtin & 1);
}

const struct ir_stage_value *raster_find_output(const struct ir_shader *shader,
                                                enum ir_semantic semantic, const char *name) {
    for (uint32_t i = 0; shader && i < shader->outputs.count; i++) {
        const struct ir_stage_value *output = &shader->outputs.items[i];
        if (output->semantic == semantic && (!name || strcmp(output->name, name) == 0)) {
            return output;
        }
    }
    return NULL;
}

// Counts past the limit too, so that the caller can report it.
static void add_varyings(struct raster_varyings *varyings, struct raster_varying varying,
                         uint32_t component_count) {
    for (varying.component = 0; varying.component < component_count; varying.component++) {
        if (varyings->count < RASTER_MAX_VARYINGS) {
            varyings->items[varyings->count] = varying;
        }
        varyings->count++;
    }
}

static void set_source(struct raster_varying *varying, const struct ir_shader *vertex,
                       const struct ir_stage_value *output) {
    varying->source = output ? SOURCE_VERTEX_OUTPUT : SOURCE_ZERO;
    if (output && output->is_per_primitive) {
        varying->interpolation = IR_INTERPOLATE_FLAT;
        varying->location = IR_AT_CENTER;
    }
    varying->output = output ? (uint16_t)(output - vertex->outputs.items) : 0;
}

static void add_declared_varyings(struct raster_varyings *varyings, const struct ir_shader *vertex,
                                  const struct ir_shader *fragment, uint32_t sample_count) {
    for (uint32_t i = 0; i < fragment->inputs.count; i++) {
        const struct ir_stage_value *input = &fragment->inputs.items[i];
        if (input->semantic != IR_SEMANTIC_VARYING || !input->is_used) {
            continue;
        }
        // With one sample, the centroid and the sample are both the centre.
        bool can_move = sample_count > 1 && input->location != IR_AT_OFFSET &&
                        input->interpolation != IR_INTERPOLATE_FLAT;
        struct raster_varying varying = {
            .interpolation = input->interpolation,
            .location = can_move ? input->location : IR_AT_CENTER,
            .reader = (uint16_t)i,
        };
        set_source(&varying, vertex, raster_find_output(vertex, IR_SEMANTIC_VARYING, input->name));
        if (input->corner > 1 && varying.source == SOURCE_VERTEX_OUTPUT &&
            !vertex->outputs.items[varying.output].is_per_primitive) {
            varying.source = SOURCE_LATER_CORNER;
            varying.corner = input->corner - 1;
        }
        add_varyings(varyings, varying, input->component_count);
    }
}

static void add_builtin_varyings(struct raster_varyings *varyings, const struct ir_shader *vertex,
                                 const struct ir_shader *fragment) {
    for (size_t i = 0; i < COUNT_OF(carried_builtins); i++) {
        enum ir_builtin builtin = carried_builtins[i].builtin;
        struct raster_varying varying = {
            .source = carried_builtins[i].source,
            .interpolation = carried_builtins[i].interpolation,
            .reader = RASTER_BUILTIN_READER + builtin,
        };
        const struct ir_stage_value *output =
            raster_find_output(vertex, carried_builtins[i].output, NULL);
        if (output || varying.source == SOURCE_VERTEX_OUTPUT) {
            set_source(&varying, vertex, output);
        }
        // Tiles need the viewport's index even if the shader does not.
        bool selects_viewport =
            builtin == IR_BUILTIN_VIEWPORT_ARRAY_INDEX && varying.source == SOURCE_VERTEX_OUTPUT;
        if (selects_viewport || reads_builtin(fragment, builtin)) {
            add_varyings(varyings, varying, carried_builtins[i].component_count);
        }
    }
}

static bool check_varying_count(const struct raster_varyings *varyings,
                                const struct ir_shader *shader, pw_error *error) {
    return varyings->count <= RASTER_MAX_VARYINGS ||
           error_set(error, RULE_TOO_MANY_VARYINGS,
                     "'%s' has %u scalar varyings, and Metal allows 124. Pass fewer.", shader->name,
                     varyings->count);
}

bool raster_link_varyings(struct raster_varyings *varyings, const struct ir_shader *vertex,
                          const struct ir_shader *fragment, uint32_t sample_count,
                          pw_error *error) {
    if (fragment) {
        add_declared_varyings(varyings, vertex, fragment, sample_count);
    }
    add_builtin_varyings(varyings, vertex, fragment);
    return check_varying_count(varyings, fragment ? fragment : vertex, error);
}

bool raster_keep_all_varyings(struct raster_varyings *varyings, const struct ir_shader *vertex,
                              pw_error *error) {
    ARRAY_FOR_EACH(output, &vertex->outputs) {
        if (output->semantic == IR_SEMANTIC_VARYING) {
            struct raster_varying varying = {0};
            set_source(&varying, vertex, output);
            add_varyings(varyings, varying, output->component_count);
        }
    }
    return check_varying_count(varyings, vertex, error);
}
