# Source: Apple's reference for MTLBlitCommandEncoder.
buffers:
  spaced: {type: uchar, data: [1, 2, 3, 4, 0, 5, 6, 7, 8]}
  back: {type: uchar, count: 9, fill: 9}
textures:
  chain: {pixelFormat: r8Uint, width: 4, height: 1, mipmapLevelCount: 3, levels: [[1, 2, 3, 4], [5, 6], [7]]}
  tail: {pixelFormat: r8Uint, width: 2, height: 1, mipmapLevelCount: 2}
  other: {like: chain}
  volume: {pixelFormat: r8Uint, width: 2, height: 2, depth: 2}
steps:
  # A whole-texture copy begins at the levels whose sizes match, in either direction.
  - copy: {from: chain, to: tail}
  - expect: {texture: tail, values: [5, 6]}
  - expect: {texture: tail, level: 1, values: [7]}
  - copy: {from: tail, to: other}
  - expect: {texture: other, every: 0}
  - expect: {texture: other, level: 1, values: [5, 6]}
  - expect: {texture: other, level: 2, values: [7]}
  # Images need not be a whole number of rows apart.
  - copy: {from: spaced, to: volume, sourceBytesPerRow: 2, sourceBytesPerImage: 5}
  - expect: {texture: volume, values: [1, 2, 3, 4, 5, 6, 7, 8]}
  - copy: {from: volume, to: back, destinationBytesPerRow: 2, destinationBytesPerImage: 5}
  - expect: {buffer: back, values: [1, 2, 3, 4, 9, 5, 6, 7, 8]}
