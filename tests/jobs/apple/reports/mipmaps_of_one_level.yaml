# Source: https://github.com/rive-app/rive-runtime/issues/30
textures: {image: {width: 4, height: 4}}
steps:
  - generateMipmaps: image
expectError: {rule: mipmap-generation}
