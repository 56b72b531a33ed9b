# A thread reads what one of another SIMD-group wrote, with and without a barrier between.
source: |
  #include <metal_stdlib>
  using namespace metal;

  kernel void mirror(device int *out, constant int &waits, uint at [[thread_position_in_grid]]) {
      threadgroup int staged[64];
      staged[at] = 0;
      threadgroup_barrier(mem_flags::mem_threadgroup);
      staged[at] = at;
      if (waits) {
          threadgroup_barrier(mem_flags::mem_threadgroup);
      }
      out[at] = staged[63 - at];
  }

buffers:
  out: {type: int, count: 64}
steps:
  - compute: &run {function: mirror, buffers: {0: out, 1: {type: int, data: [1]}}, threads: [64], threadsPerThreadgroup: [64]}
  - expect: {report: none}
  - compute: {<<: *run, buffers: {0: out, 1: {type: int, data: [0]}}}
  - expect: {report: threadgroup-race, message: "read of 'staged' at byte 124 (index 31) from the write at"}
  - expect: {report: threadgroup-race, message: "write of 'staged' at byte 128 (index 32) from the read at"}
