# A barrier in a branch is legal only if every thread takes it: here part of one SIMD-group and all
# of another do not.
source: |
  #include <metal_stdlib>
  using namespace metal;

  kernel void wait(device int *out, constant int &limit, uint at [[thread_position_in_grid]]) {
      if (int(at) < limit) {
          threadgroup_barrier(mem_flags::mem_threadgroup);
      }
      out[at] = 1;
  }

buffers:
  out: {type: int, count: 64}
steps:
  - compute: &run {function: wait, buffers: {0: out, 1: {type: int, data: [64]}}, threads: [64], threadsPerThreadgroup: [64]}
  - expect: {report: none}
  - compute: {<<: *run, buffers: {0: out, 1: {type: int, data: [20]}}}
  - expect: {report: divergent-barrier, count: 44, message: "thread (20, 0, 0)"}
