# Lanes of one SIMD-group must synchronise too, and a SIMD-group barrier is enough for them.
source: |
  #include <metal_stdlib>
  using namespace metal;

  kernel void swap(device int *out, constant int &waits, uint at [[thread_position_in_grid]]) {
      threadgroup int staged[64];
      staged[at] = at;
      if (waits) {
          simdgroup_barrier(mem_flags::mem_threadgroup);
      }
      out[at] = staged[at ^ 1];
  }

buffers:
  out: {type: int, count: 64}
steps:
  - compute: &run {function: swap, buffers: {0: out, 1: {type: int, data: [1]}}, threads: [64], threadsPerThreadgroup: [64]}
  - expect: {report: none}
  - compute: {<<: *run, buffers: {0: out, 1: {type: int, data: [0]}}}
  - expect: {report: threadgroup-race, count: 64, message: "by thread (1, 0, 0)"}
