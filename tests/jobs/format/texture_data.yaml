# Texture data is stored values in RGBA order, and `at` picks out a part.
textures:
  swapped: {pixelFormat: bgra8Unorm_srgb, width: 1, height: 1, data: [1, 0.2, 0, 0.4]}
  grid: {pixelFormat: r16Uint, width: 3, height: 3, data: [[1, 2, 3], [4, 5, 6], [7, 8, 9]]}
  twin: {like: grid, storageMode: private}
  chain: {pixelFormat: r32Float, width: 2, height: 2, levels: [[1, 2, 3, 4], [9]]}
  layers: {pixelFormat: rg8Sint, textureType: type2DArray, arrayLength: 2, data: [[-1, 2], [3, -128]]}
buffers:
  bytes: {type: uchar, count: 4}
steps:
  - copy: {from: swapped, to: bytes}
  - expect: {buffer: bytes, values: [0, 51, 255, 102]}
  - expect: {texture: swapped, values: [1, 0.2, 0, 0.4]}
  - expect: {texture: grid, at: [2, 0], values: [3, 4]}
  - expect: {texture: grid, at: [1, 1], values: [[5, 6], [8, 9]]}
  - expect: {texture: grid, at: [2, 0], size: [1, 3], values: [3, 6, 9]}
  - expect: {texture: twin, every: 0}
  - expect: {texture: chain, level: 1, values: [9]}
  - expect: {texture: layers, at: [0, 0, 1], values: [3, -128]}
