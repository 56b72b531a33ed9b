# Threadgroup memory that no thread wrote.
source: |
  #include <metal_stdlib>
  using namespace metal;

  kernel void stage(device int *out, constant int &count, uint at [[thread_position_in_grid]]) {
      threadgroup int staged[64];
      if (int(at) < count) {
          staged[at] = 1;
      }
      threadgroup_barrier(mem_flags::mem_threadgroup);
      out[at] = staged[63 - at];
  }

buffers:
  out: {type: int, count: 64}
steps:
  - compute: &run {function: stage, buffers: {0: out, 1: {type: int, data: [64]}}, threads: [64], threadsPerThreadgroup: [64]}
  - expect: {report: none}
  - compute: {<<: *run, buffers: {0: out, 1: {type: int, data: [60]}}}
  - expect: {report: unwritten-read, count: 4, message: "(index 63) of 'staged'"}
