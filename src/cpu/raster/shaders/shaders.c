// Says which rows a shader reads and writes, and makes its executable.
#include "cpu/raster/shaders/shaders.h"

#include "base/numbers/floats.h"

// ---- Inputs

static struct raster_input in_row(uint32_t row) {
    return (struct raster_input){row};
}

#define IN_CALL(member) ((struct raster_input){RASTER_NO_ROW, offsetof(struct raster_call, member)})

static struct raster_input find_varying(const struct raster_shader_key *key, uint32_t reader,
                                        uint32_t component) {
    for (uint32_t i = 0; i < key->varyings.count; i++) {
        const struct raster_varying *varying = &key->varyings.items[i];
        if (varying->reader == reader && varying->component == component) {
            return in_row(FRAGMENT_ROW_VARYING + i);
        }
    }
    return in_row(FRAGMENT_ROW_VARYING);
}

static struct raster_input find_builtin(const struct raster_shader_key *key,
                                        enum ir_builtin builtin, uint32_t component) {
    switch (builtin) {
    case IR_BUILTIN_VERTEX_ID:
    case IR_BUILTIN_PATCH_ID:
        return in_row(VERTEX_ROW_ID);
    case IR_BUILTIN_POSITION_IN_PATCH:
        return in_row(VERTEX_ROW_POSITION_IN_PATCH + component);
    case IR_BUILTIN_INSTANCE_ID:
        return IN_CALL(instance_id);
    case IR_BUILTIN_BASE_VERTEX:
        return IN_CALL(base_vertex);
    case IR_BUILTIN_BASE_INSTANCE:
        return IN_CALL(base_instance);
    case IR_BUILTIN_SAMPLE_ID:
        return IN_CALL(sample_id);
    case IR_BUILTIN_SAMPLE_COUNT:
        return IN_CALL(sample_count);
    case IR_BUILTIN_TILE_SIZE:
        return component == 0 ? IN_CALL(tile_size[0]) : IN_CALL(tile_size[1]);
    case IR_BUILTIN_TILE_INDEX:
        return IN_CALL(tile_index);
    case IR_BUILTIN_IMAGEBLOCK_STRIDE:
        return IN_CALL(imageblock_stride);
    case IR_BUILTIN_POSITION:
        return in_row(FRAGMENT_ROW_POSITION + component);
    case IR_BUILTIN_FRONT_FACING:
        return in_row(FRAGMENT_ROW_FRONT_FACING);
    case IR_BUILTIN_SAMPLE_MASK:
        return in_row(FRAGMENT_ROW_COVERAGE);
    default:
        return find_varying(key, RASTER_BUILTIN_READER + builtin, component);
    }
}

struct raster_input raster_find_input(const struct cpu_code_request *request,
                                      const struct ir_instruction *at) {
    uint32_t index = at->immediate.slot.index;
    uint32_t component = at->immediate.slot.component;
    if (at->opcode == IR_BUILTIN) {
        return find_builtin(request->state, index, component);
    }
    const struct ir_stage_value *input = &request->shader->inputs.items[index];
    if (input->semantic == IR_SEMANTIC_ATTRIBUTE) {
        return in_row(VERTEX_ROW_ATTRIBUTE + 4 * input->index + component);
    }
    if (input->semantic == IR_SEMANTIC_COLOR) {
        return in_row(FRAGMENT_ROW_TILE_COLOR + 4 * input->index + component);
    }
    return find_varying(request->state, index, component);
}

// ---- Outputs

uint32_t raster_output_row(const struct ir_stage_value *output) {
    static const uint16_t rows[] = {
        [IR_SEMANTIC_VARYING] = RASTER_NO_ROW,
        [IR_SEMANTIC_POSITION] = VERTEX_ROW_POSITION,
        [IR_SEMANTIC_POINT_SIZE] = VERTEX_ROW_POINT_SIZE,
        [IR_SEMANTIC_CLIP_DISTANCE] = VERTEX_ROW_CLIP_DISTANCE,
        [IR_SEMANTIC_RENDER_TARGET_ARRAY_INDEX] = VERTEX_ROW_LAYER,
        [IR_SEMANTIC_VIEWPORT_ARRAY_INDEX] = VERTEX_ROW_VIEWPORT,
        [IR_SEMANTIC_DEPTH] = FRAGMENT_ROW_DEPTH,
        [IR_SEMANTIC_STENCIL] = FRAGMENT_ROW_STENCIL,
        [IR_SEMANTIC_SAMPLE_MASK] = FRAGMENT_ROW_SAMPLE_MASK,
        [IR_SEMANTIC_PRIMITIVE_ID] = RASTER_NO_ROW,
        [IR_SEMANTIC_PRIMITIVE_CULLED] = RASTER_NO_ROW,
    };
    if (output->semantic == IR_SEMANTIC_COLOR) {
        return output->blend_source ? FRAGMENT_ROW_SECOND_COLOR
                                    : FRAGMENT_ROW_COLOR + 4 * output->index;
    }
    return output->semantic == IR_SEMANTIC_IMAGEBLOCK ? FRAGMENT_ROW_IMAGEBLOCK + output->index
                                                      : rows[output->semantic];
}

