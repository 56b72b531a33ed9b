# Bindings follow the arguments that the constants leave, at the indices that they give them.
source: |
  constant bool is_wide [[function_constant(0)]];
  constant bool is_narrow = !is_wide;
  constant int slot [[function_constant(1)]];
  struct Narrow { int gain; };
  struct Wide { float bias; float gain; };
  kernel void choose(device float *out [[buffer(slot)]],
                     constant Narrow &narrow [[buffer(0), function_constant(is_narrow)]],
                     constant Wide &wide [[buffer(0), function_constant(is_wide)]]) {
      *out = is_wide ? wide.gain : narrow.gain;
  }
buffers:
  out: {count: 1}
steps:
  - compute: &wide {function: choose, constants: [true, 5], buffers: {0: {fields: {gain: 2}}, 5: out}, threads: 1}
  - expect: {buffer: out, values: 2}
  - compute: &named {<<: *wide, buffers: {narrow: {fields: {gain: 3}}, wide: {fields: {gain: 4}}, out: out}}
  - expect: {buffer: out, values: 4}
  - compute: {<<: *named, constants: [false, 7]}
  - expect: {buffer: out, values: 3}
