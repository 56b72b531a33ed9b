// The steps that turn conditions into sets of lanes, move values between lanes, or hand whole
// registers to the stage and to the run-time routines.
#include "cpu/interpreter/steps/chunks.h"

#include "cpu/interpreter/undo_log.h"
#include "ir/interface/matrix_layout.h"

// ---- Sets of lanes

STEP_INLINE uint32_t lanes_with_zero(struct cpu_frame *frame, struct cpu_register condition) {
    uint32_t lanes = 0;
    FOR_EACH_CHUNK(chunk) {
        lanes |= simd_mask_to_bits(load_chunk(frame, condition, chunk) == 0) << chunk * SIMD_WIDTH;
    }
    return lanes;
}

STEP_INLINE const struct cpu_step *split(const struct cpu_step *step, struct cpu_frame *frame,
                                         uint32_t going_on) {
    uint32_t entered = frame->mask;
    *cpu_lane_set(frame, step->registers[0]) = entered & ~going_on;
    *cpu_lane_set(frame, step->registers[1]) = entered;
    frame->mask = entered & going_on;
    return entered & going_on ? cpu_step_after(step, 3) : cpu_step_target(step);
}

STEP(split_for_true) {
    return split(step, frame, ~lanes_with_zero(frame, step->registers[2]));
}

STEP(split_for_false) {
    return split(step, frame, lanes_with_zero(frame, step->registers[2]));
}

// The first test is for the usual case, in which all lanes have the same key.
STEP_INLINE uint32_t lanes_with_key(const uint64_t *keys, uint64_t key) {
    uint64_t differences = 0;
    _Pragma("omp simd reduction(|:differences)") for (size_t lane = 0; lane < IR_LANE_COUNT;
                                                      lane++) {
        differences |= keys[lane] ^ key;
    }
    uint32_t lanes = CPU_ALL_LANES;
    for (uint32_t lane = 0; differences && lane < IR_LANE_COUNT; lane++) {
        lanes &= ~((uint32_t)(keys[lane] != key) << lane);
    }
    return lanes;
}

STEP(take_equal_keys) {
    uint32_t *waiting = cpu_lane_set(frame, step->registers[2]);
    uint32_t lanes = *waiting;
    for (int i = 0; i < 2; i++) {
        struct cpu_register keys = step->registers[3 + i];
        uint64_t chosen = cpu_read_lane(frame, keys, __builtin_ctz(*waiting));
        lanes &= keys.stride ? lanes_with_key(cpu_contents(frame, keys), chosen) : CPU_ALL_LANES;
        fill_uniform(cpu_contents(frame, step->registers[i]), sizeof chosen, chosen);
    }
    frame->mask = lanes;
    *waiting &= ~lanes;
    return cpu_step_after(step, 5);
}

STEP(ballot) {
    uint32_t lanes = frame->mask & ~lanes_with_zero(frame, step->registers[1]);
    store_chunk(frame, step->registers[0], 0, simd_splat((int32_t)lanes));
    return cpu_step_after(step, 2);
}

STEP_INLINE const struct cpu_step *give_bools(const struct cpu_step *step, struct cpu_frame *frame,
                                              uint32_t lanes) {
    FOR_EACH_CHUNK(chunk) {
        store_chunk(frame, step->registers[0], chunk, chunk_of_mask(lanes, chunk) & 1);
    }
    return cpu_step_after(step, 1);
}

STEP(is_helper) {
    return give_bools(step, frame, ~(frame->mask & frame->live));
}

STEP(is_live) {
    return give_bools(step, frame, frame->live);
}

STEP(keep_live) {
    frame->live &= ~lanes_with_zero(frame, step->registers[0]);
    return cpu_step_after(step, 1);
}

// ---- Shuffles

STEP_INLINE simd_int pick_lanes(const simd_int values[CHUNK_COUNT], simd_int sources) {
#if SIMD_WIDTH == 16
    return (simd_int)_mm512_permutex2var_epi32((simd_register)values[0], (simd_register)sources,
                                               (simd_register)values[1]);
#elif SIMD_WIDTH == 8
    __m256 picked[CHUNK_COUNT];
    FOR_EACH_CHUNK(chunk) {
        picked[chunk] = _mm256_permutevar8x32_ps((__m256)values[chunk], (simd_register)sources);
    }
    __m256 is_odd_chunk = (__m256)((simd_uint)sources << 28);
    return (simd_int)_mm256_blendv_ps(_mm256_blendv_ps(picked[0], picked[1], is_odd_chunk),
                                      _mm256_blendv_ps(picked[2], picked[3], is_odd_chunk),
                                      (__m256)((simd_uint)sources << 27));
#elif defined(__aarch64__)
    // One look-up reaches 64 bytes, and leaves alone the lanes whose numbers are beyond them.
    const uint8_t *table = (const uint8_t *)values;
    uint8x16_t bytes = neon_bytes_of_words(sources & (IR_LANE_COUNT - 1));
    return (simd_int)vqtbx4q_u8(vqtbl4q_u8(vld1q_u8_x4(table), bytes), vld1q_u8_x4(table + 64),
                                bytes - 64);
#else
    simd_int picked;
    for (int lane = 0; lane < SIMD_WIDTH; lane++) {
        picked[lane] = ((const int32_t *)values)[sources[lane] & (IR_LANE_COUNT - 1)];
    }
    return picked;
#endif
}

