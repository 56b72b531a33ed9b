# The viewport, its depth range and the scissor; clipping against clamping at the near and far planes.
library: common.metal
textures:
  target: {pixelFormat: r32Float, width: 4, height: 4}
  depth: {pixelFormat: depth32Float, width: 4, height: 4}
buffers:
  # Depth is -0.25, 0.25, 0.75 and 1.25 in the four columns.
  ramp: {data: [[0, 0, -0.5, 1], [8, 0, 3.5, 1], [0, 8, -0.5, 1]]}
anchors:
  - &ramp {vertexFunction: corners, fragmentFunction: color, vertexBuffers: {0: ramp}, vertexCount: 3,
           depthStencil: {isDepthWriteEnabled: true}}
steps:
  - render:
      colorAttachments: [{texture: target}]
      draws:
        - vertexFunction: screen
          fragmentFunction: depth_seen
          vertexBuffers: {layer: {fields: {depth: 0.5}}}
          vertexCount: 3
          viewport: [1, 0, 2, 3, 0.5, 1]
          scissorRect: [0, 1, 4, 3]
  - expect: {texture: target, values: [[0, 0, 0, 0], [0, 0.75, 0.75, 0], [0, 0.75, 0.75, 0], [0, 0, 0, 0]]}
  - render:
      colorAttachments: [{texture: target}]
      depthAttachment: {texture: depth, clearDepth: 0.5}
      draws: [*ramp]
  - expect: {texture: target, at: [0, 2], values: [0, 1, 1, 0], tolerance: 0.000001}
  - expect: {texture: depth, at: [0, 2], values: [0.5, 0.25, 0.75, 0.5], tolerance: 0.000001}
  - render:
      colorAttachments: [{texture: target}]
      depthAttachment: {texture: depth, clearDepth: 0.5}
      draws: [{<<: *ramp, depthClipMode: clamp}]
  - expect: {texture: depth, at: [0, 2], values: [0, 0.25, 0.75, 1], tolerance: 0.000001}
