# Each row tries one function on depths below, at and above the stored 0.5, in a column each.
source: |
  struct Out { float4 position [[position]]; };
  vertex Out column(uint id [[vertex_id]], uint instance [[instance_id]]) {
      float x = (instance + id % 2) / 1.5 - 1;
      return {float4(x, id < 2 ? 1 : -1, 0.25 * (instance + 1), 1)};
  }
  fragment float one() { return 1; }
textures:
  target: {pixelFormat: r32Float, width: 3, height: 8}
  depth: {pixelFormat: depth32Float, width: 3, height: 8, storageMode: memoryless}
anchors:
  - &row {vertexFunction: column, fragmentFunction: one, primitiveType: triangleStrip,
          vertexCount: 4, instanceCount: 3}
steps:
  - render:
      colorAttachments: [{texture: target}]
      depthAttachment: {texture: depth, clearDepth: 0.5}
      draws:
        - {<<: *row, scissorRect: [0, 0, 3, 1], depthStencil: {depthCompareFunction: never}}
        - {<<: *row, scissorRect: [0, 1, 3, 1], depthStencil: {depthCompareFunction: less}}
        - {<<: *row, scissorRect: [0, 2, 3, 1], depthStencil: {depthCompareFunction: equal}}
        - {<<: *row, scissorRect: [0, 3, 3, 1], depthStencil: {depthCompareFunction: lessEqual}}
        - {<<: *row, scissorRect: [0, 4, 3, 1], depthStencil: {depthCompareFunction: greater}}
        - {<<: *row, scissorRect: [0, 5, 3, 1], depthStencil: {depthCompareFunction: notEqual}}
        - {<<: *row, scissorRect: [0, 6, 3, 1], depthStencil: {depthCompareFunction: greaterEqual}}
        - {<<: *row, scissorRect: [0, 7, 3, 1], depthStencil: {depthCompareFunction: always}}
  - expect:
      texture: target
      values: [[0, 0, 0], [1, 0, 0], [0, 1, 0], [1, 1, 0], [0, 0, 1], [1, 0, 1], [0, 1, 1], [1, 1, 1]]
