# Dividing by zero warns and gives zero. A division that a test guards does not.
source: |
  #include <metal_stdlib>
  using namespace metal;

  kernel void share(device int *out, constant int &shift, uint at [[thread_position_in_grid]]) {
      int guarded = at != 0 ? 60 / int(at) : 0;
      out[at] = 7 / (int(at) + shift) + guarded;
  }

buffers:
  out: {type: int, count: 64}
steps:
  - compute: &run {function: share, buffers: {0: out, 1: {type: int, data: [1]}}, threads: [64], threadsPerThreadgroup: [64]}
  - expect: {report: none}
  - compute: {<<: *run, buffers: {0: out, 1: {type: int, data: [-2]}}}
  - expect: {report: division-by-zero, count: 1, message: "7 / 0"}
  - expect: {buffer: out, at: 0, values: [-3, 53, 30, 27]}
