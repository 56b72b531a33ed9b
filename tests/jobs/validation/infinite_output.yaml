# An infinity is reported only if it was made from finite values by overflow.
source: |
  #include <metal_stdlib>
  using namespace metal;

  kernel void squares(device float *out, constant float4 &in) {
      half sum = 0;
      for (int i = 0; i < int(in.y); i++)
          sum += half(in.x) * half(in.x);
      out[0] = sum;
  }

  kernel void grow(device float *out, constant float4 &in) {
      out[0] = exp(in.x) / in.y;
  }

  kernel void meant(device float *out, device const float *in, uint lane [[thread_index_in_simdgroup]]) {
      float masked = lane < 40 ? -INFINITY : in[0];
      out[lane] = masked * 2;
      out[32 + lane] = log(in[0] - 1) + 1;
  }

  kernel void reduce(device float *out, device const float *in, uint lane [[thread_index_in_simdgroup]]) {
      float sum = simd_sum(in[lane]);
      if (lane == 0) out[0] = sum;
  }

buffers:
  out: {count: 64}
steps:
  - compute: {function: squares, buffers: {0: out, 1: {data: [100, 4, 0, 0]}}, threads: [1]}
  - expect: {report: none}
  - compute: {function: squares, buffers: {0: out, 1: {data: [200, 4, 0, 0]}}, threads: [1]}
  - expect: {report: infinite-output, line: 10, message: "infinite_output.yaml:9, as a half"}
  - compute: {function: squares, buffers: {0: out, 1: {data: [.inf, 4, 0, 0]}}, threads: [1]}
  - expect: {report: none}
  - compute: {function: grow, buffers: {0: out, 1: {data: [100, 2, 0, 0]}}, threads: [1]}
  - expect: {report: infinite-output, line: 14}
  - compute: {function: grow, buffers: {0: out, 1: {data: [1, 0, 0, 0]}}, threads: [1]}
  - expect: {report: none}
  - compute: {function: meant, buffers: {0: out, 1: {data: [1]}}, threads: [32]}
  - expect: {report: none}
  - compute: {function: reduce, buffers: {0: out, 1: {data: [1, .inf, 1]}}, threads: [3]}
  - expect: {report: none}
  - compute: {function: reduce, buffers: {0: out, 1: {data: [1, 3.0e38, 3.0e38]}}, threads: [3]}
  - expect: {report: infinite-output, count: 1}
