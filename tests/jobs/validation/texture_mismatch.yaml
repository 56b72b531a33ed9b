# Textures of the right type, the wrong type and the wrong kind of texel, in an argument buffer.
source: |
  #include <metal_stdlib>
  using namespace metal;
  struct Material { texture2d<float> albedo; };
  kernel void shade(constant Material &material, device float *out) {
      *out = material.albedo.read(uint2(0)).x;
  }
buffers:
  out: {count: 1}
textures:
  plain: {}
  cube: {textureType: typeCube}
  integers: {pixelFormat: r32Uint}
steps:
  - compute: &run {function: shade, buffers: [{fields: {albedo: plain}}, out], threads: 1}
  - expect: {report: none}
  - compute: {<<: *run, buffers: [{fields: {albedo: cube}}, out]}
  - expect: {report: texture-mismatch, line: 7, message: given a typeCube texture of floats}
  - compute: {<<: *run, buffers: [{fields: {albedo: integers}}, out]}
  - expect: {report: texture-mismatch, message: given a type2D texture of unsigned integers}
