# One kernel writes two textures, one of them transposed and mirrored.
source: |
  #include <metal_stdlib>
  using namespace metal;

  kernel void scatter(texture2d<uint, access::write> straight, texture2d<float, access::write> turned,
                      uint2 at [[thread_position_in_grid]]) {
      straight.write(uint4(10 * at.y + at.x), at);
      turned.write(float4(10 * at.y + at.x), uint2(1 - at.y, at.x));
  }

textures:
  straight: {pixelFormat: r32Uint, width: 3, height: 2}
  turned: {pixelFormat: r16Float, width: 2, height: 3}
steps:
  - compute: {function: scatter, textures: {0: straight, 1: turned}, threads: [3, 2], threadsPerThreadgroup: [8, 8]}
  - expect: {texture: straight, values: [0, 1, 2, 10, 11, 12]}
  - expect: {texture: turned, values: [10, 0, 11, 1, 12, 2]}
