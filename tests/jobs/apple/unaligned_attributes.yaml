# Source: the Metal feature set tables, by which Apple7 aligns a layout's stride to one byte.
source: |
  #include <metal_stdlib>
  using namespace metal;
  struct Pair { uchar tag [[attribute(0)]]; uint word [[attribute(1)]]; };
  struct Shorts { ushort first [[attribute(0)]]; ushort2 rest [[attribute(1)]]; };
  kernel void unpack(Pair in [[stage_in]], device uint2 *out [[buffer(1)]], uint i [[thread_position_in_grid]]) {
      out[i] = uint2(in.tag, in.word);
  }
  vertex void gather(Shorts in [[stage_in]], device uint2 *out [[buffer(1)]], uint i [[vertex_id]]) {
      out[i] = uint2(in.first, in.rest.y);
  }
buffers:
  bytes: {type: uchar, data: [1, 2, 1, 0, 0, 3, 4, 0, 1, 0, 0, 0]}
  out: {type: uint, count: 4}
steps:
  - compute:
      function: unpack
      stageInputDescriptor:
        attributes: [{format: uchar}, {format: uint, offset: 1}]
        layouts: [{stride: 5, stepFunction: threadPositionInGridX}]
      buffers: [bytes, out]
      threads: 2
  - expect: {buffer: out, values: [1, 258, 3, 65540]}
  - render:
      renderTargetWidth: 1
      renderTargetHeight: 1
      draws:
        - vertexFunction: gather
          isRasterizationEnabled: false
          vertexDescriptor: {attributes: [{format: ushort}, {format: ushort2, offset: 2}], layouts: [{stride: 6}]}
          vertexBuffers: [bytes, out]
          primitiveType: point
          vertexCount: 2
  - expect: {buffer: out, values: [513, 768, 4, 0]}
