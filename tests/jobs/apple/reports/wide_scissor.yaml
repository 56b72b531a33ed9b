# Source: https://github.com/KhronosGroup/MoltenVK/issues/16
library: reports.metal
textures: {target: {width: 4, height: 4}}
steps:
  - render:
      colorAttachments: [{texture: target}]
      draws:
        - vertexFunction: place
          fragmentFunction: white
          vertexCount: 3
          scissorRect: [0, 0, 5, 1]
expectError: {rule: scissor}
