// Loads and stores of buffers and threadgroup memory, and the table of all steps that access
// memory. Every access stays inside the object that it is given.
#include "cpu/interpreter/steps/places.h"

#include "cpu/interpreter/undo_log.h"

// Whether the offsets rise by `step` from lane to lane, within each run of `run_lanes`.
STEP_INLINE bool form_runs(const struct places *places, size_t run_lanes, uint64_t step) {
    const uint64_t *offsets = places->offsets;
    if (offsets[run_lanes - 1] - offsets[0] != (run_lanes - 1) * step) {
        return false;
    }
    wide_vector differences = {0};
    SIMD_UNROLL
    for (size_t lane = 0; lane < IR_LANE_COUNT; lane += WIDE_WIDTH) {
        wide_vector steps;
        SIMD_UNROLL
        for (size_t i = 0; i < WIDE_WIDTH; i++) {
            steps[i] = (lane + i) % run_lanes * step;
        }
        differences |=
            (*(const wide_vector *)&offsets[lane] - steps) ^ offsets[lane - lane % run_lanes];
    }
    return simd_all_equal((simd_int)differences, simd_splat(0));
}

// ---- Between memory's order and registers

// A shader's accesses may have any alignment, and may race with those of other threads.
#define SHADER_MEMORY __attribute__((no_sanitize("thread", "alignment")))

// NOLINTBEGIN(bugprone-macro-parentheses): the arguments are types and names.
#define TRANSPOSITIONS(bits, lane_type)                                                          \
    typedef uint##bits##_t element_##bits __attribute__((aligned(1)));                           \
    STEP_INLINE SHADER_MEMORY void deinterleave_##bits(void *const *registers, const void *line, \
                                                       size_t count) {                           \
        VECTORIZE for (size_t lane = 0; lane < IR_LANE_COUNT; lane++) {                          \
            const element_##bits *values = (const element_##bits *)line + lane * count;          \
            FOR_EACH_VALUE(count, ((lane_type *)registers[i])[lane] = values[i]);                \
        }                                                                                        \
    }                                                                                            \
    STEP_INLINE SHADER_MEMORY void interleave_##bits(void *line, void *const *registers,         \
                                                     size_t count) {                             \
        VECTORIZE for (size_t lane = 0; lane < IR_LANE_COUNT; lane++) {                          \
            element_##bits *values = (element_##bits *)line + lane * count;                      \
            FOR_EACH_VALUE(count, values[i] = ((const lane_type *)registers[i])[lane]);          \
        }                                                                                        \
    }

// Compilers vectorise only the innermost loop, so the loop over an access's values is unrolled by
// macros.
#define FOR_VALUE(index, count, statement) \
    if (index < count) {                   \
        const size_t i = index;            \
        statement;                         \
    }
#define FOR_EACH_VALUE(count, statement) \
    FOR_VALUE(0, count, statement)       \
    FOR_VALUE(1, count, statement)       \
    FOR_VALUE(2, count, statement)       \
    FOR_VALUE(3, count, statement)

TRANSPOSITIONS(8, uint32_t)
TRANSPOSITIONS(16, uint32_t)
TRANSPOSITIONS(32, uint32_t)
TRANSPOSITIONS(64, uint64_t)

