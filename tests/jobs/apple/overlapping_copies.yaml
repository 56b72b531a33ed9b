# Source: the modules buffer_blits and buffer_texture_blits. Where the ends of a copy overlap, the
# destination gets what the source held before.
source: |
  #include <metal_stdlib>
  using namespace metal;
  vertex float4 screen(uint id [[vertex_id]]) { return float4(id == 1 ? 3 : -1, id == 2 ? 3 : -1, 0, 1); }
  fragment float column(float4 at [[position]], uint sample [[sample_id]]) { return floor(at.x) * 4 + sample; }
  kernel void last_samples(texture2d_ms<float> image, device float *out, uint x [[thread_position_in_grid]]) {
      out[x] = image.read(uint2(x, 0), 3).x;
  }
buffers:
  words: {type: uint, data: [1, 2, 3, 4]}
  memory: {type: uint, data: [1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15, 16]}
  samples: {count: 3}
textures:
  square: {pixelFormat: r8Uint, width: 3, height: 3, data: [[1, 2, 3], [4, 5, 6], [7, 8, 9]]}
  upper: &upper {pixelFormat: r32Uint, width: 2, height: 3, buffer: memory, bufferBytesPerRow: 16}
  lower: {<<: *upper, bufferOffset: 16}
  many: {pixelFormat: r16Float, width: 3, height: 1, sampleCount: 4}
steps:
  - copy: {from: words, to: words, destinationOffset: 4, size: 12}
  - expect: {buffer: words, values: [1, 1, 2, 3]}
  - copy: {from: square, to: square, sourceSize: [2, 2], destinationOrigin: [1, 1]}
  - expect: {texture: square, values: [[1, 2, 3], [4, 1, 2], [7, 4, 5]]}
  - copy: {from: upper, to: lower}
  - expect: {buffer: memory, values: [1, 2, 3, 4, 1, 2, 7, 8, 5, 6, 11, 12, 9, 10, 15, 16]}
  - copy: {from: upper, to: memory, destinationOffset: 20, destinationBytesPerRow: 16}
  - expect: {buffer: memory, values: [1, 2, 3, 4, 1, 1, 2, 8, 5, 1, 2, 12, 9, 5, 6, 16]}
  - copy: {from: memory, to: lower, sourceOffset: 8, sourceBytesPerRow: 16}
  - expect: {buffer: memory, values: [1, 2, 3, 4, 3, 4, 2, 8, 2, 8, 2, 12, 2, 12, 6, 16]}
  - render:
      colorAttachments: [{texture: many}]
      draws: [{vertexFunction: screen, fragmentFunction: column, vertexCount: 3}]
  - copy: {from: many, to: many, sourceSize: [2, 1], destinationOrigin: [1, 0]}
  - compute: {function: last_samples, textures: [many], buffers: [samples], threads: 3}
  - expect: {buffer: samples, values: [3, 3, 7]}
