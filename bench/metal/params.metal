// What the workloads' shaders share. Each is the twin of a file in ../glsl, with clip y negated.
#include <metal_stdlib>
using namespace metal;

// The 112 bytes that each draw passes inline.
struct Params {
    float4x4 transform;
    float4 uvFromPixel;
    float4 uvOffsetAndDepth;
    float4 color;
};

inline float4 flipped(float4 clip) {
    return float4(clip.x, -clip.y, clip.zw);
}
