#define JOIN(a, ...) a##__VA_ARGS__ #a __VA_OPT__(, b)
#if defined(X) || (1 << 3) / 2 > 'a' ? 0 : __has_include("x.h")
#elif __LINE__
_Pragma("unroll") JOIN(x, 1) JOIN()
#endif
#pragma push_macro("JOIN")
