// The lists from which the other headers of <simd/simd.h> make their types and functions.
#pragma once

#ifndef __clang__
#error "the SDK's <simd/simd.h> needs Clang; <pewter/simd.h> has the types for any compiler"
#endif

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#define SIMD_COMPILER_HAS_REQUIRED_FEATURES 1
#define SIMD_INLINE __attribute__((__always_inline__))
#define SIMD_CONST __attribute__((__const__))
#define SIMD_NODEBUG __attribute__((__nodebug__))
#define SIMD_OVERLOAD __attribute__((__overloadable__))
#define SIMD_CPPFUNC SIMD_INLINE SIMD_CONST SIMD_NODEBUG
#define SIMD_CFUNC SIMD_CPPFUNC SIMD_OVERLOAD

#define PW_SIMD_FUNCTION static inline SIMD_INLINE SIMD_NODEBUG SIMD_OVERLOAD

// Each calls X(length, ...). No vector is longer than 64 bytes.
#define PW_SIMD_TO_4(X, ...) X(2, __VA_ARGS__) X(3, __VA_ARGS__) X(4, __VA_ARGS__)
#define PW_SIMD_TO_8(X, ...) PW_SIMD_TO_4(X, __VA_ARGS__) X(8, __VA_ARGS__)
#define PW_SIMD_TO_16(X, ...) PW_SIMD_TO_8(X, __VA_ARGS__) X(16, __VA_ARGS__)
#define PW_SIMD_TO_32(X, ...) PW_SIMD_TO_16(X, __VA_ARGS__) X(32, __VA_ARGS__)
#define PW_SIMD_TO_64(X, ...) PW_SIMD_TO_32(X, __VA_ARGS__) X(64, __VA_ARGS__)

// Each calls X(length, element, mask) for its vectors. Their type is simd_<element><length>, that
// of an element simd_<element>1, and that of a comparison's result simd_<mask><length>.
#define PW_SIMD_SIGNED(X)          \
    PW_SIMD_TO_64(X, char, char)   \
    PW_SIMD_TO_32(X, short, short) \
    PW_SIMD_TO_16(X, int, int)     \
    PW_SIMD_TO_8(X, long, long)
#define PW_SIMD_UNSIGNED(X)         \
    PW_SIMD_TO_64(X, uchar, char)   \
    PW_SIMD_TO_32(X, ushort, short) \
    PW_SIMD_TO_16(X, uint, int)     \
    PW_SIMD_TO_8(X, ulong, long)
#define PW_SIMD_REALS(X) PW_SIMD_TO_16(X, float, int) PW_SIMD_TO_8(X, double, long)
#define PW_SIMD_HALVES(X) PW_SIMD_TO_32(X, half, short)
#define PW_SIMD_INTEGERS(X) PW_SIMD_SIGNED(X) PW_SIMD_UNSIGNED(X)
#define PW_SIMD_VECTOR_TYPES(X) PW_SIMD_INTEGERS(X) PW_SIMD_REALS(X) PW_SIMD_HALVES(X)
#define PW_SIMD_REALS_AND_SCALARS(X) X(1, float, int) X(1, double, long) PW_SIMD_REALS(X)

// X(element, its type in C).
#define PW_SIMD_ELEMENTS(X)   \
    X(char, char)             \
    X(uchar, unsigned char)   \
    X(short, short)           \
    X(ushort, unsigned short) \
    X(int, int)               \
    X(uint, unsigned int)     \
    X(long, long)             \
    X(ulong, unsigned long)   \
    X(half, _Float16)         \
    X(float, float)           \
    X(double, double)

// X(columns, rows, element).
#define PW_SIMD_COLUMN_COUNT(X, c, element) X(c, 2, element) X(c, 3, element) X(c, 4, element)
#define PW_SIMD_SHAPES(X, element)      \
    PW_SIMD_COLUMN_COUNT(X, 2, element) \
    PW_SIMD_COLUMN_COUNT(X, 3, element) \
    PW_SIMD_COLUMN_COUNT(X, 4, element)

#define PW_SIMD_FOR(index, count) for (int index = 0; index < (count); index++)

// Makes simd::<name> of the C function `function`, with all its overloads.
#define PW_SIMD_FORWARD(name, function)                               \
    template <typename... Arguments>                                  \
    inline SIMD_INLINE SIMD_NODEBUG auto name(Arguments... arguments) \
        ->decltype(::function(arguments...)) {                        \
        return ::function(arguments...);                              \
    }
#define PW_SIMD_EXPORT(name) PW_SIMD_FORWARD(name, simd_##name)
