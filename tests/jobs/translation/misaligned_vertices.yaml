# A vertex buffer may be bound at any offset.
source: |
  struct Corner { uint value [[attribute(0)]]; };
  vertex void note(Corner corner [[stage_in]], device uint *seen [[buffer(1)]], uint id [[vertex_id]]) {
      seen[id] = corner.value;
  }
buffers:
  bytes: {type: uchar, data: [0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12], storageMode: private}
  seen: {type: uint, count: 6}
textures:
  target: {}
anchors:
  - &note {vertexFunction: note, isRasterizationEnabled: false, primitiveType: point, vertexCount: 2,
           vertexDescriptor: {attributes: [{format: uint}], layouts: [{stride: 4}]}}
steps:
  - render:
      colorAttachments: [{texture: target}]
      draws:
        - {<<: *note, vertexBuffers: [{buffer: bytes, offset: 5}, seen]}
        - {<<: *note, vertexBuffers: [{buffer: bytes, offset: 1}, {buffer: seen, offset: 8}]}
        - {<<: *note, vertexBuffers: [{buffer: bytes, offset: 2}, {buffer: seen, offset: 16}]}
  - expect: {buffer: seen, values: [0x08070605, 0x0c0b0a09, 0x04030201, 0x08070605, 0x05040302, 0x09080706]}
