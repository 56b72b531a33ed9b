// Checks a vertex descriptor against the attributes that a function reads.
#include "api/pipelines/attributes.h"

#include "api/object.h"
#include "backend/formats.h"
#include "base/error.h"
#include "base/formats/vertex_format.h"
#include "base/memory.h"
#include "ir/passes/passes.h"

static bool resolve_layout(pw_vertex_descriptor *vertices, uint32_t index, pw_error *error) {
    const pw_vertex_attribute *attribute = &vertices->attributes[index];
    if (attribute->buffer_index >= PW_MAX_BUFFERS) {
        return api_fail(error, RULE_BINDING_INDEX,
                        "attribute %u is in buffer %u, and the last is %d", index,
                        attribute->buffer_index, PW_MAX_BUFFERS - 1);
    }
    pw_vertex_buffer_layout *layout = &vertices->layouts[attribute->buffer_index];
    layout->step_rate = MAXIMUM(layout->step_rate, 1U);
    uint32_t size = vertex_format_get(attribute->format)->size;
    bool may_have_no_stride = layout->step_function == PW_VERTEX_STEP_FUNCTION_CONSTANT;
    if ((uint64_t)attribute->offset + size > layout->stride &&
        !(may_have_no_stride && !layout->stride)) {
        return api_fail(
            error, RULE_VERTEX_LAYOUT,
            "attribute %u takes %u bytes at offset %u, and the stride of layout %u is %u", index,
            size, attribute->offset, attribute->buffer_index, layout->stride);
    }
    if (layout->step_function == PW_VERTEX_STEP_FUNCTION_PER_VERTEX && layout->step_rate != 1) {
        return api_fail(error, RULE_VERTEX_LAYOUT,
                        "layout %u steps per vertex, so its stepRate must be 1",
                        attribute->buffer_index);
    }
    return api_check_enum(PW_ENUM_VERTEX_STEP_FUNCTION, layout->step_function, "step_function",
                          error);
}

#define STEP(name) (1U << PW_VERTEX_STEP_FUNCTION_##name)

static bool check_step(const pw_vertex_descriptor *vertices, uint32_t index,
                       const struct ir_shader *shader, pw_error *error) {
    static const struct steps {
        uint32_t allowed;
        const char *names;
    } for_vertices = {STEP(PER_VERTEX) | STEP(PER_INSTANCE), "perVertex or perInstance"},
      for_patches = {STEP(PER_PATCH) | STEP(PER_PATCH_CONTROL_POINT) | STEP(PER_INSTANCE),
                     "perPatch, perPatchControlPoint or perInstance"},
      for_kernels = {STEP(THREAD_POSITION_IN_GRID_X) | STEP(THREAD_POSITION_IN_GRID_Y),
                     "threadPositionInGridX or threadPositionInGridY"};
    const struct steps *steps = shader->stage == IR_STAGE_KERNEL ? &for_kernels
                                : shader->patch.type             ? &for_patches
                                                                 : &for_vertices;
    return (steps->allowed | STEP(CONSTANT)) >> vertices->layouts[index].step_function & 1 ||
           api_fail(error, RULE_VERTEX_LAYOUT, "the stepFunction of layout %u must be constant, %s",
                    index, steps->names);
}

// Metal checks the whole descriptor, whichever attributes the function reads.
static bool resolve_descriptor(pw_vertex_descriptor *vertices, const struct ir_shader *shader,
                               pw_error *error) {
    uint32_t buffers = 0;
    for (uint32_t i = 0; i < PW_MAX_VERTEX_ATTRIBUTES; i++) {
        const pw_vertex_attribute *attribute = &vertices->attributes[i];
        if (!attribute->format) {
            continue;
        }
        if (!api_check_enum(PW_ENUM_VERTEX_FORMAT, attribute->format, "an attribute's format",
                            error) ||
            !resolve_layout(vertices, i, error) ||
            !check_step(vertices, attribute->buffer_index, shader, error)) {
            return false;
        }
        buffers |= 1U << attribute->buffer_index;
    }
    for (uint32_t i = 0; i < PW_MAX_BUFFERS; i++) {
        if (vertices->layouts[i].stride && !(buffers >> i & 1)) {
            return api_fail(error, RULE_VERTEX_LAYOUT,
                            "layout %u has a stride of %u, and no attribute is in its buffer", i,
                            vertices->layouts[i].stride);
        }
    }
    return true;
}

