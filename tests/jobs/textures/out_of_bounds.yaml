# A read outside gives zeros, with an alpha of 1 if the format has none, and a write there is dropped.
library: probes.metal
buffers:
  out: {count: 32}
textures:
  colour: {width: 2, data: [[1, 1, 1, 1], [1, 1, 1, 1]]}
  red: {pixelFormat: r32Float, data: [5]}
steps:
  - compute: {function: read_rgba, textures: [colour], threads: 4,
              buffers: [{data: [[2, 0, 0, 0], [0, 1, 0, 0], [4000000000, 0, 0, 0], [0, 0, 0, 1]]}, out]}
  - expect: {buffer: out, at: 0, values: [0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0]}
  - compute: {function: read_rgba, textures: [red], threads: 1,
              buffers: [{data: [[1, 0, 0, 0]]}, out]}
  - expect: {buffer: out, at: 0, values: [0, 0, 0, 1]}
  - compute: {function: write_float, textures: [red], threads: 2, buffers: [{data: [[1, 0, 0, 0], [2, 0, 0, 0]]}]}
  - expect: {texture: red, values: [1]}
