# A value runs from 0 at x = 0, where w is 1, to 1 at x = 8, where w is 3. With s = x / 8, it is s
# on the screen, and s / (3 - 2 s) in perspective; 1 / w is 1 - 2 s / 3.
source: |
  #include <metal_stdlib>
  using namespace metal;
  struct Out {
      float4 position [[position]];
      float perspective;
      float linear [[center_no_perspective]];
      float first [[flat]];
  };
  vertex Out place(uint id [[vertex_id]]) {
      float value = id == 2;
      return {float4(id == 2 ? 3 : -1, id == 1 ? 3 : -1, 0, 1) * (1 + 2 * value), value, value, 5.0f + id};
  }
  fragment float4 qualifiers(Out in [[stage_in]]) {
      return float4(in.perspective, in.linear, in.first, in.position.w);
  }
  fragment float4 built_ins(Out in [[stage_in]], float3 weights [[barycentric_coord]]) {
      return float4(in.position.xy, weights.z, 0);
  }
  // The left column is discarded first, and goes on as helpers.
  fragment float4 derivatives(Out in [[stage_in]]) {
      if (in.position.x < 1) {
          discard_fragment();
      }
      float2 at = in.position.xy;
      return float4(dfdx(in.linear), dfdy(3 * at.y), fwidth(at.x - 2 * at.y), dfdx(at.x * at.x));
  }
textures:
  target: {pixelFormat: rgba32Float, width: 4, height: 4}
steps:
  - render:
      colorAttachments: [{texture: target}]
      draws: [{vertexFunction: place, fragmentFunction: qualifiers, vertexCount: 3}]
  - expect:
      texture: target
      at: [0, 1]
      size: [4, 1]
      tolerance: 0.00001
      values:
        - [0.021739, 0.0625, 5, 0.958333]
        - [0.071429, 0.1875, 5, 0.875000]
        - [0.131579, 0.3125, 5, 0.791667]
        - [0.205882, 0.4375, 5, 0.708333]
  - render:
      colorAttachments: [{texture: target}]
      draws: [{vertexFunction: place, fragmentFunction: derivatives, vertexCount: 3}]
  - expect: {texture: target, at: [0, 1], size: [4, 1], tolerance: 0.00001,
             values: [[0, 0, 0, 1], [0.125, 3, 3, 2], [0.125, 3, 3, 6], [0.125, 3, 3, 6]]}
  - render:
      colorAttachments: [{texture: target}]
      draws: [{vertexFunction: place, fragmentFunction: built_ins, vertexCount: 3}]
  - expect: {texture: target, at: [3, 1], tolerance: 0.00001, values: [3.5, 1.5, 0.205882, 0]}
