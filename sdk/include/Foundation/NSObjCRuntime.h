// Foundation's annotations, and those of its types that are plain C.
#pragma once

#include <CoreFoundation/CoreFoundation.h>
#include <CoreGraphics/CGGeometry.h>
#include <objc/NSObjCRuntime.h>
#include <objc/runtime.h>

#define FOUNDATION_EXPORT OBJC_EXTERN
#define FOUNDATION_EXTERN OBJC_EXTERN
#define FOUNDATION_IMPORT OBJC_EXTERN
#define FOUNDATION_STATIC_INLINE static inline
#define NS_INLINE static inline
#define NS_ENUM CF_ENUM
#define NS_CLOSED_ENUM CF_ENUM
#define NS_OPTIONS CF_OPTIONS
#define NS_ERROR_ENUM(domain, name) CF_ENUM(NSInteger, name)
#define NS_ASSUME_NONNULL_BEGIN CF_ASSUME_NONNULL_BEGIN
#define NS_ASSUME_NONNULL_END CF_ASSUME_NONNULL_END
#define NS_HEADER_AUDIT_BEGIN(...) NS_ASSUME_NONNULL_BEGIN
#define NS_HEADER_AUDIT_END(...) NS_ASSUME_NONNULL_END
#define NS_DESIGNATED_INITIALIZER __attribute__((objc_designated_initializer))
#define NS_FORMAT_FUNCTION(at, arguments) __attribute__((format(__NSString__, at, arguments)))
#define NS_NOESCAPE __attribute__((noescape))
#define NS_REQUIRES_NIL_TERMINATION __attribute__((sentinel(0, 1)))
#define NS_REQUIRES_SUPER __attribute__((objc_requires_super))
#define NS_RETURNS_INNER_POINTER __attribute__((objc_returns_inner_pointer))
#define NS_RETURNS_NOT_RETAINED __attribute__((ns_returns_not_retained))
#define NS_RETURNS_RETAINED __attribute__((ns_returns_retained))
#define NS_ROOT_CLASS OBJC_ROOT_CLASS
#define NS_UNAVAILABLE UNAVAILABLE_ATTRIBUTE
#define NS_VALID_UNTIL_END_OF_SCOPE __attribute__((objc_precise_lifetime))

// These matter only to Swift and to Xcode.
#define NS_SWIFT_NAME(...)
#define NS_SWIFT_UNAVAILABLE(...)
#define NS_SWIFT_SENDABLE
#define NS_SWIFT_UI_ACTOR
#define NS_REFINED_FOR_SWIFT
#define NS_STRING_ENUM
#define NS_TYPED_ENUM
#define NS_EXTENSIBLE_STRING_ENUM
#define NS_TYPED_EXTENSIBLE_ENUM

typedef unsigned short unichar;
typedef double NSTimeInterval;
typedef struct _NSZone NSZone;

static const NSInteger NSNotFound = NSIntegerMax;

typedef struct CG_BOXABLE _NSRange {
    NSUInteger location;
    NSUInteger length;
} NSRange, *NSRangePointer;

static inline NSRange NSMakeRange(NSUInteger location, NSUInteger length) {
    NSRange range = {location, length};
    return range;
}

static inline NSUInteger NSMaxRange(NSRange range) {
    return range.location + range.length;
}

static inline BOOL NSLocationInRange(NSUInteger location, NSRange range) {
    return location >= range.location && location - range.location < range.length;
}

static inline BOOL NSEqualRanges(NSRange a, NSRange b) {
    return a.location == b.location && a.length == b.length;
}

static inline NSRange NSUnionRange(NSRange a, NSRange b) {
    NSUInteger start = a.location < b.location ? a.location : b.location;
    return NSMakeRange(start, NSMaxRange(NSMaxRange(a) > NSMaxRange(b) ? a : b) - start);
}

static inline NSRange NSIntersectionRange(NSRange a, NSRange b) {
    NSUInteger start = a.location > b.location ? a.location : b.location;
    NSUInteger end = NSMaxRange(NSMaxRange(a) < NSMaxRange(b) ? a : b);
    return start < end ? NSMakeRange(start, end - start) : NSMakeRange(0, 0);
}

typedef CGPoint NSPoint;
typedef CGSize NSSize;
typedef CGRect NSRect;

#define NSZeroPoint CGPointZero
#define NSZeroSize CGSizeZero
#define NSZeroRect CGRectZero
#define NSMakePoint CGPointMake
#define NSMakeSize CGSizeMake
#define NSMakeRect CGRectMake
#define NSEqualPoints CGPointEqualToPoint
#define NSEqualSizes CGSizeEqualToSize
#define NSEqualRects CGRectEqualToRect
#define NSWidth CGRectGetWidth
#define NSHeight CGRectGetHeight
#define NSMinX CGRectGetMinX
#define NSMidX CGRectGetMidX
#define NSMaxX CGRectGetMaxX
#define NSMinY CGRectGetMinY
#define NSMidY CGRectGetMidY
#define NSMaxY CGRectGetMaxY
#define NSInsetRect CGRectInset
#define NSOffsetRect CGRectOffset
#define NSIsEmptyRect CGRectIsEmpty
#define NSPointInRect(point, rect) CGRectContainsPoint(rect, point)
#define NSPointFromCGPoint(point) (point)
#define NSPointToCGPoint(point) (point)
#define NSSizeFromCGSize(size) (size)
#define NSSizeToCGSize(size) (size)
#define NSRectFromCGRect(rect) (rect)
#define NSRectToCGRect(rect) (rect)

typedef struct {
    unsigned long state;
    id __unsafe_unretained *itemsPtr;
    unsigned long *mutationsPtr;
    unsigned long extra[5];
} NSFastEnumerationState;

#ifdef __OBJC__
@class NSException;
#else
typedef struct NSException NSException;
#endif
typedef void NSUncaughtExceptionHandler(NSException *exception);
