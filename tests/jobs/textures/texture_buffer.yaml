# A texture buffer converts a buffer's elements as a texture would.
library: probes.metal
buffers:
  out: {count: 2}
  memory: {type: uchar, data: [0, 51, 102, 255]}
textures:
  line: {pixelFormat: r8Unorm, textureType: typeTextureBuffer, width: 4, buffer: memory, usage: [shaderRead]}
steps:
  - compute: {function: read_buffer, textures: [line], buffers: [{data: [[1, 0, 0, 0], [3, 0, 0, 0]]}, out], threads: 2}
  - expect: {buffer: out, values: [0.2, 1], tolerance: 1e-6}
