# Rows, arrays and volumes.
library: probes.metal
buffers:
  out: {count: 32}
textures:
  row: {pixelFormat: r16Float, textureType: type1D, width: 2, data: [1, 3]}
  rows: {pixelFormat: r16Float, textureType: type1DArray, width: 2, arrayLength: 2, data: [[1, 3], [5, 7]]}
  sheets: {pixelFormat: r16Float, textureType: type2DArray, height: 2, arrayLength: 3, data: [[1, 2], [3, 4], [5, 6]]}
  volume: {pixelFormat: r16Float, textureType: type3D, width: 2, height: 2, depth: 2,
           levels: [[0, 1, 2, 3, 4, 5, 6, 7], [20]]}
samplers:
  linear: {minFilter: linear, magFilter: linear}
steps:
  - compute: {function: sample_1d, textures: [row], samplers: [linear], threads: 3,
              buffers: [{data: [0.25, 0.5, 2]}, out]}
  - expect: {buffer: out, at: 0, values: [1, 2, 3], tolerance: 0.01}
  - compute: {function: sample_1d_array, textures: [rows], samplers: [linear], threads: 2,
              buffers: [{data: [[0.5, 0], [0.5, 1]]}, out]}
  - expect: {buffer: out, at: 0, values: [2, 6], tolerance: 0.01}
  - compute: {function: sample_2d_array, textures: [sheets], samplers: [linear], threads: 3,
              buffers: [{data: [[0.5, 0.25, 0], [0.5, 0.5, 1], [0.5, 0.75, 2]]}, out]}
  - expect: {buffer: out, at: 0, values: [1, 3.5, 6], tolerance: 0.01}
  - compute: {function: read_2d_array, textures: [sheets], threads: 2,
              buffers: [{data: [[0, 1, 1, 0], [0, 0, 2, 0]]}, out]}
  - expect: {buffer: out, at: 0, values: [4, 5]}
  - compute: {function: sample_3d, textures: [volume], samplers: [linear], threads: 3,
              buffers: [{data: [[0.75, 0.25, 0.75, 0], [0.5, 0.5, 0.5, 0], [0.25, 0.75, 0.375, 0]]}, out]}
  - expect: {buffer: out, at: 0, values: [5, 3.5, 3], tolerance: 0.02}
  - compute: {function: sample_3d, textures: [volume], samplers: [{rAddressMode: repeat, mipFilter: nearest}], threads: 3,
              buffers: [{data: [[0.25, 0.25, 1.25, 0], [0.25, 0.25, -0.25, 0], [0.5, 0.5, 0.5, 1]]}, out]}
  - expect: {buffer: out, at: 0, values: [0, 4, 20]}
  - compute: {function: read_3d, textures: [volume], threads: 2,
              buffers: [{data: [[1, 0, 1, 0], [0, 0, 0, 1]]}, out]}
  - expect: {buffer: out, at: 0, values: [5, 20]}
