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
    threadgroup float shared[2] = {0}; // warning: has no effect
}
