// Generates the function that runs a vertex or fragment shader over rows.
#include "cpu/codegen/shader.h"
#include "cpu/raster/rows.h"

// Everything besides the shader that the code depends on.
struct key {
    struct cpu_shader_options options;
    bool uses_live_row;
    bool names_lanes;
    bool unused[3]; // In place of padding.
    struct raster_varyings varyings;
};

struct generator {
    const struct ir_shader *shader;
    struct key key;
    struct cpu_program *program;
    LLVMValueRef call;
    LLVMValueRef batch; // The rows, advanced to the lanes that are running.
};

static LLVMValueRef row_address(struct cpu_builder *b, const struct generator *g, uint32_t row) {
    return cpu_at(b, g->batch, (int64_t)(row * sizeof(union raster_row)));
}

static LLVMValueRef load_row(struct cpu_builder *b, const struct generator *g, uint32_t row,
                             enum ir_type type) {
    return cpu_load(b, cpu_lanes_of(b, type == IR_F32 ? b->f32 : b->i32), row_address(b, g, row));
}

static LLVMValueRef load_flags(struct cpu_builder *b, const struct generator *g, uint32_t row) {
    return cpu_compare(b, LLVMIntNE, load_row(b, g, row, IR_I32), cpu_i32(b, 0));
}

// An output that the shader never sets is zero.
static void store_row(struct cpu_builder *b, const struct generator *g, uint32_t row,
                      LLVMValueRef value) {
    cpu_store(b, cpu_widen(b, value ? value : cpu_i32(b, 0)), row_address(b, g, row));
}

#define LOAD_SHARED(b, g, type, member) \
    CPU_LOAD_MEMBER(b, type, (g)->call, struct raster_call, member)

static uint32_t find_varying(const struct generator *g, uint32_t reader, uint32_t component) {
    const struct raster_varyings *varyings = &g->key.varyings;
    for (uint32_t i = 0; i < varyings->count; i++) {
        if (varyings->items[i].reader == reader && varyings->items[i].component == component) {
            return i;
        }
    }
    return 0;
}

static LLVMValueRef read_builtin(struct cpu_builder *b, const struct generator *g,
                                 const struct ir_instruction *instruction) {
    uint32_t builtin = instruction->immediate.slot.index;
    uint32_t component = instruction->immediate.slot.component;
    switch (builtin) {
    case IR_BUILTIN_VERTEX_ID:
        return load_row(b, g, VERTEX_ROW_ID, IR_I32);
    case IR_BUILTIN_INSTANCE_ID:
        return LOAD_SHARED(b, g, b->i32, instance_id);
    case IR_BUILTIN_BASE_VERTEX:
        return LOAD_SHARED(b, g, b->i32, base_vertex);
    case IR_BUILTIN_BASE_INSTANCE:
        return LOAD_SHARED(b, g, b->i32, base_instance);
    case IR_BUILTIN_SAMPLE_ID:
        return LOAD_SHARED(b, g, b->i32, sample_id);
    case IR_BUILTIN_SAMPLE_COUNT:
        return LOAD_SHARED(b, g, b->i32, sample_count);
    case IR_BUILTIN_POSITION:
        return load_row(b, g, FRAGMENT_ROW_POSITION + component, IR_F32);
    case IR_BUILTIN_FRONT_FACING:
        return load_flags(b, g, FRAGMENT_ROW_FRONT_FACING);
    case IR_BUILTIN_SAMPLE_MASK:
        return load_row(b, g, FRAGMENT_ROW_COVERAGE, IR_I32);
    default: {
        uint32_t varying = find_varying(g, RASTER_BUILTIN_READER + builtin, component);
        return load_row(b, g, FRAGMENT_ROW_VARYING + varying, instruction->results[0].type);
    }
    }
}

static LLVMValueRef read_input(struct cpu_builder *b, const struct generator *g,
                               const struct ir_instruction *instruction) {
    uint32_t index = instruction->immediate.slot.index;
    uint32_t component = instruction->immediate.slot.component;
    const struct ir_stage_value *input = &g->shader->inputs.items[index];
    uint32_t row = FRAGMENT_ROW_VARYING + find_varying(g, index, component);
    if (input->semantic == IR_SEMANTIC_ATTRIBUTE) {
        row = VERTEX_ROW_ATTRIBUTE + 4 * input->index + component;
    } else if (input->semantic == IR_SEMANTIC_COLOR) {
        row = FRAGMENT_ROW_TILE_COLOR + 4 * input->index + component;
    }
    return load_row(b, g, row, input->type);
}

static LLVMValueRef sample_position(struct cpu_builder *b, const struct generator *g,
                                    LLVMValueRef sample, uint32_t axis) {
    LLVMValueRef position = LOAD_SHARED(b, g, b->f32, sample_positions[0][axis]);
    for (int i = 1; i < RASTER_MAX_SAMPLES; i++) {
        LLVMValueRef candidate = LOAD_SHARED(b, g, b->f32, sample_positions[i][axis]);
        position =
            cpu_select(b, cpu_compare(b, LLVMIntEQ, sample, cpu_i32(b, i)), candidate, position);
    }
    return position;
}

