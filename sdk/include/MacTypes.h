// The integer types of Apple's C interfaces.
#pragma once

#include <TargetConditionals.h>
#include <stdbool.h>
#include <stdint.h>

typedef unsigned char Boolean;
typedef uint8_t Byte;
typedef uint8_t UInt8;
typedef int8_t SInt8;
typedef uint16_t UInt16;
typedef int16_t SInt16;
typedef uint32_t UInt32;
typedef int32_t SInt32;
typedef unsigned long long UInt64;
typedef long long SInt64;
typedef float Float32;
typedef double Float64;
typedef UInt16 UniChar;
typedef SInt32 OSStatus;
typedef UInt32 OSType;

enum {
    noErr = 0
};

#ifndef TRUE
#define TRUE 1
#define FALSE 0
#endif
