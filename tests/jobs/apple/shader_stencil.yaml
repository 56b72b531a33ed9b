# Module shader_stencil. A [[stencil]] output is the reference value of both faces.
library: drawing.metal
textures:
  stencil: {pixelFormat: stencil8, width: 4, height: 1}
anchors:
  - &cover {vertexFunction: cover, vertexCount: 3, stencilReferenceValue: 0x99}
  - &draws
    - <<: *cover
      fragmentFunction: references
      fragmentBuffers: {0: {type: uint, data: [0x10, 0x50, 0x3f, 0x40]}}
      depthStencil: {frontFaceStencil: &replace {depthStencilPassOperation: replace},
                     backFaceStencil: *replace}
    - <<: *cover
      depthStencil: {frontFaceStencil: &increment {depthStencilPassOperation: incrementClamp},
                     backFaceStencil: *increment}
    - <<: *cover
      fragmentFunction: references
      fragmentBuffers: {0: {type: uint, data: [0x11, 0x00, 0x50, 0x41]}}
      depthStencil:
        frontFaceStencil: {stencilCompareFunction: never}
        backFaceStencil: {stencilCompareFunction: equal, readMask: 0x0f, writeMask: 0xf0,
                          stencilFailureOperation: invert, depthStencilPassOperation: zero}
  - &result {expect: {texture: stencil, values: [0x01, 0xa1, 0x00, 0x01]}}
steps:
  # stencil-output
  - render: {stencilAttachment: {texture: stencil, clearStencil: 0x40}, draws: *draws}
  - *result
  # stencil-output-loaded
  - render: {stencilAttachment: {texture: stencil, clearStencil: 0x40}}
  - render: {stencilAttachment: {texture: stencil, loadAction: load}, draws: *draws}
  - *result
