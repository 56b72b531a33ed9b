// The steps of the interpreter, and the registers that they work on.
//
// A register holds 32 bits for each lane, or 64 if the type has that many. Narrower values are
// extended with zeros, and a bool is 0 or 1. Routines work through a register in chunks of as many
// lanes as the processor's vectors have. A uniform register is one chunk, with the same value in
// every lane, that is read again and again. So one routine serves any mix of uniform and varying
// operands.
#pragma once

#include "cpu/interpreter/interpreter.h"

#define CPU_ALL_LANES UINT32_MAX

struct cpu_register {
    uint32_t offset;    // In the frame.
    uint16_t stride;    // Bytes from one chunk to the next: 0 if it is uniform.
    uint16_t lane_size; // Bytes.
};

// Returns the step to run next, or NULL to stop.
typedef const struct cpu_step *cpu_step_routine(const struct cpu_step *step,
                                                struct cpu_frame *frame);

union cpu_step_immediate {
    uint64_t bits;
    const void *pointer;
    const struct ir_instruction *instruction;
    const struct cpu_variable *variable;
    const struct cpu_access_step *access;
    const struct cpu_texture_step *texture;
    struct {
        uint32_t operand;
        uint32_t result;
    } widths; // In bits.
    struct {
        uint32_t area;
        uint32_t offset;
    } place;
    struct {
        uint32_t first_slot;
        uint32_t length;
    } array;
    struct {
        uint32_t slot;
        uint32_t source_id;
    } buffer;
    struct {
        int32_t distance; // Bytes, from this step.
        uint32_t source_id;
    } jump;
};

// Steps lie one after another. The comments on routines list their registers, results first.
struct cpu_step {
    cpu_step_routine *run;
    union cpu_step_immediate immediate;
    struct cpu_register registers[];
};

static inline const struct cpu_step *cpu_step_after(const struct cpu_step *step,
                                                    uint32_t register_count) {
    return (const struct cpu_step *)(step->registers + register_count);
}

static inline const struct cpu_step *cpu_step_target(const struct cpu_step *step) {
    return (const struct cpu_step *)((const char *)step + step->immediate.jump.distance);
}

static inline void *cpu_contents(struct cpu_frame *frame, struct cpu_register r) {
    return (char *)frame + r.offset;
}

static inline uint64_t cpu_read_lane(struct cpu_frame *frame, struct cpu_register r,
                                     uint32_t lane) {
    lane = r.stride ? lane : 0;
    return r.lane_size == sizeof(uint64_t) ? ((const uint64_t *)cpu_contents(frame, r))[lane]
                                           : ((const uint32_t *)cpu_contents(frame, r))[lane];
}

// How many lanes a register stores. It is for steps that are too rare to be compiled for each
// instruction set.
static inline uint32_t cpu_lanes_held(const struct cpu_frame *frame, struct cpu_register r) {
    return r.stride ? IR_LANE_COUNT : frame->bytecode->chunk_lanes;
}

static inline void cpu_write_lane(struct cpu_frame *frame, struct cpu_register r, uint32_t lane,
                                  uint64_t bits) {
    if (r.lane_size == sizeof(uint64_t)) {
        ((uint64_t *)cpu_contents(frame, r))[lane] = bits;
    } else {
        ((uint32_t *)cpu_contents(frame, r))[lane] = (uint32_t)bits;
    }
}

static inline void cpu_write_all_lanes(struct cpu_frame *frame, struct cpu_register r,
                                       uint64_t bits) {
    for (uint32_t lane = 0; lane < cpu_lanes_held(frame, r); lane++) {
        cpu_write_lane(frame, r, lane, bits);
    }
}

// A set of lanes is kept in the first word of a uniform register.
static inline uint32_t *cpu_lane_set(struct cpu_frame *frame, struct cpu_register r) {
    return cpu_contents(frame, r);
}

