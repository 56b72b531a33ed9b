// One of the parts that <simd/simd.h> holds.
#include <simd/simd.h>