// A colour of fewer than four components is filled from (0, 0, 0, 1).
static uint32_t list_output(const struct ir_shader *shader, uint32_t index,
                            struct raster_stored_row *rows) {
    const struct ir_stage_value *output = &shader->outputs.items[index];
    uint32_t first = raster_output_row(output);
    uint32_t count = output->semantic == IR_SEMANTIC_COLOR ? 4 : output->component_count;
    uint32_t one = output->type == IR_F32 ? float_to_bits(1) : 1;
    for (uint32_t i = 0; i < count && first != RASTER_NO_ROW; i++) {
        bool exists = i < output->component_count;
        rows[i] = (struct raster_stored_row){first + i, exists ? index : RASTER_NO_ROW, i,
                                             !exists && i == 3 ? one : 0};
    }
    return first == RASTER_NO_ROW ? 0 : count;
}

// Only the varyings that the fragment function reads are stored, so the code that computes the rest
// is dead.
uint32_t raster_list_stored_rows(const struct cpu_code_request *request,
                                 struct raster_stored_row rows[RASTER_MAX_STORED_ROWS]) {
    const struct ir_shader *shader = request->shader;
    const struct raster_varyings *varyings =
        &((const struct raster_shader_key *)request->state)->varyings;
    uint32_t count = 0;
    for (uint32_t i = 0; i < shader->outputs.count; i++) {
        count += list_output(shader, i, rows + count);
    }
    for (uint32_t i = 0; shader->stage == IR_STAGE_VERTEX && i < varyings->count; i++) {
        const struct raster_varying *varying = &varyings->items[i];
        bool is_output = varying->source <= SOURCE_LATER_CORNER;
        rows[count++] = (struct raster_stored_row){VERTEX_ROW_VARYING + i,
                                                   is_output ? varying->output : RASTER_NO_ROW,
                                                   varying->component};
    }
    return count;
}

// ---- Executables

static bool has_instruction(const struct ir_shader *shader, enum ir_opcode opcode) {
    const struct ir_instruction *at = shader->code->body->first;
    while (at && at->opcode != opcode) {
        at = ir_next_in_program(at);
    }
    return at != NULL;
}

bool raster_shader_names_lanes(const struct cpu_device *device, const struct ir_shader *shader) {
    return device->options.shader_validation || device->options.traces ||
           has_instruction(shader, IR_LOG) || has_instruction(shader, IR_FAULT);
}

bool raster_shader_sees_helpers(const struct ir_shader *shader) {
    return shader->summary.uses_simdgroups || has_instruction(shader, IR_IS_HELPER);
}

bool raster_shader_needs_live_row(const struct cpu_device *device, const struct ir_shader *shader) {
    return shader->summary.discards || shader->summary.has_side_effects ||
           raster_shader_sees_helpers(shader) || raster_shader_names_lanes(device, shader);
}

struct cpu_executable *raster_executable(struct cpu_executables *list,
                                         const struct cpu_device *device, enum cpu_tier tier,
                                         const struct ir_shader *shader,
                                         const struct raster_varyings *varyings, uint32_t variant,
                                         pw_error *error) {
    static const struct cpu_stage stages[] = {
        [IR_STAGE_VERTEX] = {"vertex", raster_generate, &raster_translator},
        [IR_STAGE_FRAGMENT] = {"fragment", raster_generate, &raster_translator},
    };
    bool is_vertex = shader->stage == IR_STAGE_VERTEX;
    struct raster_shader_key key = {
        .options = cpu_shader_options_of(device, variant),
        .uses_live_row = raster_shader_needs_live_row(device, shader),
        .names_lanes = raster_shader_names_lanes(device, shader),
        .varyings.count = varyings->count,
    };
    // Each stage's key has only its own end of a varying, so that its code can be paired with other
    // shaders too.
    for (uint32_t i = 0; i < varyings->count; i++) {
        const struct raster_varying *varying = &varyings->items[i];
        key.varyings.items[i] = (struct raster_varying){
            .source = is_vertex ? varying->source : 0,
            .component = varying->component,
            .output = is_vertex ? varying->output : 0,
            .reader = is_vertex ? 0 : varying->reader,
        };
    }
    struct cpu_executable_request request = {
        &stages[shader->stage], shader, {key.options}, &key, sizeof key};
    return cpu_executable_get(list, &request, tier, error);
}
