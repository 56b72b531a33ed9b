# A NaN is reported where it leaves the kernel, with the line that made it. One that is thrown away
# is not.
source: |
  #include <metal_stdlib>
  using namespace metal;

  kernel void root(device float *out, constant int &shift, uint at [[thread_position_in_grid]]) {
      float harmless = max(sqrt(-1.0f - at), 0.0f);
      float root = sqrt(float(int(at) + shift));
      float scaled = root * 3 + harmless;
      out[at] = scaled + 1;
  }

buffers:
  out: {count: 64}
steps:
  - compute: &run {function: root, buffers: {0: out, 1: {type: int, data: [0]}}, threads: [64], threadsPerThreadgroup: [64]}
  - expect: {report: none}
  - compute: {<<: *run, buffers: {0: out, 1: {type: int, data: [-5]}}}
  - expect: {report: nan-output, count: 5, message: "a NaN reaches 'out'"}
  - expect: {report: nan-output, message: "nan_output.yaml:9"}