// Moves a value that is linear on the screen from the centre of each pixel to `place` in it. The
// differences across a quad are then its exact slopes.
static LLVMValueRef extrapolate(struct cpu_builder *b, LLVMValueRef centre,
                                const LLVMValueRef place[2]) {
    LLVMValueRef value = centre;
    for (int axis = 0; axis < 2; axis++) {
        int32_t before[IR_LANE_COUNT];
        int32_t after[IR_LANE_COUNT];
        for (int lane = 0; lane < IR_LANE_COUNT; lane++) {
            before[lane] = lane & ~(1 << axis);
            after[lane] = lane | 1 << axis;
        }
        LLVMValueRef slope = cpu_subtract(b, cpu_shuffle(b, centre, NULL, after, IR_LANE_COUNT),
                                          cpu_shuffle(b, centre, NULL, before, IR_LANE_COUNT));
        value = cpu_fma(b, slope, cpu_subtract(b, place[axis], cpu_f32(b, 0.5F)), value);
    }
    return value;
}

static LLVMValueRef read_input_at(struct cpu_builder *b, const struct generator *g,
                                  const struct ir_instruction *instruction,
                                  const LLVMValueRef *operands) {
    LLVMValueRef centre = read_input(b, g, instruction);
    enum ir_location location = instruction->immediate.slot.location;
    enum ir_interpolation interpolation =
        g->shader->inputs.items[instruction->immediate.slot.index].interpolation;
    if (location == IR_AT_CENTER || interpolation == IR_INTERPOLATE_FLAT) {
        return centre;
    }
    LLVMValueRef place[2];
    for (uint32_t axis = 0; axis < 2; axis++) {
        place[axis] = location == IR_AT_OFFSET ? operands[axis]
                      : location == IR_AT_SAMPLE
                          ? sample_position(b, g, operands[0], axis)
                          : load_row(b, g, FRAGMENT_ROW_CENTROID + axis, IR_F32);
    }
    if (interpolation == IR_INTERPOLATE_LINEAR) {
        return extrapolate(b, centre, place);
    }
    LLVMValueRef inverse_w = load_row(b, g, FRAGMENT_ROW_POSITION + 3, IR_F32);
    return cpu_binary(b, LLVMFDiv, extrapolate(b, cpu_multiply(b, centre, inverse_w), place),
                      extrapolate(b, inverse_w, place));
}

static LLVMValueRef read_value(struct cpu_builder *b, void *context,
                               const struct ir_instruction *instruction,
                               const LLVMValueRef *operands) {
    const struct generator *g = context;
    switch (instruction->opcode) {
    case IR_BUILTIN:
        return read_builtin(b, g, instruction);
    case IR_INPUT:
        return read_input(b, g, instruction);
    case IR_INPUT_AT:
        return read_input_at(b, g, instruction, operands);
    default:
        return sample_position(b, g, operands[0], instruction->immediate.slot.component);
    }
}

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
    };
    if (output->semantic == IR_SEMANTIC_COLOR) {
        return output->blend_source ? FRAGMENT_ROW_SECOND_COLOR
                                    : FRAGMENT_ROW_COLOR + 4 * output->index;
    }
    return rows[output->semantic];
}

// A colour of fewer than four components is filled from (0, 0, 0, 1).
static void fill_color(struct cpu_builder *b, const struct generator *g,
                       const struct ir_stage_value *output) {
    LLVMValueRef one = output->type == IR_F32 ? cpu_f32(b, 1) : cpu_i32(b, 1);
    for (uint32_t component = output->component_count; component < 4; component++) {
        store_row(b, g, raster_output_row(output) + component, component == 3 ? one : NULL);
    }
}

static void store_outputs(struct cpu_builder *b, const struct generator *g,
                          const struct cpu_shader_result *result) {
    for (uint32_t i = 0; i < g->shader->outputs.count; i++) {
        const struct ir_stage_value *output = &g->shader->outputs.items[i];
        uint32_t row = raster_output_row(output);
        for (uint32_t c = 0; row != RASTER_NO_ROW && c < output->component_count; c++) {
            store_row(b, g, row + c, result->outputs[i][c]);
        }
        if (output->semantic == IR_SEMANTIC_COLOR) {
            fill_color(b, g, output);
        }
    }
    if (g->shader->summary.discards) {
        store_row(b, g, FRAGMENT_ROW_LIVE, cpu_cast(b, LLVMSExt, result->live, b->i32));
    }
}

// Only what the fragment function reads is stored, so LLVM drops the work behind the rest.
static void store_varyings(struct cpu_builder *b, const struct generator *g,
                           const struct cpu_shader_result *result) {
    for (uint32_t i = 0; i < g->key.varyings.count; i++) {
        const struct raster_varying *varying = &g->key.varyings.items[i];
        bool is_output = varying->source == SOURCE_VERTEX_OUTPUT;
        store_row(b, g, VERTEX_ROW_VARYING + i,
                  is_output ? result->outputs[varying->output][varying->component] : NULL);
    }
}

