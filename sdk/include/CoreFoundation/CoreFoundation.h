// The part of CoreFoundation that Metal programs use. Each object is the Foundation object of the
// same kind, and allocators are ignored.
#pragma once

#include <Block.h>
#include <MacTypes.h>
#include <assert.h>
#include <ctype.h>
#include <dispatch/dispatch.h>
#include <errno.h>
#include <float.h>
#include <inttypes.h>
#include <limits.h>
#include <mach/mach.h>
#include <math.h>
#include <pewter_darwin_libc.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/time.h>
#include <sys/types.h>
#include <time.h>

#define CF_EXPORT OBJC_EXPORT
#define CF_INLINE static inline
#define CF_RETURNS_RETAINED __attribute__((cf_returns_retained))
#define CF_RETURNS_NOT_RETAINED __attribute__((cf_returns_not_retained))
#define CF_ASSUME_NONNULL_BEGIN _Pragma("clang assume_nonnull begin")
#define CF_ASSUME_NONNULL_END _Pragma("clang assume_nonnull end")

// These follow `typedef`. C++ cannot declare an enum with a fixed type there, so it gets a dummy.
#define CF_ENUM(...) CF_ENUM_CHOOSE(__VA_ARGS__, CF_NAMED_ENUM, CF_UNNAMED_ENUM, )(__VA_ARGS__)
#define CF_ENUM_CHOOSE(first, second, chosen, ...) chosen
#define CF_UNNAMED_ENUM(type) enum : type
#define CF_NAMED_ENUM(type, name) \
    type name##_underlying_type;  \
    enum name : type;             \
    typedef enum name name;       \
    enum name : type
#define CF_OPTIONS(type, name) \
    type name;                 \
    enum : type

typedef const void *CFTypeRef;
typedef long CFIndex;
typedef unsigned long CFHashCode;
typedef unsigned long CFOptionFlags;
typedef double CFTimeInterval;
typedef CFTimeInterval CFAbsoluteTime;

typedef struct {
    CFIndex location;
    CFIndex length;
} CFRange;

static inline CFRange CFRangeMake(CFIndex location, CFIndex length) {
    CFRange range = {location, length};
    return range;
}

typedef const struct __CFAllocator *CFAllocatorRef;
typedef const struct __CFString *CFStringRef;
typedef const struct __CFData *CFDataRef;
typedef const struct __CFArray *CFArrayRef;
typedef const struct __CFDictionary *CFDictionaryRef;
typedef const struct __CFNumber *CFNumberRef;
typedef const struct __CFURL *CFURLRef;
typedef struct __CFError *CFErrorRef;
typedef struct __CFBundle *CFBundleRef;
typedef struct __CFRunLoop *CFRunLoopRef;

#define kCFAllocatorDefault ((CFAllocatorRef)NULL)
#define kCFAbsoluteTimeIntervalSince1970 978307200.0

// Between these, ARC converts the arguments and results of functions as their names say.
#ifdef __OBJC__
#define CF_IMPLICIT_BRIDGING_ENABLED _Pragma("clang arc_cf_code_audited begin")
#define CF_IMPLICIT_BRIDGING_DISABLED _Pragma("clang arc_cf_code_audited end")
#else
#define CF_IMPLICIT_BRIDGING_ENABLED
#define CF_IMPLICIT_BRIDGING_DISABLED
#endif

CF_IMPLICIT_BRIDGING_ENABLED

CF_EXPORT void CFRelease(CFTypeRef object);
CF_EXPORT CFIndex CFGetRetainCount(CFTypeRef object);
CF_EXPORT Boolean CFEqual(CFTypeRef first, CFTypeRef second);
CF_EXPORT CFHashCode CFHash(CFTypeRef object);
CF_EXPORT void CFShow(CFTypeRef object);
CF_EXPORT CFAbsoluteTime CFAbsoluteTimeGetCurrent(void);

typedef UInt32 CFStringEncoding;
enum {
    kCFStringEncodingISOLatin1 = 0x0201,
    kCFStringEncodingASCII = 0x0600,
    kCFStringEncodingUTF8 = 0x08000100,
};

