# A stage's output that was never set is reported only if the pipeline makes use of it, and so is a
# channel that is written to a texture. Points need a size.
source: |
  #include <metal_stdlib>
  using namespace metal;

  struct Varyings { float4 position [[position]]; float2 uv; float size [[point_size]]; };
  float4 corner(uint id, float z) { return float4(id == 1 ? 3 : -1, id == 2 ? 3 : -1, z, 1); }

  vertex Varyings partial(uint id [[vertex_id]], constant float &z) {
      Varyings out;
      out.position = corner(id, z);
      out.uv.x = 1;
      return out;
  }
  vertex float4 bare(uint id [[vertex_id]]) { return corner(id, 0.5); }
  struct Point { float4 position [[position]]; float size [[point_size]]; };
  vertex Point sized() { return {float4(0, 0, 0.5, 1), 2}; }

  fragment float4 first(Varyings in [[stage_in]]) { return in.uv.x; }
  fragment float4 second(Varyings in [[stage_in]]) { return in.uv.y; }
  fragment float4 white() { return 1; }
  fragment float4 red() {
      float4 color;
      color.r = 1;
      return color;
  }
  kernel void write_red(texture2d<float, access::write> image) {
      float4 color;
      color.r = 1;
      image.write(color, uint2(0));
  }

textures:
  color: {pixelFormat: rgba8Unorm, width: 4, height: 4}
  narrow: {like: color, pixelFormat: r8Unorm}
anchors:
  - &draw {vertexFunction: partial, fragmentFunction: first, vertexCount: 3, vertexBuffers: {z: {data: [0.5]}}}
  - &pass {colorAttachments: [{texture: color}]}
steps:
  - render: {<<: *pass, draws: [*draw]}
  - expect: {report: none}
  - render: {<<: *pass, draws: [{<<: *draw, fragmentFunction: second}]}
  - expect: {report: unset-value, count: 3, message: "reaches 'uv'; it comes from 'out'"}
  - render: {<<: *pass, draws: [{<<: *draw, fragmentFunction: second, vertexBuffers: {z: {data: [2]}}}]}
  - expect: {report: none}
  - render: {<<: *pass, draws: [{<<: *draw, primitiveType: point}]}
  - expect: {report: unset-value, message: "reaches 'size'"}
  - render: {<<: *pass, draws: [{vertexFunction: bare, fragmentFunction: white, vertexCount: 1, primitiveType: point}]}
  - expect: {report: missing-point-size, line: 16}
  - render: {<<: *pass, draws: [{vertexFunction: sized, fragmentFunction: white, vertexCount: 1, primitiveType: point}]}
  - expect: {report: none}
  - render: {<<: *pass, draws: [&red {vertexFunction: bare, fragmentFunction: red, vertexCount: 3}]}
  - expect: {report: unset-value, count: 16, message: "'color'"}
  - render: {colorAttachments: [{texture: narrow}], draws: [*red]}
  - expect: {report: none}
  - compute: {function: write_red, textures: [color], threads: [1]}
  - expect: {report: unset-value, message: "reaches 'image'"}
  - compute: {function: write_red, textures: [narrow], threads: [1]}
  - expect: {report: none}
