# Source: https://github.com/KhronosGroup/MoltenVK/issues/1579
library: reports.metal
textures: {target: {width: 4, height: 4}}
steps:
  - render:
      colorAttachments: [{texture: target}]
      draws:
        - vertexFunction: place
          fragmentFunction: white
          vertexCount: 3
          depthAttachmentPixelFormat: depth32Float_stencil8
expectError: {rule: pipeline-format}
