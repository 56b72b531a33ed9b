// The IR's types. All are scalar: the front end takes vectors, matrices and structs apart.
#pragma once

#include "base/common.h"

// The threads of a SIMD-group.
enum {
    IR_LANE_COUNT = 32
};

enum ir_type {
    IR_VOID,
    IR_BOOL,
    IR_I8,
    IR_I16,
    IR_I32,
    IR_I64,
    IR_F16,
    IR_BF16,
    IR_F32,
    // The rest take 8 bytes in memory, where zero is null.
    IR_DEVICE_POINTER,
    IR_CONSTANT_POINTER, // As a device pointer, to memory that nothing changes while it runs.
    IR_THREADGROUP_POINTER,
    IR_THREAD_POINTER,
    IR_TEXTURE, // The texture's resource id.
    IR_SAMPLER, // See ir/interface/sampler.h.
    IR_TYPE_COUNT,
};

struct ir_type_info {
    const char *name;
    uint8_t bits;
};

extern const struct ir_type_info ir_types[IR_TYPE_COUNT];

static inline bool ir_is_integer(enum ir_type type) {
    return type >= IR_I8 && type <= IR_I64;
}

static inline bool ir_is_float(enum ir_type type) {
    return type >= IR_F16 && type <= IR_F32;
}

static inline bool ir_is_pointer(enum ir_type type) {
    return type >= IR_DEVICE_POINTER && type <= IR_THREAD_POINTER;
}

// In bytes.
static inline uint32_t ir_type_size(enum ir_type type) {
    return (ir_types[type].bits + 7U) / 8;
}

static inline uint64_t ir_type_mask(enum ir_type type) {
    return ir_types[type].bits == 64 ? UINT64_MAX : (UINT64_C(1) << ir_types[type].bits) - 1;
}

// `size` is 1, 2, 4 or 8 bytes.
static inline enum ir_type ir_integer_of_size(uint32_t size) {
    return (enum ir_type)(IR_I8 + __builtin_ctz(size));
}
