# Step functions and rates, base values, and indirect draws. vertex_id and instance_id include the
# bases; an instanced attribute is at base instance + instance / rate.
source: |
  #include <metal_stdlib>
  using namespace metal;
  struct Vertex {
      int each [[attribute(0)]];
      int stepped [[attribute(1)]];
      int shared [[attribute(2)]];
  };
  struct Point { float4 position [[position]]; float size [[point_size]]; int4 value; };
  vertex Point place(Vertex in [[stage_in]], uint id [[vertex_id]], uint instance [[instance_id]]) {
      float2 pixel = float2(id - 2.0, instance - 1.0) + 0.5;
      return {float4(pixel.x - 1, 1 - pixel.y / 1.5, 0, 1), 1,
              int4(in.each, in.stepped, in.shared, 10 * id + instance)};
  }
  fragment int4 shade(Point in [[stage_in]]) { return in.value; }
buffers:
  each: {type: int, data: [0, 100, 0, 101, 0, 102, 0, 103]}
  stepped: {type: int, data: [-1, 200, 201, 202]}
  indices: {type: ushort, data: [9, 9, 1, 0]}
  indirect: {type: uint, data: [2, 3, 2, 1,  2, 3, 2, 2, 1]}
textures:
  target: {pixelFormat: rgba32Sint, width: 2, height: 3}
anchors:
  - &draw
    vertexFunction: place
    fragmentFunction: shade
    primitiveType: point
    vertexDescriptor:
      attributes:
        - {format: int, offset: 4, bufferIndex: 0}
        - {format: int, bufferIndex: 1}
        - {format: int, bufferIndex: 2}
      layouts:
        - {stride: 8}
        - {stride: 4, stepFunction: perInstance, stepRate: 2}
        - {stride: 4, stepFunction: constant, stepRate: 0}
    vertexBuffers: {0: each, 1: {buffer: stepped, offset: 4}, 2: {type: int, data: [7]}}
  - &result
    texture: target
    values: [[[102, 201, 7, 21], [103, 201, 7, 31]],
             [[102, 201, 7, 22], [103, 201, 7, 32]],
             [[102, 202, 7, 23], [103, 202, 7, 33]]]
steps:
  - render:
      colorAttachments: [{texture: target}]
      draws: [{<<: *draw, vertexStart: 2, vertexCount: 2, instanceCount: 3, baseInstance: 1}]
  - expect: *result
  - render:
      colorAttachments: [{texture: target}]
      draws:
        - {<<: *draw, indexBuffer: indices, indexBufferOffset: 4, indexCount: 2, baseVertex: 2,
           instanceCount: 3, baseInstance: 1}
  - expect: *result
  - render:
      colorAttachments: [{texture: target}]
      draws: [{<<: *draw, indirectBuffer: indirect}]
  - expect: *result
  - render:
      colorAttachments: [{texture: target}]
      draws: [{<<: *draw, indexBuffer: indices, indirectBuffer: indirect, indirectBufferOffset: 16}]
  - expect: *result
