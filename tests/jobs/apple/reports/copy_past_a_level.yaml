# Source: https://github.com/bkaradzic/bgfx/issues/2814
textures: {from: {width: 4, height: 4}, to: {width: 4, height: 4, mipmapLevelCount: 2}}
steps:
  - copy: {from: from, to: to, destinationLevel: 1}
expectError: {rule: texture-range}
