# Addresses that are inside their buffer or variable and still wrong: misaligned, before the bound
# offset, or past an `array<T, N>` in a struct.
source: |
  #include <metal_stdlib>
  using namespace metal;

  kernel void cast(device float *values, constant int &shift) {
      threadgroup float shared[8];
      for (int i = 0; i < 8; i++) shared[i] = i;
      values[8] = dot(*(device float4 *)(values + shift), 1);
      values[9] = dot(*(threadgroup float4 *)(shared + shift), 1);
      values[10] = dot(float4(*(device packed_float4 *)(values + shift)), 1);
  }

  kernel void step(device float *values, constant int &shift, uint at [[thread_position_in_grid]]) {
      values[int(at) + shift] = 1;
  }

  struct Pair { array<float, 4> first, second; };
  kernel void member(device float *values, constant int &shift) {
      Pair pair = {};
      thread float *end = &pair.first[4];
      values[0] = pair.first[shift] + end[-1];
  }

buffers:
  values: {count: 80}
steps:
  - compute: {function: cast, buffers: {0: values, 1: {type: int, data: [4]}}, threads: [1]}
  - expect: {report: none}
  - compute: {function: cast, buffers: {0: values, 1: {type: int, data: [1]}}, threads: [1]}
  - expect: {report: misaligned-access, line: 10, message: "in 'values': the address is 4 bytes past a multiple of 16"}
  - expect: {report: misaligned-access, line: 11, message: "'shared'"}
  - compute: &step {function: step, buffers: {0: {buffer: values, offset: 32}, 1: {type: int, data: [0]}}, threads: [64]}
  - expect: {report: none}
  - compute: {<<: *step, buffers: {0: {buffer: values, offset: 32}, 1: {type: int, data: [-2]}}}
  - expect: {report: access-before-offset, line: 16, count: 2, message: "byte -8 (index -2) of 'values'"}
  - expect: {buffer: values, at: 6, values: [1, 1]}
  - compute: {function: member, buffers: {0: values, 1: {type: int, data: [3]}}, threads: [1]}
  - expect: {report: none}
  - compute: {function: member, buffers: {0: values, 1: {type: int, data: [4]}}, threads: [1]}
  - expect: {report: local-out-of-bounds, line: 23, message: "index 4 of 'pair.first', which has 4 elements"}
