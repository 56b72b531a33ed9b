// Every kind of input and output of vertex and fragment functions.
#include <metal_stdlib>
using namespace metal;

struct Vertex {
    float3 position [[attribute(0)]];
    int2 joints [[attribute(1)]];
    ushort material [[attribute(2)]];
};

struct Corner {
    float4 position [[position, invariant]];
    float distances [[clip_distance]] [2];
    uint layer [[render_target_array_index]];
    uint viewport [[viewport_array_index]];
    half3 color;
    int joint;
};

vertex Corner place(Vertex in [[stage_in]], uint id [[vertex_id]], uint instance [[instance_id]],
                    uint first [[base_vertex]], uint first_instance [[base_instance]]) {
    return {float4(in.position, 1), {1, 2}, id - first, instance - first_instance, half3(in.material), in.joints.y};
}

struct Fragment {
    float4 position [[position]];
    uint layer [[render_target_array_index]];
    uint viewport [[viewport_array_index]];
    half3 color [[centroid_no_perspective]];
    float shade [[sample_perspective]];
    float plain;
    int joint;
    interpolant<float2, interpolation::perspective> uv;
};

struct Targets {
    half4 color [[color(0)]];
    int2 number [[color(1)]];
    float depth [[depth(greater)]];
    uint mask [[sample_mask]];
    uint stencil [[stencil]];
};

fragment Targets shade(Fragment in [[stage_in]], bool front [[front_facing]], uint sample [[sample_id]],
                       uint mask [[sample_mask]], uint primitive [[primitive_id]], float2 point [[point_coord]],
                       float3 weights [[barycentric_coord]], half4 below [[color(0)]], int2 before [[color(1)]]) {
    if (!front) {
        discard_fragment();
    }
    float2 uv = in.uv.interpolate_at_centroid() + in.uv.interpolate_at_sample(1) + in.uv.interpolate_at_offset(point) + get_sample_position(sample);
    return {below + half4(in.color, dfdx(uv.x) + dfdy(uv.y) + in.shade + in.plain + weights.z), before + in.joint,
            in.position.z, mask + simd_is_helper_thread(), primitive + in.layer + in.viewport};
}

struct Sources {
    float4 first [[color(0), index(0)]];
    float4 second [[color(0), index(1)]];
};

[[early_fragment_tests]] fragment Sources ordered(device float *total [[buffer(0), raster_order_group(0)]],
                                                  device atomic_float *sum [[buffer(1)]]) {
    *total += atomic_fetch_add_explicit(sum, 1.0f, memory_order_relaxed);
    return {1, 0};
}
