# Deferred shading in one pass. The first draw fills a G-buffer, and each light then reads it from
# tile memory. It is memoryless, so only the lit picture is ever stored.
library: deferred.metal

anchors:
  - &light
    vertexFunction: cover
    fragmentFunction: illuminate
    vertexCount: 3
    colorAttachments:
      - {isBlendingEnabled: true, destinationRGBBlendFactor: one, destinationAlphaBlendFactor: one}
      - {writeMask: []}
      - {writeMask: []}

textures:
  lit: {pixelFormat: rgba16Float, width: 256, height: 256}
  albedo: {like: lit, pixelFormat: rgba8Unorm, storageMode: memoryless}
  normal: {like: lit, storageMode: memoryless}

steps:
  - render:
      colorAttachments: [{texture: lit}, {texture: albedo}, {texture: normal}]
      draws:
        - {vertexFunction: cover, fragmentFunction: ball, vertexCount: 3, colorAttachments: [{writeMask: []}]}
        - {<<: *light, fragmentBuffers: [fields: {direction: [-4, 0, 3], colour: [2, 1, 0]}]}
        - {<<: *light, fragmentBuffers: [fields: {direction: [0, 3, 4], colour: [0, 0, 1]}]}
  # 256 x 256 texels of 8 bytes.
  - expect: {counter: bytesStored, value: 524288}
  # The centre faces +z, so it takes 3/5 of the first light and 4/5 of the second.
  - expect: {texture: lit, at: [128, 128], values: [0.6, 0.3, 0.4, 1], tolerance: 0.01}
