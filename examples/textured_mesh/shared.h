// Included by both the program and the shaders, so that they cannot disagree on a layout or an
// index.
#pragma once

#include <simd/simd.h>

enum {
    VERTEX_BUFFER = 0,
    UNIFORM_BUFFER = 1
};
enum {
    POSITION_ATTRIBUTE = 0,
    NORMAL_ATTRIBUTE = 1,
    UV_ATTRIBUTE = 2
};

typedef struct {
    simd_float4x4 model_to_clip;
    simd_float3 to_light; // Takes 16 bytes on both sides.
    float ambient;
} Uniforms;
