#include <metal_stdlib>
using namespace metal;

struct Unplaced {
    float4 position;
};
vertex Unplaced no_position() { return {}; } // error: no float4 member with [[position]]
vertex float3 short_position() { return {}; } // error: it must be float4

struct Unnumbered {
    float4 position [[attribute(0)]];
    float3 normal; // error: needs [[attribute(n)]]
};
vertex float4 unnumbered(Unnumbered in [[stage_in]]) { return in.position; }

struct WithMatrix {
    float4 position [[position]];
    float3x3 basis; // error: not valid for an output of a vertex function
};
vertex WithMatrix with_matrix() { return {}; }

struct SameName {
    float4 position [[position]];
    float a [[user(shared_name)]];
    float b [[user(shared_name)]]; // error: both have the name 'shared_name'
};
vertex SameName same_name() { return {}; }

struct Smooth {
    int index [[center_perspective]]; // error: can only be [[flat]]
};
fragment float4 smooth_integer(Smooth in [[stage_in]]) { return 0; }

struct Plain {
    float value;
};
fragment float4 twice(Plain a [[stage_in]],
                      Unplaced b [[stage_in]]) { return 0; } // error: only one argument

struct TwoColors {
    float4 first [[color(0)]];
    float4 second; // error: needs [[color(n)]]
};
fragment TwoColors two_colors() { return {}; }

struct WithDepth {
    float depth [[depth(any)]]; // error: cannot return [[depth]]
};
[[early_fragment_tests]] fragment WithDepth early_depth() { return {}; }

fragment float4 late(uint mask [[sample_mask, post_depth_coverage]]) { // error: needs [[early
    return 0;
}

struct Nested {
    float4 position [[position]];
    Plain first;
    Plain second;
};
vertex Nested nested() { return {}; }