#define BY_SIZE(size, name, ...)            \
    ((size) == 1   ? name##_8(__VA_ARGS__)  \
     : (size) == 2 ? name##_16(__VA_ARGS__) \
     : (size) == 4 ? name##_32(__VA_ARGS__) \
                   : name##_64(__VA_ARGS__))
// NOLINTEND(bugprone-macro-parentheses)

// The values of lane 0, then those of lane 1, and so on.
struct line {
    _Alignas(64) uint8_t bytes[sizeof(uint64_t[MOST_VALUES]) * IR_LANE_COUNT];
};

STEP_INLINE void find_registers(void **contents, struct cpu_frame *frame,
                                const struct cpu_register *registers, size_t count){
    FOR_EACH_VALUE(count, contents[i] = cpu_contents(frame, registers[i]))}

// Copies with whole vectors where it can, since a vector load from narrower stores stalls until
// they complete.
STEP_INLINE SHADER_MEMORY void copy_bytes(uint8_t *to, const uint8_t *from, size_t length) {
    typedef simd_int unaligned __attribute__((aligned(1)));
    size_t whole = length - length % sizeof(simd_int);
    SIMD_UNROLL
    for (size_t done = 0; done < whole; done += sizeof(simd_int)) {
        *(unaligned *)(to + done) = *(const unaligned *)(from + done);
    }
    memcpy(to + whole, from + whole, length - whole);
}

// ---- Loads

// Returns the lanes' values, one lane after another: in the object itself if they lie so there, or
// else copied to `line`.
STEP_INLINE SHADER_MEMORY const void *gather(const struct cpu_access_step *access,
                                             struct cpu_frame *frame,
                                             const struct operands *operands, struct line *line,
                                             size_t length) {
    const uint8_t *memory = object_of(frame, operands)->first_byte;
    struct places places;
    uint32_t inside = CPU_SIMD_NAME(cpu_find_places)(access, frame, operands, &places);
    if (inside == CPU_ALL_LANES && form_runs(&places, IR_LANE_COUNT, length)) {
        return memory + places.offsets[0];
    }
    if (inside == CPU_ALL_LANES && form_runs(&places, ROW_LANES, length)) {
        SIMD_UNROLL
        for (size_t lane = 0; lane < IR_LANE_COUNT; lane += ROW_LANES) {
            copy_bytes(line->bytes + lane * length, memory + places.offsets[lane],
                       ROW_LANES * length);
        }
        return line;
    }
    if (length == WORD && inside == CPU_ALL_LANES && form_runs(&places, ROW_LANES, 0)) {
        typedef uint32_t row __attribute__((vector_size(ROW_LANES * WORD)));
        SIMD_UNROLL
        for (size_t lane = 0; lane < IR_LANE_COUNT; lane += ROW_LANES) {
            ((row *)line)[lane / ROW_LANES] =
                *(const element_32 *)(memory + places.offsets[lane]) + (row){0};
        }
        return line;
    }
    if ((inside & frame->mask) == CPU_ALL_LANES) {
        _Pragma("GCC unroll 8") for (size_t lane = 0; lane < IR_LANE_COUNT; lane++) {
            memcpy(line->bytes + lane * length, memory + places.offsets[lane], length);
        }
        return line;
    }
    memset(line, 0, length * IR_LANE_COUNT);
    CPU_FOR_EACH_LANE(lane, inside & frame->mask) {
        memcpy(line->bytes + lane * length, memory + places.offsets[lane], length);
    }
    return line;
}

STEP_INLINE SHADER_MEMORY const struct cpu_step *
load(const struct cpu_step *step, struct cpu_frame *frame, size_t size, size_t count) {
    const struct cpu_access_step *access = step->immediate.access;
    const struct operands *operands = operands_of(step, count);
    struct line line;
    uint64_t offset;
    const void *values = has_consecutive_indices(access, frame, operands, &offset)
                             ? object_of(frame, operands)->first_byte + offset
                             : gather(access, frame, operands, &line, size * count);
    void *results[MOST_VALUES];
    find_registers(results, frame, step->registers, count);
    BY_SIZE(size, deinterleave, results, values, count);
    return cpu_step_after(step, count + 3);
}

STEP_INLINE SHADER_MEMORY const struct cpu_step *
load_uniform(const struct cpu_step *step, struct cpu_frame *frame, size_t size) {
    const struct cpu_access_step *access = step->immediate.access;
    size_t count = access->shape.element_count;
    const struct operands *operands = operands_of(step, count);
    const struct cpu_memory_object *object = object_of(frame, operands);
    uint64_t offset = start_of(access, frame, operands);
    bool exists = is_inside(object, offset, access->length);
    for (size_t i = 0; i < count; i++) {
        uint64_t bits = 0;
        if (exists) {
            memcpy(&bits, object->first_byte + offset + i * size, size);
        }
        fill_uniform(cpu_contents(frame, step->registers[i]), size, bits);
    }
    return cpu_step_after(step, count + 3);
}

// ---- Stores

STEP_INLINE void prepare_to_change(const struct cpu_access_step *access, struct cpu_frame *frame,
                                   uint8_t *memory, uint32_t length) {
    if (frame->undo_log && access->shape.is_shared) {
        cpu_undo_log_record(frame->undo_log, memory, length);
    }
}

// Lanes store in their order, so the last one wins.
STEP_INLINE SHADER_MEMORY const struct cpu_step *
store(const struct cpu_step *step, struct cpu_frame *frame, size_t size, size_t count) {
    const struct cpu_access_step *access = step->immediate.access;
    const struct operands *operands = operands_of(step, 0);
    uint8_t *memory = object_of(frame, operands)->first_byte;
    size_t length = size * count;
    uint32_t lanes = frame->mask & frame->live;
    struct places places;
    bool is_line =
        lanes == CPU_ALL_LANES && has_consecutive_indices(access, frame, operands, places.offsets);
    if (!is_line) {
        lanes &= CPU_SIMD_NAME(cpu_find_places)(access, frame, operands, &places);
        is_line = lanes == CPU_ALL_LANES && form_runs(&places, IR_LANE_COUNT, length);
    }
    struct line line;
    uint8_t *to = is_line ? memory + places.offsets[0] : line.bytes;
    if (is_line) {
        prepare_to_change(access, frame, to, length * IR_LANE_COUNT);
    }
    void *values[MOST_VALUES];
    find_registers(values, frame, operands->values, count);
    BY_SIZE(size, interleave, to, values, count);
    CPU_FOR_EACH_LANE(lane, is_line ? 0 : lanes) {
        prepare_to_change(access, frame, memory + places.offsets[lane], length);
        memcpy(memory + places.offsets[lane], line.bytes + lane * length, length);
    }
    return cpu_step_after(step, count + 3);
}

// ---- The table

#define ACCESS(name, size, count)                 \
    SHADER_MEMORY STEP(name##_##size##_##count) { \
        return name(step, frame, size, count);    \
    }
#define ACCESSES(name, size) \
    ACCESS(name, size, 1) ACCESS(name, size, 2) ACCESS(name, size, 3) ACCESS(name, size, 4)
#define STEPS_OF_SIZE(size)                     \
    ACCESSES(load, size)                        \
    ACCESSES(store, size)                       \
    SHADER_MEMORY STEP(load_uniform_##size) {   \
        return load_uniform(step, frame, size); \
    }
STEPS_OF_SIZE(1)
STEPS_OF_SIZE(2)
STEPS_OF_SIZE(4)
STEPS_OF_SIZE(8)

#define BY_COUNT(name) \
    { name##_1, name##_2, name##_3, name##_4 }

const struct cpu_memory_steps *CPU_SIMD_NAME(cpu_memory_steps)(void) {
    static const struct cpu_memory_steps steps = {
        .load = {BY_COUNT(load_1), BY_COUNT(load_2), BY_COUNT(load_4), BY_COUNT(load_8)},
        .store = {BY_COUNT(store_1), BY_COUNT(store_2), BY_COUNT(store_4), BY_COUNT(store_8)},
        .load_uniform = {load_uniform_1, load_uniform_2, load_uniform_4, load_uniform_8},
        .load_local = CPU_SIMD_NAME(cpu_load_local_step),
        .store_local = CPU_SIMD_NAME(cpu_store_local_step),
        .atomic = CPU_SIMD_NAME(cpu_atomic_step),
        .check_bounds = CPU_SIMD_NAME(cpu_check_bounds_step),
        .check_race = CPU_SIMD_NAME(cpu_check_race_step),
    };
    return &steps;
}
