# The geometric and matrix functions.
source: |
  #include "checks.msl"
  CHECKS(run) {
      float3 a = float3(2, 3, 6) * one;
      float3 b = float3(-1, 0, 4) * one;
      CHECK(dot(a, b) == 22 && length(a) == 7 && length_squared(a) == 49)
      CHECK(distance(a.xy, float2(5, 7)) == 5 && distance_squared(a, b) == 22)
      CHECK(length(half2(300, 400) * half(one)) == 500)
      CHECK(near(normalize(a), a / 7) && near(precise::normalize(a), a / 7))
      CHECK(cross(a, b) == float3(12, -14, 3))
      CHECK(cross(a * 0.1, a * 0.1) == 0)
      CHECK(faceforward(a, a, b) == -a)
      CHECK(faceforward(a, -a, b) == a)
      CHECK(reflect(a, float3(0, 2, 0)) == float3(2, -21, 6))
      // Snell: a sine of 0.6 becomes 0.8, and past the critical angle nothing gets through.
      CHECK(near(refract(float2(0.6, -0.8) * one, float2(0, 1), 4.0 / 3), float2(0.8, -0.6)))
      CHECK(refract(float2(0.8, -0.6) * one, float2(0, 1), 1.5) == 0)

      float3x2 turned = transpose(float2x3(a, b));
      CHECK(turned[0] == float2(2, -1) && turned[1] == float2(3, 0) && turned[2] == float2(6, 4))
      CHECK(determinant(half2x2(half2(a.xy), half2(b.xy))) == 3)
      CHECK(determinant(float3x3(a, b, float3(1, 1, 1))) == 1)
      float4x4 m = float4x4(float4(1, 3, 2, 1), float4(0, 0, 1, 0), float4(2, 0, 4, 5), float4(-1, 5, -3, 0)) * one;
      CHECK(determinant(m) == 30 && determinant(transpose(m)) == 30)
  }

buffers:
  failedLine: {type: uint, count: 1}
steps:
  - compute: {function: run, buffers: {0: failedLine, 1: {data: [1]}}, threads: [1], threadsPerThreadgroup: [1]}
  - expect: {buffer: failedLine, values: [0]}
