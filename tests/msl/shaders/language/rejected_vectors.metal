// What Metal does not allow of vectors and matrices.
#include <metal_stdlib>
using namespace metal;

void vectors(float2 v2, float3 v3, float s, int2 i2, float4x4 m, bfloat b) {
    float4(s, s, s); // error: it has 4 components, but 3 are given
    float4(v2, s); // warning: the scalar fills two
    float4(v3, v2); // error: it has 4 components, but 5 are given
    half4(v3, 1); // error: a part cannot be of type 'float3'
    int3 i3 = v3; // error: vectors need an explicit conversion
    half3 h3 = v3; // error: vectors need an explicit conversion
    s = v3; // error: cannot convert 'float3' to 'float'
    uint2 narrowed = {i2.x, 1}; // error: cannot be narrowed
    v2 + v3; // error: invalid operands to '+'
    v2 * i2; // error: invalid operands to '*'
    i2 * 0.5; // error: invalid operands to '*'
    v2 % v2; // error: invalid operands to '%'
    s += v2; // error: invalid operands to '+='
    m * v3; // error: invalid operands to '*'
    m = 1; // error: cannot convert
    b = s; // error: cannot convert 'float' to 'bfloat'
    &v3.x; // error: address of a vector component
    thread float &x = v3.x; // error: to a vector component
    v3.xx = v2; // error: repeats a component
    v2.z; // error: has no component 'z'
    v3.xg; // error: no member named 'xg'
    if (v2 > 0) {} // error: a condition must be a scalar
    as_type<short>(s); // error: their sizes differ
    clamp(s, 0, 1); // error: is ambiguous
}

float4 shortened(metal::vec<float, 8> wide) { return float4(wide); } // error: cannot cast 'vec<float, 8>'
