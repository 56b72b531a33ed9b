# A NaN that arithmetic makes from constants is reported too. One that is written as NAN is not.
source: |
  #include <metal_stdlib>
  using namespace metal;

  kernel void meant(device float *out) {
      out[0] = precise::tanh(50.0f);
      out[1] = NAN;
  }

  kernel void overflowed(device float *out) {
      float squashed = tanh(50.0f);
      out[0] = squashed * 2;
  }

buffers:
  out: {count: 2}
steps:
  - compute: {function: meant, buffers: {0: out}, threads: [1]}
  - expect: {report: none}
  - expect: {buffer: out, values: [1, .nan]}
  - compute: {function: overflowed, buffers: {0: out}, threads: [1]}
  - expect: {report: nan-output, message: "nan_from_constants.yaml:12"}
  - expect: {buffer: out, values: [.nan, .nan]}
