# Eight targets with texels of every size are written in one pass, and loaded, read in the tile and
# stored by the next. The value depends on the pixel, so that none can be misplaced.
source: |
  #include <metal_stdlib>
  using namespace metal;
  struct Targets {
      float4 t0 [[color(0)]];
      float4 t1 [[color(1)]];
      float4 t2 [[color(2)]];
      float4 t3 [[color(3)]];
      float4 t4 [[color(4)]];
      float4 t5 [[color(5)]];
      float4 t6 [[color(6)]];
      uint t7 [[color(7)]];
  };
  vertex float4 screen(uint id [[vertex_id]]) { return float4(id == 2 ? 3 : -1, id == 1 ? 3 : -1, 0, 1); }
  float pattern(float4 position) { return (int(position.x) * 3 + int(position.y) * 5) % 7 / 32.0; }
  fragment Targets add_pattern(float4 position [[position]]) {
      float4 value = float4(0.2, 0.4, 0.6, 1) + float4(pattern(position), 0, 0, 0);
      return {value, value, value, value, value, value, value, 7 + uint(position.x * position.y)};
  }
  fragment Targets remove_pattern(float4 position [[position]], Targets in) {
      float4 extra = float4(pattern(position), 0, 0, 0);
      return {in.t0 - extra, in.t1 - extra, in.t2 - extra, in.t3 - extra, in.t4 - extra,
              in.t5 - extra, in.t6 - extra, in.t7 - uint(position.x * position.y)};
  }
textures:
  t0: {pixelFormat: r8Unorm, width: 101, height: 67}
  t1: {like: t0, pixelFormat: rg8Snorm}
  t2: {like: t0, pixelFormat: rgb10a2Unorm}
  t3: {like: t0, pixelFormat: rg11b10Float}
  t4: {like: t0, pixelFormat: rgba16Float}
  t5: {like: t0, pixelFormat: rg32Float}
  t6: {like: t0, pixelFormat: rgba32Float}
  t7: {like: t0, pixelFormat: r16Uint}
steps:
  - render:
      colorAttachments: [{texture: t0}, {texture: t1}, {texture: t2}, {texture: t3},
                         {texture: t4}, {texture: t5}, {texture: t6}, {texture: t7}]
      draws: [{vertexFunction: screen, fragmentFunction: add_pattern, vertexCount: 3}]
  - expect: {texture: t6, at: [70, 65], values: [0.29375, 0.4, 0.6, 1], tolerance: 0.000001}
  - expect: {texture: t7, at: [21, 2], values: [60]}
  - render:
      colorAttachments:
        - {texture: t0, loadAction: load}
        - {texture: t1, loadAction: load}
        - {texture: t2, loadAction: load}
        - {texture: t3, loadAction: load}
        - {texture: t4, loadAction: load}
        - {texture: t5, loadAction: load}
        - {texture: t6, loadAction: load}
        - {texture: t7, loadAction: load}
      draws: [{vertexFunction: screen, fragmentFunction: remove_pattern, vertexCount: 3}]
  - expect: {texture: t0, every: [0.2], tolerance: 0.012}
  - expect: {texture: t1, every: [0.2, 0.4], tolerance: 0.012}
  - expect: {texture: t2, every: [0.2, 0.4, 0.6, 1], tolerance: 0.012}
  - expect: {texture: t3, every: [0.2, 0.4, 0.6], tolerance: 0.012}
  - expect: {texture: t4, every: [0.2, 0.4, 0.6, 1], tolerance: 0.012}
  - expect: {texture: t5, every: [0.2, 0.4], tolerance: 0.012}
  - expect: {texture: t6, every: [0.2, 0.4, 0.6, 1], tolerance: 0.012}
  - expect: {texture: t7, every: [7], tolerance: 0.012}
