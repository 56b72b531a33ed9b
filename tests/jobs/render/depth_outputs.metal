// Fragment functions that change when depth can be tested.
#include <metal_stdlib>
using namespace metal;

struct Varyings {
    float4 position [[position]];
    float4 color;
};

struct AnyDepth {
    float4 color [[color(0)]];
    float depth [[depth(any)]];
};

struct GreaterDepth {
    float4 color [[color(0)]];
    float depth [[depth(greater)]];
};

fragment AnyDepth pulled_forward(Varyings in [[stage_in]]) {
    return {in.color, 0.125};
}

fragment GreaterDepth pushed_back(Varyings in [[stage_in]]) {
    return {in.color, 0.875};
}

fragment float4 counted(Varyings in [[stage_in]], device atomic_uint &runs) {
    atomic_fetch_add_explicit(&runs, 1, memory_order_relaxed);
    return in.color;
}

[[early_fragment_tests]] fragment float4 counted_early(Varyings in [[stage_in]],
                                                       device atomic_uint &runs) {
    atomic_fetch_add_explicit(&runs, 1, memory_order_relaxed);
    return in.color;
}
