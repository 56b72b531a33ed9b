// Runs a vertex or fragment shader over rows on the interpreter.
#include "cpu/raster/shaders/shaders.h"

#include "base/numbers/floats.h"

enum {
    CALL_AREA,
    ROW_AREA, // The rows, advanced to the lanes that are running.
};

// ---- Translating

static struct cpu_temporary *read_row(struct cpu_translator *t, uint32_t row) {
    return translator_read_area(t, ROW_AREA, row * sizeof(union raster_row), CPU_PER_LANE);
}

static void write_row(struct cpu_translator *t, uint32_t row, struct cpu_temporary *value) {
    translator_write_area(t, ROW_AREA, row * sizeof(union raster_row), value);
}

static struct cpu_temporary *read_call(struct cpu_translator *t, size_t offset) {
    return translator_read_area(t, CALL_AREA, offset, CPU_PER_COMMAND);
}

static struct cpu_temporary *on_floats(struct cpu_translator *t, enum ir_opcode opcode,
                                       struct cpu_temporary *a, struct cpu_temporary *b) {
    return translator_compute(t, opcode, IR_F32, a, b, NULL);
}

static struct cpu_temporary *with_constant(struct cpu_translator *t, enum ir_opcode opcode,
                                           struct cpu_temporary *value, uint32_t constant) {
    return translator_compute(t, opcode, IR_I32, value, translator_constant(t, IR_I32, constant),
                              NULL);
}

static struct cpu_temporary *sample_position(struct cpu_translator *t, struct cpu_temporary *sample,
                                             uint32_t axis) {
    size_t offset = offsetof(struct raster_call, sample_positions) + axis * sizeof(float);
    struct cpu_temporary *position = read_call(t, offset);
    for (uint32_t i = 1; i < RASTER_MAX_SAMPLES; i++) {
        struct cpu_temporary *candidate = read_call(t, offset + i * sizeof(float[2]));
        position = translator_compute(t, IR_SELECT, IR_F32, with_constant(t, IR_EQUAL, sample, i),
                                      candidate, position);
    }
    return position;
}

// Moves a value that is linear on the screen from the centre of each pixel to `place` in it.
static struct cpu_temporary *extrapolate(struct cpu_translator *t, struct cpu_temporary *centre,
                                         struct cpu_temporary *const place[2]) {
    struct cpu_temporary *half = translator_constant(t, IR_F32, float_to_bits(0.5F));
    struct cpu_temporary *value = centre;
    for (uint32_t axis = 0; axis < 2; axis++) {
        struct cpu_temporary *slope = translator_derivative(t, centre, axis);
        value = translator_compute(t, IR_MULTIPLY_ADD, IR_F32, slope,
                                   on_floats(t, IR_FLOAT_SUBTRACT, place[axis], half), value);
    }
    return value;
}

static struct cpu_temporary *move_input(struct cpu_translator *t, const struct ir_instruction *at,
                                        enum ir_interpolation interpolation,
                                        struct cpu_temporary *centre) {
    enum ir_location location = at->immediate.slot.location;
    if (location == IR_AT_CENTER || interpolation == IR_INTERPOLATE_FLAT) {
        return centre;
    }
    struct cpu_temporary *place[2];
    for (uint32_t axis = 0; axis < 2; axis++) {
        place[axis] = location == IR_AT_OFFSET ? translator_value(t, at->operands[axis])
                      : location == IR_AT_SAMPLE
                          ? sample_position(t, translator_value(t, at->operands[0]), axis)
                          : read_row(t, FRAGMENT_ROW_CENTROID + axis);
    }
    if (interpolation == IR_INTERPOLATE_LINEAR) {
        return extrapolate(t, centre, place);
    }
    struct cpu_temporary *inverse_w = read_row(t, FRAGMENT_ROW_POSITION + 3);
    struct cpu_temporary *moved =
        extrapolate(t, on_floats(t, IR_FLOAT_MULTIPLY, centre, inverse_w), place);
    return on_floats(t, IR_FLOAT_DIVIDE, moved, extrapolate(t, inverse_w, place));
}

