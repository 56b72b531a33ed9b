# One past the end of a threadgroup array is an error, although another array lies there.
source: |
  #include <metal_stdlib>
  using namespace metal;

  kernel void stage(device int *out, constant int &shift, uint at [[thread_position_in_grid]]) {
      threadgroup int first[64];
      threadgroup int second[64];
      first[at] = 1;
      second[at] = 2;
      threadgroup_barrier(mem_flags::mem_threadgroup);
      out[at] = first[at + shift] + second[at];
  }

  kernel void stray(device int *out, constant int &shift, uint at [[thread_position_in_grid]]) {
      threadgroup int first[64];
      first[at] = 1;
      const threadgroup int *far = first + shift;
      out[at] = far[at];
  }

buffers:
  out: {type: int, count: 64}
steps:
  - compute: &run {function: stage, buffers: {0: out, 1: {type: int, data: [0]}}, threads: [64], threadsPerThreadgroup: [64]}
  - expect: {report: none}
  - compute: {<<: *run, buffers: {0: out, 1: {type: int, data: [1]}}}
  - expect: {report: threadgroup-out-of-bounds, count: 1, message: "(index 64) of 'first'"}
  - expect: {buffer: out, at: 62, values: [3, 2]}
  # 4 GiB further on is no nearer, although 32 bits of its offset are those of 'first[at + 1]'.
  - compute: {function: stray, buffers: {0: out, 1: {type: int, data: [0x40000001]}}, threads: [64], threadsPerThreadgroup: [64]}
  - expect: {report: threadgroup-out-of-bounds, count: 64}
