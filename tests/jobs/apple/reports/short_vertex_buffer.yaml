# Source: https://github.com/DiligentGraphics/DiligentSamples/issues/229
library: reports.metal
textures: {target: {width: 4, height: 4}}
steps:
  - render:
      colorAttachments: [{texture: target}]
      draws:
        - vertexFunction: fetch
          fragmentFunction: white
          vertexCount: 3
          vertexDescriptor:
            attributes: [{format: float4}, {format: float4, offset: 16}]
            layouts: [{stride: 32}]
          vertexBuffers: [{data: [0, 0, 0, 1]}]
expectError: {rule: buffer-too-short}
