# Textures whose texels are the bytes of a buffer. Rows and offsets are multiples of 256 bytes.
library: probes.metal
buffers:
  out: {count: 4}
  memory: {count: 192, fill: 1}
  marks: {data: [7, 8]}
textures:
  rows: {pixelFormat: r32Float, width: 2, height: 2, buffer: memory, bufferOffset: 256, bufferBytesPerRow: 256}
steps:
  - copy: {from: marks, to: memory, destinationOffset: 512}
  - compute: {function: read_rgba, textures: [rows], buffers: [{data: [1, 1, 0, 0]}, out], threads: 1}
  - expect: {buffer: out, values: [8, 0, 0, 1]}
  - compute: {function: write_float, textures: [rows], buffers: [{data: [5, 0, 0, 0]}], threads: 1}
  - expect: {buffer: memory, at: 63, values: [1, 5, 1]}
