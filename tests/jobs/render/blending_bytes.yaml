# In a normalised format the source is clamped first, sRGB is blended as light, and BGRA keeps its
# channels apart.
library: common.metal
textures:
  plain: {pixelFormat: bgra8Unorm, width: 19, height: 5}
  light: {like: plain, pixelFormat: bgra8Unorm_srgb}
anchors:
  - &over
    vertexFunction: screen
    fragmentFunction: color
    vertexCount: 3
    vertexBuffers: {0: {fields: {color: [3, 0, -1, 0.5]}}}
    colorAttachments:
      - {isBlendingEnabled: true, sourceRGBBlendFactor: sourceAlpha,
         destinationRGBBlendFactor: oneMinusSourceAlpha}
steps:
  - render: {colorAttachments: [{texture: plain, clearColor: [0, 0.4, 0.8, 1]}], draws: [*over]}
  - expect: {texture: plain, every: [0.5, 0.2, 0.4, 0.5], tolerance: 0.004}
  - render: {colorAttachments: [{texture: light, clearColor: [0, 0, 1, 1]}], draws: [*over]}
  - expect: {texture: light, every: [0.7354, 0, 0.7354, 0.5], tolerance: 0.004}
  - render:
      colorAttachments: [{texture: plain, clearColor: [0, 0.4, 0.8, 1]}]
      draws: [{<<: *over, colorAttachments: [{writeMask: [red]}]}]
  - expect: {texture: plain, every: [1, 0.4, 0.8, 1], tolerance: 0.004}
  # A sum above one saturates.
  - render:
      colorAttachments: [{texture: plain, clearColor: [0.6, 0.4, 0.8, 0.8]}]
      draws:
        - <<: *over
          colorAttachments:
            - {isBlendingEnabled: true, destinationRGBBlendFactor: one, destinationAlphaBlendFactor: one}
  - expect: {texture: plain, every: [1, 0.4, 0.8, 1], tolerance: 0.001}