// A row of this memory holds the same 32-bit word of all lanes.
static inline uint8_t *cpu_thread_memory(struct cpu_frame *frame) {
    return (uint8_t *)frame + frame->bytecode->thread_memory;
}

// ---- arithmetic_simd.c

// Two forms of an operation. The uniform one reads lane 0, and gives a uniform register.
struct cpu_step_forms {
    cpu_step_routine *varying;
    cpu_step_routine *uniform;
};

enum cpu_operand_class {
    CPU_BELOW_32_BITS,
    CPU_32_BITS,
    CPU_64_BITS,
    CPU_OPERAND_CLASS_COUNT,
};

enum cpu_conversion {
    CPU_RESIZE_UNSIGNED,
    CPU_RESIZE_SIGNED,
    CPU_SIGNED_TO_FLOAT,
    CPU_UNSIGNED_TO_FLOAT,
    CPU_FLOAT_TO_SIGNED,
    CPU_FLOAT_TO_UNSIGNED,
    CPU_CONVERSION_COUNT,
};

// Members with `[2]` are indexed by whether the lanes have 64 bits. A result may share an operand's
// register.
struct cpu_arithmetic_steps {
    uint32_t chunk_lanes;
    // result, operands, with `immediate.widths`
    struct cpu_step_forms by_opcode[IR_TRUNCATE][CPU_OPERAND_CLASS_COUNT];
    struct cpu_step_forms conversions[CPU_CONVERSION_COUNT][2][2]; // From, to.
    struct cpu_step_forms from_half, to_half, from_bfloat, to_bfloat;
    struct cpu_step_forms select[2];
    struct cpu_step_forms move[2];
    // result, pointer, index, with the stride in `immediate.bits`; by `enum cpu_index_kind`
    struct cpu_step_forms index[CPU_INDEX_WIDE + 1];
    // result, value: leaves the lanes that are off as they were
    cpu_step_routine *move_masked[2];
    // uniform result, from `immediate.bits`
    cpu_step_routine *constant[2];
};

CPU_SIMD_DECLARE(const struct cpu_arithmetic_steps *, cpu_arithmetic_steps, (void));

// ---- lanes_simd.c

struct cpu_lane_steps {
    // waiting, entered, condition: sets the first two to the lanes that are switched off and to
    // those that were on. Jumps if no lane is left. Indexed by whether the lanes with a false
    // condition go on.
    cpu_step_routine *split[2];
    // Two uniform 64-bit results, set, two 64-bit keys: takes from the set the lanes whose keys are
    // those of its first lane, switches on only them, and gives their keys.
    cpu_step_routine *take_equal_keys;
    // uniform result, condition
    cpu_step_routine *ballot;
    // result: the lanes that are helpers or are off, and those that are not helpers
    cpu_step_routine *is_helper, *is_live;
    // condition: makes helpers of the lanes in which it is zero
    cpu_step_routine *keep_live;
    // result, varying value, lane (modulo 32)
    struct cpu_step_forms shuffle[2];
    // d0, d1, a0, a1, b0, b1, c0, c1, all varying
    cpu_step_routine *matrix_multiply_add;
    // 32-bit result, from `immediate.place`
    struct cpu_step_forms read_area;
    // 32-bit value, to `immediate.place`
    cpu_step_routine *write_area;
    // varying 32-bit result, from the 32 words at `immediate.pointer`
    cpu_step_routine *read_table;
    // results, texture, sampler, operands, with `immediate.texture`; the handles are uniform
    cpu_step_routine *texture;
    // condition, values, with the REPORT in `immediate.instruction`
    cpu_step_routine *report;
    // x, y, z: tells the worker which threads are running
    cpu_step_routine *name_lanes;
};

struct cpu_texture_step {
    enum cpu_texture_routine_index routine;
    union cpu_texture_operation operation;
    uint32_t result_count;
    bool has_effect;
    bool is_watched; // For races.
    uint32_t source_id;
};

CPU_SIMD_DECLARE(const struct cpu_lane_steps *, cpu_lane_steps, (void));

