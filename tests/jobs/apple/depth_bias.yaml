# A golden image of schwa/MetalSprockets, and the probes of an M3 Max in steelbrain/metal2vulkan.
library: drawing.metal
textures:
  color: {pixelFormat: r8Unorm, width: 2, height: 1}
  depth: {pixelFormat: depth32Float, width: 2, height: 1}
  narrow: {pixelFormat: depth16Unorm, width: 4, height: 1}
buffers:
  codes: {type: ushort, count: 4}
anchors:
  - &cover {vertexFunction: cover, fragmentFunction: white, vertexCount: 3}
  - &code_100 {vertexFunction: cover_at, vertexBuffers: {0: {data: [0.0015259]}}, vertexCount: 3,
               depthStencil: {isDepthWriteEnabled: true}}
steps:
  # A biased depth is rounded toward zero, so a thousandth of a step wins against its own plane.
  - render:
      colorAttachments: [{texture: color}]
      depthAttachment: {texture: depth, clearDepth: 0.5}
      draws:
        - {<<: *cover, scissorRect: [0, 0, 1, 1], depthBias: -0.001,
           depthStencil: {depthCompareFunction: less}}
        - {<<: *cover, scissorRect: [1, 0, 1, 1], depthBias: 0.9,
           depthStencil: {depthCompareFunction: equal}}
  - expect: {texture: color, values: [1, 1]}
  # A 16-bit depth moves one step further than it is told, even by a slope that is flat.
  - render:
      depthAttachment: {texture: narrow}
      draws:
        - {<<: *code_100, scissorRect: [0, 0, 1, 1]}
        - {<<: *code_100, scissorRect: [1, 0, 1, 1], depthBias: 8}
        - {<<: *code_100, scissorRect: [2, 0, 1, 1], depthBias: -8}
        - {<<: *code_100, scissorRect: [3, 0, 1, 1], depthBias: {slopeScale: 1}}
  - copy: {from: narrow, to: codes}
  - expect: {buffer: codes, values: [100, 109, 91, 101]}
