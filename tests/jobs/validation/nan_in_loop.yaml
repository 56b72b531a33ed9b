# A sum that goes round a loop is marked as it leaves. The report still names the line of the sum.
source: |
  #include <metal_stdlib>
  using namespace metal;
  kernel void total(device const float *in, device float *out, constant uint &count) {
      float sum = 0;
      for (uint i = 0; i < count; i++) {
          sum += in[i];
      }
      float doubled = sum * 2;
      out[0] = doubled;
  }
buffers:
  in: {data: [1, 3.0e38, 3.0e38, -.inf]}
  out: {count: 1}
steps:
  - compute: {function: total, buffers: [in, out, {type: uint, data: [1]}], threads: [1]}
  - expect: {report: none}
  - compute: {function: total, buffers: [in, out, {type: uint, data: [3]}], threads: [1]}
  - expect: {report: infinite-output}
  - compute: {function: total, buffers: [in, out, {type: uint, data: [4]}], threads: [1]}
  - expect: {report: nan-output, message: "nan_in_loop.yaml:8"}
