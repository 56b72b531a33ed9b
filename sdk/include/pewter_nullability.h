// The older spellings of nullability, which Clang defines only for Apple's systems.
#pragma once

#include <sys/cdefs.h>

#if defined(__clang__) && !defined(__nullable)
#define __nullable _Nullable
#define __null_unspecified _Null_unspecified

// glibc has its own __nonnull, which is always followed by a list in double parentheses, as in
// `__nonnull ((1, 2))`. That use is dropped, and any other is the keyword.
#undef __nonnull
#define __nonnull _Nonnull
#define _Nonnull(inside) PEWTER_CHOOSE(PEWTER_IF_LIST inside, PEWTER_KEEP_NONNULL, )(inside)
#define PEWTER_IF_LIST(...) , PEWTER_DROP
#define PEWTER_CHOOSE(...) PEWTER_SECOND(__VA_ARGS__)
#define PEWTER_SECOND(first, second, ...) second
#define PEWTER_KEEP_NONNULL(inside) _Nonnull(inside)
#define PEWTER_DROP(inside)
#endif
