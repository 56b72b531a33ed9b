#include <metal_stdlib>
using namespace metal;

[[patch(quad, 4)]] vertex float4 tessellated() { return 0; } // unsupported: tessellation
fragment float4 tiled(uint index [[tile_index]]) { return 0; } // unsupported: tile shading
