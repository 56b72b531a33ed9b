# A plane of a 3D texture that is not a render target takes a resolve, and a view of an sRGB texture
# takes a shader's writes.
source: |
  #include <metal_stdlib>
  using namespace metal;
  kernel void mark(texture2d<float, access::write> t) { t.write(float4(0.2, 0.4, 0.6, 1), uint2(0)); }
textures:
  samples: {sampleCount: 4}
  volume: {textureType: type3D, depth: 2, usage: [shaderRead]}
  encoded: {pixelFormat: rgba8Unorm_srgb}
  plain: {parent: encoded, pixelFormat: rgba8Unorm}
steps:
  - render: {colorAttachments: [{texture: samples, resolveTexture: volume, clearColor: [1, 0, 1, 1]}]}
  - expect: {texture: volume, values: [[1, 0, 1, 1], [0, 0, 0, 0]]}
  - compute: {function: mark, textures: [plain], threads: 1}
  - expect: {texture: encoded, values: [0.2, 0.4, 0.6, 1]}
