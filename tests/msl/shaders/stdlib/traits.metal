// Type traits, limits and constants, all at compile time.
#include <metal_stdlib>
#include <TargetConditionals.h>
using namespace metal;
#pragma METAL internals : enable // For base classes.

enum class Small : uchar { first };
struct Base {};
struct Derived : Base {};

static_assert(is_integral_v<const ushort> && !is_integral_v<half> && is_floating_point_v<bfloat>, "");
static_assert(is_signed_v<float> && is_signed_v<char> && is_unsigned<bool>::value && !is_signed_v<Base>, "");
static_assert(is_same_v<make_unsigned_t<short3>, ushort3> && is_same_v<make_signed_t<ulong>, long>, "");
static_assert(is_same_v<remove_cv_t<const volatile int>, int> && is_const_v<const int>, "");
static_assert(is_same_v<remove_addrspace_t<device float>, float>, "");
static_assert(is_pointer_v<threadgroup int *> && !is_pointer_v<int>, "");
static_assert(is_same_v<decay<const device float &>::type, float>, "");
static_assert(is_array_v<int[2]> && is_same_v<remove_extent_t<int[2][3]>, int[3]>, "");
static_assert(is_enum_v<Small> && is_same_v<underlying_type_t<Small>, uchar> && is_scalar_v<Small>, "");
static_assert(is_convertible_v<Derived, Base> && is_convertible_v<int, float> && !is_convertible_v<float3, int3>, "");
static_assert(is_same_v<conditional_t<false, int, half>, half> && vec_elements<float3>::value == 3, "");

static_assert(conjunction_v<is_vector<half2>, is_class<float2x2>> && !disjunction_v<>, "");
static_assert(__builtin_inff() > FLT_MAX, "");

static_assert(numeric_limits<char>::min() == -128 && numeric_limits<ushort>::max() == 65535, "");
static_assert(numeric_limits<long>::min() == LONG_MIN && numeric_limits<ulong>::max() == ULONG_MAX, "");
static_assert(numeric_limits<int>::digits10 == 9 && numeric_limits<bool>::max(), "");
static_assert(numeric_limits<float>::max() == FLT_MAX && numeric_limits<float>::min() == FLT_MIN, "");
static_assert(numeric_limits<float>::epsilon() == FLT_EPSILON && numeric_limits<float>::max_digits10 == 9, "");
static_assert(numeric_limits<float>::min_exponent10 == -37 && numeric_limits<float>::digits10 == 6, "");
static_assert(numeric_limits<half>::lowest() == -65504.0h && numeric_limits<half>::denorm_min() == 0x1p-24h, "");
static_assert(numeric_limits<bfloat>::max() == MAXBFLOAT && numeric_limits<half>::infinity() > MAXHALF, "");
static_assert(M_PI_H == 3.140625h && M_SQRT2_F == 1.41421354f && max(2, 3) == 3, "");

static_assert(sizeof(rgba8unorm<half4>) == 4 && sizeof(rg16snorm<float2>) == 4 && sizeof(atomic_bool) == 1, "");
static_assert(sizeof(texture2d<float>) == 8 && sizeof(array<float3, 2>) == 32, "");
static_assert(TARGET_OS_OSX && !TARGET_OS_SIMULATOR, "");

static_assert(is_same_v<common_type_t<char, const int, float>, float> && is_same_v<common_type_t<half>, half>, "");
static_assert(is_same_v<add_pointer_t<device int &>, device int *> && is_default_constructible_v<Base>, "");
static_assert(is_lvalue_reference_v<device int &> && !is_lvalue_reference_v<thread int &&> && !is_lvalue_reference_v<int>, "");
static_assert(is_same_v<make_index_sequence<3>, index_sequence<0, 1, 2>> && make_index_sequence<0>::size() == 0, "");
