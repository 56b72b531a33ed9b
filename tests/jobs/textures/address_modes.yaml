# Each address mode, at the centres of texels -2, -1, 1, 4, 5 and 8 of a row of four.
library: probes.metal
buffers:
  out: {count: 32}
textures:
  row: {pixelFormat: r16Float, width: 4, data: [2, 3, 4, 5]}
  column: {pixelFormat: r16Float, height: 4, data: [2, 3, 4, 5]}
  colour: {data: [1, 1, 1, 1]}
steps:
  - compute: {function: sample_2d, textures: [row], samplers: [{sAddressMode: clampToEdge}], threads: 6,
              buffers: [{data: [[-0.375, 0.5], [-0.125, 0.5], [0.375, 0.5], [1.125, 0.5], [1.375, 0.5], [2.125, 0.5]]}, out]}
  - expect: {buffer: out, at: 0, values: [2, 2, 3, 5, 5, 5]}
  - compute: {function: sample_2d, textures: [row], samplers: [{sAddressMode: repeat}], threads: 6,
              buffers: [{data: [[-0.375, 0.5], [-0.125, 0.5], [0.375, 0.5], [1.125, 0.5], [1.375, 0.5], [2.125, 0.5]]}, out]}
  - expect: {buffer: out, at: 0, values: [4, 5, 3, 2, 3, 2]}
  - compute: {function: sample_2d, textures: [row], samplers: [{sAddressMode: mirrorRepeat}], threads: 6,
              buffers: [{data: [[-0.375, 0.5], [-0.125, 0.5], [0.375, 0.5], [1.125, 0.5], [1.375, 0.5], [2.125, 0.5]]}, out]}
  - expect: {buffer: out, at: 0, values: [3, 2, 3, 5, 4, 2]}
  - compute: {function: sample_2d, textures: [row], samplers: [{sAddressMode: mirrorClampToEdge}], threads: 6,
              buffers: [{data: [[-0.375, 0.5], [-0.125, 0.5], [0.375, 0.5], [1.125, 0.5], [1.375, 0.5], [2.125, 0.5]]}, out]}
  - expect: {buffer: out, at: 0, values: [3, 2, 3, 5, 5, 5]}
  - compute: {function: sample_2d, textures: [row], samplers: [{sAddressMode: clampToZero}], threads: 6,
              buffers: [{data: [[-0.375, 0.5], [-0.125, 0.5], [0.375, 0.5], [1.125, 0.5], [1.375, 0.5], [2.125, 0.5]]}, out]}
  - expect: {buffer: out, at: 0, values: [0, 0, 3, 0, 0, 0]}
  - compute: {function: sample_2d, textures: [row], samplers: [{sAddressMode: clampToBorderColor, borderColor: opaqueWhite}], threads: 6,
              buffers: [{data: [[-0.375, 0.5], [-0.125, 0.5], [0.375, 0.5], [1.125, 0.5], [1.375, 0.5], [2.125, 0.5]]}, out]}
  - expect: {buffer: out, at: 0, values: [1, 1, 3, 1, 1, 1]}
  # Each axis has a mode of its own.
  - compute: {function: sample_2d, textures: [column], samplers: [{tAddressMode: repeat}], threads: 2,
              buffers: [{data: [[0.5, -0.125], [0.5, 1.375]]}, out]}
  - expect: {buffer: out, at: 0, values: [5, 3]}
  # At an edge, a linear filter takes half from beyond it.
  - compute: {function: sample_2d, textures: [row], samplers: [{sAddressMode: repeat, minFilter: linear, magFilter: linear}], threads: 2,
              buffers: [{data: [[0, 0.5], [1, 0.5]]}, out]}
  - expect: {buffer: out, at: 0, values: [3.5, 3.5], tolerance: 0.01}
  - compute: {function: sample_2d, textures: [row], samplers: [{sAddressMode: clampToZero, minFilter: linear, magFilter: linear}], threads: 2,
              buffers: [{data: [[0, 0.5], [1, 0.5]]}, out]}
  - expect: {buffer: out, at: 0, values: [1, 2.5], tolerance: 0.01}
  # Zero has an alpha of 1 only where the format has no alpha.
  - compute: {function: sample_rgba, textures: [colour], samplers: [{sAddressMode: clampToZero}], threads: 1,
              buffers: [{data: [[2, 0.5]]}, out]}
  - expect: {buffer: out, at: 0, values: [0, 0, 0, 0]}
  - compute: {function: sample_rgba, textures: [row], samplers: [{sAddressMode: clampToZero}], threads: 1,
              buffers: [{data: [[2, 0.5]]}, out]}
  - expect: {buffer: out, at: 0, values: [0, 0, 0, 1]}
  - compute: {function: sample_rgba, textures: [colour], samplers: [{sAddressMode: clampToBorderColor, borderColor: opaqueBlack}], threads: 1,
              buffers: [{data: [[2, 0.5]]}, out]}
  - expect: {buffer: out, at: 0, values: [0, 0, 0, 1]}
