# Threads that take fewer turns of a loop miss its barrier.
source: |
  #include <metal_stdlib>
  using namespace metal;

  kernel void stride(device int *out, constant int &count, uint at [[thread_position_in_grid]]) {
      for (int i = at; i < count; i += 64) {
          out[at] += i;
          threadgroup_barrier(mem_flags::mem_threadgroup);
      }
      threadgroup_barrier(mem_flags::mem_threadgroup);
      out[at] += 1;
  }

buffers:
  out: {type: int, count: 64}
steps:
  - compute: &run {function: stride, buffers: {0: out, 1: {type: int, data: [128]}}, threads: [64], threadsPerThreadgroup: [64]}
  - expect: {report: none}
  - compute: {<<: *run, buffers: {0: out, 1: {type: int, data: [96]}}}
  - expect: {report: divergent-barrier, count: 32, message: "thread (32, 0, 0)"}
