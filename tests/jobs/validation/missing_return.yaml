# A function that ends without a `return` gives a value that was never set, inlined or not.
options: {warnings: [no-return-type]}
source: |
  #include <metal_stdlib>
  using namespace metal;

  float inlined(uint at, uint limit) { if (at < limit) return 1; }
  __attribute__((noinline)) float2 called(uint at, uint limit) { if (at < limit) return 1; }
  float forgetful(uint at) { at += 1; }

  kernel void first(device float *out, constant uint &limit, uint at [[thread_position_in_grid]]) {
      out[at] = inlined(at, limit);
  }

  kernel void second(device float *out, constant uint &limit, uint at [[thread_position_in_grid]]) {
      out[at] = called(at, limit).y;
  }

  kernel void third(device float *out, constant uint &limit, uint at [[thread_position_in_grid]]) {
      float result = forgetful(at);
      out[at] = at < limit ? 1 : result;
  }
anchors:
  - &sound {threads: [8], buffers: [out, {type: uint, data: [8]}]}
  - &unsound {threads: [8], buffers: [out, {type: uint, data: [5]}]}
buffers:
  out: {count: 8}
steps:
  - compute: {<<: *sound, function: first}
  - expect: {report: none}
  - compute: {<<: *unsound, function: first}
  - expect: {report: unset-value, line: 12, count: 3, message: "it comes from 'inlined'"}
  - compute: {<<: *sound, function: second}
  - expect: {report: none}
  - compute: {<<: *unsound, function: second}
  - expect: {report: unset-value, line: 16, count: 3}
  - compute: {<<: *sound, function: third}
  - expect: {report: none}
  - compute: {<<: *unsound, function: third}
  - expect: {report: unset-value, line: 21, count: 3, message: "it comes from 'forgetful'"}
  - expect: {buffer: out, values: [1, 1, 1, 1, 1, 0, 0, 0]}
