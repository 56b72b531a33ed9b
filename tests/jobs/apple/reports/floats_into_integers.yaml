# Source: https://github.com/KhronosGroup/MoltenVK/issues/1779
library: reports.metal
textures: {target: {pixelFormat: rgba16Uint}}
steps:
  - render:
      colorAttachments: [{texture: target}]
      draws:
        - vertexFunction: place
          fragmentFunction: white
          vertexCount: 3
expectError: {rule: color-type}
