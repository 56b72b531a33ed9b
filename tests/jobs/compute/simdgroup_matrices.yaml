# A B + I on SIMD-group matrices of each type, with A (8x16) from a buffer and B (16x8) transposed
# in threadgroup memory. A is (i + 2k) mod 5 - 2, and B is (3k + j^2) mod 7 - 3. Then which elements
# each lane holds.
source: |
  #include <metal_stdlib>
  using namespace metal;

  template <typename T>
  kernel void multiply(device T *a, device float *product, uint lane [[thread_index_in_simdgroup]]) {
      threadgroup T b_transposed[8 * 16];
      for (int at = lane; at < 128; at += 32) {
          int row = at / 16, k = at % 16;
          a[at] = T(float((row + 2 * k) % 5 - 2));
          b_transposed[at] = T(float((3 * k + row * row) % 7 - 3));
      }
      threadgroup_barrier(mem_flags::mem_device | mem_flags::mem_threadgroup);
      simdgroup_float8x8 sum(1);
      for (int k = 0; k < 16; k += 8) {
          simdgroup_matrix<T, 8, 8> left, right;
          simdgroup_load(left, a + k, 16);
          simdgroup_load(right, b_transposed, 16, ulong2(k, 0), true);
          simdgroup_multiply_accumulate(sum, left, right, sum);
      }
      simdgroup_store(sum, product);
  }
  template [[host_name("floats")]] kernel decltype(multiply<float>) multiply<float>;
  template [[host_name("halves")]] kernel decltype(multiply<half>) multiply<half>;
  template [[host_name("bfloats")]] kernel decltype(multiply<bfloat>) multiply<bfloat>;

  kernel void elements(device float *values, uint lane [[thread_index_in_simdgroup]]) {
      values[lane] = lane;
      values[lane + 32] = lane + 32;
      threadgroup_barrier(mem_flags::mem_device);
      simdgroup_float8x8 matrix;
      simdgroup_load(matrix, values);
      threadgroup_barrier(mem_flags::mem_device);
      values[2 * lane] = matrix.thread_elements()[0];
      values[2 * lane + 1] = matrix.thread_elements()[1];
  }

buffers:
  a: {count: 128}
  of_floats: {count: 64}
  of_halves: {count: 64}
  of_bfloats: {count: 64}
  held: {count: 64}
steps:
  - compute: &one {function: floats, buffers: {0: a, 1: of_floats}, threads: [32], threadsPerThreadgroup: [32]}
  - expect: {report: none}
  - expect:
      buffer: of_floats
      values: &product
              [11, -13, 2, -22, -22, 2, -13, 10, 17, 17, -15, -6, -6, -15, 16, 17, 4, 25, -16,
               25, 25, -17, 25, 4, -14, -6, 11, 17, 16, 11, -6, -14, -17, -22, 19, -13, -12,
               19, -22, -17, 10, -13, 2, -22, -22, 3, -13, 10, 17, 16, -15, -6, -6, -15, 17,
               17, 4, 25, -17, 25, 25, -17, 25, 5]
  - compute: {<<: *one, function: halves, buffers: {0: a, 1: of_halves}}
  - expect: {buffer: of_halves, values: *product}
  - compute: {<<: *one, function: bfloats, buffers: {0: a, 1: of_bfloats}}
  - expect: {buffer: of_bfloats, values: *product}
  - compute: {<<: *one, function: elements, buffers: {0: held}}
  - expect:
      buffer: held
      values: [0, 1, 2, 3, 8, 9, 10, 11, 16, 17, 18, 19, 24, 25, 26, 27, 4, 5, 6, 7, 12, 13,
               14, 15, 20, 21, 22, 23, 28, 29, 30, 31, 32, 33, 34, 35, 40, 41, 42, 43, 48, 49,
               50, 51, 56, 57, 58, 59, 36, 37, 38, 39, 44, 45, 46, 47, 52, 53, 54, 55, 60, 61,
               62, 63]
