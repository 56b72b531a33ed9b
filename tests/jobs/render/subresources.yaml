# A pass draws into one level of one slice, and leaves the rest.
library: common.metal
textures:
  target: {pixelFormat: r32Float, textureType: type2DArray, width: 4, height: 2, arrayLength: 2,
           mipmapLevelCount: 2}
steps:
  - render:
      colorAttachments: [{texture: target, level: 1, slice: 1, clearColor: [5, 0, 0, 0]}]
      draws:
        - {vertexFunction: screen, fragmentFunction: color, vertexCount: 3, scissorRect: [1, 0, 1, 1],
           vertexBuffers: {0: {fields: {color: [7, 0, 0, 0]}}}}
  - expect: {texture: target, level: 1, values: [0, 0, 5, 7]}
  - expect: {texture: target, every: [0]}
