# A texture in an argument buffer that was left out, with and without a test for it.
source: |
  #include <metal_stdlib>
  using namespace metal;

  struct Material {
      texture2d<float> albedo;
      bool is_tested;
  };

  kernel void shade(device float *out, constant Material &material) {
      if (!material.is_tested || !is_null_texture(material.albedo)) {
          *out = material.albedo.read(uint2(0)).x;
      }
  }

buffers:
  out: {data: [5]}
steps:
  - compute: &run {function: shade, buffers: {0: out, 1: {fields: {is_tested: true}}}, threads: [1], threadsPerThreadgroup: [1]}
  - expect: {report: none}
  - expect: {buffer: out, values: [5]}
  - compute: {<<: *run, buffers: {0: out, 1: {fields: {is_tested: false}}}}
  - expect: {report: null-texture, count: 1}
  - expect: {buffer: out, values: [0]}
