# The integer results that SPIR-V leaves undefined, or has only for 32 bits.
source: |
  #include <metal_stdlib>
  using namespace metal;
  kernel void run(device const int2 *pairs, device int *out, uint i [[thread_position_in_grid]]) {
      int a = pairs[i].x;
      int b = pairs[i].y;
      out += 6 * i;
      out[0] = b == 0 ? 0 : b == -1 ? int(0u - a) : a / b;
      out[1] = b == 0 || b == -1 ? 0 : a % b;
      out[2] = uint(a) << (b & 31);
      out[3] = mulhi(a, b);
      out[4] = mulhi(long(a) * (1l << 20), long(b) * (1l << 30));
      out[5] = clz(ulong(uint(a)) << 8);
  }
  kernel void saturate_floats(device const float *in, device int *out, uint i [[thread_position_in_grid]]) {
      out[2 * i] = int(in[i]);
      out[2 * i + 1] = uchar(in[i]);
  }
buffers:
  pairs: {type: int, data: [[-7, 2], [7, -2], [-2147483648, -1], [5, 0], [2147483647, 33]]}
  out: {type: int, count: 30}
  floats: {data: [1.0e+20, -1.0e+20, .nan, -2.75, 254.5]}
  integers: {type: int, count: 10}
steps:
  - compute: {function: run, buffers: [pairs, out], threads: [5], threadsPerThreadgroup: [5]}
  - expect:
      buffer: out
      values:
        - [-3, -1, -28, -1, -1, 24]
        - [-3, 1, -1073741824, -1, -1, 53]
        - [-2147483648, 0, 0, 0, 131072, 24]
        - [0, 0, 5, 0, 0, 53]
        - [65075262, 1, -2, 16, 4325375, 25]
  - compute: {function: saturate_floats, buffers: [floats, integers], threads: [5], threadsPerThreadgroup: [5]}
  - expect: {buffer: integers, values: [2147483647, 255, -2147483648, 0, 0, 0, -2, 0, 254, 254]}
