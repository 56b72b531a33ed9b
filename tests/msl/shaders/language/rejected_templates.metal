// Mistakes that show when a template is used, and the chain that leads to them.
#include <metal_stdlib>
using namespace metal;

template <typename T> float inner(T value) {
    return value.missing; // error: no member named 'missing' in 'int'
}
template <typename T> float outer(T value) {
    return inner(value); // note: in instantiation of 'inner<int>'
}

template <int N> struct Even {
    static_assert(N % 2 == 0, "N must be even"); // error: N must be even
};

template <typename T> T larger(T a, T b); // note: conflicts with what an earlier one deduced
template <typename T> enable_if_t<is_integral_v<T>> whole(T); // note: no member named 'type'
template <typename A, typename B> struct Both {};
template <typename A> struct Both<A, int> {};
template <typename B> struct Both<int, B> {};
template <typename T> struct Declared;

void uses(int n) {
    outer(1); // note: in instantiation of 'outer<int>'
    Even<3> odd; // note: in instantiation of 'Even<3>'
    Even<n> unknown; // error: must be a constant expression
    Even<int> kind; // error: a type in place of a value
    Even<2, 4> many; // error: too many template arguments
    larger(1, 2.0); // error: no matching function
    whole(1.0); // error: no matching function
    Both<int, int> both; // error: are ambiguous
    Declared<int> declared; // error: is incomplete
    vec<float, 5> five; // error: must be 2, 3, 4, 8 or 16
}

template <typename T> kernel void typed(device T *out) {}
template [[host_name("wrong")]] kernel void typed<int>(device float *); // error: no function template named 'typed'
