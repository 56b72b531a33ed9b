# A prepass draws depth alone: no fragment function, and a buffer that holds only positions, so it
# fetches nothing else. The main pass then shades only where its depth is equal, once a pixel,
# whatever the order of the triangles.
source: |
  #include <metal_stdlib>
  using namespace metal;

  struct Position { float4 position [[attribute(0)]]; };
  struct Vertex { float4 position [[attribute(0)]]; float3 tint [[attribute(1)]]; };

  // `invariant` makes both passes compute exactly the same depth.
  struct Depth { float4 position [[position, invariant]]; };
  struct Surface { float4 position [[position, invariant]]; float3 tint; };

  vertex Depth place_depth(Position in [[stage_in]]) { return {in.position}; }
  vertex Surface place(Vertex in [[stage_in]]) { return {in.position, in.tint}; }
  fragment float4 shade(Surface in [[stage_in]]) { return float4(in.tint, 1); }

buffers:
  # Two triangles that each cover the target, the far one first.
  positions: {data: [[-1, -1, 0.75], [3, -1, 0.75], [-1, 3, 0.75], [-1, -1, 0.25], [3, -1, 0.25], [-1, 3, 0.25]]}
  tints: {data: [[1, 0, 0], [1, 0, 0], [1, 0, 0], [0, 1, 0], [0, 1, 0], [0, 1, 0]]}
textures:
  colour: {width: 64, height: 64}
  depth: {like: colour, pixelFormat: depth32Float, storageMode: private}

steps:
  - render:
      depthAttachment: {texture: depth}
      draws:
        - vertexFunction: place_depth
          vertexDescriptor: {attributes: [{format: float3}], layouts: [{stride: 12}]}
          depthStencil: {depthCompareFunction: less, isDepthWriteEnabled: true}
          vertexBuffers: [positions]
          vertexCount: 6
  - render:
      colorAttachments: [{texture: colour}]
      depthAttachment: {texture: depth, loadAction: load}
      draws:
        - vertexFunction: place
          fragmentFunction: shade
          vertexDescriptor:
            attributes: [{format: float3, bufferIndex: 0}, {format: float3, bufferIndex: 1}]
            layouts: [{stride: 12}, {stride: 12}]
          depthStencil: {depthCompareFunction: equal}
          vertexBuffers: [positions, tints]
          vertexCount: 6
  - expect: {counter: fragmentInvocations, value: 4096}
  - expect: {texture: colour, every: [0, 1, 0, 1]}
