// Samples at the places that a buffer gives, one for each thread.
#include <metal_stdlib>
using namespace metal;

#define PLACES(Place) device float4 *out, device const Place *places, uint i [[thread_position_in_grid]]

kernel void sample_bound(PLACES(float2), texture2d<float> image, sampler state) {
    out[i] = image.sample(state, places[i], level(0));
}

struct Held {
    texture2d<float> image;
    sampler state;
};
kernel void sample_held(PLACES(float2), constant Held &held) {
    out[i] = held.image.sample(held.state, places[i]);
}

#define CONSTANT_SAMPLER(name, ...)                                  \
    kernel void name(PLACES(float2), texture2d<float> image) {       \
        constexpr sampler state(__VA_ARGS__);                        \
        out[i] = image.sample(state, places[i]);                     \
    }
#define WITH_FILTER(F)                                                                    \
    CONSTANT_SAMPLER(F##_zero_normalized, filter::F, address::clamp_to_zero)              \
    CONSTANT_SAMPLER(F##_edge, filter::F, coord::pixel)                                   \
    CONSTANT_SAMPLER(F##_zero, filter::F, coord::pixel, address::clamp_to_zero)           \
    CONSTANT_SAMPLER(F##_border, filter::F, coord::pixel, address::clamp_to_border,       \
                     border_color::opaque_white)
WITH_FILTER(nearest)
WITH_FILTER(linear)

kernel void sample_volume(PLACES(packed_float3), texture3d<float> volume, sampler state) {
    out[i] = volume.sample(state, places[i]);
}

// A place is two coordinates and a reference.
kernel void compare(device float (*out)[5], device const packed_float3 *places,
                    uint i [[thread_position_in_grid]], depth2d<float> depths, sampler state) {
    float3 place = places[i];
    int count = 0;
    const int offsets[] = {0, -3, 2, -7, 5};
    for (int offset : offsets) {
        out[i][count++] = depths.sample_compare(state, place.xy, place.z, int2(offset, 0));
    }
}
