#include <metal_stdlib>

kernel void transform(device float4 *points, constant metal::float4x4 &matrix,
                      uint i [[thread_position_in_grid]]) {
    points[i] = matrix * points[i];
}
