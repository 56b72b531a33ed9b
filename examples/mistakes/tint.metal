#include <metal_stdlib>
using namespace metal;

// The mistake is deliberate: Metal does not convert between vector types by itself.
fragment half4 tint(constant float4 &color) {
    return color;
}
