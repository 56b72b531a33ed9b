# Constants go by name or index, and macros come from the options.
options: {define: {BASE: 100, ENABLED: True}}
source: |
  #include <metal_stdlib>
  using namespace metal;
  constant int count [[function_constant(3)]];
  constant float2 pair [[function_constant(4)]];
  kernel void total(device float *out) {
      *out = (ENABLED ? BASE : 0) + count * 10 + pair.y;
  }
buffers:
  out: {count: 1}
steps:
  - compute: &first {function: total, constants: {count: 2, 4: [0, 5]}, buffers: [out], threads: 1}
  - expect: {buffer: out, values: 125}
  - compute: {<<: *first, constants: {"3": 3, pair: [0, 1]}}
  - expect: {buffer: out, values: 131}
  - expect: {counter: kernelInvocations, value: 1}
