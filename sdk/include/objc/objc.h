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

// Ownership qualifiers mean nothing to a compiler of plain C.
#ifndef __OBJC__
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
#define YES ((BOOL)1)
#define NO ((BOOL)0)

#ifdef __cplusplus
#define nil nullptr
#define Nil nullptr
#else
#define nil ((void *)0)
#define Nil ((void *)0)
#endif

OBJC_EXPORT const char *sel_getName(SEL selector);
OBJC_EXPORT SEL sel_registerName(const char *name);
OBJC_EXPORT SEL sel_getUid(const char *name);
OBJC_EXPORT const char *object_getClassName(id object);
