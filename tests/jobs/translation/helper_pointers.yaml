# Helper lanes read through pointers from an argument buffer, and from more buffers than fit among
# a device's push constants.
source: |
  #include <metal_stdlib>
  using namespace metal;
  struct Tables { constant float *rows[2]; };
  vertex float4 corners(uint id [[vertex_id]]) {
      return float4(id & 1 ? 1 : -1, id & 2 ? 1 : -1, 0, 1);
  }
  fragment float4 indirect(float4 position [[position]], constant Tables &tables) {
      uint2 pixel = uint2(position.xy);
      return float4(dfdx(tables.rows[0][pixel.x]), dfdy(tables.rows[1][pixel.y]),
                    abs(dfdx(tables.rows[pixel.x & 1][0])), 0);
  }
  #define SLOPE(table) dfdx(table[uint(position.x)])
  fragment float4 many(float4 position [[position]], constant float *a, constant float *b,
                       constant float *c, constant float *d) {
      return float4(SLOPE(a), SLOPE(b), SLOPE(c), SLOPE(d));
  }
anchors:
  - &square {vertexFunction: corners, primitiveType: triangleStrip, vertexCount: 4}
buffers:
  twos: {data: [1, 3, 5, 7, 9, 11, 13, 15]}
  threes: {data: [5, 8, 11, 14, 17, 20, 23, 26]}
textures:
  target: {pixelFormat: rgba32Float, width: 7, height: 5}
steps:
  - render:
      colorAttachments: [{texture: target}]
      draws: [{<<: *square, fragmentFunction: indirect, fragmentBuffers: [{fields: {rows: [twos, threes]}}]}]
  - expect: {texture: target, every: [2, 3, 4, 0]}
  - render:
      colorAttachments: [{texture: target}]
      draws: [{<<: *square, fragmentFunction: many, fragmentBuffers: [twos, threes, twos, threes]}]
  - expect: {texture: target, every: [2, 3, 2, 3]}
