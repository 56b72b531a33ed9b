# Each generated texel is the mean of those that it covers.
textures:
  wide: {pixelFormat: r16Float, width: 4, height: 2, mipmapLevelCount: 3, data: [[0, 2, 8, 8], [4, 6, 0, 4]]}
  encoded: {pixelFormat: rgba8Unorm_srgb, width: 2, mipmapLevelCount: 2, data: [[0, 0, 0, 0], [1, 0, 0, 1]]}
  sheets: {pixelFormat: r16Float, textureType: type2DArray, width: 2, arrayLength: 2, mipmapLevelCount: 2, data: [1, 3, 10, 30]}
  volume: {pixelFormat: r16Float, textureType: type3D, width: 2, height: 2, depth: 2, mipmapLevelCount: 2,
           data: [0, 1, 2, 3, 4, 5, 6, 7]}
steps:
  - generateMipmaps: wide
  - expect: {texture: wide, level: 1, values: [3, 5]}
  - expect: {texture: wide, level: 2, values: [4]}
  # The mean is of linear values, and a half is encoded as 0.735.
  - generateMipmaps: encoded
  - expect: {texture: encoded, level: 1, values: [0.735, 0, 0, 0.5], tolerance: 0.005}
  - generateMipmaps: sheets
  - expect: {texture: sheets, level: 1, values: [2, 20]}
  - generateMipmaps: volume
  - expect: {texture: volume, level: 1, values: [3.5]}
