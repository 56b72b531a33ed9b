# Samplers written in the shader, queries of size, and writes to layers, volumes and levels.
source: |
  #include <metal_stdlib>
  using namespace metal;
  constexpr sampler wrapped(filter::linear, address::repeat);

  kernel void sample(texture2d<float> row, device float *out) {
      constexpr sampler plain;
      constexpr sampler pixels(coord::pixel, address::clamp_to_zero);
      out[0] = row.sample(plain, float2(1.3, 0.5)).r;
      out[1] = row.sample(wrapped, float2(1, 0.5)).r;
      out[2] = row.sample(pixels, float2(1.5, 0.5)).r;
      out[3] = row.sample(pixels, float2(2.5, 0.5)).r;
  }

  kernel void measure(texture2d_array<float> sheets, texture3d<float> volume, device float *out) {
      uint sizes[] = {sheets.get_width(), sheets.get_height(1), sheets.get_array_size(),
                      sheets.get_num_mip_levels(), volume.get_depth(), volume.get_depth(1)};
      for (int i = 0; i < 6; i++) {
          out[i] = sizes[i];
      }
  }

  kernel void mark(texture2d_array<float, access::write> sheets, texture3d<float, access::write> volume,
                   texture2d<float, access::read_write> row) {
      sheets.write(float4(1), uint2(4, 2), 1);
      volume.write(float4(2), uint3(1, 0, 6));
      row.write(row.read(uint2(1, 0)) * 10, uint2(1, 0));
  }
buffers:
  out: {count: 6}
textures:
  row: {pixelFormat: r32Float, width: 2, data: [2, 4]}
  sheets: {pixelFormat: r32Float, textureType: type2DArray, width: 5, height: 6, arrayLength: 2, mipmapLevelCount: 3}
  volume: {pixelFormat: r32Float, textureType: type3D, width: 2, depth: 7, mipmapLevelCount: 2}
steps:
  - compute: {function: sample, textures: [row], buffers: [out], threads: 1}
  - expect: {buffer: out, at: 0, values: [4, 3, 4, 0], tolerance: 0.01}
  - compute: {function: measure, textures: [sheets, volume], buffers: [out], threads: 1}
  - expect: {buffer: out, values: [5, 3, 2, 3, 7, 3]}
  - compute: {function: mark, textures: [sheets, volume, row], threads: 1}
  - expect: {texture: sheets, at: [4, 2, 1], values: [1]}
  - expect: {texture: sheets, every: 0, outliers: 1}
  - expect: {texture: volume, at: [0, 0, 6], values: [0, 2]}
  - expect: {texture: row, values: [2, 40]}
