# Attributes, indices, and the loads of vertex and fragment functions are bounded.
source: |
  #include <metal_stdlib>
  using namespace metal;
  struct Corner { float value [[attribute(0)]]; };
  vertex void note(Corner corner [[stage_in]], device float *seen [[buffer(1)]], uint id [[vertex_id]]) {
      seen[id] = corner.value + 10;
  }
  vertex float4 screen(uint id [[vertex_id]]) { return float4(id == 1 ? 3 : -1, id == 2 ? 3 : -1, 0, 1); }
  fragment float4 slope(float4 position [[position]], device const float *row) {
      float value = row[uint(position.x)];
      return float4(value, dfdx(value), 0, 0);
  }
buffers:
  values: {data: [1, 2, 3]}
  neighbour: {count: 64, fill: 5}
  seen: {count: 6}
  indices: {type: uint, data: [1, 1000000000, 2]}
  arguments: {type: uint, data: [3000000, 1, 0, 0, 0]}
textures:
  target: {pixelFormat: rg32Float, width: 6, height: 1}
anchors:
  - &note {vertexFunction: note, isRasterizationEnabled: false, primitiveType: point, vertexBuffers: [values, seen],
           vertexDescriptor: {attributes: [{format: float}], layouts: [{stride: 4}]}}
steps:
  - render:
      colorAttachments: [{texture: target}]
      draws: [{<<: *note, vertexCount: 5000}]
  - expect: {buffer: seen, values: [11, 12, 13, 10, 10, 10]}
  - fill: {buffer: seen, value: 0}
  - render:
      colorAttachments: [{texture: target}]
      draws: [{<<: *note, indexBuffer: indices, indirectBuffer: arguments}]
  - expect: {buffer: seen, at: 1, values: [12, 13, 0, 0, 0]}
  - render:
      colorAttachments: [{texture: target}]
      draws: [{vertexFunction: screen, fragmentFunction: slope, vertexCount: 3, fragmentBuffers: [values]}]
  - expect: {texture: target, values: [[1, 1], [2, 1], [3, -3], [0, -3], [0, 0], [0, 0]]}
