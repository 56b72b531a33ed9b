# One pixel with four samples, at x = 0.375, 0.875, 0.125 and 0.625. The triangle covers them all and
# its depth is x / 2, so samples 0 and 2 are nearer than 0.25. It stays inside a viewport that is larger
# than the target, since clipping may split a triangle, and its mask with it.
source: |
  #include <metal_stdlib>
  using namespace metal;
  vertex float4 slope(uint id [[vertex_id]]) {
      return float4(id == 1 ? 1 : -1, id == 2 ? -1 : 1, id == 1, 1);
  }
  [[early_fragment_tests]] fragment float4 covered(uint mask [[sample_mask]]) { return mask; }
  [[early_fragment_tests]] fragment float4 passed(uint mask [[sample_mask, post_depth_coverage]]) { return mask; }
textures:
  color: {pixelFormat: r16Float, textureType: type2DMultisample, sampleCount: 4, width: 1, height: 1}
  depth: {like: color, pixelFormat: depth32Float}
  result: {pixelFormat: r16Float, width: 1, height: 1}
anchors:
  - &pass
    colorAttachments: [{texture: color, resolveTexture: result}]
    depthAttachment: {texture: depth, clearDepth: 0.25}
  - &slope {vertexFunction: slope, vertexCount: 3, viewport: [0, 0, 2, 2, 0, 1], depthStencil: {depthCompareFunction: less}}
steps:
  # Half of the samples take the mask, so the result is half of it.
  - render: {<<: *pass, draws: [{<<: *slope, fragmentFunction: passed}]}
  - expect: {texture: result, values: [2.5]}
  - render: {<<: *pass, draws: [{<<: *slope, fragmentFunction: passed, depthStencil: {depthCompareFunction: greater}}]}
  - expect: {texture: result, values: [5]}
  - render: {<<: *pass, draws: [{<<: *slope, fragmentFunction: covered}]}
  - expect: {texture: result, values: [7.5]}
