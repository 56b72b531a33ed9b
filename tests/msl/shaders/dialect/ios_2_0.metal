// flags: -std=ios-metal2.0
#include <metal_stdlib>
using namespace metal;

#if !defined(__METAL_IOS__) || defined(__METAL_MACOS__)
#error The macros contradict the platform.
#endif

fragment float4 fetched(float4 old [[color(0)]]) { return old; }
float shuffled(float x) { return simd_shuffle(x, 1); } // error: needs Metal 2.2 or later, but the language version is 2.0 for iOS
