# The top-left rule, winding, culling, strips and their restarts.
library: common.metal
textures:
  target: {pixelFormat: r32Float, width: 4, height: 4}
buffers:
  # Every edge passes through pixel centres. Both triangles are clockwise.
  square: {data: [[0.5, 0.5, 0, 1], [3.5, 0.5, 0, 1], [0.5, 3.5, 0, 1],
                  [3.5, 3.5, 0, 10], [0.5, 3.5, 0, 10], [3.5, 0.5, 0, 10]]}
  # Two bands, one pixel high, whose first triangles are clockwise and counter-clockwise.
  bands: {data: [[0, 0, 0, 1], [4, 0, 0, 1], [0, 1, 0, 1], [4, 1, 0, 1],
                 [0, 2, 0, 1], [0, 3, 0, 1], [4, 2, 0, 1], [4, 3, 0, 1]]}
  restarts: {type: ushort, data: [0, 1, 2, 3, 65535, 4, 5, 6, 7]}
  wideRestarts: {type: uint, data: [0, 1, 2, 3, 4294967295, 4294967295, 4, 5, 6, 7]}
anchors:
  - &strip {vertexFunction: corners, fragmentFunction: facing, vertexBuffers: {0: bands},
            primitiveType: triangleStrip, indexBuffer: restarts, indexCount: 9}
steps:
  - render:
      colorAttachments: [{texture: target}]
      draws:
        - {vertexFunction: corners, fragmentFunction: color, vertexBuffers: {0: square},
           vertexCount: 6, colorAttachments: [{isBlendingEnabled: true, destinationRGBBlendFactor: one}]}
  - expect: {texture: target, values: [[1, 1, 1, 0], [1, 1, 10, 0], [1, 10, 10, 0], [0, 0, 0, 0]]}
  - render: {colorAttachments: [{texture: target}], draws: [*strip]}
  - expect: {texture: target, values: [[1, 1, 1, 1], [0, 0, 0, 0], [2, 2, 2, 2], [0, 0, 0, 0]]}
  - render:
      colorAttachments: [{texture: target}]
      draws: [{<<: *strip, cullMode: back, indexBuffer: wideRestarts, indexCount: 10}]
  - expect: {texture: target, values: [[1, 1, 1, 1], [0, 0, 0, 0], [0, 0, 0, 0], [0, 0, 0, 0]]}
  - render:
      colorAttachments: [{texture: target}]
      draws: [{<<: *strip, cullMode: front, frontFacing: counterClockwise}]
  - expect: {texture: target, values: [[2, 2, 2, 2], [0, 0, 0, 0], [0, 0, 0, 0], [0, 0, 0, 0]]}
