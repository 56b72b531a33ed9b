# Depth textures. A comparison has the reference on its left, and comes before the filter.
library: probes.metal
buffers:
  out: {count: 32}
textures:
  depth: {pixelFormat: depth32Float, storageMode: private, width: 2, height: 2, data: [0.25, 0.5, 0.75, 1]}
  narrow: {pixelFormat: depth16Unorm, storageMode: private, data: [0.2]}
  cube: {pixelFormat: depth32Float, storageMode: private, textureType: typeCube, data: [1, 0, 1, 1, 1, 1]}
  sheets: {pixelFormat: depth32Float, storageMode: private, textureType: type2DArray, arrayLength: 2, data: [0, 1]}
steps:
  - compute: {function: sample_depth, textures: [depth], samplers: [{}], threads: 1,
              buffers: [{data: [[0.75, 0.25]]}, out]}
  - expect: {buffer: out, at: 0, values: [0.5]}
  # One may also be bound as a plain texture.
  - compute: {function: sample_2d, textures: [narrow], samplers: [{}], threads: 1,
              buffers: [{data: [[0.5, 0.5]]}, out]}
  - expect: {buffer: out, at: 0, values: [0.2], tolerance: 1e-05}
  - compute: {function: compare_depth, textures: [depth], samplers: [{compareFunction: less}], threads: 3,
              buffers: [{data: [[0.75, 0.25, 0.4], [0.75, 0.25, 0.5], [0.75, 0.25, 0.6]]}, out]}
  - expect: {buffer: out, at: 0, values: [1, 0, 0]}
  - compute: {function: compare_depth, textures: [depth], samplers: [{compareFunction: lessEqual}], threads: 3,
              buffers: [{data: [[0.75, 0.25, 0.4], [0.75, 0.25, 0.5], [0.75, 0.25, 0.6]]}, out]}
  - expect: {buffer: out, at: 0, values: [1, 1, 0]}
  - compute: {function: compare_depth, textures: [depth], samplers: [{compareFunction: equal}], threads: 3,
              buffers: [{data: [[0.75, 0.25, 0.4], [0.75, 0.25, 0.5], [0.75, 0.25, 0.6]]}, out]}
  - expect: {buffer: out, at: 0, values: [0, 1, 0]}
  - compute: {function: compare_depth, textures: [depth], samplers: [{compareFunction: notEqual}], threads: 3,
              buffers: [{data: [[0.75, 0.25, 0.4], [0.75, 0.25, 0.5], [0.75, 0.25, 0.6]]}, out]}
  - expect: {buffer: out, at: 0, values: [1, 0, 1]}
  - compute: {function: compare_depth, textures: [depth], samplers: [{compareFunction: greater}], threads: 3,
              buffers: [{data: [[0.75, 0.25, 0.4], [0.75, 0.25, 0.5], [0.75, 0.25, 0.6]]}, out]}
  - expect: {buffer: out, at: 0, values: [0, 0, 1]}
  - compute: {function: compare_depth, textures: [depth], samplers: [{compareFunction: greaterEqual}], threads: 3,
              buffers: [{data: [[0.75, 0.25, 0.4], [0.75, 0.25, 0.5], [0.75, 0.25, 0.6]]}, out]}
  - expect: {buffer: out, at: 0, values: [0, 1, 1]}
  - compute: {function: compare_depth, textures: [depth], samplers: [{compareFunction: always}], threads: 3,
              buffers: [{data: [[0.75, 0.25, 0.4], [0.75, 0.25, 0.5], [0.75, 0.25, 0.6]]}, out]}
  - expect: {buffer: out, at: 0, values: [1, 1, 1]}
  - compute: {function: compare_depth, textures: [depth], samplers: [{compareFunction: never}], threads: 3,
              buffers: [{data: [[0.75, 0.25, 0.4], [0.75, 0.25, 0.5], [0.75, 0.25, 0.6]]}, out]}
  - expect: {buffer: out, at: 0, values: [0, 0, 0]}
  - compute: {function: compare_depth, textures: [depth], samplers: [{compareFunction: less, minFilter: linear, magFilter: linear}], threads: 2,
              buffers: [{data: [[0.5, 0.5, 0.3], [0.5, 0.375, 0.6]]}, out]}
  - expect: {buffer: out, at: 0, values: [0.75, 0.25], tolerance: 0.01}
  - compute: {function: gather_compared, textures: [depth], samplers: [{compareFunction: less}], threads: 1,
              buffers: [{data: [[0.5, 0.5, 0.6]]}, out]}
  - expect: {buffer: out, at: 0, values: [1, 1, 0, 0]}
  - compute: {function: compare_depth_cube, textures: [cube], samplers: [{compareFunction: less}], threads: 2,
              buffers: [{data: [[1, 0, 0, 0.5], [-1, 0, 0, 0.5]]}, out]}
  - expect: {buffer: out, at: 0, values: [1, 0]}
  - compute: {function: compare_depth_array, textures: [sheets], samplers: [{compareFunction: less}], threads: 2,
              buffers: [{data: [[0.5, 0.5, 0, 0.5], [0.5, 0.5, 1, 0.5]]}, out]}
  - expect: {buffer: out, at: 0, values: [0, 1]}
