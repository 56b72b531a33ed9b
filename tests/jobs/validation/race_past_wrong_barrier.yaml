# A barrier that orders only device memory does not publish writes to threadgroup memory.
source: |
  #include <metal_stdlib>
  using namespace metal;

  kernel void mirror(device int *out, constant int &is_right, uint at [[thread_position_in_grid]]) {
      threadgroup int staged[64];
      staged[at] = at;
      if (is_right) {
          threadgroup_barrier(mem_flags::mem_threadgroup);
      } else {
          threadgroup_barrier(mem_flags::mem_device);
      }
      out[at] = staged[63 - at];
  }

buffers:
  out: {type: int, count: 64}
steps:
  - compute: &run {function: mirror, buffers: {0: out, 1: {type: int, data: [1]}}, threads: [64], threadsPerThreadgroup: [64]}
  - expect: {report: none}
  - compute: {<<: *run, buffers: {0: out, 1: {type: int, data: [0]}}}
  - expect: {report: threadgroup-race, count: 64}
