#include <metal_stdlib>
using namespace metal;

kernel void shared_index(device float *a [[buffer(0)]],
                         device float *b [[buffer(0)]]) {} // error: both have [[buffer(0)]]
kernel void overlapping(array<texture2d<float>, 3> a [[texture(0)]],
                        texture2d<float> b [[texture(2)]]) {} // error: both have [[texture(2)]]
kernel void too_high(device float *a [[buffer(31)]]) {} // error: out of range
kernel void negative(sampler a [[sampler(-1)]]) {} // error: out of range
kernel void wrong_kind(texture2d<float> a [[buffer(0)]]) {} // error: not valid for [[buffer]]
kernel void by_value(float a [[buffer(0)]]) {} // error: not valid for [[buffer]]
kernel void bare(float a) {} // error: cannot be an input of a kernel
kernel void private_pointer(thread float *a) {} // error: must point into the device
kernel void signed_position(int i [[thread_position_in_grid]]) {} // error: it must be ushort or uint
kernel void wrong_stage(uint i [[vertex_id]]) {} // error: not valid on an input of a kernel
kernel void mixed(uint2 a [[thread_position_in_grid]],
                  uint b [[threads_per_threadgroup]]) {} // error: same number of components
kernel int with_result() { return 0; } // error: must return void
kernel void misspelt(device float *a [[bufer(3)]]) {} // warning: unknown attribute 'bufer'
[[early_fragment_tests]] kernel void early() {} // error: only for a fragment function

constant bool first [[function_constant(0)]];
constant bool second = !first;
kernel void kept_apart(device float *a [[buffer(0), function_constant(first)]],
                       device half *b [[buffer(0), function_constant(second)]]) {}

struct Arguments {
    array<texture2d<float>, 4> images [[id(2)]];
    sampler filter [[id(5)]]; // error: must be at least 6
};
kernel void crowded(constant Arguments &arguments) {}

kernel void no_pointer(float scale [[buffer(0)]]) {} // error: must be a pointer or a reference
kernel void wrong_table(texture2d<float> image [[buffer(0)]]) {} // error: 'metal::texture2d<float, access::sample>', which is not valid for [[buffer]]; use [[texture]]
kernel void twice(uint a [[thread_position_in_grid]], uint b [[thread_position_in_grid]]) {} // error: both have
vertex kernel void two_stages() {} // error: only one of kernel, vertex and fragment
constant int far [[function_constant(65536)]]; // error: from 0 to 65535
