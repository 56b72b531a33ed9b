# Source: https://github.com/floooh/sokol/issues/726
textures: {many: {width: 4, height: 4, sampleCount: 4}, one: {width: 8, height: 8}}
steps:
  - render: {colorAttachments: [{texture: many, resolveTexture: one}]}
expectError: {rule: resolve}
