# Source: https://github.com/svhawks/ARKitEnvironmentMapper/issues/8
library: reports.metal
textures: {target: {usage: [shaderRead]}}
steps:
  - render:
      colorAttachments: [{texture: target}]
      draws:
        - vertexFunction: place
          fragmentFunction: white
          vertexCount: 3
expectError: {rule: texture-usage}
