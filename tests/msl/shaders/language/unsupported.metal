// Valid Metal that is refused by name, and only where it is used.
#include <metal_stdlib>
using namespace metal;

struct Quiet { ~Quiet() {} };
struct Loud { int a; ~Loud() { a = 0; } }; // unsupported: destructors that do something

int twice(int x) { return 2 * x; }

void uses(int n) {
    auto pointer = twice; // unsupported: function pointers
    raytracing::ray ray; // unsupported: ray tracing
    switch (n) {
    case 0:
        while (n < 4) {
        case 1: // unsupported: a case label inside
            n++;
        }
    }
}
