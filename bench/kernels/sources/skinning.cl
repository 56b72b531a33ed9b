float4 move(global const float4 *rows, float4 point) {
    return (float4)(dot(rows[0], point), dot(rows[1], point), dot(rows[2], point), 1);
}

kernel void skinning(global const float4 *points,
                     global const uchar4 *joints,
                     global const float4 *weights,
                     global const float4 *bones,
                     global float4 *out) {
    uint gid = get_global_id(0);
    float4 point = points[gid], weight = weights[gid];
    uchar4 joint = joints[gid];
    out[gid] = weight.x * move(bones + 3 * joint.x, point) + weight.y * move(bones + 3 * joint.y, point) +
               weight.z * move(bones + 3 * joint.z, point) + weight.w * move(bones + 3 * joint.w, point);
}
