# A fragment function gives its own stencil reference, and a depth that it promises is nearer.
source: |
  struct Stenciled { uint stencil [[stencil]]; };
  struct Nearer { float depth [[depth(less)]]; };
  vertex float4 screen(uint id [[vertex_id]]) {
      return float4(id == 2 ? 3 : -1, id == 1 ? 3 : -1, 0.75, 1);
  }
  fragment Stenciled numbered(float4 position [[position]]) { return {254 + uint(position.x)}; }
  fragment Nearer stepped(float4 position [[position]]) { return {0.25 * int(position.x)}; }
textures:
  both: {pixelFormat: depth32Float_stencil8, width: 4, height: 1}
anchors:
  - &stepped {vertexFunction: screen, fragmentFunction: stepped, vertexCount: 3}
steps:
  - render:
      depthAttachment: {texture: both, clearDepth: 0.375}
      stencilAttachment: {texture: both}
      draws:
        - {vertexFunction: screen, fragmentFunction: numbered, vertexCount: 3,
           depthStencil: {frontFaceStencil: {depthStencilPassOperation: replace}}}
        # The triangle is behind what is stored, but the promise allows it to come forward.
        - {<<: *stepped, depthStencil: {depthCompareFunction: less, isDepthWriteEnabled: true}}
  - expect: {texture: both, aspect: stencil, values: [254, 255, 0, 1]}
  - expect: {texture: both, values: [0, 0.25, 0.375, 0.375]}
  # What can only come nearer is sure to fail "greater".
  - render:
      depthAttachment: {texture: both, clearDepth: 0.875}
      stencilAttachment: {texture: both}
      draws: [{<<: *stepped, depthStencil: {depthCompareFunction: greater}}]
  - expect: {counter: earlyDepthRejected, value: 4}
