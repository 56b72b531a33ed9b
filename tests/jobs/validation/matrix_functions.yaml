# A matrix function needs the whole SIMD-group, and one address for all of it.
source: |
  #include <metal_stdlib>
  using namespace metal;

  kernel void square(device const float *in, device float *out, constant uint3 &plan,
                     uint lane [[thread_index_in_simdgroup]]) {
      if (lane >= plan.x) return;
      simdgroup_float8x8 a;
      simdgroup_load(a, in + lane * plan.y, 8 + lane * plan.z);
      a = a * a;
      simdgroup_store(a, out);
  }

buffers:
  in: {count: 512, fill: 1}
  out: {count: 64}
steps:
  - compute: &run {function: square, buffers: {0: in, 1: out, 2: {type: uint, data: [32, 0, 0, 0]}}, threads: [32], threadsPerThreadgroup: [32]}
  - expect: {report: none}
  - compute: {<<: *run, buffers: {0: in, 1: out, 2: {type: uint, data: [32, 2, 0, 0]}}}
  - expect: {report: varying-matrix-address, line: 10, count: 31, message: "8 bytes from the first's"}
  - compute: {<<: *run, buffers: {0: in, 1: out, 2: {type: uint, data: [32, 0, 1, 0]}}}
  - expect: {report: varying-matrix-address, message: "one stride"}
  - compute: {<<: *run, buffers: {0: in, 1: out, 2: {type: uint, data: [16, 0, 0, 0]}}}
  - expect: {report: divergent-matrix, line: 10, count: 16, message: "lanes 0x0000ffff"}
  - expect: {report: divergent-matrix, line: 11}
  - expect: {report: divergent-matrix, line: 12}
