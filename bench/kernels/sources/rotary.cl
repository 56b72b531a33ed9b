kernel void rotary(global const float *x,
                   global const float2 *angles,
                   global float *out,
                   uint pairs,
                   uint heads) {
    uint gid = get_global_id(0);
    uint pair = gid % pairs, row = gid / pairs;
    float2 turn = angles[row / heads * pairs + pair];
    uint i = row * 2 * pairs + pair;
    float a = x[i], b = x[i + pairs];
    out[i] = a * turn.x - b * turn.y;
    out[i + pairs] = a * turn.y + b * turn.x;
}
