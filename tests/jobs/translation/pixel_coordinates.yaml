# Pixel coordinates on the very edge of a texel pick the same texel at any width. 41 is a width at
# which x / 41 * 41 falls short of x in floats.
source: |
  #include <metal_stdlib>
  using namespace metal;
  kernel void number(texture2d<float, access::write> image, uint x [[thread_position_in_grid]]) {
      image.write(x, uint2(x, 0));
  }
  kernel void run(texture2d<float> image, sampler bound, device float3 *errors,
                  uint x [[thread_position_in_grid]]) {
      constexpr sampler pixels(coord::pixel);
      errors[x] = float3(image.sample(pixels, float2(x, 0)).x, image.sample(bound, float2(x, 0)).x,
                         image.gather(pixels, float2(x + 0.5f, 0.5f)).w) - x;
  }
buffers:
  errors: {count: 164}
textures:
  image: {pixelFormat: r32Float, width: 41, height: 1}
steps:
  - compute: {function: number, textures: [image], threads: [41], threadsPerThreadgroup: [41]}
  - compute:
      function: run
      textures: [image]
      samplers: [{normalizedCoordinates: false}]
      buffers: [errors]
      threads: [41]
      threadsPerThreadgroup: [41]
  - expect: {buffer: errors, every: 0}
