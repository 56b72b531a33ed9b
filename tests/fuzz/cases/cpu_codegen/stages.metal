struct Corner { float4 position [[position]]; half shade; };
vertex Corner place(device const packed_float3 *p, uint i [[vertex_id]]) { return {float4(p[i], 1), 1}; }
fragment half4 shade(Corner in [[stage_in]], constant int &n) {
    half sum[4] = {};
    for (int i = 0; i < n; i++) { sum[i] += in.shade; }
    return sum[n / 2];
}
