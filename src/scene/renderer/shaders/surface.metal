// Everything that draws in the scene's own passes: shadows, the G-buffer and its lighting, forward
// shading, the sky, and the two views that count fragments.
#include "lighting.msl"
#include "material.msl"

struct MeshVertex {
    float3 position [[attribute(0)]];
    float3 previous_position [[attribute(1)]];
    float3 normal [[attribute(2)]];
    float4 tangent [[attribute(3)]];
    float4 uvs [[attribute(4)]];
    float4 color [[attribute(5)]];
};

vertex Varyings place_vertex(MeshVertex in [[stage_in]],
                             const device instance_uniforms *instances [[buffer(BUFFER_INSTANCES)]],
                             constant frame_uniforms &frame [[buffer(BUFFER_FRAME)]],
                             uint index [[instance_id]]) {
    const device instance_uniforms &instance = instances[index];
    float4 world = instance.world * float4(in.position, 1.0);
    float3 normal = instance.for_normals * in.normal;
    Varyings out;
    out.position = frame.view_projection * world;
    out.point_size = 2.0;
    out.world = world.xyz;
    out.steady_clip = (frame.steady_view_projection * world).xyw;
    out.previous_clip = (frame.previous_view_projection *
                         (instance.previous_world * float4(in.previous_position, 1.0)))
                            .xyw;
    out.normal = normal * rsqrt(max(length_squared(normal), 1e-30));
    out.tangent = float4((instance.world * float4(in.tangent.xyz, 0.0)).xyz,
                         in.tangent.w * instance.handedness);
    out.uvs = in.uvs;
    out.color = in.color;
    return out;
}

struct ShadowVertex {
    float3 position [[attribute(0)]];
};

vertex float4 place_shadow_vertex(ShadowVertex in [[stage_in]],
                                  const device instance_uniforms *instances
                                  [[buffer(BUFFER_INSTANCES)]],
                                  constant frame_uniforms &frame [[buffer(BUFFER_FRAME)]],
                                  uint index [[instance_id]]) {
    return frame.view_projection * (instances[index].world * float4(in.position, 1.0));
}

// Clip x and y of a pixel, without the jitter.
static float2 clip_of(float2 pixel, constant frame_uniforms &frame) {
    return (pixel - frame.jitter) * frame.texel_size * float2(2.0, -2.0) + float2(-1.0, 1.0);
}

// Both places come by the same arithmetic, so what has not moved gives exactly zero.
static float4 velocity_of(float3 clip, float3 previous_clip) {
    float2 change = clip.xy / clip.z - previous_clip.xy / max(previous_clip.z, 1e-20);
    return float4(clamp(change * float2(0.5, -0.5), -2.0, 2.0), 0.0, 1.0);
}

struct GBuffer {
    float4 emitted [[color(ATTACHMENT_COLOR)]];
    float4 normal [[color(ATTACHMENT_NORMAL)]];
    float4 velocity [[color(ATTACHMENT_VELOCITY)]];
    float4 albedo [[color(ATTACHMENT_ALBEDO)]]; // With occlusion.
    float4 finish [[color(ATTACHMENT_FINISH)]]; // Metallic, roughness, is lit, is a mirror.
    float distance [[color(ATTACHMENT_DISTANCE)]];
};

fragment GBuffer fill_g_buffer(Varyings in [[stage_in]], bool is_front [[front_facing]],
                               Material material,
                               constant frame_uniforms &frame [[buffer(BUFFER_FRAME)]]) {
    float alpha;
    Surface surface = read_surface(in, is_front, alpha, material, frame);
    return {float4(surface.emitted, 1.0),
            float4(frame.view_rotation * surface.normal, 0.0),
            velocity_of(in.steady_clip, in.previous_clip),
            float4(surface.albedo, surface.occlusion),
            float4(surface.metallic, surface.roughness, float(surface.is_lit),
                   float(surface.is_mirror)),
            1.0 / in.position.w};
}

struct Lit {
    float4 color [[color(ATTACHMENT_COLOR)]];
    float4 normal [[color(ATTACHMENT_NORMAL)]]; // With the ambient share.
    float4 velocity [[color(ATTACHMENT_VELOCITY)]];
    float4 reflectance [[color(ATTACHMENT_REFLECTANCE)]];
};

// At the far plane, which reversed depth puts at 0. The depth test then picks the covered pixels
// for lighting, and the others for the sky.
vertex float4 cover_screen(uint index [[vertex_id]]) {
    return float4(index == 1 ? 3.0 : -1.0, index == 2 ? 3.0 : -1.0, 0.0, 1.0);
}

fragment Lit light_g_buffer(GBuffer stored, float4 pixel [[position]], Lighting lighting) {
    constant frame_uniforms &frame = lighting.frame;
    Surface surface;
    surface.position =
        frame.eye + frame.rays * float3(clip_of(pixel.xy, frame), 1.0) * stored.distance;
    surface.normal = normalize(stored.normal.xyz * frame.view_rotation);
    surface.albedo = stored.albedo.rgb;
    surface.emitted = stored.emitted.rgb;
    surface.metallic = stored.finish.x;
    surface.roughness = stored.finish.y;
    surface.occlusion = stored.albedo.a;
    surface.is_lit = stored.finish.z > 0.5;
    surface.is_mirror = stored.finish.w > 0.5;
    Shaded shaded = shade(surface, lighting);
    return {float4(shaded.color, 1.0), float4(stored.normal.xyz, shaded.ambient_share),
            stored.velocity, shaded.reflectance};
}

