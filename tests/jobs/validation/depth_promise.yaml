# A fragment function that promises to move depth only away, and keeps or breaks that promise.
source: |
  #include <metal_stdlib>
  using namespace metal;

  vertex float4 cover(uint id [[vertex_id]]) {
      return float4(id == 1 ? 3 : -1, id == 2 ? 3 : -1, 0.5, 1);
  }

  struct Fragment {
      float4 color [[color(0)]];
      float depth [[depth(greater)]];
  };

  fragment Fragment push(float4 at [[position]], constant float &distance) {
      return {float4(1), at.z + distance};
  }

textures:
  color: {pixelFormat: rgba8Unorm, width: 4, height: 4}
  depth: {pixelFormat: depth32Float, width: 4, height: 4}
steps:
  - render: &pass
      colorAttachments: [{texture: color}]
      depthAttachment: {texture: depth}
      draws:
        - &draw {vertexFunction: cover, fragmentFunction: push, vertexCount: 3,
                 fragmentBuffers: {0: {type: float, data: [0]}}}
  - expect: {report: none}
  - render: {<<: *pass, draws: [{<<: *draw, fragmentBuffers: {0: {type: float, data: [-0.25]}}}]}
  - expect: {report: depth-promise, count: 16, message: "is 0.25 where the rasterised depth is 0.5"}
