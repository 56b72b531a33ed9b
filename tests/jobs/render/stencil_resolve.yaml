# One pixel with four samples, at x = 0.375, 0.875, 0.125 and 0.625. Each draw covers x < `right`
# with a depth of x, and leaves the samples with stencils of 2, 0, 3 and 1.
source: |
  #include <metal_stdlib>
  using namespace metal;
  vertex float4 place(uint id [[vertex_id]], constant float &right) {
      float x = id % 2 * right;
      return float4(2 * x - 1, id < 2 ? 1.5 : -90, x, 1);
  }
textures:
  samples: {pixelFormat: depth32Float_stencil8, textureType: type2DMultisample, sampleCount: 4, width: 1, height: 1}
  result: {pixelFormat: depth32Float_stencil8, width: 1, height: 1}
anchors:
  - &resolved {texture: samples, resolveTexture: result}
  - &count {depthStencilPassOperation: incrementClamp}
  - &draw
    vertexFunction: place
    primitiveType: triangleStrip
    vertexCount: 4
    depthStencil: {isDepthWriteEnabled: true, frontFaceStencil: *count, backFaceStencil: *count}
  - &draws
    - {<<: *draw, vertexBuffers: {right: {data: [0.25]}}}
    - {<<: *draw, vertexBuffers: {right: {data: [0.5]}}}
    - {<<: *draw, vertexBuffers: {right: {data: [0.75]}}}
steps:
  - render:
      depthAttachment: *resolved
      stencilAttachment: {<<: *resolved, stencilResolveFilter: sample0}
      draws: *draws
  - expect: {texture: result, aspect: stencil, values: [2]}
  - render:
      depthAttachment: {<<: *resolved, depthResolveFilter: min}
      stencilAttachment: {<<: *resolved, stencilResolveFilter: depthResolvedSample}
      draws: *draws
  - expect: {texture: result, aspect: depth, values: [0.125], tolerance: 0.0001}
  - expect: {texture: result, aspect: stencil, values: [3]}
  - render:
      depthAttachment: {<<: *resolved, depthResolveFilter: max, clearDepth: 0}
      stencilAttachment: {<<: *resolved, stencilResolveFilter: depthResolvedSample}
      draws: *draws
  - expect: {texture: result, aspect: depth, values: [0.625], tolerance: 0.0001}
  - expect: {texture: result, aspect: stencil, values: [1]}
