#include <metal_stdlib>
using namespace metal;

kernel void life(device const uchar *cells,
                 device uchar *out,
                 constant uint &side,
                 uint2 position [[thread_position_in_grid]]) {
    uint count = 0;
    for (uint v = 0; v < 3; v++) {
        for (uint u = 0; u < 3; u++) {
            count += cells[(position.y + side + v - 1) % side * side + (position.x + side + u - 1) % side];
        }
    }
    uint i = position.y * side + position.x;
    out[i] = count == 3 || (count == 4 && cells[i]);
}
