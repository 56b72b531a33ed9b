# A shuffle from a lane that is not running is reported only if its result is used.
source: |
  #include <metal_stdlib>
  using namespace metal;

  kernel void total(device float *out, constant uint2 &plan, uint lane [[thread_index_in_simdgroup]]) {
      if (lane >= plan.x) return;
      float sum = 1;
      for (ushort step = plan.y; step; step /= 2) sum += simd_shuffle_down(sum, step);
      if (lane == 0) out[0] = sum;
  }

  kernel void neighbour(device int *out, constant uint2 &plan, uint lane [[thread_index_in_simdgroup]]) {
      out[lane] = quad_shuffle_xor(int(lane), 1);
  }

buffers:
  out: {count: 32}
steps:
  - compute: &run {function: total, buffers: {0: out, 1: {type: uint, data: [16, 8]}}, threads: [32], threadsPerThreadgroup: [32]}
  - expect: {report: none}
  - expect: {buffer: out, at: 0, values: [16]}
  - compute: {<<: *run, buffers: {0: out, 1: {type: uint, data: [20, 16]}}}
  - expect: {report: inactive-lane, line: 10, count: 1, message: "inactive_lane.yaml:9:"}
  - compute: {<<: *run, function: neighbour, threads: [6], threadsPerThreadgroup: [6]}
  - expect: {report: none}
  - compute: {<<: *run, function: neighbour, threads: [7], threadsPerThreadgroup: [7]}
  - expect: {report: inactive-lane, count: 1, message: "thread (6, 0, 0)"}
