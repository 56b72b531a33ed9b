# Ten values in groups of eight: the last six threads read and write past the ends, unless they
# return first.
source: |
  #include <metal_stdlib>
  using namespace metal;

  constant bool is_guarded [[function_constant(0)]];

  static float doubled(const device float *source, uint at) {
      return 2 * source[at];
  }

  kernel void scale(const device float *input, device float *output,
                    uint at [[thread_position_in_grid]]) {
      if (is_guarded && at >= 10) {
          return;
      }
      output[at] = doubled(input, at) + 1;
  }

buffers:
  input: {count: 10, fill: 3}
  output: {count: 12}
steps:
  - compute: &scale
      function: scale
      constants: {is_guarded: true}
      buffers: {0: input, 1: output}
      threadgroups: [2]
      threadsPerThreadgroup: [8]
  - expect: {report: none}
  - compute: {<<: *scale, constants: {is_guarded: false}}
  - expect: {report: buffer-out-of-bounds, count: 6, message: "4 bytes at byte 40 (index 10) of 'input', which has 40 bytes"}
  - expect: {report: buffer-out-of-bounds, count: 6, message: "in 'doubled', called at"}
  - expect: {report: buffer-out-of-bounds, count: 4, message: "thread (12, 0, 0)"}
  - expect: {buffer: output, at: 9, values: [7, 1, 1]}
