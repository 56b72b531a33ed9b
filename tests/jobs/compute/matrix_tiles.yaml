# Each of two SIMD-groups keeps a 2x3 tile of 8x8 sums over a loop, so products come in pairs that
# share a matrix, and alone. With A[i][k] = i + k and B[k][j] = k - j over 16 values of k, C[i][j] is
# 1240 + 120 (i - j) - 16 i j, and the second kernel counts the elements that equal that.
source: |
  #include <metal_stdlib>
  using namespace metal;

  kernel void fill(device float *a, device float *b, uint2 at [[thread_position_in_grid]]) {
      a[at.x * 16 + at.y] = at.x + at.y;
      if (at.x < 24) {
          b[at.y * 24 + at.x] = float(at.y) - at.x;
      }
  }

  kernel void multiply(const device float *a, const device float *b, device float *c,
                       constant uint &inner, uint group [[simdgroup_index_in_threadgroup]]) {
      simdgroup_float8x8 sums[2][3];
      for (uint i = 0; i < 6; i++) {
          sums[i / 3][i % 3] = simdgroup_float8x8(0);
      }
      for (uint k = 0; k < inner; k += 8) {
          for (uint i = 0; i < 2; i++) {
              simdgroup_float8x8 left;
              simdgroup_load(left, a, inner, ulong2(k, 16 * group + 8 * i));
              for (uint j = 0; j < 3; j++) {
                  simdgroup_float8x8 right;
                  simdgroup_load(right, b, 24, ulong2(8 * j, k));
                  simdgroup_multiply_accumulate(sums[i][j], left, right, sums[i][j]);
              }
          }
      }
      for (uint i = 0; i < 6; i++) {
          simdgroup_store(sums[i / 3][i % 3], c, 24, ulong2(i % 3 * 8, 16 * group + i / 3 * 8));
      }
  }

  kernel void count(const device float *c, device atomic_uint *right,
                    uint2 at [[thread_position_in_grid]]) {
      int i = at.y, j = at.x;
      if (c[i * 24 + j] == 1240 + 120 * (i - j) - 16 * i * j) {
          atomic_fetch_add_explicit(right, 1, memory_order_relaxed);
      }
  }

buffers:
  a: {count: 512}
  b: {count: 384}
  c: {count: 768}
  right: {type: uint, count: 1}
steps:
  - compute: {function: fill, buffers: {0: a, 1: b}, threads: [32, 16], threadsPerThreadgroup: [32, 4]}
  - compute:
      function: multiply
      buffers: {0: a, 1: b, 2: c, 3: {type: uint, data: [16]}}
      threads: [64]
      threadsPerThreadgroup: [64]
  - expect: {report: none}
  - compute: {function: count, buffers: {0: c, 1: right}, threads: [24, 32], threadsPerThreadgroup: [8, 8]}
  - expect: {buffer: right, values: [768]}
