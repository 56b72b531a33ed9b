# A pixel covers four texels by one. Four samples along the longer side leave the level to the
# shorter one. Each level holds its own number.
source: |
  #include <metal_stdlib>
  using namespace metal;
  vertex float4 screen(uint id [[vertex_id]]) {
      return float4(id == 2 ? 3 : -1, id == 1 ? 3 : -1, 0, 1);
  }
  fragment float slanted(float4 position [[position]], texture2d<float> chain, sampler state) {
      return chain.sample(state, position.xy * float2(1, 0.25)).r;
  }
textures:
  chain: {pixelFormat: r16Float, width: 4, height: 4,
          levels: [[0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0], [1, 1, 1, 1], [2]]}
  target: {pixelFormat: r32Float, width: 2, height: 2}
steps:
  - render:
      colorAttachments: [{texture: target}]
      draws: [{vertexFunction: screen, fragmentFunction: slanted, vertexCount: 3, fragmentTextures: [chain],
               fragmentSamplers: [{minFilter: linear, magFilter: linear, mipFilter: linear, maxAnisotropy: 4}]}]
  - expect: {texture: target, every: 0, tolerance: 0.1}
