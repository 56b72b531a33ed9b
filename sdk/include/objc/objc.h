// The basic types of Objective-C. This header also compiles as C and C++.
#pragma once

#include <Availability.h>
#include <stdbool.h>
#include <stddef.h>
#include <sys/cdefs.h>

#ifdef __cplusplus
#define OBJC_EXTERN extern "C"
#else
#define OBJC_EXTERN extern
#endif
#define OBJC_EXPORT OBJC_EXTERN __attribute__((visibility("default")))
#define OBJC_INLINE static inline
#define OBJC_ROOT_CLASS __attribute__((objc_root_class))

// Ownership means nothing to a compiler of plain C.
#ifdef __OBJC__
#define OBJC_RETURNS_RETAINED __attribute__((ns_returns_retained))
#else
#define OBJC_RETURNS_RETAINED
#ifndef __unsafe_unretained
#define __unsafe_unretained
#endif
#endif

typedef struct objc_class *Class;
struct objc_object {
    Class isa;
};
typedef struct objc_object *id;
typedef struct objc_selector *SEL;
typedef void (*IMP)(void);

// As on Apple silicon.
typedef bool BOOL;
#define OBJC_BOOL_IS_BOOL 1
#ifdef __OBJC__
#define YES __objc_yes
#define NO __objc_no
#else
#define YES ((BOOL)1)
#define NO ((BOOL)0)
#endif

#if defined(__cplusplus) && __cplusplus >= 201103L
#define nil nullptr
#define Nil nullptr
#else
#define nil NULL
#define Nil NULL
#endif

OBJC_EXPORT const char *sel_getName(SEL selector);
OBJC_EXPORT SEL sel_registerName(const char *name);
OBJC_EXPORT SEL sel_getUid(const char *name);
OBJC_EXPORT const char *object_getClassName(id object);

// Clang loads an image's classes from an ordinary constructor, which may come after those of C++
// objects that use them. This runs it ahead of them, as on a Mac.
#ifdef __OBJC__
__asm__(".pushsection .init_array.00101, \"aw\", @init_array\n"
        ".balign 8\n"
        ".quad .objcv2_load_function\n"
        ".popsection");
#endif
