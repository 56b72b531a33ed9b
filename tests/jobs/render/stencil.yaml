# Every operation, on 255 and on 0; then the three outcomes, both faces and the masks.
library: common.metal
textures:
  both: {pixelFormat: depth32Float_stencil8, width: 8, height: 2}
  target: {pixelFormat: r32Float, width: 8, height: 2}
anchors:
  - &layer {vertexFunction: screen, vertexCount: 3, stencilReferenceValue: 7,
            vertexBuffers: {layer: {fields: {color: [1, 0, 0, 0], depth: 0.5}}}}
  - &outcomes {stencilCompareFunction: less, stencilFailureOperation: zero,
               depthFailureOperation: invert, depthStencilPassOperation: incrementClamp}
steps:
  - render:
      depthAttachment: {texture: both}
      stencilAttachment: {texture: both, clearStencil: 255}
      draws:
        - {<<: *layer, scissorRect: [0, 1, 8, 1],
           depthStencil: {frontFaceStencil: {depthStencilPassOperation: zero}}}
        - {<<: *layer, scissorRect: [0, 0, 1, 2],
           depthStencil: {frontFaceStencil: {depthStencilPassOperation: keep}}}
        - {<<: *layer, scissorRect: [1, 0, 1, 2],
           depthStencil: {frontFaceStencil: {depthStencilPassOperation: zero}}}
        - {<<: *layer, scissorRect: [2, 0, 1, 2],
           depthStencil: {frontFaceStencil: {depthStencilPassOperation: replace}}}
        - {<<: *layer, scissorRect: [3, 0, 1, 2],
           depthStencil: {frontFaceStencil: {depthStencilPassOperation: incrementClamp}}}
        - {<<: *layer, scissorRect: [4, 0, 1, 2],
           depthStencil: {frontFaceStencil: {depthStencilPassOperation: decrementClamp}}}
        - {<<: *layer, scissorRect: [5, 0, 1, 2],
           depthStencil: {frontFaceStencil: {depthStencilPassOperation: invert}}}
        - {<<: *layer, scissorRect: [6, 0, 1, 2],
           depthStencil: {frontFaceStencil: {depthStencilPassOperation: incrementWrap}}}
        - {<<: *layer, scissorRect: [7, 0, 1, 2],
           depthStencil: {frontFaceStencil: {depthStencilPassOperation: decrementWrap}}}
  - expect: {texture: both, aspect: stencil,
             values: [[255, 0, 7, 255, 254, 0, 0, 254], [0, 0, 7, 1, 0, 255, 1, 255]]}
  - render:
      colorAttachments: [{texture: target}]
      depthAttachment: {texture: both}
      stencilAttachment: {texture: both, clearStencil: 20}
      draws:
        - {<<: *layer, scissorRect: [0, 0, 1, 2], depthStencil: {frontFaceStencil: *outcomes}}
        - {<<: *layer, scissorRect: [1, 0, 1, 2], stencilReferenceValue: 20,
           depthStencil: {frontFaceStencil: *outcomes}}
        - {<<: *layer, scissorRect: [2, 0, 1, 2],
           depthStencil: {depthCompareFunction: greater, frontFaceStencil: *outcomes}}
        - {<<: *layer, scissorRect: [3, 0, 1, 2], frontFacing: counterClockwise,
           depthStencil: {frontFaceStencil: *outcomes, backFaceStencil: {depthStencilPassOperation: replace}}}
        # 7 and 20 agree in the bit of value 4, and only the low two bits are written.
        - {<<: *layer, scissorRect: [4, 0, 1, 2],
           depthStencil: {frontFaceStencil: {stencilCompareFunction: equal, readMask: 4, writeMask: 3,
                                             depthStencilPassOperation: replace}}}
        # A discarded fragment changes no stencil.
        - {<<: *layer, scissorRect: [5, 0, 3, 2], fragmentFunction: odd_columns,
           depthStencil: {frontFaceStencil: *outcomes}}
        - {<<: *layer, fragmentFunction: color, stencilReferenceValue: 21,
           depthStencil: {frontFaceStencil: {stencilCompareFunction: equal}}}
  - expect: {texture: both, aspect: stencil, at: [0, 1], values: [21, 0, 235, 7, 23, 21, 20, 21]}
  - expect: {texture: target, at: [0, 1], values: [1, 0, 0, 0, 0, 1, 0, 1]}
