// A file has some of the library before it includes anything.
METAL_FUNC vector_float2 pair(simd_float2 value) { return value; }
static_assert(metal::is_same<vector_float2, float2>::value, "");
static_assert(__FLT16_MAX__ == 65504 && __FLT_MAX__ == MAXFLOAT && __UINT32_MAX__ + 1 == 0, "");

float rest(float x) { return metal::sin(x); } // error: no member named 'sin'
// note@-1: does not #include <metal_stdlib>
