source: |
  struct P { float2 shift; int n[2]; };
  vertex float4 v(device float2 *p, constant P &u, uint i [[vertex_id]]) { return float4(p[i] + u.shift, 0, 1); }
  fragment float4 f() { return 1; }
  kernel void k(device int *p) { *p = 1; }
buffers:
  corners: {data: [[-1, -1], [3, -1], [-1, 3]]}
  words: &words {type: int, count: 4, random: {seed: 1, min: 0, max: 9}}
  more: {<<: *words}
textures:
  color: {pixelFormat: rgba8Unorm, width: 4, height: 4, mipmapLevelCount: 2}
steps:
  - render:
      colorAttachments: [{texture: color}]
      draws: [{vertexFunction: v, fragmentFunction: f, vertexBuffers: [corners, {fields: {n: [1, 2]}}], vertexCount: 3}]
  - generateMipmaps: color
  - compute: {function: k, buffers: [words], threads: [1], threadsPerThreadgroup: [1]}
  - expect: {buffer: words, at: 0, values: [1]}
