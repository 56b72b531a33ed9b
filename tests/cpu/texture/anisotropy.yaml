# The CPU device takes as many samples as the longer gradient is times the shorter, up to the
# sampler's limit, and spaces them evenly along the longer one. Vulkan leaves all that to the driver.
library: ../../jobs/textures/probes.metal
buffers:
  out: {count: 4}
textures:
  row: {pixelFormat: r32Float, width: 8, height: 1, data: &powers [1, 2, 4, 8, 16, 32, 64, 128]}
  column: {pixelFormat: r32Float, width: 1, height: 8, data: *powers}
  chain: {pixelFormat: r16Float, width: 4, height: 4,
          levels: [[0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0], [1, 1, 1, 1], [2]]}
samplers:
  two: &two {minFilter: linear, magFilter: linear, mipFilter: linear, maxAnisotropy: 2}
  sixteen: {<<: *two, maxAnisotropy: 16}
steps:
  # Gradients of 1, 4, 6 and 8 texels give the mean of that many texels around the centre.
  - compute: {function: sample_gradient, textures: [row], samplers: [sixteen], threads: 4,
              buffers: [{data: [[0.125, 0, 0, 0], [0.5, 0, 0, 0], [0, 0, 0.75, 0], [-1, 0, 0, 0]]}, out]}
  - expect: {buffer: out, values: [12, 15, 21, 31.875], tolerance: 0.0001}
  - compute: {function: sample_gradient, textures: [column], samplers: [sixteen], threads: 4,
              buffers: [{data: [[0, 0.125, 0, 0], [0, 0.5, 0, 0], [0, 0, 0, 0.75], [0, -1, 0, 0]]}, out]}
  - expect: {buffer: out, values: [12, 15, 21, 31.875], tolerance: 0.0001}
  # Two samples along six texels fall on the centres of texels 2 and 5.
  - compute: {function: sample_gradient, textures: [row], samplers: [two], threads: 1,
              buffers: [{data: [[0.75, 0, 0, 0]]}, out]}
  - expect: {buffer: out, at: 0, values: [18], tolerance: 0.0001}
  # The level is log2 of the longer gradient over the number of samples. Each holds its own number.
  - compute: {function: sample_gradient, textures: [chain], samplers: [sixteen], threads: 3,
              buffers: [{data: [[1, 0, 0, 0.25], [2, 0, 0, 0.5], [1, 0, 0, 1]]}, out]}
  - expect: {buffer: out, at: 0, values: [0, 1, 2], tolerance: 0.01}
  - compute: {function: sample_gradient, textures: [chain], samplers: [two], threads: 1,
              buffers: [{data: [[1, 0, 0, 0.25]]}, out]}
  - expect: {buffer: out, at: 0, values: [1], tolerance: 0.01}