// ---- memory_simd.c

// A buffer or a variable. It is held in a class of registers of its own.
struct cpu_memory_object {
    uint8_t *first_byte; // Unused in thread space.
    uint64_t address;    // Of that byte, as the shader sees it.
    uint64_t size;
    uint64_t before; // A buffer may be bound this many bytes from its start.
    uint32_t place;  // Where it starts in thread or threadgroup memory.
    int32_t origin;  // The `source_id` that names it, or CPU_UNKNOWN_SOURCE.
};

// A lane touches `pointer + offset + (index ^ index_flip) * stride`, with an unsigned 32-bit index.
// Flipping its top bit makes a signed index unsigned, and `offset` makes up for that.
struct cpu_access_step {
    uint64_t offset;
    uint32_t index_flip;
    uint32_t stride; // 0 if the pointer is all there is. Otherwise the pointer is uniform.
    uint32_t length; // Bytes.
    uint32_t source_id;
    union cpu_access_shape shape;
};

// The registers of each step are: results, object, pointer, index, varying values. Each has
// `immediate.access`. The arrays are indexed by the logarithm of the element's size, and then by
// the count less 1.
struct cpu_memory_steps {
    cpu_step_routine *load[4][4];
    cpu_step_routine *store[4][4];
    cpu_step_routine *load_uniform[4];
    cpu_step_routine *load_local, *store_local;
    cpu_step_routine *atomic;
    cpu_step_routine *check_bounds, *check_race;
};

CPU_SIMD_DECLARE(const struct cpu_memory_steps *, cpu_memory_steps, (void));

// ---- control.c

// Those that jump have `immediate.jump`.
cpu_step_routine cpu_step_end;
cpu_step_routine cpu_step_jump;
cpu_step_routine cpu_step_jump_if;        // uniform condition, or a set of lanes
cpu_step_routine cpu_step_jump_unless;    // the same
cpu_step_routine cpu_step_next_iteration; // Jumps back, unless the watchdog ends the run.
cpu_step_routine cpu_step_save_lanes;     // set: becomes the lanes that are on
cpu_step_routine cpu_step_add_lanes;      // set: gains them, and the step jumps
cpu_step_routine cpu_step_take_lanes;     // set: its lanes go on. Jumps if it is empty.
cpu_step_routine cpu_step_call;   // uniform 64-bit return address, uniform height of the callee
cpu_step_routine cpu_step_return; // return address
cpu_step_routine cpu_step_barrier;
cpu_step_routine cpu_step_fence;
cpu_step_routine cpu_step_discard;

// ---- resources.c

cpu_step_routine cpu_step_binding;         // result, index, with `immediate.array`
cpu_step_routine cpu_step_bound_object;    // object, with `immediate.buffer`
cpu_step_routine cpu_step_variable_object; // object, with `immediate.variable`
cpu_step_routine cpu_step_find_object;     // object, uniform ID, with the space in `immediate.bits`
// result, uniform texture: the word of its `struct cpu_texture` at offset `immediate.bits`
cpu_step_routine cpu_step_describe_texture;

static inline const struct cpu_texture *cpu_find_texture(const struct cpu_shader_worker *worker,
                                                         uint64_t id) {
    const struct cpu_texture *texture = worker->textures[id % BACKEND_RESOURCE_ID_COUNT];
    return texture ? texture : worker->null_texture;
}

// ---- rays.c

cpu_step_routine cpu_step_ray_operation; // results, varying operands, with `immediate.instruction`

// ---- checks.c. They have `immediate.instruction`.

cpu_step_routine cpu_step_print; // the instruction's operands
cpu_step_routine cpu_step_note;  // For CHECK_BARRIER, NOTE_RETURN and NOTE_LANES_MET.

// Carries out a REPORT for those lanes.
void cpu_report_registers(struct cpu_frame *frame, const struct ir_instruction *at,
                          const struct cpu_register *values, uint32_t lanes);
