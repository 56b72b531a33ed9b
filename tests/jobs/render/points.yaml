# A point is a square of its size, whose point coordinates run from the top left.
source: |
  #include <metal_stdlib>
  using namespace metal;
  struct Point { float4 position [[position]]; float size [[point_size]]; };
  vertex Point place(uint id [[vertex_id]], const device float4 *points) {
      float4 point = points[id];
      return {float4(point.x / 2 - 1, 1 - point.y / 2, point.z, 1), point.w};
  }
  fragment float2 shade(float2 at [[point_coord]]) { return at; }
textures:
  target: {pixelFormat: rg32Float, width: 4, height: 4}
steps:
  - render:
      colorAttachments: [{texture: target}]
      draws:
        - vertexFunction: place
          fragmentFunction: shade
          primitiveType: point
          vertexCount: 3
          # The last is in front of the near plane.
          vertexBuffers: {0: {type: float, data: [[1, 1, 0, 2], [3.5, 2.5, 0, 1], [2, 2, -0.1, 4]]}}
  - expect:
      texture: target
      tolerance: 0.001
      values: [[[0.25, 0.25], [0.75, 0.25], [0, 0], [0, 0]],
               [[0.25, 0.75], [0.75, 0.75], [0, 0], [0, 0]],
               [[0, 0], [0, 0], [0, 0], [0.5, 0.5]],
               [[0, 0], [0, 0], [0, 0], [0, 0]]]
