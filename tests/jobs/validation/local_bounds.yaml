# An index before the start of a local array.
source: |
  #include <metal_stdlib>
  using namespace metal;

  kernel void pick(device int *out, constant int &shift, uint at [[thread_position_in_grid]]) {
      int choices[4] = {out[at], 5, 6, 7};
      out[at] = choices[int(at % 4) + shift];
  }

buffers:
  out: {type: int, count: 64}
steps:
  - compute: &run {function: pick, buffers: {0: out, 1: {type: int, data: [0]}}, threads: [64], threadsPerThreadgroup: [64]}
  - expect: {report: none}
  - compute: {<<: *run, buffers: {0: out, 1: {type: int, data: [-1]}}}
  - expect: {report: local-out-of-bounds, count: 16, message: "(index -1) of 'choices'"}
  - expect: {buffer: out, at: 0, values: [0, 5, 5, 6]}
