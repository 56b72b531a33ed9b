struct Input { float3 at [[attribute(0)]]; ushort2 id [[attribute(1)]]; };
struct Surface { float4 at [[position]]; half2 uv [[centroid_perspective]]; int id [[flat]]; };
struct Output { half4 color [[color(1)]]; float depth [[depth(less)]]; uint mask [[sample_mask]]; };

vertex Surface place(Input in [[stage_in]], constant metal::float4x4 &view [[buffer(2)]], uint n [[instance_id]]) {
    return {view * float4(in.at, 1), half2(in.id), int(n)};
}

fragment Output shade(Surface in [[stage_in]], half4 below [[color(1)]], bool front [[front_facing]]) {
    return {front ? below.wzyx : half4(in.uv, 0, 1), in.at.z, 1u << in.id};
}
