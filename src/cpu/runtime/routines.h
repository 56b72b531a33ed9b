// The C functions that both engines call, and the memory through which they pass whole lanes.
//
// A `source_id` is the id of an instruction of the worker's shader. `lanes` has a bit for each
// lane.
#pragma once

#include "cpu/texture/texture.h"
#include "ir/interface/rays.h"

struct cpu_shader_worker;

enum {
    CPU_MAX_PRINTED_VALUES = 64,
    CPU_UNKNOWN_SOURCE = -1,
    CPU_MAX_SPAN_WORDS = 8,
};

// One value of each lane, packed at the value's own size.
union cpu_lane_values {
    _Alignas(64) uint8_t bytes[IR_LANE_COUNT * 8];
    int32_t narrow[IR_LANE_COUNT];
    int64_t wide[IR_LANE_COUNT];
};

// One of the accesses that were merged into a span.
struct cpu_span_member {
    uint8_t start; // Within the span.
    uint8_t length;
    int16_t index_step; // What it adds to the span's index.
};

// A span is several neighbouring accesses of one thread, merged into one. Each still succeeds or
// fails as it would alone: near the end of the object some may be inside and others not, and a
// 32-bit index may wrap around between them.
struct cpu_span {
    int32_t displacement; // Of its first byte from the instruction's pointer.
    uint32_t length;      // Bytes.
    // How the instruction's index was used in its pointer. A stride of 0 if nothing can wrap.
    uint32_t index_stride;
    uint32_t is_index_signed;
    int32_t least_index_step;
    int32_t greatest_index_step;
    uint32_t member_count;
    struct cpu_span_member members[4 * CPU_MAX_SPAN_WORDS];
};

// Lane l touches `memory + start + index[l] * stride`, if that is inside the object.
struct cpu_access {
    union cpu_lane_values index;
    union cpu_lane_values values[CPU_MAX_SPAN_WORDS + 1];
    uint8_t *memory;
    int64_t start;
    uint64_t before;             // Bytes of the object that precede `memory`.
    uint64_t size;               // Of the whole object.
    const struct cpu_span *span; // For the routines that move one.
    // For reports only.
    uint64_t address; // Of `memory`, as the shader sees it.
    int32_t origin;   // The `source_id` of the pointer's origin, or CPU_UNKNOWN_SOURCE.
};

enum cpu_index_kind {
    CPU_INDEX_SIGNED,
    CPU_INDEX_UNSIGNED,
    CPU_INDEX_WIDE,
};

// The part of an access that is known when code is generated.
union cpu_access_shape {
    uint64_t bits;
    struct {
        uint32_t stride;
        uint32_t index_kind : 2;
        uint32_t element_size : 4;
        uint32_t element_count : 3;
        uint32_t is_write : 1;
        uint32_t is_atomic : 1;
        uint32_t operation : 4; // enum ir_operation, for an atomic.
        uint32_t is_float : 1;
        uint32_t is_shared : 1; // Other workers may touch the memory.
        uint32_t rule : 4;      // The `enum cpu_rule` that leaving the object breaks.
    };
};

union cpu_ray_row {
    _Alignas(64) uint32_t words[IR_LANE_COUNT];
    float floats[IR_LANE_COUNT];
};

struct cpu_ray_frame {
    union cpu_ray_row operands[IR_RAY_MOST_WORDS];
    union cpu_ray_row results[IR_HIT_MOST_WORDS];
};

union cpu_scratch {
    struct cpu_ray_frame rays;
    struct cpu_access access;
    struct cpu_texture_frame texture;
    union cpu_lane_values values[CPU_MAX_PRINTED_VALUES];
};

typedef void cpu_routine(struct cpu_shader_worker *worker, uint32_t source_id, uint32_t lanes,
                         uint64_t detail);

enum cpu_routine_index {
    // The detail of these is a `union cpu_access_shape`.
    CPU_ROUTINE_LOAD,
    CPU_ROUTINE_STORE,
    CPU_ROUTINE_LOAD_SPAN,
    CPU_ROUTINE_STORE_SPAN,
    CPU_ROUTINE_ATOMIC,
    CPU_ROUTINE_CHECK_BOUNDS,
    CPU_ROUTINE_CHECK_RACES,

    CPU_ROUTINE_REPORT,        // The detail is an `enum cpu_rule`.
    CPU_ROUTINE_CHECK_BARRIER, // The detail is the instruction's immediate.
    CPU_ROUTINE_NOTE_ROUND,
    CPU_ROUTINE_NOTE_RETURN,
    CPU_ROUTINE_CHECK_TEXEL_RACES,
    CPU_ROUTINE_MAKE_ROOM_IN_LOG,
    CPU_ROUTINE_PRINT,
    CPU_ROUTINE_STOPPED,
    CPU_ROUTINE_RAY_OPERATION,
    CPU_ROUTINE_COUNT,
};

// NOLINTBEGIN(bugprone-macro-parentheses): `lane` is a name being declared.
#define CPU_FOR_EACH_LANE(lane, lanes)                               \
    for (uint32_t lane##s_left = (lanes), lane;                      \
         lane##s_left && (lane = __builtin_ctz(lane##s_left), true); \
         lane##s_left &= lane##s_left - 1)
// NOLINTEND(bugprone-macro-parentheses)

// Takes the instructions that `ir_accessed_by` does. It leaves `stride` and `index_kind` at zero.
union cpu_access_shape cpu_shape_of(const struct ir_instruction *at);

static inline int64_t cpu_access_offset(const struct cpu_access *access,
                                        union cpu_access_shape shape, uint32_t lane) {
    uint64_t index =
        shape.index_kind == CPU_INDEX_WIDE ? access->index.wide[lane] : access->index.narrow[lane];
    index = shape.index_kind == CPU_INDEX_UNSIGNED ? (uint32_t)index : index;
    return (int64_t)(access->start + index * shape.stride);
}

static inline bool cpu_access_is_inside(const struct cpu_access *access, int64_t offset,
                                        uint32_t length) {
    return access->size >= length && offset + access->before <= access->size - length;
}

// These work lane by lane, for accesses that the instruction set has no vector form of, and at the
// edges of objects.
cpu_routine cpu_load_lanes;
cpu_routine cpu_store_lanes;
// `values` holds the words, and then at CPU_MAX_SPAN_WORDS the index.
cpu_routine cpu_load_span;
cpu_routine cpu_store_span;
// Takes the operand in `values[0]` and the expected value in `values[1]`. Leaves the old one in
// `values[2]`.
cpu_routine cpu_update_lanes;

// These take a texture instruction other than a query. `is_used` is by value id.
enum cpu_texture_routine_index cpu_texture_routine_for(const struct ir_instruction *at);
union cpu_texture_operation cpu_texture_operation_for(const struct ir_instruction *at,
                                                      enum ir_stage stage, const bool *is_used);
