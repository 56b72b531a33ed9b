# A denormal float acts as zero in arithmetic and comparisons, whether or not the compiler knows it.
# What only moves a value keeps its bits, and a denormal half is an ordinary number.
# Source: the modules nearest_positions and math_routines, and the public report pytorch/pytorch#125051.
source: |
  #include <metal_stdlib>
  using namespace metal;
  void compute(float tiny, float least, float one, device uint *out) {
      out[0] = tiny > 0.0f;
      out[1] = -tiny == 0.0f;
      out[2] = bool(tiny);
      out[3] = as_type<uint>(tiny + tiny);
      out[4] = as_type<uint>(tiny * 0x1p100f);
      out[5] = as_type<uint>(least * 0.5f);
      out[6] = as_type<uint>(fma(tiny, one, least));
      out[7] = as_type<uint>(ceil(tiny));
      out[8] = as_type<uint>(precise::log2(tiny));
      out[9] = nextafter(one - 1.0f, one) > 0.0f;
      out[10] = as_type<uint>(one > 0.0f ? tiny : least);
      out[11] = as_type<uint>(float(as_type<half>(ushort(one))) * 0x1p24f);
      out[12] = as_type<ushort>(as_type<half>(ushort(one)) * 3.0h);
      out[13] = as_type<ushort>(as_type<bfloat>(ushort(one)) * bfloat(0x1p100f));
  }
  kernel void at_run_time(device const float *in, device uint (*out)[14], uint i [[thread_position_in_grid]]) {
      compute(in[i], in[2], in[3], out[i]);
  }
  kernel void folded(device uint *out) { compute(0x1p-127f, 0x1p-126f, 1.0f, out); }
buffers:
  in: {type: uint, data: [0x400000, 0x400000, 0x800000, 0x3f800000]}
  varying: {type: uint, count: 28}
  known: {type: uint, count: 14}
anchors:
  - &results [0, 1, 0, 0, 0, 0, 0x800000, 0, 0xff800000, 0, 0x400000, 0x3f800000, 3, 0]
steps:
  - compute: {function: at_run_time, buffers: {0: in, 1: varying}, threads: [2]}
  - expect: {buffer: varying, values: [*results, *results]}
  - compute: {function: folded, buffers: {0: known}, threads: [1]}
  - expect: {buffer: known, values: *results}
