# Nothing that one draw sets reaches the next.
source: |
  #include <metal_stdlib>
  using namespace metal;
  vertex float4 cover(uint id [[vertex_id]]) {
      return float4(id == 1 ? 3 : -1, id == 2 ? 3 : -1, 0.5, 1);
  }
  fragment float paint(constant float &value) { return value; }
textures:
  sum: {pixelFormat: r32Float, width: 4, height: 1}
anchors:
  - &add
    vertexFunction: cover
    fragmentFunction: paint
    colorAttachments: [{isBlendingEnabled: true, destinationRGBBlendFactor: one}]
    vertexCount: 3
steps:
  - render:
      colorAttachments: [{texture: sum}]
      draws:
        - {<<: *add, fragmentBuffers: [{data: 1}], scissorRect: [1, 0, 2, 1]}
        - {<<: *add, fragmentBuffers: [{data: 10}], viewport: [2, 0, 2, 1, 0, 1]}
        - {<<: *add, fragmentBuffers: [{data: 100}], cullMode: back}
        - {<<: *add, fragmentBuffers: [{data: 1000}]}
        - {<<: *add, fragmentBuffers: [{data: 10000}], instanceCount: 0}
  - expect: {texture: sum, values: [1000, 1001, 1011, 1010]}
