# Each thread picks its own texture and sampler at run time.
source: |
  #include <metal_stdlib>
  using namespace metal;
  constexpr sampler repeating(address::repeat);
  kernel void run(array<texture2d<float>, 2> pair, texture2d<float> other, sampler clamping,
                  device float *out, uint i [[thread_position_in_grid]]) {
      texture2d<float> image = i < 4 ? pair[i / 2] : other;
      out[i] = image.sample(i % 2 ? repeating : clamping, float2(1.25, 0.5)).x;
  }
buffers:
  out: {count: 6}
textures:
  a: {pixelFormat: r32Float, width: 2, height: 1, data: [1, 2]}
  b: {pixelFormat: r32Float, width: 2, height: 1, data: [3, 4]}
  c: {pixelFormat: r32Float, width: 2, height: 1, data: [5, 6]}
steps:
  - compute:
      function: run
      textures: [a, b, c]
      samplers: [{}]
      buffers: [out]
      threads: [6]
      threadsPerThreadgroup: [6]
  - expect: {buffer: out, values: [2, 1, 4, 3, 6, 5]}
