# Deferred shading in one pass: the G-buffer is written, read in the tile, and never reaches memory.
source: |
  #include <metal_stdlib>
  using namespace metal;
  struct Surface { half4 albedo [[color(1)]]; float4 normal [[color(2)]]; };
  vertex float4 screen(uint id [[vertex_id]]) { return float4(id == 2 ? 3 : -1, id == 1 ? 3 : -1, 0, 1); }
  fragment Surface geometry() { return {half4(1, 0.2, 0.4, 1), float4(0, 0.5, 1, 0)}; }
  fragment float4 light(Surface surface, constant float3 &direction, float4 sum [[color(0)]]) {
      return sum + float4(surface.albedo) * dot(surface.normal.xyz, direction);
  }
textures:
  lit: {pixelFormat: rgba16Float, width: 80, height: 70}
  albedo: {like: lit, pixelFormat: rgba8Unorm, storageMode: memoryless}
  normal: {like: lit, storageMode: memoryless}
anchors:
  - &screen {vertexFunction: screen, vertexCount: 3}
steps:
  - render:
      colorAttachments: [{texture: lit, clearColor: [0, 0, 0, 0]}, {texture: albedo}, {texture: normal}]
      draws:
        - {<<: *screen, fragmentFunction: geometry, instanceCount: 4}
        - {<<: *screen, fragmentFunction: light, fragmentBuffers: {0: {type: float, data: [0, 1, 0, 0]}}}
        - {<<: *screen, fragmentFunction: light, fragmentBuffers: {0: {type: float, data: [0, 0, 1, 0]}},
           instanceCount: 2}
  - expect: {texture: lit, every: [2.5, 0.5, 1, 2.5], tolerance: 0.003}
  - expect: {counter: fragmentInvocations, value: 22400}
  - expect: {counter: bytesLoaded, value: 0}
  - expect: {counter: bytesStored, value: 44800}
