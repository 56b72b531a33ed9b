# Opaque surfaces come first, and write depth. Transparent ones follow from back to front: they are
# tested against that depth but do not write it, and their colour is premultiplied by alpha.
source: |
  #include <metal_stdlib>
  using namespace metal;

  struct Pane { float2 centre; float depth; float4 colour; };

  vertex float4 place(constant Pane &pane, uint id [[vertex_id]]) {
      return float4(pane.centre + float2(id & 1, id >> 1) - 0.5, pane.depth, 1);
  }

  fragment float4 shade(constant Pane &pane) {
      return float4(pane.colour.rgb * pane.colour.a, pane.colour.a);
  }

anchors:
  - &opaque
    vertexFunction: place
    fragmentFunction: shade
    primitiveType: triangleStrip
    vertexCount: 4
    depthStencil: {depthCompareFunction: less, isDepthWriteEnabled: true}
  - &transparent
    <<: *opaque
    depthStencil: {depthCompareFunction: less}
    colorAttachments:
      - isBlendingEnabled: true
        destinationRGBBlendFactor: oneMinusSourceAlpha
        destinationAlphaBlendFactor: oneMinusSourceAlpha
  - &wall [fields: {centre: [-0.25, 0.25], depth: 0.5, colour: [1, 1, 1, 1]}]
  - &far [fields: {centre: [0, 0], depth: 0.75, colour: [0, 0, 1, 0.5]}]
  - &near [fields: {centre: [0.25, -0.25], depth: 0.25, colour: [1, 0, 0, 0.5]}]

textures:
  colour: {pixelFormat: rgba16Float, width: 256, height: 256}
  depth: {like: colour, pixelFormat: depth32Float, storageMode: memoryless}

steps:
  - render:
      colorAttachments: [{texture: colour}]
      depthAttachment: {texture: depth}
      draws:
        - {<<: *opaque, vertexBuffers: *wall, fragmentBuffers: *wall}
        - {<<: *transparent, vertexBuffers: *far, fragmentBuffers: *far}
        - {<<: *transparent, vertexBuffers: *near, fragmentBuffers: *near}
  # The wall hides the blue pane; red lies over the wall, and over blue.
  - expect: {texture: colour, at: [80, 80], values: [1, 1, 1, 1]}
  - expect: {texture: colour, at: [128, 128], values: [1, 0.5, 0.5, 1]}
  - expect: {texture: colour, at: [176, 176], values: [0.5, 0, 0.25, 1]}
