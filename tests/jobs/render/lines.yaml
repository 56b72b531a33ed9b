# A line has its first pixel and not its last, so a closed strip draws each pixel once. Values are
# interpolated along it.
library: common.metal
textures:
  target: {pixelFormat: r32Float, width: 4, height: 4}
buffers:
  ring: {data: [[0.5, 0.5, 0, 1], [3.5, 0.5, 0, 1], [3.5, 3.5, 0, 1], [0.5, 3.5, 0, 1], [0.5, 0.5, 0, 1]]}
  pair: {data: [[0, 0, 0, 0], [4, 4, 0, 8], [40000, 0.5, 0, 9], [2, 0.5, 0, 9]]}
anchors:
  - &lines {vertexFunction: corners, fragmentFunction: color, vertexBuffers: {0: ring},
            colorAttachments: [{isBlendingEnabled: true, destinationRGBBlendFactor: one}]}
steps:
  - render:
      colorAttachments: [{texture: target}]
      draws: [{<<: *lines, primitiveType: lineStrip, vertexCount: 5}]
  - expect: {texture: target, values: [[1, 1, 1, 1], [1, 0, 0, 1], [1, 0, 0, 1], [1, 1, 1, 1]]}
  - render:
      colorAttachments: [{texture: target}]
      draws: [{<<: *lines, primitiveType: line, vertexCount: 4, vertexBuffers: {0: pair}}]
  - expect: {texture: target, tolerance: 0.01,
             values: [[1, 0, 9, 9], [0, 3, 0, 0], [0, 0, 5, 0], [0, 0, 0, 7]]}
  # Wireframe draws a triangle's edges, and still culls it.
  - render:
      colorAttachments: [{texture: target}]
      draws:
        - {<<: *lines, triangleFillMode: lines, vertexCount: 3, cullMode: back}
        - {<<: *lines, triangleFillMode: lines, vertexCount: 3, vertexStart: 2, cullMode: front}
  - expect: {texture: target, values: [[1, 1, 1, 1], [0, 1, 0, 1], [0, 0, 1, 1], [0, 0, 0, 1]]}
