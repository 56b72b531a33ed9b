# Signed sums and products that do not fit. Unsigned ones wrap by right, and so does nothing in a
# branch that is not taken.
source: |
  #include <metal_stdlib>
  using namespace metal;

  kernel void grow(device int *out, constant int &step, uint at [[thread_position_in_grid]]) {
      int product = int(at) * step;
      int sum = 0;
      if (at < 32) {
          sum = int(at) * (1 << 26) + step;
      }
      out[at] = product ^ sum ^ int(at * 0x9e3779b9u);
  }

buffers:
  out: {type: int, count: 64}
steps:
  - compute: &run {function: grow, buffers: {0: out, 1: {type: int, data: [34087042]}}, threads: [64], threadsPerThreadgroup: [64]}
  - expect: {report: none}
  - compute: {<<: *run, buffers: {0: out, 1: {type: int, data: [67108864]}}}
  - expect: {report: signed-overflow, count: 32, message: "32 * 67108864"}
  - expect: {report: signed-overflow, count: 1, message: "2080374784 + 67108864"}
