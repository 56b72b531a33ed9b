# Within a threadgroup, a write to a buffer or a texture is published by a barrier that names it.
source: |
  #include <metal_stdlib>
  using namespace metal;
  constant uint flags [[function_constant(0)]];
  static void wait() {
      if (flags == 1) threadgroup_barrier(mem_flags::mem_threadgroup);
      if (flags == 2) threadgroup_barrier(mem_flags::mem_device);
      if (flags == 3) threadgroup_barrier(mem_flags::mem_texture);
      if (flags == 4) simdgroup_barrier(mem_flags::mem_device);
  }
  kernel void mirror(device uint *staged, device uint *out, constant uint &flip, uint i [[thread_position_in_grid]]) {
      staged[i] = i;
      wait();
      out[i] = staged[i ^ flip];
  }
  kernel void mirror_texels(texture2d<uint, access::read_write> staged, device uint *out, uint i [[thread_position_in_grid]]) {
      staged.write(i, uint2(i, 0));
      wait();
      out[i] = staged.read(uint2(i ^ 63, 0)).x;
  }
  kernel void in_step(device uint *values, uint i [[thread_position_in_grid]]) {
      values[i] = i;
      uint total = simd_sum(i);
      values[128 + i] = values[i ^ 1] + total;
  }
buffers:
  staged: {type: uint, count: 256}
  out: {type: uint, count: 128}
textures:
  texels: {pixelFormat: r32Uint, width: 128, height: 1}
steps:
  - compute: &mirror {function: mirror, constants: {flags: 2}, buffers: [staged, out, {fields: 63}], threads: 128}
  - expect: {report: none}
  - compute: {<<: *mirror, constants: {flags: 1}}
  - expect: {report: device-race, line: 15, count: 128, message: "the barrier between them lacks the flag mem_device"}
  - compute: {<<: *mirror, constants: {flags: 0}}
  - expect: {report: device-race, line: 15, count: 64, message: "no barrier separates them"}
  - expect: {report: device-race, line: 13, count: 64}
  # A thread's own element, and its SIMD-group's.
  - compute: {<<: *mirror, constants: {flags: 0}, buffers: [staged, out, {fields: 0}]}
  - expect: {report: none}
  - compute: {<<: *mirror, constants: {flags: 4}, buffers: [staged, out, {fields: 31}]}
  - expect: {report: none}
  - compute: {<<: *mirror, constants: {flags: 0}, buffers: [staged, out, {fields: 31}]}
  - expect: {report: device-race, line: 15, count: 128}
  - compute: {function: in_step, buffers: [staged], threads: 128}
  - expect: {report: lockstep-race, line: 25, count: 128}
  - compute: &texels {function: mirror_texels, constants: {flags: 3}, buffers: [out], textures: [texels], threads: 128}
  - expect: {report: none}
  - compute: {<<: *texels, constants: {flags: 2}}
  - expect: {report: texture-race, line: 20, count: 128, message: "read of texel (63, 0) of 'staged'"}
