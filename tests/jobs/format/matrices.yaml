# Each named matrix moves a point to where geometry says.
source: |
  #include <metal_stdlib>
  using namespace metal;
  kernel void move(constant float4x4 &matrix, constant float3 &point, device float *out) {
      float4 moved = matrix * float4(point, 1);
      for (int i = 0; i < 3; i++) {
          out[i] = moved[i] / moved.w;
      }
  }
anchors:
  - &move {function: move, threads: 1}
buffers:
  out: {count: 3}
steps:
  - compute: {<<: *move, buffers: [{fields: identity}, {fields: [1, 2, 3]}, out]}
  - expect: {buffer: out, values: [1, 2, 3]}
  # From +x, a camera has world -z on its right, and what it looks at down its own -z.
  - compute: {<<: *move, buffers: [{fields: {lookAt: {eye: [5, 0, 0]}}}, {fields: [1, 2, -3]}, out]}
  - expect: {buffer: out, values: [3, 2, -4], tolerance: 1e-6}
  - compute:
      <<: *move
      buffers:
        - fields: {perspective: {fovyDegrees: 90, aspect: 2, near: 1, far: 3}}
        - fields: [2, 1, -2]
        - out
  - expect: {buffer: out, values: [0.5, 0.5, 0.75], tolerance: 1e-6}
  - compute:
      <<: *move
      buffers:
        - fields: {orthographic: {left: 0, right: 4, bottom: 2, top: 0, near: 1, far: 3, isLeftHanded: true}}
        - fields: [3, 2, 2]
        - out
  - expect: {buffer: out, values: [0.5, -1, 0.5], tolerance: 1e-6}
  # The last factor acts first.
  - compute:
      <<: *move
      buffers:
        - fields: {product: [{translation: [10, 0, 0]}, {rotation: {axis: [0, 0, 2], degrees: 90}}, {scale: 2}]}
        - fields: [1, 0, 3]
        - out
  - expect: {buffer: out, values: [10, 2, 6], tolerance: 1e-6}
