// Overloads that differ only in what cannot be deduced, defined in another order than declared.
#include <metal_stdlib>
using namespace metal;

template <typename T, metal::enable_if_t<is_integral_v<T>, int> = 0> int by_parameter(T);
template <typename T, metal::enable_if_t<!is_integral_v<T>, int> = 0> int by_parameter(T);

template <typename U, enable_if_t<!is_integral_v<U>, int>> int by_parameter(U) { return 2; }
template <typename U, enable_if_t<is_integral_v<U>, int>> int by_parameter(const U value) { return 1; }

template <typename T> enable_if_t<sizeof(T) == 2, int> by_result(T);
template <typename T> enable_if_t<sizeof(T) == 4, int> by_result(T);
template <typename T> enable_if_t<sizeof(T) == 4, int> by_result(T) { return 4; }
template <typename T> enable_if_t<sizeof(T) == 2, int> by_result(T) { return 3; }

// The first definition has no prototype, and must not be taken for this one's.
template <typename T, enable_if_t<is_same_v<T, half>, int> = 0> int undeclared(T);
template <typename T, enable_if_t<is_same_v<T, float>, int> = 0> int undeclared(T) { return 6; }
template <typename T, enable_if_t<is_same_v<T, half>, int>> int undeclared(T) { return 5; }

enum class Mode { first };
template <unsigned N> int by_type_of_value();
template <Mode M> int by_type_of_value();
template <Mode M> int by_type_of_value() { return 8; }
template <uint N> int by_type_of_value() { return 7; }

struct Left { int left; };
struct Right { int right; };
template <typename T> auto by_member(T value) -> decltype(value.left);
template <typename T> auto by_member(T value) -> decltype(value.right);
template <typename T> auto by_member(T other) -> decltype(other.right) { return other.right + 10; }
template <typename T> auto by_member(T other) -> decltype(other.left) { return other.left + 9; }

template <typename T> struct Box {
    template <typename U, enable_if_t<is_same_v<T, U>, int> = 0> int member(U);
    template <typename U, enable_if_t<!is_same_v<T, U>, int> = 0> int member(U);
    template <typename U> enable_if_t<is_same_v<T, U>, int> only(U);
};
template <typename T> template <typename U, enable_if_t<!is_same_v<T, U>, int>>
int Box<T>::member(U) { return 12; }
template <typename T> template <typename U, enable_if_t<is_same_v<T, U>, int>>
int Box<T>::member(U) { return 11; }
template <typename Renamed> template <typename U>
enable_if_t<is_same_v<Renamed, U>, int> Box<Renamed>::only(U) { return 13; }

// What can be deduced may be spelled in any way.
template <typename T> using Four = vec<T, 4>;
template <typename T> int through_alias(Four<T>, uint);
template <typename T> int through_alias(const vec<T, 4> value, unsigned int) { return 14; }

kernel void pairs(device int *out) {
    Box<int> box;
    int results[] = {by_parameter(0), by_parameter(0.0f), by_result(0.0h), by_result(0.0f),
                     undeclared(0.0h), undeclared(0.0f), by_type_of_value<0>(),
                     by_type_of_value<Mode::first>(), by_member(Left{}), by_member(Right{}),
                     box.member(0), box.member(0.0f), box.only(0), through_alias(float4(0), 0)};
    for (int i = 0; i < 14; i++) {
        out[i] = results[i];
    }
}
