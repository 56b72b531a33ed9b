# Source: the module level_sizes. A size query takes the low eight bits of its level, and answers
# for levels that the texture lacks too.
source: |
  #include <metal_stdlib>
  using namespace metal;
  kernel void sampled(texture2d<float> image, const device uint *levels, device packed_uint3 *out,
                      uint i [[thread_position_in_grid]]) {
      out[i] = uint3(image.get_width(levels[i]), image.get_height(levels[i]), image.get_num_mip_levels());
  }
  kernel void written(texture2d<float, access::write> image, texturecube<float, access::write> cube,
                      const device uint *levels, device uint4 *out, uint i [[thread_position_in_grid]]) {
      out[i] = uint4(image.get_num_mip_levels(), image.get_width(levels[i]), image.get_height(levels[i]),
                     cube.get_num_mip_levels());
  }
buffers:
  levels: {type: uint, data: [0, 1, 2, 3, 5, 7, 31, 32, 255, 256, 257, 2147483649, 4294967295]}
  of_sampled: {type: uint, count: 39}
  of_written: {type: uint, count: 52}
textures:
  odd: {width: 37, height: 5, mipmapLevelCount: 3, usage: [shaderRead]}
  wide: {width: 100, height: 40, mipmapLevelCount: 3, usage: [shaderWrite]}
  cube: {textureType: typeCube, pixelFormat: rgba16Float, width: 8, height: 8, mipmapLevelCount: 2, usage: [shaderWrite]}
steps:
  - compute: {function: sampled, textures: [odd], buffers: [levels, of_sampled], threads: 13}
  - expect:
      buffer: of_sampled
      values: [[37, 5, 3], [18, 2, 3], [9, 1, 3], [4, 1, 3], [1, 1, 3], [1, 1, 3], [1, 1, 3], [1, 1,
               3], [1, 1, 3], [37, 5, 3], [18, 2, 3], [18, 2, 3], [1, 1, 3]]
  - compute: {function: written, textures: [wide, cube], buffers: [levels, of_written], threads: 13}
  - expect:
      buffer: of_written
      values: [[3, 100, 40, 2], [3, 50, 20, 2], [3, 25, 10, 2], [3, 12, 5, 2], [3, 3, 1, 2], [3, 1,
               1, 2], [3, 1, 1, 2], [3, 1, 1, 2], [3, 1, 1, 2], [3, 100, 40, 2], [3, 50, 20, 2], [3,
               50, 20, 2], [3, 1, 1, 2]]
