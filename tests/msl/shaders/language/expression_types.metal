// The types that literals, operators and deduction give.
#include <metal_stdlib>
using namespace metal;

#define TYPE(expression, ...) static_assert(is_same_v<decltype(expression), __VA_ARGS__>, #expression)

TYPE(1.0, float);
TYPE(1.0h, half);
TYPE(2147483648, long);
TYPE(0x80000000, uint);
TYPE(1ul, ulong);
TYPE('a', char);

enum Plain { first, second };
enum Unsigned : uint { third };
struct Bits { uint narrow : 4; uint full : 32; };

void operators(uchar c, short s, uint u, long l, half h, bfloat b, float f, Bits bits) {
    TYPE(c + c, int);
    TYPE(-s, int);
    TYPE(s * u, uint);
    TYPE(u + l, long);
    TYPE(h * 2, half);
    TYPE(h * l, half);
    TYPE(h * 2.0, float);
    TYPE(b + b, bfloat);
    TYPE(b + f, float);
    TYPE(c << l, int);
    TYPE(first + 1, int);
    TYPE(third + 1, uint);
    TYPE(bits.narrow - 1, int);
    TYPE(bits.full - 1, uint);
    TYPE(c ? s : u, uint);
    TYPE(c ? f : f, thread float &);
    TYPE(f++, float);
    TYPE(++f, thread float &);
    TYPE((f), thread float &);
    TYPE((c, f), thread float &);
}

void vectors(uchar2 c, half3 h, float4 f, packed_float3 p, float3x4 m, int4 i) {
    TYPE(c + c, uchar2);
    TYPE(c * 300, uchar2);
    TYPE(h * 2.0, half3);
    TYPE(p + p, float3);
    TYPE(p.xy, float2);
    TYPE(f.wzyx.xy.y, float);
    TYPE(f < 1, bool4);
    TYPE(!i, bool4);
    TYPE(i && 1, bool4);
    TYPE(1 << i, int4);
    TYPE(m * float3(p), float4);
    TYPE(f * m, float3);
    TYPE(m * float2x3(), float2x4);
    TYPE(2 * m, float3x4);
    TYPE(+m[0][1], float);
    TYPE(m.columns[0].xyz, float3);
}

void deduction(device float *data, constant int2 &size, threadgroup half *shared) {
    auto value = size;
    auto &place = data[1];
    const auto &temporary = size.x + 1;
    auto *pointer = shared + 1;
    auto &&forwarded = size;
    decltype(auto) exact = *data;
    int list[] = {1, 2, 3};
    auto decayed = list;
    TYPE(value, int2);
    TYPE(place, device float &);
    TYPE(temporary, const thread int &);
    TYPE(pointer, threadgroup half *);
    TYPE(forwarded, constant int2 &);
    TYPE(exact, device float &);
    TYPE(list, int[3]);
    TYPE(decayed, thread int *);
    TYPE(data - data, long);
    TYPE(&size, constant int2 *);
}
