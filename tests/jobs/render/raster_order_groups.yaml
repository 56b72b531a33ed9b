# Five layers each append a digit to a pixel's number, in a pass with no attachments.
source: |
  #include <metal_stdlib>
  using namespace metal;
  struct Out { float4 position [[position]]; uint digit; };
  vertex Out screen(uint id [[vertex_id]], uint instance [[instance_id]]) {
      return {float4(id == 2 ? 3 : -1, id == 1 ? 3 : -1, 0, 1), instance + 1};
  }
  fragment void append(Out in [[stage_in]], device uint *numbers [[raster_order_group(0)]]) {
      device uint &number = numbers[uint(in.position.y) * 5 + uint(in.position.x)];
      number = 10 * number + in.digit;
  }
buffers:
  numbers: {type: uint, count: 15}
steps:
  - render:
      renderTargetWidth: 5
      renderTargetHeight: 3
      draws:
        - {vertexFunction: screen, fragmentFunction: append, fragmentBuffers: {0: numbers},
           vertexCount: 3, instanceCount: 5}
  - expect: {buffer: numbers, every: 12345}
