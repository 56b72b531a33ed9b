buffers:
  bytes: {type: uchar, data: [1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15, 16]}
  zeros: {type: half, count: 8}
textures:
  small: {pixelFormat: rgba8Unorm, width: 2, height: 2, mipmapLevelCount: 2}
steps:
  - copy: {from: bytes, to: small}
  - copy: {from: small, to: zeros}
  - expect: {buffer: bytes, at: 0, values: [1, 2], tolerance: 1e-3}
