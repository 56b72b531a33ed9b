#include <metal_stdlib>
using namespace metal;

#define TEST(name) \
    kernel void name(const device float4 *in, device float4 *out, uint i [[thread_position_in_grid]])

TEST(swizzles) {
    float4 v = in[i];
    v.xy = v.yx;
    v.wzy.xy += float2(10, 20);
    out[i] = v;
    out[i].ra = out[i].ar;
}

TEST(chosen_components) {
    float4 v = in[i];
    v[int(v.x) % 4] = v[3 - i];
    out[i] = v;
    out[i][i] += 100;
}

TEST(matrix_products) {
    float3x2 m = float3x2(in[i].xy, in[i].zw, float2(1, -1));
    float2 column = m * float3(1, 10, 100);
    float3 row = float2(1, 10) * m;
    float2x2 square = m * float2x3(float3(1, 0, 2), float3(0, 1, 0)) + float2x2(1000);
    out[i] = float4(column.y, row.y, square[0][1], square[1][1]);
}

TEST(conversions) {
    float4 v = in[i];
    uchar4 bytes = uchar4(int4(v) * 100);
    half rounded = half(2048 + v.x);
    out[i] = float4(bytes.w, int(-v.y / 4 - 1), rounded, float(bfloat(256 + v.x)));
}

TEST(reinterpretation) {
    ushort4 parts = ushort4(in[i]);
    ulong whole = as_type<ulong>(parts);
    uint2 halves = as_type<uint2>(whole >> 16);
    uchar4 bytes = as_type<uchar4>(halves.x);
    out[i] = float4(halves.x, halves.y, bytes.z, as_type<half>(ushort(0x3c00 + parts.x * 1024)));
}

struct Mixed {
    packed_float3 packed;
    float after;
};

TEST(packed_vectors) {
    Mixed mixed = ((const device Mixed *)in)[i];
    float3 doubled = mixed.packed * 2;
    out[i].w = mixed.after;
    *(device packed_float3 *)&out[i] = doubled.zyx;
}

TEST(wide_vectors) {
    vec<float, 8> both = *(const device vec<float, 8> *)in;
    vec<half, 8> scaled = vec<half, 8>(both * 2 + vec<float, 8>(in[i], float4(0)));
    scaled[i + 6] += 100;
    vec<ushort, 16> twice = as_type<vec<ushort, 16>>(vec<uint, 8>(scaled));
    out[i] = float4(scaled.x, twice[6], twice[12], twice[14]);
}