STEP(shuffle_32) {
    const simd_int *values = cpu_contents(frame, step->registers[1]);
    const struct cpu_register to = step->registers[0];
    const struct cpu_register sources = step->registers[2];
    FOR_EACH_CHUNK(chunk) {
        store_chunk(frame, to, chunk, pick_lanes(values, load_chunk(frame, sources, chunk)));
    }
    return cpu_step_after(step, 3);
}

STEP_INLINE uint64_t shuffled_lane(const struct cpu_step *step, struct cpu_frame *frame,
                                   uint32_t lane) {
    uint32_t source = cpu_read_lane(frame, step->registers[2], lane) % IR_LANE_COUNT;
    return cpu_read_lane(frame, step->registers[1], source);
}

STEP(shuffle_64) {
    uint64_t *results = cpu_contents(frame, step->registers[0]);
    for (uint32_t lane = 0; lane < IR_LANE_COUNT; lane++) {
        results[lane] = shuffled_lane(step, frame, lane);
    }
    return cpu_step_after(step, 3);
}

STEP(shuffle_uniform) {
    const struct cpu_register to = step->registers[0];
    fill_uniform(cpu_contents(frame, to), to.lane_size, shuffled_lane(step, frame, 0));
    return cpu_step_after(step, 3);
}

// ---- Matrices

_Static_assert(IR_MATRIX_FIRST_COLUMN(1) == 2 && IR_MATRIX_ROW(2) == 1 && IR_MATRIX_ROW(4) == 2 &&
                   IR_MATRIX_FIRST_COLUMN(8) == 4 && IR_MATRIX_ROW(16) == 4,
               "the loads below are written for this layout");

// In the layout of MATRIX_MULTIPLY_ADD, eight lanes hold a 4x4 quarter of a matrix: a row in every
// two lanes of two registers. So the lanes' elements of one column of A are the even or the odd
// lanes, each taken twice, and those of one row of B are two lanes, repeated. The processor can
// load either pattern without a shuffle.
enum {
    QUARTER_LANES = 8
};

STEP_INLINE simd_float column_of_left(const float *values, size_t first_lane, size_t k) {
    size_t quarter = (first_lane & 16) + k / 4 * QUARTER_LANES;
#if SIMD_WIDTH == 16
    simd_float rows = _mm512_broadcast_f32x8(_mm256_load_ps(values + quarter));
#else
    simd_float rows = *(const simd_float *)(values + quarter + first_lane % QUARTER_LANES);
#endif
#define EVEN_LANE(lane) ((lane) & ~1)
#define ODD_LANE(lane) ((lane) | 1)
    return k & 2 ? SIMD_SHUFFLE(rows, rows, ODD_LANE) : SIMD_SHUFFLE(rows, rows, EVEN_LANE);
}

STEP_INLINE simd_float row_of_right(const float *values, size_t first_lane, size_t k) {
    typedef uint64_t pairs __attribute__((vector_size(sizeof(simd_float))));
    const uint64_t *pair = (const uint64_t *)(values + k / 4 * 16 + (first_lane & 8) + k % 4 * 2);
    simd_float row = (simd_float)(*pair + (pairs){0});
#if SIMD_WIDTH == 16
    row = _mm512_mask_blend_ps(0xff00, row, (simd_float)(pair[QUARTER_LANES / 2] + (pairs){0}));
#endif
    return row;
}

