# Without fast maths a product is fused only into a sum of its own expression, and the length of a
# vector is right even if its square is not a float. `reflect` takes its normal as it is.
# Source: known-issues.md of cristim/mslc, and WebGPU's conformance tests.
options: {fastMath: false}
source: |
  #include <metal_stdlib>
  using namespace metal;
  kernel void fuse(device const float *in, device float *out) {
      float a = in[0], square = in[1]; // a * a is square + 2^-24.
      out[0] = a * a - square;
      out[1] = square - a * a;
      float sum = -square;
      sum += a * a;
      out[2] = sum;
      out[3] = a * a - square * in[2];
      out[4] = (float2(a) * a - square).y;
      out[5] = (float2x2(float2(a), float2(-square)) * float2(a, in[2])).x;
      float product = a * a;
      out[6] = product - square;
  }
  kernel void apart(device const float *in, device float *out) {
      #pragma METAL fp contract(off)
      out[7] = in[0] * in[0] - in[1];
  }
  kernel void measure(device const float *in, device float4 *out, uint i [[thread_position_in_grid]]) {
      float scale = in[3 + i];
      float2 v = float2(3, 4) * scale;
      out[i] = float4(length(v) / scale, distance(v, -v) / scale, normalize(float4(scale)).x,
                      reflect(float2(1, -1), float2(0, 2 * in[2])).y);
  }
buffers:
  in: {type: uint, data: [0x3f800800, 0x3f801000, 0x3f800000, 0x7c800000, 0x3f800000, 0x02800000]}
  fused: {count: 8}
  lengths: {count: 12}
steps:
  - compute: {function: fuse, buffers: {0: in, 1: fused}, threads: [1]}
  - compute: {function: apart, buffers: {0: in, 1: fused}, threads: [1]}
  - expect:
      buffer: fused
      values: [5.9604645e-8, -5.9604645e-8, 5.9604645e-8, 5.9604645e-8, 5.9604645e-8, 5.9604645e-8, 0, 0]
  - compute: {function: measure, buffers: {0: in, 1: lengths}, threads: [3]}
  - expect: {buffer: lengths, values: [5, 10, 0.5, 7, 5, 10, 0.5, 7, 5, 10, 0.5, 7]}
