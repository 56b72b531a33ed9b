# A vertex whose attribute lies past the end of its buffer.
source: |
  struct Corner { float2 place [[attribute(0)]]; };

  vertex float4 place(Corner corner [[stage_in]]) {
      return float4(corner.place, 0, 1);
  }

buffers:
  corners: {data: [[-1, -1], [3, -1], [-1, 3]]}
  indices: {type: ushort, data: [0, 1, 2, 0, 1, 7]}
textures:
  depth: {pixelFormat: depth32Float, width: 4, height: 4}
steps:
  - render:
      depthAttachment: {texture: depth}
      draws:
        - &draw
          vertexFunction: place
          vertexDescriptor: {attributes: [{format: float2}], layouts: [{stride: 8}]}
          vertexBuffers: {0: corners}
          indexBuffer: indices
          indexCount: 3
  - expect: {report: none}
  - render:
      depthAttachment: {texture: depth}
      draws: [{<<: *draw, indexCount: 6}]
  - expect: {report: buffer-out-of-bounds, count: 1, message: "at byte 56 of its vertex buffer, which has 24"}
