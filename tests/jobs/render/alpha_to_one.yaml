# Alpha becomes 1 after alpha to coverage has used it, and before blending does.
library: common.metal
textures:
  samples: {pixelFormat: rgba16Float, textureType: type2DMultisample, sampleCount: 4, width: 2, height: 2}
  result: {pixelFormat: rgba16Float, width: 2, height: 2}
  byteSamples: {like: samples, pixelFormat: rgba8Unorm}
  bytes: {like: result, pixelFormat: rgba8Unorm}
anchors:
  - &pass {colorAttachments: [{texture: samples, resolveTexture: result, clearColor: [0, 1, 0, 0]}]}
  - &red {vertexFunction: screen, fragmentFunction: color, vertexCount: 3, isAlphaToOneEnabled: true,
          vertexBuffers: {layer: {fields: {color: [1, 0, 0, 0.5]}}}}
  - &over [{isBlendingEnabled: true, sourceRGBBlendFactor: sourceAlpha, destinationRGBBlendFactor: oneMinusSourceAlpha}]
steps:
  - render: {<<: *pass, draws: [*red]}
  - expect: {texture: result, every: [1, 0, 0, 1]}
  - render: {<<: *pass, draws: [{<<: *red, isAlphaToCoverageEnabled: true}]}
  - expect: {texture: result, every: [0.5, 0.5, 0, 0.5]}
  - render: {<<: *pass, draws: [{<<: *red, colorAttachments: *over}]}
  - expect: {texture: result, every: [1, 0, 0, 1]}
  - render:
      colorAttachments: [{texture: byteSamples, resolveTexture: bytes, clearColor: [0, 1, 0, 0]}]
      draws: [{<<: *red, colorAttachments: *over}]
  - expect: {texture: bytes, every: [1, 0, 0, 1]}
