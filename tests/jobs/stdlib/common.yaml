# The common and relational functions, and what fast maths makes of its formulas.
source: |
  #include "checks.msl"
  CHECKS(run) {
      float nan = as_type<float>(0x7fc00000u * uint(one));
      float4 v = float4(-2, -0.0, 0.25, 3) * one;
      CHECK(clamp(v, -1, 1) == float4(-1, 0, 0.25, 1))
      CHECK(saturate(half4(v)) == half4(0, 0, 0.25, 1))
      CHECK(precise::saturate(nan) == 0)
      CHECK(mix(v, 6, 0.25) == float4(0, 1.5, 1.6875, 3.75))
      CHECK(as_type<uint4>(sign(v)) == as_type<uint4>(float4(-1, -0.0, 1, 1)))
      CHECK(sign(nan) == 0)
      CHECK(step(0.25, v) == float4(0, 0, 1, 1))
      CHECK(smoothstep(0, 1, v) == float4(0, 0, 0.15625, 1))
      CHECK(fmedian3(v, 0, 1) == float4(0, 0, 0.25, 1))
      CHECK(fmax3(nan, one, -one) == 1)
      CHECK(fract(-1e-10 * one) < 1)

      float4 odd = float4(nan, INFINITY, 1e-40, -1) * one;
      CHECK(isnan(odd) == bool4(true, false, false, false))
      CHECK(isinf(odd) == bool4(false, true, false, false))
      CHECK(isfinite(bfloat4(odd)) == bool4(false, false, true, true))
      CHECK(isnormal(odd) == bool4(false, false, false, true))
      CHECK(!isnormal(half(3e-5 * one)))
      CHECK(isunordered(odd, v) == !isordered(v, odd))
      CHECK(signbit(half4(v)) == bool4(true, true, false, false))
      CHECK(select(int4(1), int4(2), v > 0) == int4(1, 1, 2, 2))
      CHECK(any(v > 2) && !all(v > 2))

      CHECK(isnan(tanh(50 * one)) && precise::tanh(50 * one) == 1)
      CHECK(isnan(pow(-2 * one, 2.0)) && precise::pow(-2 * one, 3.0) == -8)
      CHECK(pow(0 * one, 2.0) == 0 && exp2(3 * one) == 8 && log2(8 * one) == 3 && cos(0 * one) == 1)
      CHECK(fmod(float2(7.5, -7.5) * one, 2) == float2(1.5, -1.5))
      CHECK(abs(sin(1e30 * one)) <= 1)
      int3 exponents;
      CHECK(frexp(float3(8, 0.75, 0) * one, exponents) == float3(0.5, 0.75, 0))
      CHECK(exponents == int3(4, 0, 0))
      CHECK(ilogb(float2(0, INFINITY) * one) == int2(FP_ILOGB0, INT_MAX))
      CHECK(nextafter(half(one), 2.0h) == 1.0009765625h)
      CHECK(__metal_exp2(3 * one, __METAL_PRECISE_MATH__) == 8)
  }

buffers:
  failedLine: {type: uint, count: 1}
steps:
  - compute: {function: run, buffers: {0: failedLine, 1: {data: [1]}}, threads: [1], threadsPerThreadgroup: [1]}
  - expect: {buffer: failedLine, values: [0]}
