# Source: https://github.com/KhronosGroup/MoltenVK/pull/35
library: reports.metal
textures: {target: {width: 4, height: 4}}
steps:
  - render:
      colorAttachments: [{texture: target}]
      draws:
        - vertexFunction: place
          fragmentFunction: white
          vertexCount: 3
          depthStencil: {depthCompareFunction: less}
expectError: {rule: attachment-missing}
