# Neighbouring bytes belong to different threads without a race; one byte does not.
source: |
  #include <metal_stdlib>
  using namespace metal;

  kernel void mark(device int *out, constant int &shift, uint at [[thread_position_in_grid]]) {
      threadgroup uchar marks[64];
      marks[at >> shift] = at;
      threadgroup_barrier(mem_flags::mem_threadgroup);
      out[at] = marks[at >> shift];
  }

buffers:
  out: {type: int, count: 64}
steps:
  - compute: &run {function: mark, buffers: {0: out, 1: {type: int, data: [0]}}, threads: [64], threadsPerThreadgroup: [64]}
  - expect: {report: none}
  - compute: {<<: *run, buffers: {0: out, 1: {type: int, data: [1]}}}
  - expect: {report: threadgroup-race, count: 32, message: "from the write at"}
