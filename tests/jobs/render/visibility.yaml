# A visibility result counts the samples that pass, even if a later draw hides them.
library: common.metal
buffers:
  results: {type: ulong, count: 4, fill: 99}
textures:
  target: {pixelFormat: r32Float, width: 70, height: 10}
  depth: {like: target, pixelFormat: depth32Float}
anchors:
  - &layer {vertexFunction: screen, fragmentFunction: color, vertexCount: 3,
            vertexBuffers: {0: {fields: {depth: 0.5}}}, visibilityResultMode: counting}
steps:
  - render:
      colorAttachments: [{texture: target}]
      depthAttachment: {texture: depth}
      visibilityResultBuffer: results
      draws:
        - *layer
        - {<<: *layer, visibilityResultOffset: 8, fragmentFunction: odd_columns}
        - {<<: *layer, visibilityResultOffset: 16, depthStencil: {depthCompareFunction: greater}}
        - {<<: *layer, visibilityResultOffset: 24, visibilityResultMode: boolean}
  - expect: {buffer: results, at: 0, values: [700, 350, 0]}
  # A boolean result need only be other than zero.
  - expect: {buffer: results, at: 3, values: [351], tolerance: 350}
