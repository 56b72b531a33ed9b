# Module alpha_coverage_pairs. Each pass draws (0.25, 0.5, 0.75, alpha) over (1, 1, 1, 0.25). A
# function that writes memory runs once for each sample, and alpha does not change what it is told.
library: drawing.metal
buffers:
  seen: {type: uint, count: 2}
  bytes: {type: uchar, count: 4}
textures:
  pixel: {width: 1, height: 1}
  samples: {width: 1, height: 1, sampleCount: 4}
  pair: {pixelFormat: rg8Unorm, width: 1, height: 1}
  pair_samples: {pixelFormat: rg8Unorm, width: 1, height: 1, sampleCount: 4}
anchors:
  - &reset {fill: {buffer: seen, value: 0}}
  - &read {copy: {from: pixel, to: bytes}}
  - &one [{texture: pixel, clearColor: &clear [1, 1, 1, 0.25]}]
  - &four [{texture: samples, resolveTexture: pixel, clearColor: *clear}]
  - &off {vertexFunction: cover, fragmentFunction: noted, vertexCount: 3,
          fragmentBuffers: &half {seen: seen, color: {data: [0.25, 0.5, 0.75, 0.5]}}}
  - &on {<<: *off, isAlphaToCoverageEnabled: true}
  - &even {fragmentFunction: noted_and_masked,
           fragmentBuffers: {<<: *half, mask: {type: uint, data: [0x5]}}}
  - &odd {fragmentFunction: noted_and_masked,
          fragmentBuffers: {<<: *half, mask: {type: uint, data: [0xa]}}}
  - &no_alpha {colorAttachments: [{writeMask: [red, green, blue]}]}
  - &blended {colorAttachments: [{isBlendingEnabled: true, sourceRGBBlendFactor: sourceAlpha,
                                  destinationRGBBlendFactor: oneMinusSourceAlpha}]}
  - &ran_four_times {expect: {buffer: seen, values: [4, 0xf]}}
  - &ran_once {expect: {buffer: seen, values: [1, 0x1]}}
  - &untouched {expect: {buffer: bytes, values: [255, 255, 255, 64]}}
  - &covered {expect: {buffer: bytes, values: [64, 128, 191, 128]}}
  - &one_sample {expect: {buffer: bytes, values: [207, 223, 239, 80]}}
  - &two_samples {expect: {buffer: bytes, values: [160, 192, 223, 96]}}
steps:
  # a2c-off-4-alpha-50
  - *reset
  - render: {colorAttachments: *four, draws: [*off]}
  - *read
  - *covered
  - *ran_four_times
  # a2c-on-4-alpha-00
  - *reset
  - render:
      colorAttachments: *four
      draws: [{<<: *on, fragmentBuffers: {seen: seen, color: {data: [0.25, 0.5, 0.75, 0]}}}]
  - *read
  - *untouched
  - *ran_four_times
  # a2c-on-4-alpha-25
  - *reset
  - render:
      colorAttachments: *four
      draws: [{<<: *on, fragmentBuffers: {seen: seen, color: {data: [0.25, 0.5, 0.75, 0.25]}}}]
  - *read
  - expect: {buffer: bytes, values: [207, 223, 239, 64]}
  - *ran_four_times
  # a2c-on-4-alpha-50
  - *reset
  - render: {colorAttachments: *four, draws: [*on]}
  - *read
  - *two_samples
  - *ran_four_times
  # a2c-on-4-alpha-75
  - *reset
  - render:
      colorAttachments: *four
      draws: [{<<: *on, fragmentBuffers: {seen: seen, color: {data: [0.25, 0.5, 0.75, 0.75]}}}]
  - *read
  - expect: {buffer: bytes, values: [112, 160, 207, 159]}
  - *ran_four_times
  # a2c-on-4-alpha-100
  - *reset
  - render:
      colorAttachments: *four
      draws: [{<<: *on, fragmentBuffers: {seen: seen, color: {data: [0.25, 0.5, 0.75, 1]}}}]
  - *read
  - expect: {buffer: bytes, values: [64, 128, 191, 255]}
  - *ran_four_times
  # a2c-on-1-alpha-50
  - *reset
  - render: {colorAttachments: *one, draws: [*on]}
  - *read
  - *untouched
  - *ran_once
  # a2c-off-1-alpha-50
  - *reset
  - render: {colorAttachments: *one, draws: [*off]}
  - *read
  - *covered
  - *ran_once
  # a2c-on-4-alpha-50-mask-no-alpha
  - *reset
  - render: {colorAttachments: *four, draws: [{<<: [*no_alpha, *on]}]}
  - *read
  - expect: {buffer: bytes, values: [160, 192, 223, 64]}
  - *ran_four_times
  # a2c-off-4-alpha-50-shadermask-5
  - *reset
  - render: {colorAttachments: *four, draws: [{<<: [*even, *off]}]}
  - *read
  - *two_samples
  - *ran_four_times
  # a2c-on-4-alpha-50-shadermask-5
  - *reset
  - render: {colorAttachments: *four, draws: [{<<: [*even, *on]}]}
  - *read
  - *one_sample
  - *ran_four_times
  # a2c-on-4-alpha-50-shadermask-a
  - *reset
  - render: {colorAttachments: *four, draws: [{<<: [*odd, *on]}]}
  - *read
  - *one_sample
  - *ran_four_times
  # a2one-off-1-blend-source-alpha
  - *reset
  - render: {colorAttachments: *one, draws: [{<<: [*blended, *off]}]}
  - *read
  - expect: {buffer: bytes, values: [159, 191, 223, 128]}
  - *ran_once
  # a2one-on-1-blend-source-alpha
  - *reset
  - render: {colorAttachments: *one, draws: [{<<: [*blended, *off], isAlphaToOneEnabled: true}]}
  - *read
  - expect: {buffer: bytes, values: [64, 128, 191, 255]}
  - *ran_once
  # a2one-on-1-mask-no-alpha
  - *reset
  - render: {colorAttachments: *one, draws: [{<<: [*no_alpha, *off], isAlphaToOneEnabled: true}]}
  - *read
  - expect: {buffer: bytes, values: [64, 128, 191, 64]}
  - *ran_once
  # a2c-on-4-no-alpha-output
  - render:
      colorAttachments: [{texture: pair_samples, resolveTexture: pair, clearColor: *clear}]
      draws: [{<<: *on, fragmentFunction: red_green}]
  - expect: {texture: pair, values: [0.25, 0.5]}
  # a2c-off-4-no-alpha-output
  - render:
      colorAttachments: [{texture: pair_samples, resolveTexture: pair, clearColor: *clear}]
      draws: [{<<: *off, fragmentFunction: red_green}]
  - expect: {texture: pair, values: [0.25, 0.5]}
