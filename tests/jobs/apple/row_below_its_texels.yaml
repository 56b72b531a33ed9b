# Source: the module buffer_textures. Metal's driver ends the process.
buffers: {memory: {type: uchar, count: 4096}}
textures:
  line: {textureType: typeTextureBuffer, pixelFormat: rgba8Uint, width: 16, buffer: memory, bufferBytesPerRow: 63}
steps: []
expectError: {rule: texel-layout}