STEP(matrix_multiply_add) {
    float *values[8];
    SIMD_UNROLL
    for (size_t i = 0; i < COUNT_OF(values); i++) {
        values[i] = cpu_contents(frame, step->registers[i]);
    }
    simd_float sums[2][CHUNK_COUNT];
    FOR_EACH_CHUNK(chunk) {
        sums[0][chunk] = ((const simd_float *)values[6])[chunk];
        sums[1][chunk] = ((const simd_float *)values[7])[chunk];
    }
    SIMD_UNROLL
    for (size_t k = 0; k < 8; k++) {
        FOR_EACH_CHUNK(chunk) {
            size_t lane = chunk * SIMD_WIDTH;
            simd_float left = column_of_left(values[2 + k % 2], lane, k);
            sums[0][chunk] =
                simd_multiply_add(left, row_of_right(values[4], lane, k), sums[0][chunk]);
            sums[1][chunk] =
                simd_multiply_add(left, row_of_right(values[5], lane, k), sums[1][chunk]);
        }
    }
    FOR_EACH_CHUNK(chunk) {
        ((simd_float *)values[0])[chunk] = sums[0][chunk];
        ((simd_float *)values[1])[chunk] = sums[1][chunk];
    }
    return cpu_step_after(step, COUNT_OF(values));
}

// ---- The stage

STEP_INLINE void *place_of(const struct cpu_step *step, struct cpu_frame *frame) {
    return (char *)frame->areas[step->immediate.place.area] + step->immediate.place.offset;
}

STEP(read_area_varying) {
    copy_lanes_in(frame, step->registers[0], place_of(step, frame));
    return cpu_step_after(step, 1);
}

STEP(read_area_uniform) {
    store_chunk(frame, step->registers[0], 0, simd_splat(*(const int32_t *)place_of(step, frame)));
    return cpu_step_after(step, 1);
}

STEP(write_area) {
    copy_lanes_out(place_of(step, frame), frame, step->registers[0]);
    return cpu_step_after(step, 1);
}

STEP(read_table) {
    copy_lanes_in(frame, step->registers[0], step->immediate.pointer);
    return cpu_step_after(step, 1);
}

// ---- The run-time routines

STEP(texture) {
    const struct cpu_texture_step *call = step->immediate.texture;
    struct cpu_texture_frame *values = &frame->worker->scratch.texture;
    const struct cpu_register *next = step->registers + call->result_count;
    const struct cpu_texture *texture =
        cpu_find_texture(frame->worker, cpu_read_lane(frame, *next++, 0));
    uint64_t sampler = cpu_read_lane(frame, *next++, 0);
    CPU_FOR_EACH_LANE(operand, call->operation.present & UINT32_MAX << IR_OPERAND_COORDINATE) {
        copy_lanes_out(&values->operands[operand], frame, *next++);
    }
    uint32_t active = frame->mask & (call->has_effect ? frame->live : CPU_ALL_LANES);
    if (call->has_effect && frame->undo_log) {
        cpu_undo_log_record_texels(frame->undo_log, texture, call->operation, active, values);
    }
    if (call->is_watched && frame->worker->races) {
        frame->worker->texel_access = (struct cpu_texel_access){texture, sampler, call->routine};
        frame->worker->routines[CPU_ROUTINE_CHECK_TEXEL_RACES](
            frame->worker, call->source_id, active & frame->live, call->operation.bits);
    }
    texture->routines[call->routine](texture, sampler, call->operation.bits, active, values);
    for (uint32_t i = 0; i < call->result_count; i++) {
        copy_lanes_in(frame, step->registers[i], &values->results[i]);
    }
    return (const struct cpu_step *)next;
}

STEP(report) {
    const struct ir_instruction *at = step->immediate.instruction;
    uint32_t lanes = frame->mask & frame->live & ~lanes_with_zero(frame, step->registers[0]);
    if (lanes) {
        cpu_report_registers(frame, at, step->registers + 1, lanes);
    }
    return cpu_step_after(step, at->operand_count);
}

STEP(name_lanes) {
    for (int axis = 0; axis < 3; axis++) {
        copy_lanes_out(frame->worker->position[axis], frame, step->registers[axis]);
    }
    return cpu_step_after(step, 3);
}

const struct cpu_lane_steps *CPU_SIMD_NAME(cpu_lane_steps)(void) {
    static const struct cpu_lane_steps steps = {
        .split = {split_for_true, split_for_false},
        .take_equal_keys = take_equal_keys,
        .ballot = ballot,
        .is_helper = is_helper,
        .is_live = is_live,
        .keep_live = keep_live,
        .shuffle = {{shuffle_32, shuffle_uniform}, {shuffle_64, shuffle_uniform}},
        .matrix_multiply_add = matrix_multiply_add,
        .read_area = {read_area_varying, read_area_uniform},
        .write_area = write_area,
        .read_table = read_table,
        .texture = texture,
        .report = report,
        .name_lanes = name_lanes,
    };
    return &steps;
}
