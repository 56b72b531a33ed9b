// Classes, initialization, lambdas and statements, with results that constant evaluation checks.
#include <metal_stdlib>
using namespace metal;
#pragma METAL internals : enable // For base classes.

struct Point { int x, y; };
struct Line { Point ends[2]; int width = 3; };
constexpr constant Line elided = {1, 2, 3, 4};
constexpr constant Line designated = {.ends = {[1] = {.y = 7}}, .width = 9};
constexpr constant int ranged[6] = {[1 ... 3] = 5, 6};
constexpr constant char word[] = "abc";
static_assert(elided.ends[1].x == 3 && elided.width == 3, "");
static_assert(designated.ends[1].y == 7 && designated.ends[0].x == 0 && designated.width == 9, "");
static_assert(ranged[0] == 0 && ranged[3] == 5 && ranged[4] == 6 && sizeof(word) == 4, "");

struct Defaults {
    int a = 2;
    int b = a * 10;
    constexpr Defaults() = default;
    constexpr Defaults(int a) : a(a) {}
    constexpr Defaults(int a, int more) : Defaults(a) { b += more; }
};
struct Holder { Defaults inner[2]; };
struct Heir : Defaults { using Defaults::Defaults; int c = 5; };
static_assert(Defaults().b == 20 && Defaults(3).b == 30 && Defaults(4, 1).b == 41, "");
static_assert(Holder().inner[1].b == 20 && Holder{{1}}.inner[1].a == 2, "");
static_assert(Heir(3).b == 30 && Heir(3).c == 5 && Heir().b == 20, "");

struct Counting {
    int copies = 0;
    constexpr Counting() {}
    constexpr Counting(const thread Counting &other) : copies(other.copies + 1) {}
    constexpr thread Counting &operator=(const thread Counting &other) {
        copies = other.copies + 100;
        return *this;
    }
};
struct Wrapper { int before; Counting member; };
constexpr int copies() {
    Wrapper a = {};
    Wrapper b = a;
    a = b;
    return a.member.copies;
}
static_assert(copies() == 101, "");

class Fraction {
  public:
    constexpr Fraction(int top, int bottom = 1) : top(top), bottom(bottom) {}
    constexpr Fraction operator-() const { return {-top, bottom}; }
    constexpr thread Fraction &operator++() { top += bottom; return *this; }
    constexpr Fraction operator++(int) { Fraction old = *this; ++*this; return old; }
    constexpr int operator[](int i) const { return i ? bottom : top; }
    constexpr explicit operator bool() const { return top != 0; }
    friend constexpr Fraction operator*(Fraction a, Fraction b) { return {a.top * b.top, a.bottom * b.bottom}; }

  private:
    int top, bottom;
};
static_assert((2 * -Fraction(1, 3))[0] == -2 && !Fraction(0) && (Fraction(1) ? 1 : 0), "");
static_assert((++Fraction(1, 2))[0] == 3 && (Fraction(1, 2)++)[0] == 1, "");

enum class Flags : uchar { none, a, b };
constexpr Flags operator|(Flags x, Flags y) { return Flags(uchar(x) | uchar(y)); }
static_assert(int(Flags::a | Flags::b) == 3 && Flags::a < Flags::b, "");

constexpr int vectors() {
    int4 v(1, int2(2, 3), 4);
    v.wzyx.xy = int2(8, 7);
    v.xy += v.yx;
    v[0]++;
    int3 partly = {5, 6};
    return v.x * 1000 + v.y * 100 + v.z * 10 + v.w + partly.z;
}
static_assert(vectors() == 4378, "");
static_assert((float2x2(1, 2, 3, 4) * float2(1, 10)).y == 42 && float3x3(2)[1].x == 0, "");

constexpr int lambdas(int base) {
    int total = 0;
    constexpr int step = 2;
    auto add = [&](auto amount) { total += int(amount) * step; };
    auto snapshot = [total, scale = base + 1]() mutable { return total += scale; };
    add(1);
    add(2.5);
    snapshot();
    return [=] { return [&] { return total * 100; }() + base; }() + snapshot() * 1000;
}
static_assert(lambdas(3) == 8603, "");

struct Scaler {
    int factor;
    constexpr int apply(int x) const { return [&](auto y) { return y * factor + offset(); }(x); }
    constexpr int offset() const { return 1; }
};
static_assert(Scaler{3}.apply(4) == 13, "");

constexpr int statements(int choice) {
    int total = 0;
    Point points[] = {{1, 2}, {3, 4}};
    for (auto &[x, y] : points) { x *= y; }
    for (Point point : points) { total += point.x; }
    for (int extra : {100, 200}) { total += extra; }
    for (int element : array<int, 2>{1000, 2000}) { total += element; }
    while (int left = choice--) {
        switch (left) {
        case 1: total += 1;
        case 2: { total += 10; break; }
        default: continue;
        }
    }
    if (int half_total = total / 2; half_total > 5000) { return 0; }
    (choice < 0 ? total : choice) += 10000;
    return total;
}
static_assert(statements(3) == 13335, "");

struct List {
    int total = 0;
    constexpr List(initializer_list<int> values) { for (int value : values) { total += value; } }
    constexpr List(int, int) {}
};
static_assert(List{1, 2}.total == 3 && List(1, 2).total == 0, "");

namespace outer {
constant int value = 1;
inline namespace version { constant int nested = 2; }
namespace inner { constant int value = 3; constexpr int get(); }
} // namespace outer
constexpr int outer::inner::get() { return value + nested; }
namespace short_name = outer::inner;
using short_name::get;
static_assert(get() == 5 && outer::nested == 2, "");
