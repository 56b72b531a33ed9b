// With __APPLE__ defined, Clang's header would defer to the C library's, which is for GCC.
#pragma push_macro("__APPLE__")
#undef __APPLE__
#include_next <tgmath.h>
#pragma pop_macro("__APPLE__")
