# A read or a write outside a texture names the first coordinate, slice or level that is too large.
source: |
  #include <metal_stdlib>
  using namespace metal;

  kernel void copy(texture2d_array<float> from, texture2d<float, access::write> to,
                   constant uint4 &plan, uint2 at [[thread_position_in_grid]]) {
      float4 texel = from.read(at, plan.x, plan.y);
      to.write(texel, at + uint2(0, plan.z));
  }

textures:
  from: {textureType: type2DArray, width: 4, height: 4, arrayLength: 2, mipmapLevelCount: 2}
  to: {width: 4, height: 4}
steps:
  - compute: &run {function: copy, textures: [from, to], buffers: {0: {type: uint, data: [1, 0, 0, 0]}}, threads: [4, 4]}
  - expect: {report: none}
  - compute: {<<: *run, buffers: {0: {type: uint, data: [2, 0, 0, 0]}}}
  - expect: {report: texture-out-of-bounds, line: 8, count: 16, message: "slice is 2, and the count of slices is 2"}
  - compute: {<<: *run, buffers: {0: {type: uint, data: [0, 1, 0, 0]}}}
  - expect: {report: texture-out-of-bounds, count: 12, message: "read outside 'from': x is 2, and the width is 2"}
  - compute: {<<: *run, buffers: {0: {type: uint, data: [0, 2, 0, 0]}}}
  - expect: {report: texture-out-of-bounds, message: "level is 2"}
  - compute: {<<: *run, buffers: {0: {type: uint, data: [0, 0, 1, 0]}}}
  - expect: {report: texture-out-of-bounds, line: 9, count: 4, message: "write outside 'to': y is 4"}
