# A kernel's [[stage_in]] is fetched by its position, and filled from (0, 0, 0, 1).
source: |
  struct Input {
      float4 color [[attribute(0)]];
      int2 row [[attribute(1)]];
      float4 packed [[attribute(2)]];
      float4 shared [[attribute(3)]];
  };
  kernel void gather(Input in [[stage_in]], device float4 *out [[buffer(0)]],
                     uint2 at [[thread_position_in_grid]]) {
      out[at.y * 2 + at.x] = in.color + float4(in.row.x, in.row.y, 0, 0);
      out[4] = in.packed;
      out[5] = in.shared;
  }
buffers:
  colors: {type: uchar, data: [255, 0, 51, 9, 0, 102, 255, 9]}
  rows: {type: short, data: [-10, 20, 30, -40]}
  # 10-bit -511, 511 and 0, then 2-bit 1. Mantissas 256, 128 and 64, with an exponent of 17.
  words: {type: uint, data: [0x4007fe01, 0x89010100]}
  out: {count: 24}
steps:
  - compute:
      function: gather
      stageInputDescriptor:
        attributes:
          - {format: uchar3Normalized, bufferIndex: 1}
          - {format: short2, bufferIndex: 2}
          - {format: int1010102Normalized, bufferIndex: 3}
          - {format: floatRGB9E5, bufferIndex: 3, offset: 4}
        layouts:
          1: {stride: 4, stepFunction: threadPositionInGridX}
          2: {stride: 4, stepFunction: threadPositionInGridY}
          3: {stride: 8, stepFunction: constant}
      buffers: {0: out, 1: colors, 2: rows, 3: words}
      threads: [2, 2]
  - expect:
      buffer: out
      tolerance: 0.00001
      values: [[-9, 20, 0.2, 1], [-10, 20.4, 1, 1], [31, -40, 0.2, 1], [30, -39.6, 1, 1],
               [-1, 1, 0, 1], [2, 1, 0.5, 1]]
