// Names that public reports show Apple's compiler rejecting.
#include <metal_stdlib>

void assert(bool holds, int code) {} // error: argument // error: expected
void keyword() { float3 new = 0; } // error: expected
