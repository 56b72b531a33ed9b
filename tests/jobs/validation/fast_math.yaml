# What fast maths may fold away is reported when it makes a difference.
source: |
  #include <metal_stdlib>
  using namespace metal;

  kernel void guarded(device float *out, device const float4 &in) {
      out[0] = in.x != in.x ? 0 : 1;
      out[1] = isnan(in.x) ? 0 : 1;
      out[2] = isfinite(in.y) ? 0 : 1;
      float sum = in.z + in.w;
      out[3] = (sum - in.z) - in.w;
      out[4] = (in.z - sum) + in.w;
  }

  #pragma METAL fp contract(off)
  kernel void unfused(device float *out, constant float4 &in) { out[0] = isnan(in.x) ? 0 : 1; }

  #pragma METAL fp math_mode(safe)
  kernel void safe(device float *out, constant float4 &in) {
      out[0] = isnan(in.x) || in.y == INFINITY ? 0 : 1;
      float sum = in.z + in.w;
      out[1] = (sum - in.z) - in.w;
  }

buffers:
  out: {count: 8}
steps:
  - compute: {function: guarded, buffers: {0: out, 1: {data: [1, 2, 3, 4]}}, threads: [1]}
  - expect: {report: none}
  - compute: {function: guarded, buffers: {0: out, 1: {data: [.nan, .inf, 1.0e8, 1]}}, threads: [1]}
  - expect: {report: fast-math, line: 7, message: "meets a NaN"}
  - expect: {report: fast-math, line: 8, message: "meets a NaN"}
  - expect: {report: fast-math, line: 9, message: "meets an infinity"}
  - expect: {report: fast-math, line: 11, message: "compensation term is -1"}
  - expect: {report: fast-math, line: 12, message: "compensation term is 1"}
  - compute: {function: unfused, buffers: {0: out, 1: {data: [.nan, 0, 0, 0]}}, threads: [1]}
  - expect: {report: fast-math, line: 16}
  - compute: {function: safe, buffers: {0: out, 1: {data: [.nan, .inf, 1.0e8, 1]}}, threads: [1]}
  - expect: {report: none}
