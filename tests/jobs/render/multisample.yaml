# One pixel with four samples, at x = 0.375, 0.875, 0.125 and 0.625. The shape covers x < `right`,
# and its depth and its varyings are x.
source: |
  #include <metal_stdlib>
  using namespace metal;
  struct Out { float4 position [[position]]; float x; };
  struct AtSample { float x [[sample_perspective]]; };
  struct AtCentroid { float x [[centroid_no_perspective]]; };
  struct Masked { float4 color [[color(0)]]; uint mask [[sample_mask]]; };
  vertex Out place(uint id [[vertex_id]], constant float &right) {
      float x = id % 2 * right;
      return {float4(2 * x - 1, id < 2 ? 1.5 : -90, x, 1), x};
  }
  fragment float4 centre(Out in [[stage_in]], uint mask [[sample_mask]]) {
      return float4(1, in.x, mask, 0);
  }
  fragment float4 samples(AtSample in [[stage_in]], uint sample [[sample_id]]) {
      return 4 * in.x * float4(uint4(0, 1, 2, 3) == sample);
  }
  fragment float4 centroid(AtCentroid in [[stage_in]]) { return 4 * in.x; }
  fragment Masked masked() { return {float4(1), 0xb}; }
  fragment float4 half_alpha() { return float4(1, 1, 1, 0.5); }
textures:
  color: {pixelFormat: rgba16Float, textureType: type2DMultisample, sampleCount: 4, width: 1, height: 1}
  depth: {like: color, pixelFormat: depth32Float, storageMode: memoryless}
  result: {pixelFormat: rgba16Float, width: 1, height: 1}
  resolvedDepth: {like: result, pixelFormat: depth32Float}
anchors:
  - &pass {colorAttachments: [{texture: color, resolveTexture: result, clearColor: [0, 0, 0, 0]}]}
  - &whole {vertexFunction: place, primitiveType: triangleStrip, vertexCount: 4,
            vertexBuffers: {0: {type: float, data: [1]}}}
steps:
  # One triangle has samples 0 and 2, and is shaded at the centre.
  - render:
      <<: *pass
      draws: [{<<: *whole, fragmentFunction: centre, vertexBuffers: {0: {type: float, data: [0.5]}}}]
  - expect: {texture: result, values: [0.5, 0.25, 2.5, 0], tolerance: 0.001}
  - render: {<<: *pass, draws: [{<<: *whole, fragmentFunction: samples}]}
  - expect: {texture: result, values: [0.375, 0.875, 0.125, 0.625], tolerance: 0.001}
  - render:
      <<: *pass
      draws: [{<<: *whole, fragmentFunction: centroid, vertexBuffers: {0: {type: float, data: [0.25]}}}]
  - expect: {texture: result, every: [0.125, 0.125, 0.125, 0.125], tolerance: 0.001}
  - render: {<<: *pass, draws: [{<<: *whole, fragmentFunction: masked}]}
  - expect: {texture: result, values: [0.75, 0.75, 0.75, 0.75]}
  - render: {<<: *pass, draws: [{<<: *whole, fragmentFunction: half_alpha, isAlphaToCoverageEnabled: true}]}
  - expect: {texture: result, values: [0.5, 0.5, 0.5, 0.25]}
  # Stored samples come back with the next pass's load.
  - render:
      colorAttachments: [{texture: color, clearColor: [0, 0, 0, 0]}]
      draws: [{<<: *whole, fragmentFunction: samples}]
  - render: {colorAttachments: [{texture: color, loadAction: load, resolveTexture: result}], draws: []}
  - expect: {texture: result, values: [0.375, 0.875, 0.125, 0.625], tolerance: 0.001}
  - render:
      depthAttachment: {texture: depth, resolveTexture: resolvedDepth, depthResolveFilter: sample0}
      draws: [{<<: *whole, depthStencil: {isDepthWriteEnabled: true}}]
  - expect: {texture: resolvedDepth, values: [0.375], tolerance: 0.0001}
  - render:
      depthAttachment: {texture: depth, resolveTexture: resolvedDepth, depthResolveFilter: min}
      draws: [{<<: *whole, depthStencil: {isDepthWriteEnabled: true}}]
  - expect: {texture: resolvedDepth, values: [0.125], tolerance: 0.0001}
  - render:
      depthAttachment: {texture: depth, resolveTexture: resolvedDepth, depthResolveFilter: max}
      draws: [{<<: *whole, depthStencil: {isDepthWriteEnabled: true}}]
  - expect: {texture: resolvedDepth, values: [0.875], tolerance: 0.0001}
