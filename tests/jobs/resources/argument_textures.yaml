# Textures and samplers inside a buffer. Neighbouring threads pick different formats and filters.
source: |
  #include <metal_stdlib>
  using namespace metal;
  struct Material { texture2d<float> image; sampler filter; float gain; };
  kernel void shade(constant Material *materials, device float *out, uint i [[thread_position_in_grid]]) {
      constant Material &material = materials[i % 3];
      out[i] = material.image.sample(material.filter, float2(0.625, 0.5)).r * material.gain;
  }
buffers:
  materials:
    struct: Material
    fields:
      - {image: halves, filter: {}, gain: 1}
      - {image: bytes, filter: {}, gain: 10}
      - {image: halves, filter: {minFilter: linear, magFilter: linear}, gain: 1}
  out: {count: 6}
textures:
  halves: {pixelFormat: r16Float, width: 2, data: [4, 8]}
  bytes: {pixelFormat: r8Unorm, width: 2, data: [0, 0.2]}
steps:
  - compute: {function: shade, buffers: [materials, out], threads: 6}
  - expect: {buffer: out, values: [8, 2, 7, 8, 2, 7], tolerance: 0.02}
