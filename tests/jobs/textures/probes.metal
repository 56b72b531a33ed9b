// Kernels that look at a texture in the places that a job lists. Each thread takes one place, and
// writes the red of what it finds unless its name says otherwise.
#include <metal_stdlib>
using namespace metal;

#define PROBE(name, Texture, Place, Result, expression)                                       \
    kernel void name(Texture t, sampler s, constant Place *places, device Result *out,        \
                     uint i [[thread_position_in_grid]]) {                                    \
        auto p = places[i];                                                                   \
        out[i] = expression;                                                                  \
    }

PROBE(sample_1d, texture1d<float>, float, float, t.sample(s, p).r)
PROBE(sample_1d_array, texture1d_array<float>, float2, float, t.sample(s, p.x, uint(p.y)).r)
PROBE(sample_2d, texture2d<float>, float2, float, t.sample(s, p).r)
PROBE(sample_rgba, texture2d<float>, float2, float4, t.sample(s, p))
PROBE(sample_half, texture2d<half>, float2, float, t.sample(s, p).r)
PROBE(sample_uint, texture2d<uint>, float2, float, t.sample(s, p).r)
PROBE(sample_offset, texture2d<float>, float4, float, t.sample(s, p.xy, int2(p.zw)).r)
PROBE(sample_level, texture2d<float>, packed_float3, float, t.sample(s, float2(p.x, p.y), level(p.z)).r)
PROBE(sample_gradient, texture2d<float>, float4, float, t.sample(s, float2(0.5), gradient2d(p.xy, p.zw)).r)
PROBE(sample_2d_array, texture2d_array<float>, packed_float3, float, t.sample(s, float2(p.x, p.y), uint(p.z)).r)
PROBE(sample_3d, texture3d<float>, float4, float, t.sample(s, p.xyz, level(p.w)).r)
PROBE(sample_cube, texturecube<float>, packed_float3, float, t.sample(s, float3(p)).r)
PROBE(sample_cube_array, texturecube_array<float>, float4, float, t.sample(s, p.xyz, uint(p.w)).r)
PROBE(sample_depth, depth2d<float>, float2, float, t.sample(s, p))
PROBE(compare_depth, depth2d<float>, packed_float3, float, t.sample_compare(s, float2(p.x, p.y), p.z))
PROBE(compare_depth_cube, depthcube<float>, float4, float, t.sample_compare(s, p.xyz, p.w))
PROBE(compare_depth_array, depth2d_array<float>, float4, float, t.sample_compare(s, p.xy, uint(p.z), p.w))
PROBE(gather_rgba, texture2d<float>, float2, float4, t.gather(s, p))
PROBE(gather_green, texture2d<float>, float2, float4, t.gather(s, p, int2(0), component::y))
PROBE(gather_compared, depth2d<float>, packed_float3, float4, t.gather_compare(s, float2(p.x, p.y), p.z))

#define READER(name, Texture, Result, expression)                                             \
    kernel void name(Texture t, constant float4 *places, device Result *out,                  \
                     uint i [[thread_position_in_grid]]) {                                    \
        uint4 p = uint4(places[i]);                                                           \
        out[i] = expression;                                                                  \
    }

READER(read_rgba, texture2d<float>, float4, t.read(p.xy, p.w))
READER(read_uint, texture2d<uint>, uint4, t.read(p.xy, p.w))
READER(read_int, texture2d<int>, int4, t.read(p.xy, p.w))
READER(read_2d_array, texture2d_array<float>, float, t.read(p.xy, p.z, p.w).r)
READER(read_3d, texture3d<float>, float, t.read(p.xyz, p.w).r)
READER(read_cube, texturecube<float>, float, t.read(p.xy, p.z, p.w).r)
READER(read_buffer, texture_buffer<float>, float, t.read(p.x).r)
READER(read_sample, texture2d_ms<float>, float, t.read(p.xy, p.z).r)

#define WRITER(name, Scalar)                                                                  \
    kernel void name(texture2d<Scalar, access::write> t, constant vec<Scalar, 4> *values,     \
                     uint i [[thread_position_in_grid]]) {                                    \
        t.write(values[i], uint2(i, 0));                                                      \
    }

WRITER(write_float, float)
WRITER(write_uint, uint)
WRITER(write_int, int)
