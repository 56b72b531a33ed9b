# Counts at one offset add up, however the draws alternate, and a boolean result is 1.
source: |
  vertex float4 screen(uint id [[vertex_id]]) { return float4(id == 1 ? 3 : -1, id == 2 ? 3 : -1, 0, 1); }
  fragment float4 white() { return 1; }
buffers:
  results: {type: ulong, count: 4, fill: 99, storageMode: private}
textures:
  target: {width: 5, height: 4}
anchors:
  - &counted {vertexFunction: screen, fragmentFunction: white, vertexCount: 3, visibilityResultMode: counting}
  - &boolean {<<: *counted, visibilityResultMode: boolean, visibilityResultOffset: 8}
steps:
  - render:
      colorAttachments: [{texture: target}]
      visibilityResultBuffer: results
      draws:
        - *counted
        - *boolean
        - {<<: *counted, scissorRect: [0, 0, 2, 1]}
        - {<<: *boolean, visibilityResultOffset: 16, scissorRect: [0, 0, 0, 0]}
        - {<<: *boolean, scissorRect: [0, 0, 0, 0]}
  - expect: {buffer: results, values: [22, 1, 0, 99]}
