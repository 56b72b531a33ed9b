# Only a raster order group orders the fragments of a pixel, and nothing orders different pixels.
source: |
  #include <metal_stdlib>
  using namespace metal;
  vertex float4 cover(uint id [[vertex_id]]) { return float4(id == 1 ? 3 : -1, id == 2 ? 3 : -1, 0, 1); }
  vertex float4 notes(device uint *out, constant uint &step, uint id [[vertex_id]]) {
      out[id * step] = id;
      return 0;
  }
  fragment void ordered(device uint *counts [[raster_order_group(0)]], constant uint &pitch, float4 at [[position]]) {
      counts[uint(at.y) * pitch + uint(at.x)] += 1;
  }
  fragment void unordered(device uint *counts, constant uint &pitch, float4 at [[position]]) {
      counts[uint(at.y) * pitch + uint(at.x)] += 1;
  }
  fragment void paints(texture2d<float, access::write> image, constant uint &step, float4 at [[position]]) {
      image.write(at / 8, uint2(at.xy) / step);
  }
buffers:
  counts: {type: uint, count: 16}
textures:
  image: {pixelFormat: rgba8Unorm, width: 4, height: 4}
steps:
  - render: &pass
      renderTargetWidth: 4
      renderTargetHeight: 4
      draws:
        - &draw {vertexFunction: cover, fragmentFunction: ordered, vertexCount: 3, instanceCount: 2,
                 fragmentBuffers: [counts, {fields: 4}]}
        - *draw
  - expect: {report: none}
  - render: {<<: *pass, draws: [{<<: *draw, fragmentFunction: unordered, instanceCount: 1}]}
  - expect: {report: none}
  - render: {<<: *pass, draws: [{<<: *draw, fragmentFunction: unordered}]}
  - expect: {report: device-race, line: 14, message: "without a raster_order_group"}
  - render: {<<: *pass, draws: [{<<: *draw, fragmentBuffers: [counts, {fields: 3}]}]}
  - expect: {report: device-race, line: 11, message: "different pixels"}
  - expect: {report: same-value-race, line: 11}
  - render: {<<: *pass, draws: [&paints {vertexFunction: cover, fragmentFunction: paints, vertexCount: 3, fragmentTextures: [image], fragmentBuffers: [{fields: 1}]}]}
  - expect: {report: none}
  - render: {<<: *pass, draws: [{<<: *paints, fragmentBuffers: [{fields: 2}]}]}
  - expect: {report: texture-race, line: 17, count: 12}
  - render: {<<: *pass, draws: [{vertexFunction: notes, vertexCount: 6, vertexBuffers: [counts, {fields: 1}]}]}
  - expect: {report: none}
  - render: {<<: *pass, draws: [{vertexFunction: notes, vertexCount: 6, vertexBuffers: [counts, {fields: 0}]}]}
  - expect: {report: device-race, line: 7, count: 5, message: "vertices run in any order"}
