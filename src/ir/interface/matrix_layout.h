// How the lanes of a SIMD-group hold an 8x8 matrix: each has two neighbours in one row.
//
// This is the one definition. <metal_simdgroup_matrix> is given the two macros as text.
#pragma once

#include "ir/types.h"

#define IR_MATRIX_ROW(lane) (((lane) >> 2 & 4u) + ((lane) >> 1 & 3u))
#define IR_MATRIX_FIRST_COLUMN(lane) (((lane) >> 1 & 4u) + ((lane) << 1 & 2u))

// The `immediate.bits` of a SIMD_SHUFFLE that only lays a matrix out anew, in compiled lane IR. The
// matrix was made by all lanes, so the shuffle reads those that have since gone another way too.
enum {
    IR_SHUFFLE_OF_MATRIX = 1
};

// The lane that holds an element, as its value number `column % 2`.
static inline uint32_t ir_matrix_lane(uint32_t row, uint32_t column) {
    uint32_t lane = 0;
    while (IR_MATRIX_ROW(lane) != row || IR_MATRIX_FIRST_COLUMN(lane) != (column & ~1U)) {
        lane++;
    }
    return lane;
}
