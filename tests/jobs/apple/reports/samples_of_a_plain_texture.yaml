# Source: https://github.com/floooh/sokol/issues/48
textures: {image: {textureType: type2D, sampleCount: 4}}
steps: []
expectError: {rule: texture-type}