#define CFSTR(literal) ((CFStringRef)__builtin___CFStringMakeConstantString("" literal ""))
CF_EXPORT CFStringRef __CFStringMakeConstantString(const char *text);
CF_EXPORT CFStringRef CFStringCreateWithCString(CFAllocatorRef allocator, const char *text,
                                                CFStringEncoding encoding);
CF_EXPORT CFIndex CFStringGetLength(CFStringRef string);
CF_EXPORT const char *CFStringGetCStringPtr(CFStringRef string, CFStringEncoding encoding);
CF_EXPORT Boolean CFStringGetCString(CFStringRef string, char *buffer, CFIndex size,
                                     CFStringEncoding encoding);

CF_EXPORT CFDataRef CFDataCreate(CFAllocatorRef allocator, const UInt8 *bytes, CFIndex length);
CF_EXPORT const UInt8 *CFDataGetBytePtr(CFDataRef data);
CF_EXPORT CFIndex CFDataGetLength(CFDataRef data);

CF_EXPORT CFIndex CFArrayGetCount(CFArrayRef array);
CF_EXPORT const void *CFArrayGetValueAtIndex(CFArrayRef array, CFIndex index);
CF_EXPORT CFIndex CFDictionaryGetCount(CFDictionaryRef dictionary);
CF_EXPORT const void *CFDictionaryGetValue(CFDictionaryRef dictionary, const void *key);

CF_EXPORT CFURLRef CFURLCreateFromFileSystemRepresentation(CFAllocatorRef allocator,
                                                           const UInt8 *path, CFIndex length,
                                                           Boolean is_directory);
CF_EXPORT Boolean CFURLGetFileSystemRepresentation(CFURLRef url, Boolean resolve, UInt8 *buffer,
                                                   CFIndex size);
CF_EXPORT CFBundleRef CFBundleGetMainBundle(void);
CF_EXPORT CFURLRef CFBundleCopyResourcesDirectoryURL(CFBundleRef bundle);
CF_EXPORT CFURLRef CFBundleCopyResourceURL(CFBundleRef bundle, CFStringRef name, CFStringRef type,
                                           CFStringRef folder);

// Only the main thread has a run loop, and its modes are all alike.
typedef SInt32 CFRunLoopRunResult;
enum {
    kCFRunLoopRunFinished = 1,
    kCFRunLoopRunStopped = 2,
    kCFRunLoopRunTimedOut = 3,
    kCFRunLoopRunHandledSource = 4,
};

#define kCFRunLoopDefaultMode CFSTR("kCFRunLoopDefaultMode")
#define kCFRunLoopCommonModes CFSTR("kCFRunLoopCommonModes")
CF_EXPORT CFRunLoopRef CFRunLoopGetMain(void);
CF_EXPORT CFRunLoopRef CFRunLoopGetCurrent(void);
CF_EXPORT void CFRunLoopRun(void);
CF_EXPORT CFRunLoopRunResult CFRunLoopRunInMode(CFStringRef mode, CFTimeInterval seconds,
                                                Boolean once);
CF_EXPORT void CFRunLoopStop(CFRunLoopRef loop);

CF_IMPLICIT_BRIDGING_DISABLED

CF_EXPORT CFTypeRef CFRetain(CFTypeRef object);
CF_EXPORT CFTypeRef CFAutorelease(CFTypeRef object);

// The machine is little-endian.
#define CFSwapInt16 __builtin_bswap16
#define CFSwapInt16BigToHost __builtin_bswap16
#define CFSwapInt16HostToBig __builtin_bswap16
#define CFSwapInt16LittleToHost(value) ((uint16_t)(value))
#define CFSwapInt16HostToLittle(value) ((uint16_t)(value))
#define CFSwapInt32 __builtin_bswap32
#define CFSwapInt32BigToHost __builtin_bswap32
#define CFSwapInt32HostToBig __builtin_bswap32
#define CFSwapInt32LittleToHost(value) ((uint32_t)(value))
#define CFSwapInt32HostToLittle(value) ((uint32_t)(value))
#define CFSwapInt64 __builtin_bswap64
#define CFSwapInt64BigToHost __builtin_bswap64
#define CFSwapInt64HostToBig __builtin_bswap64
#define CFSwapInt64LittleToHost(value) ((uint64_t)(value))
#define CFSwapInt64HostToLittle(value) ((uint64_t)(value))
