# The level of detail, explicit and from gradients. Each level holds its own number.
library: probes.metal
buffers:
  out: {count: 32}
textures:
  chain: {pixelFormat: r16Float, width: 4, height: 4,
          levels: [[0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0], [1, 1, 1, 1], [2]]}
  ramp: {pixelFormat: r16Float, width: 2, data: [0, 1]}
samplers:
  trilinear: {minFilter: linear, magFilter: linear, mipFilter: linear}
steps:
  - compute: {function: sample_level, textures: [chain], samplers: [trilinear], threads: 4,
              buffers: [{data: [[0.5, 0.5, -1], [0.5, 0.5, 0.25], [0.5, 0.5, 1.5], [0.5, 0.5, 9]]}, out]}
  - expect: {buffer: out, at: 0, values: [0, 0.25, 1.5, 2], tolerance: 0.01}
  - compute: {function: sample_level, textures: [chain], samplers: [{mipFilter: nearest}], threads: 3,
              buffers: [{data: [[0.5, 0.5, 0.4], [0.5, 0.5, 0.6], [0.5, 0.5, 1.6]]}, out]}
  - expect: {buffer: out, at: 0, values: [0, 1, 2]}
  # Without a mip filter there is only level 0.
  - compute: {function: sample_level, textures: [chain], samplers: [{}], threads: 1,
              buffers: [{data: [[0.5, 0.5, 2]]}, out]}
  - expect: {buffer: out, at: 0, values: [0]}
  - compute: {function: sample_level, textures: [chain], samplers: [{mipFilter: linear, lodMinClamp: 0.5, lodMaxClamp: 1.25}], threads: 2,
              buffers: [{data: [[0.5, 0.5, 0], [0.5, 0.5, 2]]}, out]}
  - expect: {buffer: out, at: 0, values: [0.5, 1.25], tolerance: 0.01}
  - compute: {function: sample_level, textures: [chain], samplers: [{mipFilter: linear, lodMaxClamp: 0}], threads: 1,
              buffers: [{data: [[0.5, 0.5, 2]]}, out]}
  - expect: {buffer: out, at: 0, values: [0]}
  # The level is log2 of the longer gradient, in texels.
  - compute: {function: sample_gradient, textures: [chain], samplers: [trilinear], threads: 4,
              buffers: [{data: [[0.25, 0, 0, 0.25], [0.5, 0, 0, 0.25], [0, 0.25, 0, 1], [0.5, 0.5, 0, 0]]}, out]}
  - expect: {buffer: out, at: 0, values: [0, 1, 2, 1.5], tolerance: 0.1}
  # The level of detail chooses between the two filters, even with one level.
  - compute: {function: sample_level, textures: [ramp], samplers: [{magFilter: linear, mipFilter: nearest}], threads: 2,
              buffers: [{data: [[0.625, 0.5, 0], [0.625, 0.5, 1]]}, out]}
  - expect: {buffer: out, at: 0, values: [0.75, 1], tolerance: 0.01}
  - compute: {function: read_rgba, textures: [chain], threads: 2,
              buffers: [{data: [[1, 1, 0, 1], [0, 0, 0, 2]]}, out]}
  - expect: {buffer: out, at: 0, values: [1, 0, 0, 1, 2, 0, 0, 1]}
