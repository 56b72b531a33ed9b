# Two samples, of which an edge at x = 1.5 leaves one in the second column. sRGB is averaged as
# light: half of white is stored as 188, not 128.
library: common.metal
buffers:
  left: {data: [[1.5, -40, 0, 1], [1.5, 40, 0, 1], [-40, 0, 0, 1]]}
textures:
  plain: {pixelFormat: bgra8Unorm, textureType: type2DMultisample, sampleCount: 2, width: 4, height: 4,
          storageMode: memoryless}
  light: {like: plain, pixelFormat: rgba8Unorm_srgb}
  plainResult: {pixelFormat: bgra8Unorm, width: 4, height: 4}
  lightResult: {like: plainResult, pixelFormat: rgba8Unorm_srgb}
anchors:
  - &edge {vertexFunction: corners, fragmentFunction: color, vertexBuffers: {0: left}, vertexCount: 3}
steps:
  - render:
      colorAttachments: [{texture: plain, resolveTexture: plainResult, clearColor: [0, 0, 1, 0]}]
      draws: [*edge]
  - expect: {texture: plainResult, at: [0, 1], size: [3, 1], tolerance: 0.004,
             values: [[1, 1, 1, 1], [0.5, 0.5, 1, 0.5], [0, 0, 1, 0]]}
  - render:
      colorAttachments: [{texture: light, resolveTexture: lightResult, clearColor: [0, 0, 1, 0]}]
      draws: [*edge]
  - expect: {texture: lightResult, at: [1, 1], tolerance: 0.004, values: [0.7354, 0.7354, 1, 0.5]}
