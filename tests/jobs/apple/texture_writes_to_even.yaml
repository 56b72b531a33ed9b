# With -ftexture-write-rounding-mode=rte, a write rounds as a conversion to half does.
# Source: the specification.
options: {textureWriteRoundingMode: rte}
source: |
  #include <metal_stdlib>
  kernel void store(constant float4 &color, metal::texture2d<float, metal::access::write> image) {
      image.write(color, uint2(0));
  }
textures:
  image: {pixelFormat: rgba16Float, width: 1, height: 1}
steps:
  - compute: {function: store, buffers: {0: {data: [70000, 2051, 0.3, -0.7]}}, textures: {0: image}, threads: [1]}
  - expect: {texture: image, values: [.inf, 2052, 0.300048828125, -0.7001953125]}