// Integers keep their sign and are never cut short. Those of 32 bits do not become floats either,
// whatever Apple's reference says: Metal answers that the attribute cannot be read.
static bool converts(const struct vertex_format *format, const struct ir_stage_value *input) {
    enum ir_texel_kind stored = backend_kind_of_encoding(format->encoding);
    enum ir_texel_kind wanted = backend_kind_of_value(input);
    uint32_t bits = format->channels[0].bits;
    if (wanted == IR_TEXEL_FLOAT) {
        return stored == IR_TEXEL_FLOAT || bits < 32;
    }
    return wanted == stored && bits <= input->declared_bits;
}

static bool check_input(const pw_vertex_descriptor *vertices, const struct ir_shader *shader,
                        const struct ir_stage_value *input, pw_error *error) {
    if (input->index >= PW_MAX_VERTEX_ATTRIBUTES || !vertices->attributes[input->index].format) {
        return api_fail(error, RULE_ATTRIBUTE_MISSING,
                        "%s '%s' takes '%s' from attribute %u, which has no format",
                        ir_stages[shader->stage].noun, shader->name, input->name, input->index);
    }
    pw_vertex_format stored = vertices->attributes[input->index].format;
    const struct vertex_format *format = vertex_format_get(stored);
    uint32_t buffer = vertices->attributes[input->index].buffer_index;
    if (shader->patch.type && input->location != IR_AT_CONTROL_POINT && buffer < PW_MAX_BUFFERS &&
        vertices->layouts[buffer].step_function ==
            PW_VERTEX_STEP_FUNCTION_PER_PATCH_CONTROL_POINT) {
        return api_fail(
            error, RULE_VERTEX_LAYOUT,
            "layout %u steps per control point, and '%s' is not in a patch_control_point", buffer,
            input->name);
    }
    return api_check_enum(PW_ENUM_VERTEX_FORMAT, stored, "an attribute's format", error) &&
           (converts(format, input) ||
            api_fail(error, RULE_ATTRIBUTE_FORMAT, "attribute %u is %s, and '%s' reads it as %s",
                     input->index, format->name, input->name, input->type_name));
}

bool api_resolve_attributes(pw_vertex_descriptor *vertices, const struct ir_shader *shader,
                            pw_error *error) {
    ARRAY_FOR_EACH(input, &shader->inputs) {
        if (!check_input(vertices, shader, input, error)) {
            return false;
        }
    }
    return shader->inputs.count == 0 || resolve_descriptor(vertices, shader, error);
}

struct fetch {
    struct ir_shader *shader;
    uint32_t index_size;
    pw_vertex_descriptor descriptor;
};

static void fetch_inputs(void *context) {
    struct fetch *fetch = context;
    ir_fetch_attributes(fetch->shader, &fetch->descriptor, fetch->index_size);
}

static bool run_fetch(struct fetch *fetch, pw_error *error) {
    return fetch->shader->inputs.count == 0 || memory_guard(fetch_inputs, fetch) ||
           error_out_of_memory(error);
}

bool api_fetch_attributes(struct ir_shader *shader, const pw_vertex_descriptor *descriptor,
                          uint32_t index_size, pw_error *error) {
    struct fetch fetch = {shader, index_size, *descriptor};
    return api_resolve_attributes(&fetch.descriptor, shader, error) && run_fetch(&fetch, error);
}

bool api_fetch_any_attributes(struct ir_shader *shader, pw_error *error) {
    if (shader->stage != IR_STAGE_KERNEL && !shader->patch.type) {
        return true;
    }
    struct fetch fetch = {shader};
    fetch.descriptor.layouts[0] = (pw_vertex_buffer_layout){
        16,
        shader->patch.type ? PW_VERTEX_STEP_FUNCTION_PER_PATCH
                           : PW_VERTEX_STEP_FUNCTION_THREAD_POSITION_IN_GRID_X,
        1};
    fetch.descriptor.layouts[1] =
        (pw_vertex_buffer_layout){16, PW_VERTEX_STEP_FUNCTION_PER_PATCH_CONTROL_POINT, 1};
    ARRAY_FOR_EACH(input, &shader->inputs) {
        fetch.descriptor.attributes[input->index] = (pw_vertex_attribute){
            PW_VERTEX_FORMAT_FLOAT4, 0, input->location == IR_AT_CONTROL_POINT};
    }
    return run_fetch(&fetch, error);
}
