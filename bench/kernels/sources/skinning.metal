#include <metal_stdlib>
using namespace metal;

float4 move(device const float4 *rows, float4 point) {
    return float4(dot(rows[0], point), dot(rows[1], point), dot(rows[2], point), 1);
}

kernel void skinning(device const float4 *points,
                     device const uchar4 *joints,
                     device const float4 *weights,
                     device const float4 *bones,
                     device float4 *out,
                     uint gid [[thread_position_in_grid]]) {
    float4 point = points[gid], weight = weights[gid];
    uchar4 joint = joints[gid];
    out[gid] = weight.x * move(bones + 3 * joint.x, point) + weight.y * move(bones + 3 * joint.y, point) +
               weight.z * move(bones + 3 * joint.z, point) + weight.w * move(bones + 3 * joint.w, point);
}
