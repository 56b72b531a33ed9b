// Constructs that shaders in the wild rely on, which must all be accepted.
#include <metal_stdlib>
using namespace metal;

typedef enum Named : int Named;
enum Named : int { only };
struct Outer { struct Inner; static const constant Outer origin; int x; };
struct Outer::Inner { int y; };
const constant Outer Outer::origin = {0};
constant float3x3 by_columns = {.columns = {{1, 0, 0}, {0, 1, 0}, {0, 0, 1}}};
constant float root = sqrt(2.0);

struct Compact {
    operator half() const { return 1; }
    operator float() const { return this->operator half(); }
};
struct Anything { template <typename T> operator T() && { return T{}; } };
struct Negate {
    template <typename T> T operator()(T a) { return a; }
    template <> float operator()(float a) { return -a; }
};

float first(const device float *const *rows) { return **rows; }
void advance(const device float *&data, float local[4]) { data += __builtin_ctz(8); }

kernel void uses(device packed_float3 *packed, const device float *data, uint2 id [[thread_position_in_grid]]) {
    float local[4] = {};
    advance(data, local);
    Outer outer = Anything{};
    vector_float2 older_name = float2(id);
    packed[0] = float3(float4(older_name, Compact(), Negate()(1.0f)));
    packed[1].xy *= float2x2(root);
    packed[2][id.x] = dot(packed[0], by_columns.columns[1]) + 1[data] + Outer::origin.x + outer.x;
}

template <int N> int numbered();
template <> int numbered<1>() { return 1; }
template <> int numbered<1>();

struct MoveOnly { MoveOnly() {} MoveOnly(thread MoveOnly &&) {} MoveOnly(const thread MoveOnly &) = delete; };
MoveOnly moved_out() {
    MoveOnly local;
    return local;
}

int size_of_variable(array<int, 3> values) {
    int copy[values.size()] = {};
    return copy[2];
}

void same_space(device float *data) { __typeof__(*data) *next = data + 1; }
