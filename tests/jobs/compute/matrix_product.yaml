# The product of a 19x37 and a 37x18 matrix in tiles of 16x16. A is (i + 2k) mod 5 - 2, and B is (3k
# + j^2) mod 7 - 3.
source: |
  #include <metal_stdlib>
  using namespace metal;

  constant int rows = 19, columns = 18, inner = 37;

  kernel void multiply(device float *product, uint2 at [[thread_position_in_grid]],
                       uint2 local [[thread_position_in_threadgroup]]) {
      threadgroup float a[16][16];
      threadgroup float b[16][16];
      int i = at.y, j = at.x;
      float sum = 0;
      for (int first = 0; first < inner; first += 16) {
          int a_k = first + local.x, b_k = first + local.y;
          a[local.y][local.x] = i < rows && a_k < inner ? (i + 2 * a_k) % 5 - 2 : 0;
          b[local.y][local.x] = j < columns && b_k < inner ? (3 * b_k + j * j) % 7 - 3 : 0;
          threadgroup_barrier(mem_flags::mem_threadgroup);
          for (int k = 0; k < 16; k++) {
              sum += a[local.y][k] * b[k][local.x];
          }
          threadgroup_barrier(mem_flags::mem_threadgroup);
      }
      if (i < rows && j < columns) {
          product[i * columns + j] = sum;
      }
  }

buffers:
  product: {count: 342}
steps:
  - compute: {function: multiply, buffers: {0: product}, threadgroups: [2, 2], threadsPerThreadgroup: [16, 16]}
  - expect: {report: none}
  - expect:
      buffer: product
      values: [6, 4, -2, 2, 2, -2, 4, 6, 4, -2, 2, 2, -2, 4, 6, 4, -2, 2, 3, 3, -4, 3, 3, -4,
               3, 3, 3, -4, 3, 3, -4, 3, 3, 3, -4, 3, 0, 2, -6, 4, 4, -6, 2, 0, 2, -6, 4, 4,
               -6, 2, 0, 2, -6, 4, -3, -4, 7, -5, -5, 7, -4, -3, -4, 7, -5, -5, 7, -4, -3, -4,
               7, -5, -6, -5, 5, -4, -4, 5, -5, -6, -5, 5, -4, -4, 5, -5, -6, -5, 5, -4, 6, 4,
               -2, 2, 2, -2, 4, 6, 4, -2, 2, 2, -2, 4, 6, 4, -2, 2, 3, 3, -4, 3, 3, -4, 3, 3,
               3, -4, 3, 3, -4, 3, 3, 3, -4, 3, 0, 2, -6, 4, 4, -6, 2, 0, 2, -6, 4, 4, -6, 2,
               0, 2, -6, 4, -3, -4, 7, -5, -5, 7, -4, -3, -4, 7, -5, -5, 7, -4, -3, -4, 7, -5,
               -6, -5, 5, -4, -4, 5, -5, -6, -5, 5, -4, -4, 5, -5, -6, -5, 5, -4, 6, 4, -2, 2,
               2, -2, 4, 6, 4, -2, 2, 2, -2, 4, 6, 4, -2, 2, 3, 3, -4, 3, 3, -4, 3, 3, 3, -4,
               3, 3, -4, 3, 3, 3, -4, 3, 0, 2, -6, 4, 4, -6, 2, 0, 2, -6, 4, 4, -6, 2, 0, 2,
               -6, 4, -3, -4, 7, -5, -5, 7, -4, -3, -4, 7, -5, -5, 7, -4, -3, -4, 7, -5, -6,
               -5, 5, -4, -4, 5, -5, -6, -5, 5, -4, -4, 5, -5, -6, -5, 5, -4, 6, 4, -2, 2, 2,
               -2, 4, 6, 4, -2, 2, 2, -2, 4, 6, 4, -2, 2, 3, 3, -4, 3, 3, -4, 3, 3, 3, -4, 3,
               3, -4, 3, 3, 3, -4, 3, 0, 2, -6, 4, 4, -6, 2, 0, 2, -6, 4, 4, -6, 2, 0, 2, -6,
               4, -3, -4, 7, -5, -5, 7, -4, -3, -4, 7, -5, -5, 7, -4, -3, -4, 7, -5]
