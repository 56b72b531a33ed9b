// C = A B for square matrices of halves, summed in floats. Four SIMD-groups make 64x64 of C.
#include <MetalPerformancePrimitives/MetalPerformancePrimitives.h>
#include <metal_stdlib>
using namespace metal;
using namespace mpp::tensor_ops;

constant uint TILE = 64;
constant uint THREADS = 128;

kernel void unstaged(device const half *a, device const half *b, device float *c, constant uint &size,
                     uint2 group [[threadgroup_position_in_grid]]) {
    dextents<int, 2> shape(size, size);
    uint2 origin = group * TILE;
    matmul2d<matmul2d_descriptor(TILE, TILE), execution_simdgroups<4>> product;
    product.run(tensor(a, shape).slice(0, origin.y), tensor(b, shape).slice(origin.x, 0),
                tensor(c, shape).slice(origin.x, origin.y));
}

// It copies eight halves at a time, as a uint4.
kernel void staged(device const uint4 *a, device const uint4 *b, device float *c, constant uint &size,
                   uint2 group [[threadgroup_position_in_grid]], uint index [[thread_index_in_threadgroup]]) {
    threadgroup uint4 tileA[TILE * TILE / 8];
    threadgroup uint4 tileB[TILE * TILE / 8];
    uint2 origin = group * TILE;
    tensor left((threadgroup half *)tileA, extents<int, TILE, TILE>());
    tensor right((threadgroup half *)tileB, extents<int, TILE, TILE>());
    constexpr auto accumulate = matmul2d_descriptor::mode::multiply_accumulate;
    matmul2d<matmul2d_descriptor(TILE, TILE, TILE, false, false, false, accumulate), execution_simdgroups<4>> product;
    auto sums = product.get_destination_cooperative_tensor<decltype(left), decltype(right), float>();

    for (uint start = 0; start < size; start += TILE) {
        for (uint part = 0; part < TILE * TILE / 8 / THREADS; part++) {
            uint at = index + THREADS * part;
            tileA[at] = a[((origin.y + at / 8) * size + start) / 8 + at % 8];
            tileB[at] = b[((start + at / 8) * size + origin.x) / 8 + at % 8];
        }
        threadgroup_barrier(mem_flags::mem_threadgroup);
        product.run(left, right, sums);
        threadgroup_barrier(mem_flags::mem_threadgroup);
    }
    sums.store(tensor(c, dextents<int, 2>(size, size)).slice<TILE, TILE>(origin.x, origin.y));
}
