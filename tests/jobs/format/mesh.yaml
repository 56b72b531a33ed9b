# A model fills the vertex descriptor, with each attribute chosen by its name in the shader.
source: |
  struct In { float2 uv [[attribute(0)]]; float4 position [[attribute(1)]]; float3 normal [[attribute(2)]]; };
  struct Out { float4 position [[position]]; float4 colour; };
  vertex Out place(In in [[stage_in]]) { return {in.position, float4(in.uv, in.normal.z, 1)}; }
  fragment float4 shade(Out in [[stage_in]]) { return in.colour; }
textures:
  target: {pixelFormat: rgba16Float, width: 2, height: 2}
steps:
  - render:
      colorAttachments: [{texture: target}]
      draws:
        - vertexFunction: place
          fragmentFunction: shade
          vertexDescriptor:
            attributes: [{format: half2, bufferIndex: 3}, {format: float3}, {format: float3, offset: 12}]
            layouts: {0: {stride: 24}, 3: {stride: 4}}
          mesh: half.obj
  - expect: {texture: target, values: [[0.5, 0.25, 1, 1], [0, 0, 0, 1], [0.5, 0.75, 1, 1], [0, 0, 0, 1]], tolerance: 0.001}