static Lit opaque_result(Varyings in, Surface surface, Shaded shaded,
                         constant frame_uniforms &frame) {
    return {float4(shaded.color, 1.0),
            float4(frame.view_rotation * surface.normal, shaded.ambient_share),
            velocity_of(in.steady_clip, in.previous_clip), shaded.reflectance};
}

fragment Lit shade_opaque(Varyings in [[stage_in]], bool is_front [[front_facing]],
                          Material material, Lighting lighting) {
    float alpha;
    Surface surface = read_surface(in, is_front, alpha, material, lighting.frame);
    return opaque_result(in, surface, shade(surface, lighting), lighting.frame);
}

// Apart from shade_opaque, since a shader that may discard loses hidden-surface removal.
fragment Lit shade_masked(Varyings in [[stage_in]], bool is_front [[front_facing]],
                          Material material, Lighting lighting) {
    float alpha;
    Surface surface = read_surface(in, is_front, alpha, material, lighting.frame);
    if (alpha < material.values.alpha_cutoff) {
        discard_fragment();
    }
    return opaque_result(in, surface, shade(surface, lighting), lighting.frame);
}

// Premultiplied. Of the normal target only alpha is blended, to fade the occlusion behind.
fragment Lit shade_blended(Varyings in [[stage_in]], bool is_front [[front_facing]],
                           Material material, Lighting lighting) {
    float alpha;
    Surface surface = read_surface(in, is_front, alpha, material, lighting.frame);
    return {float4(shade(surface, lighting).color * alpha, alpha), float4(0.0, 0.0, 0.0, alpha),
            float4(0.0), float4(0.0, 0.0, 0.0, alpha)};
}

fragment void mask_shadow(Varyings in [[stage_in]], Material material,
                          constant frame_uniforms &frame [[buffer(BUFFER_FRAME)]]) {
    float alpha = in.color.a * sample_map<MAP_BASE_COLOR>(in.uvs, material, frame).a;
    if (alpha * material.values.base_color.a < material.values.alpha_cutoff) {
        discard_fragment();
    }
}

// The studio's backdrop is brightest behind the model, and its floor shows the model's shadow.
static float backdrop_gain(float3 origin, float3 direction, constant frame_uniforms &frame,
                           texture2d<float> floor_light) {
    float3 to_floor = (frame.floor.centre - origin) / frame.floor.reach;
    float3 to_model = to_floor + float3(0.0, frame.floor.model_height / frame.floor.reach, 0.0);
    float miss = length_squared(to_model - direction * max(dot(to_model, direction), 0.0));
    float gain = 0.55 + 1.5 / (1.0 + 2.5 * miss);
    float2 place = direction.xz * (to_floor.y / direction.y) - to_floor.xz;
    if (direction.y < 0.0 && to_floor.y < 0.0 && length_squared(place) < 1.0) {
        float2 light = floor_light.sample(trilinear, place * 0.5 + 0.5, level(0)).xy;
        gain *= 0.15 + 0.5 * light.x + 0.35 * light.y;
    }
    return gain;
}

fragment Lit draw_sky(float4 pixel [[position]],
                      constant frame_uniforms &frame [[buffer(BUFFER_FRAME)]],
                      texture2d<float> panorama [[texture(TEXTURE_PANORAMA)]],
                      texture2d<float> floor_light [[texture(TEXTURE_FLOOR)]]) {
    float2 clip = clip_of(pixel.xy, frame);
    float3 direction = normalize(frame.rays * float3(clip * frame.perspective, 1.0));
    float3 origin = frame.eye + frame.rays * float3(clip * (1.0 - frame.perspective), 0.0);
    float4 color = float4(frame.is_white);
    if (!frame.is_white && !frame.is_transparent) {
        float3 sky = frame.has_panorama
                         ? panorama.sample(panorama_sampler, panorama_uv(direction), level(0)).rgb
                         : sky_color(direction, frame.sky);
        if (frame.floor.reach > 0.0) {
            sky = frame.sky.ground * backdrop_gain(origin, direction, frame, floor_light);
        }
        float disc = 1.0 - smoothstep(0.014, 0.019, distance(direction, frame.sun_direction));
        color = float4(min(sky * frame.ambient_gain + frame.sun_disc * disc, 60000.0), 1.0);
    }
    float4 far = frame.perspective > 0.0 ? float4(direction, 0.0) : float4(origin, 1.0);
    return {color, float4(0.0),
            velocity_of((frame.steady_view_projection * far).xyw,
                        (frame.previous_view_projection * far).xyw),
            float4(0.0)};
}

fragment float4 count_fragment() {
    return float4(1, 0, 0, 1);
}

// One more than the helpers in the quad, so that zero is left for the background.
fragment float4 count_helpers() {
    return float4(1.0 + quad_sum(simd_is_helper_thread() ? 1.0 : 0.0), 0, 0, 1);
}
