# Two clip distances keep what is right of x = 1 and above y = 3.
source: |
  #include <metal_stdlib>
  using namespace metal;
  struct Out { float4 position [[position]]; float distances [[clip_distance]] [2]; };
  vertex Out place(uint id [[vertex_id]]) {
      Out out;
      out.position = float4(id == 2 ? 3 : -1, id == 1 ? 3 : -1, 0, 1);
      out.distances[0] = out.position.x + 0.5;
      out.distances[1] = out.position.y + 0.5;
      return out;
  }
  fragment float one() { return 1; }
textures:
  target: {pixelFormat: r32Float, width: 4, height: 4}
steps:
  - render:
      colorAttachments: [{texture: target}]
      draws: [{vertexFunction: place, fragmentFunction: one, vertexCount: 3}]
  - expect: {texture: target, values: [[0, 1, 1, 1], [0, 1, 1, 1], [0, 1, 1, 1], [0, 0, 0, 0]]}
