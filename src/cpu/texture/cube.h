// Between directions and the faces of a cube. For *_simd.c files.
#pragma once

#include "cpu/simd.h"

// Masks. Faces run +x, -x, +y, -y, +z, -z.
struct cube_face {
    simd_int is_x;
    simd_int is_y;
    simd_int is_negative;
};

// A vector along a face's columns, its rows and its normal.
struct cube_vector {
    simd_float s;
    simd_float t;
    simd_float major;
};

SIMD_INLINE simd_float cube_negate_where(simd_int mask, simd_float value) {
    return (simd_float)((simd_int)value ^ (mask & INT32_MIN));
}

SIMD_INLINE simd_float cube_by_axis(struct cube_face face, simd_float x, simd_float y,
                                    simd_float z) {
    return simd_select_float(face.is_x, x, simd_select_float(face.is_y, y, z));
}

// A tie goes to z, then to y.
SIMD_INLINE struct cube_face cube_face_of(const simd_float direction[3]) {
    simd_float x = simd_absolute(direction[0]);
    simd_float y = simd_absolute(direction[1]);
    simd_float z = simd_absolute(direction[2]);
    struct cube_face face = {.is_x = (x > y) & (x > z)};
    face.is_y = ~face.is_x & (y > z);
    face.is_negative = cube_by_axis(face, direction[0], direction[1], direction[2]) < 0;
    return face;
}

SIMD_INLINE simd_int cube_face_number(struct cube_face face) {
    return (~face.is_x & simd_select(face.is_y, simd_splat(2), simd_splat(4))) - face.is_negative;
}

SIMD_INLINE struct cube_vector cube_to_face(struct cube_face face, const simd_float vector[3]) {
    simd_float x = cube_negate_where(face.is_negative, vector[0]);
    simd_float y = cube_negate_where(face.is_negative, vector[1]);
    simd_float z = cube_negate_where(face.is_negative, vector[2]);
    return (struct cube_vector){
        .s = cube_by_axis(face, -z, vector[0], x),
        .t = simd_select_float(face.is_y, z, -vector[1]),
        .major = cube_by_axis(face, x, y, z),
    };
}

SIMD_INLINE void cube_from_face(struct cube_face face, struct cube_vector on_face,
                                simd_float vector[3]) {
    simd_float s = cube_negate_where(face.is_negative, on_face.s);
    simd_float t = cube_negate_where(face.is_negative, on_face.t);
    simd_float major = cube_negate_where(face.is_negative, on_face.major);
    vector[0] = cube_by_axis(face, major, on_face.s, s);
    vector[1] = simd_select_float(face.is_y, major, -on_face.t);
    vector[2] = cube_by_axis(face, -s, t, major);
}

// Moves a texel that is one step off its face onto the face beside it, and returns that face's
// number. In units of half a texel from the centre, all of this is exact.
SIMD_INLINE simd_int cube_cross_edge(struct cube_face face, simd_int size, simd_int *x,
                                     simd_int *y) {
    simd_int s = 2 * *x + 1 - size;
    simd_int t = 2 * *y + 1 - size;
    simd_int is_off = (*x < 0) | (*x >= size) | (*y < 0) | (*y >= size);
    struct cube_vector folded = {
        .s = simd_to_float(simd_clamp(s, -size, size)),
        .t = simd_to_float(simd_clamp(t, -size, size)),
        .major = simd_to_float(size + is_off),
    };
    simd_float direction[3];
    cube_from_face(face, folded, direction);
    struct cube_face next = cube_face_of(direction);
    struct cube_vector there = cube_to_face(next, direction);
    *x = simd_clamp((simd_to_int(there.s) + size - 1) >> 1, simd_splat(0), size - 1);
    *y = simd_clamp((simd_to_int(there.t) + size - 1) >> 1, simd_splat(0), size - 1);
    return cube_face_number(next);
}
