// flags: -std=metal3.0
#include <metal_stdlib>
using namespace metal;

struct bfloat { ushort bits; };
bfloat own(bfloat x) { return x; }
float literal() { return 1.0bf; } // error: 'bfloat' needs Metal 3.1
float next(float x) { return nextafter(x, 1.0f); } // error: needs Metal 3.1
void logs() { os_log_default.log("x"); } // error: needs Metal 3.2
void counts(texture2d<uint, access::read_write> t) { t.atomic_fetch_add(uint2(0), 1); } // error: needs Metal 3.1
int lambda() { return [] { return 1; }(); } // error: a lambda needs Metal 3.2
int branch() { if constexpr (true) return 1; else return 2; } // warning: C++17 extension
