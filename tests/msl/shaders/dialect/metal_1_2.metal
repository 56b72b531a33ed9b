// flags: -std=macos-metal1.2
#include <metal_stdlib>
using namespace metal;

struct Wide { long count; };
struct Material { texture2d<float> color; };

kernel void wide(device Wide *w) {} // error: a buffer of 64-bit integers needs Metal 2.3
kernel void indirect(constant Material &m) {} // error: a buffer that holds resources needs Metal 2.0
kernel void many(array<texture2d<float>, 2> t) {} // error: an array of textures or samplers needs Metal 2.0
fragment float4 fetched(float4 old [[color(0)]]) { return old; } // error: on the input of a fragment function needs Metal 2.3
