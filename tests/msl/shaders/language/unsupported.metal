// Valid Metal that is refused by name, and only where it is used.
#include <metal_stdlib>
using namespace metal;

struct Quiet { ~Quiet() {} };
struct Loud { int a; ~Loud() { a = 0; } int get(); };

int twice(int x) { return 2 * x; }
int thrice(int x) { return 3 * x; }

void uses(int n) {
    auto pointer = n ? twice : thrice; // unsupported: function pointers
    raytracing::ray ray; // unsupported: ray tracing
    auto method = &Loud::get; // unsupported: pointers to methods
}

template <int Loud::*Member> int get();
int by_member() { return get<&Loud::a>(); } // unsupported: a pointer to a member as a template argument

int quiet_temporary() { return Quiet(), 1; }
int loud_temporary() { return Loud{1}.a; } // unsupported: whose destructor does something
