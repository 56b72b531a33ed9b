// Declarations and conversions that Metal does not allow.
#include <metal_stdlib>
using namespace metal;

float counter; // error: must be in the constant address space
constexpr float ratio = 2; // error: must be in the constant address space
constexpr sampler allowed(filter::linear);
constant int no_value; // error: needs an initializer
constant bool flag [[function_constant(0)]] = true; // error: cannot have an initializer
constant int length_constant [[function_constant(1)]];

void pointer(float *p); // error: explicit address space
void reference(const float &r); // error: explicit address space
double wide(); // error: 'double' is not supported
long long longer(); // error: 'long long' is not supported
kernel void main() {} // error: cannot be called 'main'
struct Recursive { Recursive inner; }; // error: is incomplete
struct Twice { int a; float a; }; // error: redefinition of 'a'
enum Narrow : uchar { too_large = 256 }; // error: does not fit
int result();
float result(); // error: another result type
void defined() {}
void defined() {} // error: redefinition of 'defined'

void spaces(device float *d, constant float *c, const device float *fixed, device float &r) {
    thread float *t = d; // error: the address spaces differ
    d = (device float *)c; // error: the address spaces differ
    const thread float &bound = r; // error: the address spaces differ
    d = fixed; // error: cannot convert
    d = reinterpret_cast<device float *>(fixed); // error: casts away const
    device int *i = static_cast<device int *>(d); // error: use reinterpret_cast
    *c = 1; // error: read-only
    device float local; // error: cannot be in the device address space
    static int state = 0; // error: cannot be static
}

void arrays(int n) {
    float variable[n]; // error: must be a constant expression
    float late[length_constant]; // error: must be a constant expression
    float negative[-1]; // error: must be positive
    int few[2] = {1, 2, 3}; // error: too many elements
    int copy[2] = few; // error: needs a list in braces
    int narrowed[] = {1.5}; // error: cannot be narrowed
    constexpr int unknown = n; // error: constant expression
    few[3] = 0; // warning: index 3 is outside
}

vertex float4 staged() {
    threadgroup float shared; // error: only a kernel can have threadgroup variables
    return 0;
}
