# Helper lanes read buffers too, so a derivative that depends on one holds along a triangle's edge.
source: |
  #include <metal_stdlib>
  using namespace metal;
  vertex float4 corners(uint id [[vertex_id]]) {
      return float4(id & 1 ? 1 : -1, id & 2 ? 1 : -1, 0, 1);
  }
  fragment float slope(float4 position [[position]], constant float &scale) {
      return dfdx(position.x * scale);
  }
textures:
  target: {pixelFormat: r32Float, width: 7, height: 5}
steps:
  - render:
      colorAttachments: [{texture: target}]
      draws:
        - {vertexFunction: corners, fragmentFunction: slope, primitiveType: triangleStrip,
           vertexCount: 4, fragmentBuffers: {0: {type: float, data: [3]}}}
  - expect: {texture: target, every: [3]}
