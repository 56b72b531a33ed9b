// Arithmetic on the first three components of a vector.
#pragma once

#include <ModelIO/MDLTypes.h>
#include <math.h>

static inline float dot(vector_float4 a, vector_float4 b) {
    return a[0] * b[0] + a[1] * b[1] + a[2] * b[2];
}

static inline vector_float4 cross(vector_float4 a, vector_float4 b) {
    return (vector_float4){a[1] * b[2] - a[2] * b[1], a[2] * b[0] - a[0] * b[2],
                           a[0] * b[1] - a[1] * b[0], 0};
}

// Zero stays zero.
static inline vector_float4 normalize(vector_float4 a) {
    float length = sqrtf(dot(a, a));
    return length > 0 ? a / length : a;
}
