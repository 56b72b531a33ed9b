# An interpolant is evaluated where the shader asks. In the one pixel, w runs from 1 at x = 0 to 3 at
# x = 2, so with s = x / 2 the value is s on the screen and s / (3 - 2 s) in perspective.
source: |
  #include <metal_stdlib>
  using namespace metal;
  struct Out { float4 position [[position]]; float perspective; float linear; };
  struct In {
      interpolant<float, interpolation::perspective> perspective;
      interpolant<float, interpolation::no_perspective> linear;
  };
  vertex Out place(uint id [[vertex_id]]) {
      float value = id == 2;
      return {float4(id == 2 ? 3 : -1, id == 1 ? 9 : -1, 0, 1) * (1 + 2 * value), value, value};
  }
  fragment float4 shade(In in [[stage_in]]) {
      return float4(in.perspective.interpolate_at_center(),
                    in.perspective.interpolate_at_offset(float2(0.75, 0.25)),
                    in.linear.interpolate_at_sample(2), in.linear.interpolate_at_centroid());
  }
textures:
  color: {pixelFormat: rgba32Float, textureType: type2DMultisample, sampleCount: 4, width: 1, height: 1}
  result: {pixelFormat: rgba32Float, width: 1, height: 1}
steps:
  - render:
      colorAttachments: [{texture: color, resolveTexture: result}]
      draws: [{vertexFunction: place, fragmentFunction: shade, vertexCount: 3}]
  - expect: {texture: result, values: [0.1, 0.166667, 0.0625, 0.25], tolerance: 0.00001}
