# A branch that splits quads spoils derivatives and implicit levels of detail. One that follows
# their edges does not, and nor does any if no level of detail can change the sample.
source: |
  #include <metal_stdlib>
  using namespace metal;

  vertex float4 cover(uint id [[vertex_id]]) {
      return float4(id == 1 ? 3 : -1, id == 2 ? 3 : -1, 0.5, 1);
  }

  fragment float4 shade(float4 at [[position]], constant float &edge, texture2d<float> image) {
      constexpr sampler nearest(mip_filter::nearest);
      if (at.x < edge) {
          return image.sample(nearest, at.xy) + dfdx(at.x * at.y);
      }
      return image.sample(nearest, at.xy, level(0));
  }

  fragment float4 plain(float4 at [[position]], texture2d<float> image, sampler given) {
      return at.x < 3 ? image.sample(given, at.xy) : 0;
  }

samplers:
  one_filter: {minFilter: linear, magFilter: linear}
  two_filters: {minFilter: linear, magFilter: nearest}
textures:
  color: {pixelFormat: rgba8Unorm, width: 4, height: 4}
  image: {like: color, mipmapLevelCount: 2}
steps:
  - render: &pass
      colorAttachments: [{texture: color}]
      draws:
        - &draw {vertexFunction: cover, fragmentFunction: shade, vertexCount: 3, fragmentTextures: {0: image},
                 fragmentBuffers: {0: {type: float, data: [2]}}}
  - expect: {report: none}
  - render: {<<: *pass, draws: [{<<: *draw, fragmentBuffers: {0: {type: float, data: [3]}}}]}
  - expect: {report: divergent-quad, count: 4, message: implicit level of detail}
  - expect: {report: divergent-quad, count: 4, message: derivative}
  - expect: {report: divergent-quad, message: "pixel (2, 0)"}
  - render: {<<: *pass, draws: [{<<: *draw, fragmentFunction: plain, fragmentSamplers: [one_filter]}]}
  - expect: {report: none}
  - render: {<<: *pass, draws: [{<<: *draw, fragmentFunction: plain, fragmentSamplers: [two_filters]}]}
  - expect: {report: divergent-quad, count: 4}