static struct cpu_temporary *read_value(struct cpu_translator *t, const void *context,
                                        const struct ir_instruction *at) {
    const struct cpu_code_request *request = context;
    if (at->opcode == IR_SAMPLE_POSITION) {
        return sample_position(t, translator_value(t, at->operands[0]),
                               at->immediate.slot.component);
    }
    struct raster_input input = raster_find_input(request, at);
    struct cpu_temporary *value =
        input.row == RASTER_NO_ROW ? read_call(t, input.offset) : read_row(t, input.row);
    if (at->opcode == IR_INPUT_AT) {
        return move_input(
            t, at, request->shader->inputs.items[at->immediate.slot.index].interpolation, value);
    }
    return at->results->type == IR_BOOL ? with_constant(t, IR_NOT_EQUAL, value, 0) : value;
}

static void describe_lanes(struct cpu_translator *t, const void *context,
                           struct cpu_temporary *names[3]) {
    const struct cpu_code_request *request = context;
    const struct raster_shader_key *key = request->state;
    if (request->shader->stage == IR_STAGE_VERTEX) {
        names[0] = read_row(t, VERTEX_ROW_ID);
        names[1] = read_call(t, offsetof(struct raster_call, instance_id));
        return;
    }
    if (key->uses_live_row) {
        translator_keep_live(t, read_row(t, FRAGMENT_ROW_LIVE));
    }
    for (uint32_t axis = 0; axis < 2; axis++) {
        names[axis] = translator_convert(t, IR_FLOAT_TO_SIGNED, IR_F32, IR_I32,
                                         read_row(t, FRAGMENT_ROW_POSITION + axis));
    }
}

static void store_rows(struct cpu_translator *t, const void *context) {
    const struct cpu_code_request *request = context;
    struct raster_stored_row rows[RASTER_MAX_STORED_ROWS];
    uint32_t count = raster_list_stored_rows(request, rows);
    for (const struct raster_stored_row *stored = rows; stored < rows + count; stored++) {
        struct cpu_temporary *value = stored->output == RASTER_NO_ROW
                                          ? NULL
                                          : translator_output(t, stored->output, stored->component);
        write_row(t, stored->row,
                  value ? value : translator_constant(t, IR_I32, stored->otherwise));
    }
    if (request->shader->summary.discards) {
        write_row(t, FRAGMENT_ROW_LIVE,
                  translator_convert(t, IR_EXTEND_SIGNED, IR_BOOL, IR_I32, translator_is_live(t)));
    }
}

const struct cpu_stage_translator raster_translator = {describe_lanes, read_value, store_rows};

// ---- Running

// The uncounted steps may come from several shaders, and all go to the last of them. Over many
// calls each shader gets its share.
static void count_steps(struct cpu_executable *executable, uint64_t earlier_steps,
                        struct cpu_execution *execution, struct raster_progress *progress) {
    uint64_t ahead = (executable->steps_run - earlier_steps) / progress->begun * progress->left;
    cpu_executable_count_steps(executable, execution, progress->uncounted_steps, ahead);
    progress->uncounted_steps = 0;
}

void raster_interpret(struct cpu_executable *executable, uint64_t earlier_steps,
                      struct raster_call *call, union raster_row *rows,
                      struct raster_progress *progress) {
    struct cpu_frame *frame = cpu_worker_frames(call->worker, executable->bytecode->frame_size);
    if (!frame) {
        return;
    }
    *frame = (struct cpu_frame){call->worker, call->bindings, call->tile_memory,
                                .areas[CALL_AREA] = call};
    cpu_frame_prepare(frame, executable->bytecode);
    for (uint32_t first = 0; first < call->lane_count; first += IR_LANE_COUNT) {
        uint32_t count = MINIMUM(call->lane_count - first, (uint32_t)IR_LANE_COUNT);
        frame->areas[ROW_AREA] = &rows->integers[first];
        cpu_frame_start(frame, UINT32_MAX >> (IR_LANE_COUNT - count));
        for (bool has_ended = false; !has_ended;) {
            has_ended = cpu_frame_run(frame, &progress->uncounted_steps) == CPU_FRAME_ENDED;
            if (progress->uncounted_steps >= CPU_STEPS_BETWEEN_PAUSES) {
                count_steps(executable, earlier_steps, call->worker->execution, progress);
            }
        }
    }
}
