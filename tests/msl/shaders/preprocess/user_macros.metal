// A user's macros do not rewrite the standard library, even when they come first.
#define T half
#define N 4
#define A 1
#define x 2
#include <metal_stdlib>
#include <simd/simd.h>

T brightest(metal::array<T, N> values) {
    return metal::max(values[A], values[x]);
}
