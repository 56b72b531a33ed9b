# Source: https://github.com/KhronosGroup/MoltenVK/issues/2789
library: reports.metal
textures: {target: {width: 4, height: 4}}
steps:
  - render:
      colorAttachments: [{texture: target}]
      draws:
        - vertexFunction: fetch
          fragmentFunction: white
          vertexCount: 3
          vertexDescriptor: {attributes: [{format: float4}], layouts: [{stride: 16}]}
expectError: {rule: attribute-missing}
