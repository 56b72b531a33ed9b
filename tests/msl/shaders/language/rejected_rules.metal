// Mistakes in code that nothing uses, and rules that do not change what code means.
#include <metal_stdlib>
using namespace metal;

struct Fixed { const int a; };
void assign(Fixed x, Fixed y) { x = y; } // error: has a const or reference member
float3 operator*(float3 a, float3 b); // error: needs a parameter of class
Fixed operator!(Fixed a, Fixed b); // error: cannot have 2 operands
int free_function() const; // error: has no object
void gap(float a = 1, float b); // error: needs a default
void unused_default(float a = nowhere) {} // error: undeclared identifier 'nowhere'
struct UnusedMember { int a = nowhere; }; // error: undeclared identifier 'nowhere'

template <typename T> T never_instantiated(T value) {
    auto scaled = [factor = 2](auto x) { return x * factor; };
    T result = scaled(found_through_argument(value));
    return result + reslut; // error: undeclared identifier 'reslut'
}

enum class Mode { on };
void statements(int n, Mode mode) {
    switch (n) {
    case 0:
        int x = 1;
    case 1: // error: jumps past the initialization of 'x'
        break;
    }
    switch (mode) {
    case 0: // error: cannot convert 'int' to 'Mode'
        break;
    }
    for (int i = 0; i < n; i++) {
        int i = 1; // error: redefinition of 'i'
    }
    switch (uint(n)) {
    case -1: // error: does not fit in 'uint'
        break;
    }
    if constexpr (false) {
        n = nowhere; // error: undeclared identifier 'nowhere'
    }
    threadgroup float shared; // error: only a kernel can have threadgroup variables
}

kernel void first() {
    threadgroup float shared[2] = {0}; // warning: has no effect
    threadgroup float unsized[]; // error: needs a length
}
kernel void second() { first(); } // error: is an entry point

int repeated(int a = 1);
int repeated(int a = 1) { return a; } // error: already gives this parameter a default
constant float2x2 turn [[function_constant(0)]]; // error: must be a scalar or a vector

void conversions(float f, half h, bfloat b, bool flag, float4 v) {
    half pair[] = {0.5f, f}; // error: cannot be narrowed
    h + b; // error: invalid operands
    flag--; // error: bool
    thread float *component = &v[1]; // error: a vector component
}

struct Counter { atomic_uint count; };
void atomics(device atomic_uint *single, device Counter *counters) {
    single[0] = single[1]; // error: cannot be copied
    Counter copy = counters[0]; // error: cannot be copied
}

float saturate(float x) { return x; } // note: also a name in Metal's standard library; rename yours
float rival(float x) { return saturate(x); } // error: call to 'saturate' is ambiguous
