// Morphs and then skins a mesh, once a frame, so that every pass can draw it as a rigid one.
#include "uniforms.h"

using namespace metal;

struct Frame {
    packed_float3 normal;
    packed_float3 tangent;
    float handedness;
};

struct Skin {
    uint4 joints;
    float4 weights;
};

struct Morph {
    packed_float3 position;
    packed_float3 normal;
    packed_float3 tangent;
};

struct Surface {
    float4 uvs;
    float4 color;
};

kernel void deform(constant deform_uniforms &mesh [[buffer(0)]],
                   const device packed_float3 *positions [[buffer(1)]],
                   const device Frame *frames [[buffer(2)]], const device Skin *skins [[buffer(3)]],
                   const device Morph *targets [[buffer(4)]],
                   const device float4x4 *joints [[buffer(5)]],
                   const device float *weights [[buffer(6)]],
                   device packed_float3 *new_positions [[buffer(7)]],
                   device Frame *new_frames [[buffer(8)]], uint index [[thread_position_in_grid]]) {
    float3 position = positions[index];
    float3 normal = frames[index].normal;
    float3 tangent = frames[index].tangent;
    for (uint target = 0; target < mesh.target_count; target++) {
        if (weights[target] != 0.0) {
            Morph change = targets[target * mesh.vertex_count + index];
            position += float3(change.position) * weights[target];
            normal += float3(change.normal) * weights[target];
            tangent += float3(change.tangent) * weights[target];
        }
    }
    if (mesh.skin_set_count > 0) {
        float4x4 blend = float4x4(0.0);
        for (uint set = 0; set < mesh.skin_set_count; set++) {
            Skin skin = skins[set * mesh.vertex_count + index];
            blend +=
                joints[skin.joints.x] * skin.weights.x + joints[skin.joints.y] * skin.weights.y +
                joints[skin.joints.z] * skin.weights.z + joints[skin.joints.w] * skin.weights.w;
        }
        float3x3 linear = float3x3(blend[0].xyz, blend[1].xyz, blend[2].xyz);
        float3x3 cofactors = float3x3(cross(linear[1], linear[2]), cross(linear[2], linear[0]),
                                      cross(linear[0], linear[1]));
        position = linear * position + blend[3].xyz;
        normal = cofactors * normal * sign(determinant(linear));
        tangent = linear * tangent;
    }
    new_positions[index] = position;
    new_frames[index].normal = normal;
    new_frames[index].tangent = tangent;
    new_frames[index].handedness = frames[index].handedness;
}

kernel void morph_surfaces(constant deform_uniforms &mesh [[buffer(0)]],
                           const device Surface *surfaces [[buffer(1)]],
                           const device Surface *targets [[buffer(4)]],
                           const device float *weights [[buffer(6)]],
                           device Surface *new_surfaces [[buffer(7)]],
                           uint index [[thread_position_in_grid]]) {
    Surface surface = surfaces[index];
    for (uint target = 0; target < mesh.target_count; target++) {
        Surface change = targets[target * mesh.vertex_count + index];
        surface.uvs += change.uvs * weights[target];
        surface.color += change.color * weights[target];
    }
    new_surfaces[index] = {surface.uvs, saturate(surface.color)};
}
