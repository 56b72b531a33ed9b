# A loop that refills a tile needs a second barrier, after the reads. Any threadgroup barrier will do.
source: |
  #include <metal_stdlib>
  using namespace metal;

  kernel void sweep(device float4 *out, constant int &waits, uint at [[thread_position_in_grid]]) {
      threadgroup float4 tile[64];
      for (int turn = 0; turn < 2; turn++) {
          tile[at] = turn;
          threadgroup_barrier(mem_flags::mem_threadgroup);
          out[at] += tile[(at + 32) % 64];
          if (waits) {
              threadgroup_barrier(mem_flags::mem_none);
          }
      }
  }

buffers:
  out: {count: 256}
steps:
  - compute: &run {function: sweep, buffers: {0: out, 1: {type: int, data: [1]}}, threads: [64], threadsPerThreadgroup: [64]}
  - expect: {report: none}
  - expect: {buffer: out, every: [1]}
  - compute: {<<: *run, buffers: {0: out, 1: {type: int, data: [0]}}}
  - expect: {report: threadgroup-race, line: 9, count: 32, message: "from the read at"}
  - expect: {report: threadgroup-race, line: 11, count: 32, message: "by thread (0, 0, 0)"}
