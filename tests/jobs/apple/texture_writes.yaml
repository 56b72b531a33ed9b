# A kernel's write rounds small floats toward zero, and normalised values to the nearest step.
# Source: the modules half_storage_writes, half_write_nans and norm_storage_writes.
source: |
  #include <metal_stdlib>
  using namespace metal;
  kernel void store(device const float4 *in, texture2d<float, access::write> halves,
                    texture2d<float, access::write> bytes, texture2d<float, access::write> packed) {
      halves.write(in[0], uint2(0));
      bytes.write(in[1], uint2(0));
      packed.write(in[2], uint2(0));
  }
buffers:
  # 0.0019607842 and 0.0019607844 lie on each side of half a step. 0.9941176 is just under 253.5
  # steps, though its rounded product with 255 is not.
  in: {data: [[70000, -1.0e10, 0.3, -0.7], [0.5, 0.0019607842, 0.0019607844, 0.9941176], [1.99, 1.99, 1.99, 0]]}
textures:
  halves: {pixelFormat: rgba16Float, width: 1, height: 1}
  bytes: {pixelFormat: rgba8Unorm, width: 1, height: 1}
  packed: {pixelFormat: rg11b10Float, width: 1, height: 1}
steps:
  - compute: {function: store, buffers: {0: in}, textures: {0: halves, 1: bytes, 2: packed}, threads: [1]}
  - expect: {texture: halves, values: [65504, -65504, 0.2998046875, -0.69970703125]}
  - expect: {texture: bytes, values: [0.50196, 0, 0.00392, 0.99216]}
  - expect: {texture: packed, values: [1.984375, 1.984375, 1.96875]}
