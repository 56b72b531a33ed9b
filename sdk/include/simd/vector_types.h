// Vectors. One of three elements takes the room of four. Each is aligned to its size, up to 16
// bytes as on Apple's processors; a packed one only to its element.
#pragma once

#include <simd/base.h>

typedef bool simd_bool;

#define PW_SIMD_DEFINE(element, scalar) typedef scalar simd_##element##1;
PW_SIMD_ELEMENTS(PW_SIMD_DEFINE)
#undef PW_SIMD_DEFINE

#define PW_SIMD_SIZE(n, element) (((n) == 3 ? 4 : (n)) * sizeof(simd_##element##1))
#define PW_SIMD_DEFINE(n, element, mask)                                              \
    typedef simd_##element##1 simd_##element##n __attribute__((                       \
        __ext_vector_type__(n),                                                       \
        __aligned__(PW_SIMD_SIZE(n, element) < 16 ? PW_SIMD_SIZE(n, element) : 16))); \
    typedef simd_##element##n vector_##element##n;
PW_SIMD_VECTOR_TYPES(PW_SIMD_DEFINE)
#undef PW_SIMD_DEFINE

// There is no packed vector of three, and programs define `packed_float3` for themselves.
#define PW_SIMD_UNLESS_3(n, ...) PW_SIMD_UNLESS_3_##n(__VA_ARGS__)
#define PW_SIMD_UNLESS_3_2(...) __VA_ARGS__
#define PW_SIMD_UNLESS_3_3(...)
#define PW_SIMD_UNLESS_3_4(...) __VA_ARGS__
#define PW_SIMD_UNLESS_3_8(...) __VA_ARGS__
#define PW_SIMD_UNLESS_3_16(...) __VA_ARGS__
#define PW_SIMD_UNLESS_3_32(...) __VA_ARGS__
#define PW_SIMD_UNLESS_3_64(...) __VA_ARGS__
#define PW_SIMD_DEFINE(n, element, mask)                                                      \
    PW_SIMD_UNLESS_3(n, typedef simd_##element##1 simd_packed_##element##n __attribute__((    \
                            __ext_vector_type__(n), __aligned__(sizeof(simd_##element##1)))); \
                     typedef simd_packed_##element##n packed_##element##n;)
PW_SIMD_VECTOR_TYPES(PW_SIMD_DEFINE)
#undef PW_SIMD_DEFINE

#ifdef __cplusplus
extern "C++" {
namespace simd {
typedef bool boolean;

#define PW_SIMD_DEFINE(element, scalar) typedef scalar element##1;
PW_SIMD_ELEMENTS(PW_SIMD_DEFINE)
#undef PW_SIMD_DEFINE

// Vector<float, 3>::type is float3, and traits<float3> leads back.
template <typename Scalar, size_t Count> struct Vector {};
template <typename Scalar, size_t Count> using Vector_t = typename Vector<Scalar, Count>::type;
template <typename Type> struct traits {};

#define PW_SIMD_DEFINE(n, element, mask)                                \
    typedef ::simd_##element##n element##n;                             \
    namespace packed {                                                  \
    PW_SIMD_UNLESS_3(n, typedef ::simd_packed_##element##n element##n;) \
    }                                                                   \
    template <> struct Vector<element##1, n> {                          \
        static const size_t count = n;                                  \
        typedef element##1 scalar_t;                                    \
        typedef element##n type;                                        \
        typedef ::simd_##mask##n mask_t;                                \
    };                                                                  \
    template <> struct traits<element##n> : Vector<element##1, n> {};
PW_SIMD_VECTOR_TYPES(PW_SIMD_DEFINE)
#undef PW_SIMD_DEFINE
} // namespace simd
}
#endif
