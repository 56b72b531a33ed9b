# A fragment's level of detail comes from its quad. Each level holds its own number, and the
# target is half the texture's size, so the level is 1.
source: |
  #include <metal_stdlib>
  using namespace metal;
  vertex float4 cover(uint id [[vertex_id]]) {
      return float4(id == 1 ? 3 : -1, id == 2 ? 3 : -1, 0, 1);
  }
  fragment float4 shade(float4 position [[position]], texture2d<float> chain) {
      constexpr sampler s(filter::linear, mip_filter::linear);
      float2 uv = position.xy / 2;
      return float4(chain.sample(s, uv).r, chain.sample(s, uv, bias(-0.5)).r,
                    chain.sample(s, uv, min_lod_clamp(1.75)).r, chain.calculate_unclamped_lod(s, uv * 4));
  }
textures:
  chain: {pixelFormat: r16Float, width: 4, height: 4,
          levels: [[0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0], [1, 1, 1, 1], [2]]}
  target: {pixelFormat: rgba16Float, width: 2, height: 2}
steps:
  - render:
      colorAttachments: [{texture: target}]
      draws: [{vertexFunction: cover, fragmentFunction: shade, fragmentTextures: [chain], vertexCount: 3}]
  - expect: {texture: target, every: [1, 0.5, 1.75, 3], tolerance: 0.1}
