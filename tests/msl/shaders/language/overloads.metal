// Which overload is chosen. Each returns a type that tells which it is.
#include <metal_stdlib>
using namespace metal;
#pragma METAL internals : enable // For base classes.

template <int N> struct Chose { static constexpr constant int value = N; };
#define CHOOSES(number, ...) static_assert(decltype(__VA_ARGS__)::value == number, #__VA_ARGS__)

Chose<1> scalar(int);
Chose<2> scalar(uint);
Chose<3> scalar(float);
Chose<4> scalar(float2);

Chose<1> space(thread float *);
Chose<2> space(device float *);
Chose<3> space(const device float *);
Chose<4> space(constant float *);
Chose<5> space(threadgroup float *);
Chose<6> space(bool);

Chose<1> category(thread int &);
Chose<2> category(const thread int &);
Chose<3> category(thread int &&);

struct Base {};
struct Middle : Base {};
struct Leaf : Middle {};
Chose<1> nearest(thread Base *);
Chose<2> nearest(thread Middle *);
Chose<3> nearest(thread void *);

struct Object {
    Chose<1> get();
    Chose<2> get() const;
    Chose<3> get() device;
    Chose<4> get() const device;
    Chose<5> get() constant;
    Chose<6> get() threadgroup;
    Chose<1> take() &;
    Chose<2> take() &&;
};

struct Number {
    Number(int);
    explicit Number(float2);
    operator float() const;
};
Chose<1> converted(Number);
Chose<2> converted(long);
Chose<7> operator+(Number, Number);

template <typename T> Chose<1> generic(T);
template <typename T> Chose<2> generic(device T *);
template <typename T> Chose<3> generic(const device T *);
template <typename T, int N> Chose<4> generic(vec<T, N>);
template <typename T> Chose<5> generic(vec<T, 4>);
Chose<6> generic(float4);

template <typename T> Chose<1> variadic(T);
template <typename... T> Chose<2> variadic(T...);
template <typename T, typename... U> Chose<3> variadic(T, T, U...);

namespace shapes {
struct Circle {
    friend Chose<2> hidden(Circle) { return {}; }
};
Chose<1> area(Circle);
} // namespace shapes

Chose<1> order(long);
inline auto early() { return order(1); }
Chose<2> order(int);

void calls(device float *d, const device float *cd, constant float *c, threadgroup float *t,
           device Object &od, const device Object &ocd, constant Object &oc, threadgroup Object &ot) {
    float local[2];
    int i;
    const int ci = 1;
    Leaf leaf;
    Object object;
    const Object fixed;
    CHOOSES(1, scalar(short()));
    CHOOSES(1, scalar(true));
    CHOOSES(2, scalar(1u));
    CHOOSES(3, scalar(1.0h));
    CHOOSES(4, scalar(packed_float2()));
    CHOOSES(4, scalar({1.0, 2.0}));
    CHOOSES(3, scalar(Number(1)));
    CHOOSES(1, space(local));
    CHOOSES(2, space(d));
    CHOOSES(3, space(cd));
    CHOOSES(4, space(c));
    CHOOSES(5, space(t));
    CHOOSES(6, space(&i));
    CHOOSES(1, category(i));
    CHOOSES(2, category(ci));
    CHOOSES(3, category(i + 1));
    CHOOSES(2, nearest(&leaf));
    CHOOSES(3, nearest(&i));
    CHOOSES(1, object.get());
    CHOOSES(2, fixed.get());
    CHOOSES(3, od.get());
    CHOOSES(4, ocd.get());
    CHOOSES(5, oc.get());
    CHOOSES(6, ot.get());
    CHOOSES(1, object.take());
    CHOOSES(2, Object().take());
    CHOOSES(2, converted(1));
    CHOOSES(7, Number(1) + Number(2));
    static_assert(is_same_v<decltype(Number(1) * 2), float>, "");
    CHOOSES(1, generic(1));
    CHOOSES(2, generic(d));
    CHOOSES(3, generic(cd));
    CHOOSES(4, generic(int2()));
    CHOOSES(5, generic(int4()));
    CHOOSES(6, generic(float4()));
    CHOOSES(5, generic<>(float4()));
    CHOOSES(1, variadic(1));
    CHOOSES(2, variadic());
    CHOOSES(2, variadic(1, 2.0));
    CHOOSES(3, variadic(1, 2, 3.0));
    CHOOSES(1, area(shapes::Circle()));
    CHOOSES(2, hidden(shapes::Circle()));
    CHOOSES(1, early());
    CHOOSES(2, order(1));
}
