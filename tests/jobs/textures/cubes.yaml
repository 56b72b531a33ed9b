# Faces run +x, -x, +y, -y, +z, -z. A texel here is ten times its face, plus its place in reading order.
library: probes.metal
buffers:
  out: {count: 32}
textures:
  cube: {pixelFormat: r16Float, textureType: typeCube, width: 2, height: 2,
         data: [[0, 1, 2, 3], [10, 11, 12, 13], [20, 21, 22, 23], [30, 31, 32, 33], [40, 41, 42, 43], [50, 51, 52, 53]]}
  cubes: {pixelFormat: r16Float, textureType: typeCubeArray, arrayLength: 2, data: [0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11]}
samplers:
  linear: {minFilter: linear, magFilter: linear}
steps:
  # The upper right texel of each face.
  - compute: {function: sample_cube, textures: [cube], samplers: [{}], threads: 6,
              buffers: [{data: [[2, 1, -1], [-2, 1, 1], [1, 2, -1], [1, -2, 1], [1, 1, 2], [-1, 1, -2]]}, out]}
  - expect: {buffer: out, at: 0, values: [1, 11, 21, 31, 41, 51]}
  # Filtering crosses edges: the second is the mean of 0, 2, 41 and 43, the third of 22, 23, 40 and 41.
  - compute: {function: sample_cube, textures: [cube], samplers: [linear], threads: 3,
              buffers: [{data: [[0, 0, 1], [1, 0, 1], [0, 1, 1]]}, out]}
  - expect: {buffer: out, at: 0, values: [41.5, 21.5, 31.5], tolerance: 0.1}
  - compute: {function: read_cube, textures: [cube], threads: 1,
              buffers: [{data: [[0, 1, 3, 0]]}, out]}
  - expect: {buffer: out, at: 0, values: [32]}
  - compute: {function: sample_cube_array, textures: [cubes], samplers: [{}], threads: 3,
              buffers: [{data: [[0, 1, 0, 0], [0, 1, 0, 1], [0, 0, -1, 1]]}, out]}
  - expect: {buffer: out, at: 0, values: [2, 8, 11]}
