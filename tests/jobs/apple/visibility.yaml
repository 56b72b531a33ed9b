# Module visibility. A word that no draw was told to count into keeps its bytes.
library: drawing.metal
buffers:
  words: {type: ulong, count: 8}
  no_instances: {type: uint, data: [3, 0, 0, 0]}
textures:
  color: {width: 4, height: 4}
  samples: {width: 4, height: 4, sampleCount: 4}
  depth: {pixelFormat: depth32Float, width: 4, height: 4}
anchors:
  - &U 0xaaaaaaaaaaaaaaaa
  - &reset {fill: {buffer: words, value: 0xaa}}
  - &pass {colorAttachments: [{texture: color}], visibilityResultBuffer: words}
  - &cover {vertexFunction: cover, fragmentFunction: white, vertexCount: 3}
  - &boolean {<<: *cover, visibilityResultMode: boolean}
  - &counting {<<: *cover, visibilityResultMode: counting}
  - &nowhere {vertexStart: 3}
  - &no_draw {vertexCount: 0}
  - &occluding {<<: *pass, depthAttachment: {texture: depth, clearDepth: 0.25}}
  - &behind {depthStencil: {depthCompareFunction: less}, visibilityResultOffset: 8}
  - &before {depthStencil: {depthCompareFunction: less}, vertexFunction: cover_at,
             vertexBuffers: {0: {data: [0.125]}}}
steps:
  # visibility-boolean-offsets
  - *reset
  - render:
      <<: *pass
      draws:
        - *boolean
        - {<<: [*nowhere, *boolean], visibilityResultOffset: 24}
        - {<<: [*no_draw, *boolean], visibilityResultOffset: 40}
        - {<<: *cover, visibilityResultOffset: 48}
        - {<<: *boolean, visibilityResultOffset: 56}
        - {<<: *boolean, visibilityResultOffset: 56}
  - expect: {buffer: words, values: [1, *U, *U, 0, *U, 0, *U, 1]}
  - render: {<<: *pass, draws: [{<<: *boolean, visibilityResultOffset: 8}]}
  - expect: {buffer: words, values: [1, 1, *U, 0, *U, 0, *U, 1]}
  # visibility-boolean-revisit-after-covering
  - *reset
  - render:
      <<: *pass
      draws:
        - *boolean
        - {<<: [*nowhere, *boolean], visibilityResultOffset: 8}
        - {<<: [*nowhere, *boolean]}
  - expect: {buffer: words, at: 0, values: [1, 0]}
  # visibility-boolean-revisit-after-nothing
  - *reset
  - render:
      <<: *pass
      draws: [{<<: [*nowhere, *boolean]}, {<<: *boolean, visibilityResultOffset: 8}, *boolean]
  - expect: {buffer: words, at: 0, values: [1, 1]}
  # visibility-boolean-occluded
  - *reset
  - render: {<<: *occluding, draws: [{<<: [*behind, *boolean]}, {<<: [*before, *boolean]}]}
  - expect: {buffer: words, at: 0, values: [1, 0]}
  # visibility-boolean-indirect-no-instances
  - *reset
  - render: {<<: *pass, draws: [{<<: *boolean, vertexCount: null, indirectBuffer: no_instances}]}
  - expect: {buffer: words, at: 0, values: [0]}
  # visibility-counting-offsets
  - *reset
  - render:
      <<: *pass
      draws:
        - *counting
        - {<<: [*nowhere, *counting], visibilityResultOffset: 8}
        - {<<: *counting, visibilityResultOffset: 16}
        - {<<: *counting, visibilityResultOffset: 16}
        - {<<: *counting, visibilityResultOffset: 24, instanceCount: 3}
        - {<<: [*no_draw, *counting], visibilityResultOffset: 32}
        - {<<: *boolean, visibilityResultOffset: 40}
        - *cover
  - expect: {buffer: words, values: [16, 0, 32, 48, 0, 1, *U, *U]}
  # visibility-counting-occluded
  - *reset
  - render: {<<: *occluding, draws: [{<<: [*behind, *counting]}, {<<: [*before, *counting]}]}
  - expect: {buffer: words, at: 0, values: [16, 0]}
  # visibility-counting-revisit
  - *reset
  - render: {<<: *pass, draws: [*counting, {<<: *counting, visibilityResultOffset: 8}, *counting]}
  - expect: {buffer: words, at: 0, values: [32, 16]}
  # visibility-counting-revisit-after-disabled
  - *reset
  - render: {<<: *pass, draws: [*counting, *cover, *counting]}
  - expect: {buffer: words, at: 0, values: [32, *U]}
  # visibility-counting-four-samples
  - *reset
  - render:
      <<: *pass
      colorAttachments: [{texture: samples, storeAction: dontCare}]
      draws: [*counting]
  - expect: {buffer: words, at: 0, values: [64]}
  # visibility-disabled-reset
  - *reset
  - render: {<<: *pass, draws: [*cover]}
  - render: {<<: *pass, draws: [*cover, {<<: *cover, visibilityResultOffset: 8}]}
  - expect: {buffer: words, at: 0, values: [*U, *U]}
