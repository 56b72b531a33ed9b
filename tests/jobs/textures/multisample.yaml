# Samples sit at x = 0.375, 0.875, 0.125 and 0.625, so the left half of a pixel has 0 and 2.
library: probes.metal
source: |
  vertex float4 left_half(uint id [[vertex_id]]) {
      return float4(id == 0 ? -9 : 0, id == 1 ? 9 : id == 2 ? -9 : 0, 0, 1);
  }
  fragment float seven() { return 7; }
buffers:
  out: {count: 4}
textures:
  samples: {pixelFormat: r16Float, textureType: type2DMultisample, sampleCount: 4, storageMode: private}
steps:
  - render:
      colorAttachments: [{texture: samples, clearColor: [1, 0, 0, 0]}]
      draws: [{vertexFunction: left_half, fragmentFunction: seven, vertexCount: 3}]
  - compute: {function: read_sample, textures: [samples], threads: 4,
              buffers: [{data: [[0, 0, 0, 0], [0, 0, 1, 0], [0, 0, 2, 0], [0, 0, 3, 0]]}, out]}
  - expect: {buffer: out, values: [7, 1, 7, 1]}
