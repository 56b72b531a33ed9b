# Fills, and copies between buffers and textures, whole and in part.
buffers:
  bytes: {type: uchar, data: [1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12]}
  scratch: {type: uchar, count: 12, storageMode: private}
textures:
  grid: {pixelFormat: r8Uint, width: 3, height: 3}
  sheets: {pixelFormat: r8Uint, textureType: type2DArray, width: 4, height: 4, arrayLength: 2, mipmapLevelCount: 2}
  twin: {like: sheets, storageMode: private}
  volume: {pixelFormat: r8Uint, textureType: type3D, width: 2, height: 1, depth: 3}
steps:
  - fill: {buffer: scratch, range: [4, 12], value: 255}
  - copy: {from: bytes, to: scratch, sourceOffset: 8, destinationOffset: 4, size: 4}
  - expect: {buffer: scratch, values: [0, 0, 0, 0, 9, 10, 11, 12, 255, 255, 255, 255]}

  - copy: {from: bytes, to: grid, sourceOffset: 4, sourceBytesPerRow: 4, sourceSize: [2, 2], destinationOrigin: [1, 1]}
  - expect: {texture: grid, values: [[0, 0, 0], [0, 5, 6], [0, 9, 10]]}
  - copy: {from: grid, to: sheets, sourceOrigin: [1, 1], destinationSlice: 1, destinationLevel: 1}
  - copy: {from: sheets, to: twin}
  - expect: {texture: twin, level: 1, values: [[0, 0, 0, 0], [5, 6, 9, 10]]}
  - copy: {from: twin, to: scratch, sourceSlice: 1, sourceLevel: 1, destinationBytesPerRow: 8}
  - expect: {buffer: scratch, values: [5, 6, 0, 0, 9, 10, 11, 12, 9, 10, 255, 255]}

  - copy: {from: bytes, to: volume, sourceBytesPerRow: 2, sourceBytesPerImage: 4}
  - expect: {texture: volume, values: [[1, 2], [5, 6], [9, 10]]}
