# Without `textureType`, the other keys choose it. A kernel accepts only the type that it declares.
source: |
  #include <metal_stdlib>
  using namespace metal;
  kernel void measure(texture2d_ms<float> samples, texture2d<float> flat,
                      texture2d_array<float> layers, texture3d<float> volume, device uint4 &sizes) {
      sizes = {samples.get_num_samples(), flat.get_width(), layers.get_array_size(),
               volume.get_depth()};
  }
buffers:
  sizes: {type: uint, count: 4}
textures:
  samples: {width: 2, sampleCount: 4}
  flat: {like: samples, sampleCount: 1}
  layers: {arrayLength: 3}
  volume: {depth: 5}
steps:
  - compute:
      function: measure
      textures: [samples, flat, layers, volume]
      buffers: [sizes]
      threads: 1
  - expect: {buffer: sizes, values: [4, 2, 3, 5]}
