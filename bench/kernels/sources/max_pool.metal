#include <metal_stdlib>
using namespace metal;

kernel void max_pool(device const float *image,
                     device float *out,
                     constant int &side,
                     uint2 position [[thread_position_in_grid]]) {
    int x = position.x, y = position.y;
    float best = -1e30f;
    for (int v = 2 * y - 1; v <= 2 * y + 1; v++) {
        for (int u = 2 * x - 1; u <= 2 * x + 1; u++) {
            if (u >= 0 && v >= 0 && u < side && v < side) best = fmax(best, image[v * side + u]);
        }
    }
    out[y * (side / 2) + x] = best;
}
