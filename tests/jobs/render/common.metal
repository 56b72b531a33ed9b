// Shaders that many of the jobs in this folder share.
#include <metal_stdlib>
using namespace metal;

struct Varyings {
    float4 position [[position]];
    float4 color;
};

struct Layer {
    float4 color;
    float depth;
};

// One clockwise triangle over the whole target.
vertex Varyings screen(uint id [[vertex_id]], constant Layer &layer [[buffer(0)]]) {
    return {float4(id == 2 ? 3 : -1, id == 1 ? 3 : -1, layer.depth, 1), layer.color};
}

// Each corner is x and y in the pixels of a 4x4 target, a depth, and a value to draw.
vertex Varyings corners(uint id [[vertex_id]], const device float4 *corners [[buffer(0)]]) {
    float4 corner = corners[id];
    return {float4(corner.x / 2 - 1, 1 - corner.y / 2, corner.z, 1), float4(corner.w)};
}

fragment float4 color(Varyings in [[stage_in]]) {
    return in.color;
}

fragment float4 facing(bool is_front [[front_facing]]) {
    return is_front ? 1 : 2;
}

fragment float4 depth_seen(Varyings in [[stage_in]]) {
    return in.position.z;
}

fragment float4 odd_columns(Varyings in [[stage_in]]) {
    if (int(in.position.x) % 2 == 0) {
        discard_fragment();
    }
    return in.color;
}
