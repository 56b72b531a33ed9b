# A depth-only pipeline, with bias = constant * the format's step + scale * the slope, up to a clamp.
library: common.metal
textures:
  depth: {pixelFormat: depth32Float, width: 4, height: 4}
  narrow: {pixelFormat: depth16Unorm, width: 4, height: 4}
buffers:
  # Depth rises by 1/32 a column, and stays between 0.5 and 1, where a float's step is 2^-24.
  ramp: {data: [[0.5, 0, 0.5, 0], [8.5, 0, 0.75, 0], [0.5, 8, 0.5, 0]]}
  passed: {type: ulong, count: 1}
anchors:
  - &ramp {vertexFunction: corners, vertexBuffers: {0: ramp}, vertexCount: 3,
           depthStencil: {isDepthWriteEnabled: true}}
steps:
  - render:
      depthAttachment: {texture: depth}
      draws:
        - {<<: *ramp, scissorRect: [0, 0, 4, 1]}
        - {<<: *ramp, scissorRect: [0, 1, 4, 1], depthBias: {depthBias: 1048576}}
        - {<<: *ramp, scissorRect: [0, 2, 4, 1], depthBias: {slopeScale: -4}}
        - {<<: *ramp, scissorRect: [0, 3, 4, 1], depthBias: {slopeScale: 4, clamp: 0.03125}}
  - expect: {texture: depth, at: [1, 0], size: [1, 4], tolerance: 0.000001,
             values: [0.53125, 0.59375, 0.40625, 0.5625]}
  - render: {depthAttachment: {texture: narrow}, draws: [*ramp]}
  # What was stored compares as equal once it is loaded again.
  - render:
      depthAttachment: {texture: narrow, loadAction: load}
      visibilityResultBuffer: passed
      draws: [{<<: *ramp, depthStencil: {depthCompareFunction: equal}, visibilityResultMode: counting}]
  - expect: {buffer: passed, values: [16]}
  - expect: {texture: narrow, at: [1, 0], values: [0.53125, 0.5625, 0.59375], tolerance: 0.00002}
