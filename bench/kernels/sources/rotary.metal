#include <metal_stdlib>
using namespace metal;

kernel void rotary(device const float *x,
                   device const float2 *angles,
                   device float *out,
                   constant uint &pairs,
                   constant uint &heads,
                   uint gid [[thread_position_in_grid]]) {
    uint pair = gid % pairs, row = gid / pairs;
    float2 turn = angles[row / heads * pairs + pair];
    uint i = row * 2 * pairs + pair;
    float a = x[i], b = x[i + pairs];
    out[i] = a * turn.x - b * turn.y;
    out[i + pairs] = a * turn.y + b * turn.x;
}
