# Nearest and linear filters, offsets, pixel coordinates and gathers, on a 2x2 texture.
library: probes.metal
buffers:
  out: {count: 32}
textures:
  square: {pixelFormat: rg16Float, width: 2, height: 2, data: [[0, 10], [1, 11], [2, 12], [3, 13]]}
  whole: {pixelFormat: r16Uint, width: 2, data: [7, 60000]}
  encoded: {pixelFormat: rgba8Unorm_srgb, width: 2, data: [[0, 0.502, 0, 0], [1, 0.502, 0, 1]]}
samplers:
  linear: {minFilter: linear, magFilter: linear}
steps:
  # v = 0 is the first row.
  - compute: {function: sample_2d, textures: [square], samplers: [{}], threads: 4,
              buffers: [{data: [[0.49, 0.49], [0.51, 0.49], [0.49, 0.51], [0.51, 0.51]]}, out]}
  - expect: {buffer: out, at: 0, values: [0, 1, 2, 3]}
  - compute: {function: sample_2d, textures: [square], samplers: [linear], threads: 4,
              buffers: [{data: [[0.25, 0.25], [0.5, 0.25], [0.375, 0.625], [0.5, 0.5]]}, out]}
  - expect: {buffer: out, at: 0, values: [0, 0.5, 1.75, 1.5], tolerance: 0.01}
  - compute: {function: sample_half, textures: [square], samplers: [linear], threads: 1,
              buffers: [{data: [[0.375, 0.625]]}, out]}
  - expect: {buffer: out, at: 0, values: [1.75], tolerance: 0.01}
  - compute: {function: sample_2d, textures: [square], samplers: [{minFilter: linear, magFilter: linear, normalizedCoordinates: false}], threads: 2,
              buffers: [{data: [[1.5, 0.5], [1, 1.5]]}, out]}
  - expect: {buffer: out, at: 0, values: [1, 2.5], tolerance: 0.01}
  - compute: {function: sample_uint, textures: [whole], samplers: [{}], threads: 2,
              buffers: [{data: [[0.25, 0.5], [0.75, 0.5]]}, out]}
  - expect: {buffer: out, at: 0, values: [7, 60000]}
  - compute: {function: sample_offset, textures: [square], samplers: [{}], threads: 3,
              buffers: [{data: [[0.25, 0.25, 1, 0], [0.75, 0.75, -1, -1], [0.25, 0.25, 7, 7]]}, out]}
  - expect: {buffer: out, at: 0, values: [1, 0, 3]}
  # A gather runs anticlockwise from the lower left.
  - compute: {function: gather_rgba, textures: [square], samplers: [{}], threads: 1,
              buffers: [{data: [[0.5, 0.5]]}, out]}
  - expect: {buffer: out, at: 0, values: [2, 3, 1, 0]}
  - compute: {function: gather_green, textures: [square], samplers: [{}], threads: 2,
              buffers: [{data: [[0.5, 0.5], [1, 0]]}, out]}
  - expect: {buffer: out, at: 0, values: [12, 13, 11, 10, 11, 11, 11, 11]}
  # sRGB is decoded before filtering, and alpha is not decoded.
  - compute: {function: sample_rgba, textures: [encoded], samplers: [linear], threads: 1,
              buffers: [{data: [[0.5, 0.5]]}, out]}
  - expect: {buffer: out, at: 0, values: [0.5, 0.216, 0, 0.5], tolerance: 0.005}
