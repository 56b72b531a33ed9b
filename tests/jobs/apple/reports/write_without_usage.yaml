# Source: https://github.com/FlexMonkey/ParticleLab/issues/29
library: reports.metal
textures: {image: {usage: [shaderRead, renderTarget]}}
steps:
  - compute: {function: paint, textures: [image], threads: 1}
expectError: {rule: texture-usage}
