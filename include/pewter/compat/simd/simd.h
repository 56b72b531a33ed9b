// Lets a header that is shared with shaders include <simd/simd.h> in host code too.
#include <pewter/simd.h>
