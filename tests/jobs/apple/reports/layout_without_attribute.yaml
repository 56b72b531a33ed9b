# Source: https://github.com/hugoam/two/issues/7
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
            layouts: {0: {stride: 32}, 2: {stride: 4}}
          vertexBuffers: [{data: [0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0]}]
expectError: {rule: vertex-layout}
