# Helper lanes read buffers too, so a derivative that depends on one holds along a triangle's edge,
# and a loop that depends on one ends.
source: |
  #include <metal_stdlib>
  using namespace metal;
  vertex float4 corners(uint id [[vertex_id]]) {
      return float4(id & 1 ? 1 : -1, id & 2 ? 1 : -1, 0, 1);
  }
  fragment float4 slopes(float4 position [[position]], constant float *table, constant uint &count) {
      float by_turn = 0;
      for (uint i = 0; i < count; i++) {
          by_turn += dfdx(position.x * table[i]);
      }
      uint2 pixel = uint2(position.xy);
      return float4(dfdx(position.x * table[1]), by_turn, dfdx(table[pixel.x]), dfdy(table[pixel.y]));
  }
  fragment float4 steps(constant uint &step) {
      uint first = 0, second = 0;
      for (uint i = 0; i < 100; i += step) { first++; }
      for (uint i = 0; i < 50; i += step) { second++; }
      return float4(first, second, 0, 0);
  }
  fragment float4 add_up(device atomic_float *total) {
      atomic_fetch_add_explicit(total, 0.5, memory_order_relaxed);
      return 0;
  }
anchors:
  - &square {vertexFunction: corners, primitiveType: triangleStrip, vertexCount: 4}
buffers:
  table: {data: [1, 3, 5, 7, 9, 11, 13, 15]}
  total: {count: 1}
textures:
  target: {pixelFormat: rgba32Float, width: 7, height: 5}
steps:
  - render:
      colorAttachments: [{texture: target}]
      draws:
        - {<<: *square, fragmentFunction: slopes, fragmentBuffers: {table: table, count: {type: uint, data: [4]}}}
  - expect: {texture: target, every: [3, 16, 2, 2]}
  - render:
      colorAttachments: [{texture: target}]
      draws: [{<<: *square, fragmentFunction: steps, fragmentBuffers: {step: {type: uint, data: [10]}}}]
  - expect: {texture: target, every: [10, 5, 0, 0]}
  - render:
      colorAttachments: [{texture: target}]
      draws: [{<<: *square, fragmentFunction: add_up, fragmentBuffers: {total: total}}]
  - expect: {buffer: total, values: [17.5]}