static void describe_fragments(struct cpu_builder *b, const struct generator *g,
                               struct cpu_invocation *invocation) {
    if (g->key.uses_live_row) {
        invocation->live = cpu_and(b, invocation->mask, load_flags(b, g, FRAGMENT_ROW_LIVE));
    }
    for (uint32_t axis = 0; g->key.names_lanes && axis < 2; axis++) {
        LLVMValueRef position = load_row(b, g, FRAGMENT_ROW_POSITION + axis, IR_F32);
        invocation->position[axis] = cpu_cast(b, LLVMFPToSI, position, b->i32);
    }
}

static void build_function(struct cpu_builder *b, void *context) {
    struct generator *g = context;
    g->program = cpu_lower_for(b, g->shader, g->key.options, (struct ir_lane_layout){0});
    if (!g->program) {
        return;
    }
    cpu_begin_function(b, b->nothing, CPU_TYPES(b->pointer, b->pointer));
    g->call = cpu_parameter(b, 0);
    struct cpu_invocation invocation = {
        .program = g->program,
        .bindings = LOAD_SHARED(b, g, b->pointer, bindings),
        .worker = LOAD_SHARED(b, g, b->pointer, worker),
        .read = read_value,
        .context = g,
    };
    LLVMValueRef lane_count = LOAD_SHARED(b, g, b->i32, lane_count);
    LLVMValueRef rounded_up = cpu_add(b, lane_count, cpu_i32(b, b->lanes - 1));
    struct cpu_for batches =
        cpu_for(b, cpu_i32(b, 0), cpu_binary(b, LLVMUDiv, rounded_up, cpu_i32(b, b->lanes)));
    LLVMValueRef first_lane = cpu_multiply(b, batches.index, cpu_i32(b, b->lanes));
    g->batch = cpu_offset(b, cpu_parameter(b, 1), cpu_multiply(b, first_lane, cpu_i32(b, 4)));
    invocation.mask =
        cpu_compare(b, LLVMIntSLT, cpu_lane_indices(b), cpu_subtract(b, lane_count, first_lane));

    bool is_vertex = g->shader->stage == IR_STAGE_VERTEX;
    if (is_vertex) {
        invocation.position[0] = load_row(b, g, VERTEX_ROW_ID, IR_I32);
        invocation.position[1] = LOAD_SHARED(b, g, b->i32, instance_id);
    } else {
        describe_fragments(b, g, &invocation);
    }
    struct cpu_shader_result result = cpu_emit_shader(b, &invocation);
    store_outputs(b, g, &result);
    if (is_vertex) {
        store_varyings(b, g, &result);
    }
    cpu_end_for(b, &batches);
    llvm.BuildRetVoid(b->ir);
}

static bool has_instruction(const struct ir_shader *shader, enum ir_opcode opcode) {
    const struct ir_instruction *at = shader->code->body->first;
    while (at && at->opcode != opcode) {
        at = ir_next_in_program(at);
    }
    return at != NULL;
}

bool raster_shader_names_lanes(const struct cpu_device *device, const struct ir_shader *shader) {
    return device->options.shader_validation || device->options.traces ||
           has_instruction(shader, IR_LOG);
}

bool raster_shader_needs_live_row(const struct cpu_device *device, const struct ir_shader *shader) {
    const struct ir_summary *summary = &shader->summary;
    return summary->discards || summary->has_side_effects || summary->uses_simdgroups ||
           has_instruction(shader, IR_IS_HELPER) || raster_shader_names_lanes(device, shader);
}

bool raster_generate(struct cpu_code *code, const struct cpu_device *device,
                     const struct ir_shader *shader, const struct raster_varyings *varyings,
                     bool reaches_large_buffers, pw_error *error) {
    bool is_vertex = shader->stage == IR_STAGE_VERTEX;
    struct generator g = {
        .shader = shader,
        .key.options = {device->options.shader_validation, device->options.traces,
                        reaches_large_buffers},
        .key.uses_live_row = raster_shader_needs_live_row(device, shader),
        .key.names_lanes = raster_shader_names_lanes(device, shader),
        .key.varyings.count = varyings->count,
    };
    // Each stage keeps only its own end of a varying, so that its code serves other partners too.
    for (uint32_t i = 0; i < varyings->count; i++) {
        const struct raster_varying *varying = &varyings->items[i];
        g.key.varyings.items[i] = (struct raster_varying){
            .source = is_vertex ? varying->source : 0,
            .component = varying->component,
            .output = is_vertex ? varying->output : 0,
            .reader = is_vertex ? 0 : varying->reader,
        };
    }
    struct cpu_code_request request = {
        .name = is_vertex ? "vertex" : "fragment",
        .shader = shader,
        .state = &g.key,
        .state_size = sizeof g.key,
        .build = build_function,
        .context = &g,
    };
    bool created = cpu_code_create(code, &request, error);
    cpu_program_destroy(g.program);
    return created;
}
