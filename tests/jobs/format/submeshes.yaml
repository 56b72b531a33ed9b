source: |
  #include <metal_stdlib>
  using namespace metal;
  struct Vertex { float3 position [[attribute(0)]]; };
  vertex float4 place(Vertex in [[stage_in]]) { return float4(in.position, 1); }
  fragment float4 paint(constant float4 &color, constant uint &part, texture2d<float> map) {
      return color * map.read(uint2(0)) + float4(10 * part, 0, 0, 0);
  }
textures:
  target: {pixelFormat: rgba32Float, width: 2, height: 1}
anchors:
  draw: &draw
    vertexFunction: place
    fragmentFunction: paint
    vertexDescriptor: {attributes: [{format: float3}], layouts: [{stride: 12}]}
    mesh: two_materials.obj
    fragmentBuffers: {color: {fields: $material.colorAndOpacity}, part: {fields: $submesh}}
    fragmentTextures: {map: $material.colorMap}
steps:
  - render: {colorAttachments: [{texture: target}], draws: [{<<: *draw, submeshes: all}]}
  - expect: {texture: target, values: [[0.5, 0.25, 0, 1], [10, 0.5, 1, 0.25]]}
  - render: {colorAttachments: [{texture: target}], draws: [{<<: *draw, submeshes: [glass]}]}
  - expect: {texture: target, values: [[0, 0, 0, 1], [10, 0.5, 1, 0.25]]}
