# Levels of a writable texture, and an offset that is known only at run time.
source: |
  #include <metal_stdlib>
  using namespace metal;
  kernel void mark(texture2d<uint, access::write> image, uint3 at [[thread_position_in_grid]]) {
      image.write(100 * image.get_num_mip_levels() + 10 * at.z + image.get_width(at.z), at.xy, at.z);
  }
  kernel void add(texture2d<uint, access::read_write> image, uint level [[thread_position_in_grid]]) {
      image.write(image.read(uint2(0), level) + image.read(uint2(1), 1), uint2(0), level);
  }
  vertex float4 cover(uint id [[vertex_id]]) { return float4(id & 1 ? 3 : -1, id & 2 ? 3 : -1, 0, 1); }
  fragment float shift(float4 position [[position]], texture2d<float> row, sampler bound, constant int &by) {
      return row.sample(bound, position.xy / 4, int2(by, 0)).r;
  }
textures:
  image: {pixelFormat: r32Uint, width: 4, height: 4, mipmapLevelCount: 3}
  row: {pixelFormat: r32Float, width: 4, height: 1, data: [1, 2, 3, 4]}
  shifted: {like: row}
steps:
  # The grid is wider than the smaller levels, and has a level too many.
  - compute: {function: mark, textures: [image], threads: [4, 4, 4]}
  - expect: {texture: image, level: 0, every: [304]}
  - expect: {texture: image, level: 1, every: [312]}
  - expect: {texture: image, level: 2, every: [321]}
  - compute: {function: add, textures: [image], threads: [3]}
  - expect: {texture: image, level: 1, values: [624, 312, 312, 312]}
  - expect: {texture: image, level: 2, values: [633]}
  - render:
      colorAttachments: [{texture: shifted}]
      draws:
        - {vertexFunction: cover, fragmentFunction: shift, vertexCount: 3, fragmentTextures: [row],
           fragmentSamplers: [{sAddressMode: repeat}], fragmentBuffers: [{type: int, data: [-1]}]}
  - expect: {texture: shifted, values: [4, 1, 2, 3]}
