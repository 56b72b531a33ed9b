# Source: https://github.com/google/filament/issues/5061
library: reports.metal
textures: {target: {width: 4, height: 4}}
steps:
  - render:
      colorAttachments: [{texture: target}]
      draws:
        - vertexFunction: morph
          fragmentFunction: white
          vertexCount: 3
expectError: {rule: unbound-argument}
