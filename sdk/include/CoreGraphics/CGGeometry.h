// Points, sizes and rectangles. A rectangle with a negative size extends back from its origin.
#pragma once

#include <CoreFoundation/CoreFoundation.h>

typedef double CGFloat;
#define CGFLOAT_DEFINED 1
#define CGFLOAT_IS_DOUBLE 1
#define CGFLOAT_MIN DBL_MIN
#define CGFLOAT_MAX DBL_MAX
#define CGFLOAT_EPSILON DBL_EPSILON

// Lets @(value) make an NSValue.
#ifdef __OBJC__
#define CG_BOXABLE __attribute__((objc_boxable))
#else
#define CG_BOXABLE
#endif

typedef struct CG_BOXABLE CGPoint {
    CGFloat x, y;
} CGPoint;

typedef struct CG_BOXABLE CGSize {
    CGFloat width, height;
} CGSize;

typedef struct CG_BOXABLE CGVector {
    CGFloat dx, dy;
} CGVector;

typedef struct CG_BOXABLE CGRect {
    CGPoint origin;
    CGSize size;
} CGRect;

static const CGPoint CGPointZero = {0, 0};
static const CGSize CGSizeZero = {0, 0};
static const CGRect CGRectZero = {{0, 0}, {0, 0}};
static const CGRect CGRectNull = {{INFINITY, INFINITY}, {0, 0}};

static inline CGPoint CGPointMake(CGFloat x, CGFloat y) {
    CGPoint point = {x, y};
    return point;
}

static inline CGSize CGSizeMake(CGFloat width, CGFloat height) {
    CGSize size = {width, height};
    return size;
}

static inline CGVector CGVectorMake(CGFloat dx, CGFloat dy) {
    CGVector vector = {dx, dy};
    return vector;
}

static inline CGRect CGRectMake(CGFloat x, CGFloat y, CGFloat width, CGFloat height) {
    CGRect rect = {{x, y}, {width, height}};
    return rect;
}

static inline bool CGPointEqualToPoint(CGPoint a, CGPoint b) {
    return a.x == b.x && a.y == b.y;
}

static inline bool CGSizeEqualToSize(CGSize a, CGSize b) {
    return a.width == b.width && a.height == b.height;
}

static inline CGFloat CGRectGetWidth(CGRect rect) {
    return fabs(rect.size.width);
}

static inline CGFloat CGRectGetMinX(CGRect rect) {
    return rect.origin.x + fmin(rect.size.width, 0);
}

static inline CGFloat CGRectGetMidX(CGRect rect) {
    return rect.origin.x + rect.size.width / 2;
}

static inline CGFloat CGRectGetMaxX(CGRect rect) {
    return rect.origin.x + fmax(rect.size.width, 0);
}

static inline CGFloat CGRectGetHeight(CGRect rect) {
    return fabs(rect.size.height);
}

static inline CGFloat CGRectGetMinY(CGRect rect) {
    return rect.origin.y + fmin(rect.size.height, 0);
}

static inline CGFloat CGRectGetMidY(CGRect rect) {
    return rect.origin.y + rect.size.height / 2;
}

static inline CGFloat CGRectGetMaxY(CGRect rect) {
    return rect.origin.y + fmax(rect.size.height, 0);
}

static inline bool CGRectIsNull(CGRect rect) {
    return rect.origin.x == INFINITY || rect.origin.y == INFINITY;
}

static inline bool CGRectIsEmpty(CGRect rect) {
    return CGRectIsNull(rect) || rect.size.width == 0 || rect.size.height == 0;
}

static inline CGRect CGRectStandardize(CGRect rect) {
    return CGRectMake(CGRectGetMinX(rect), CGRectGetMinY(rect), CGRectGetWidth(rect),
                      CGRectGetHeight(rect));
}

static inline CGRect pewter_rect_from_edges(CGFloat x0, CGFloat y0, CGFloat x1, CGFloat y1) {
    return x0 <= x1 && y0 <= y1 && x0 != INFINITY ? CGRectMake(x0, y0, x1 - x0, y1 - y0)
                                                  : CGRectNull;
}

static inline bool CGRectEqualToRect(CGRect a, CGRect b) {
    a = CGRectStandardize(a);
    b = CGRectStandardize(b);
    return CGPointEqualToPoint(a.origin, b.origin) && CGSizeEqualToSize(a.size, b.size);
}

static inline CGRect CGRectOffset(CGRect rect, CGFloat dx, CGFloat dy) {
    rect.origin.x += dx;
    rect.origin.y += dy;
    return CGRectStandardize(rect);
}

static inline CGRect CGRectInset(CGRect rect, CGFloat dx, CGFloat dy) {
    return pewter_rect_from_edges(CGRectGetMinX(rect) + dx, CGRectGetMinY(rect) + dy,
                                  CGRectGetMaxX(rect) - dx, CGRectGetMaxY(rect) - dy);
}

static inline CGRect CGRectIntegral(CGRect rect) {
    return pewter_rect_from_edges(floor(CGRectGetMinX(rect)), floor(CGRectGetMinY(rect)),
                                  ceil(CGRectGetMaxX(rect)), ceil(CGRectGetMaxY(rect)));
}

static inline CGRect CGRectIntersection(CGRect a, CGRect b) {
    return pewter_rect_from_edges(
        fmax(CGRectGetMinX(a), CGRectGetMinX(b)), fmax(CGRectGetMinY(a), CGRectGetMinY(b)),
        fmin(CGRectGetMaxX(a), CGRectGetMaxX(b)), fmin(CGRectGetMaxY(a), CGRectGetMaxY(b)));
}

static inline CGRect CGRectUnion(CGRect a, CGRect b) {
    if (CGRectIsNull(a) || CGRectIsNull(b)) {
        return CGRectIsNull(a) ? b : a;
    }
    return pewter_rect_from_edges(
        fmin(CGRectGetMinX(a), CGRectGetMinX(b)), fmin(CGRectGetMinY(a), CGRectGetMinY(b)),
        fmax(CGRectGetMaxX(a), CGRectGetMaxX(b)), fmax(CGRectGetMaxY(a), CGRectGetMaxY(b)));
}

static inline bool CGRectIntersectsRect(CGRect a, CGRect b) {
    return !CGRectIsEmpty(CGRectIntersection(a, b));
}

static inline bool CGRectContainsRect(CGRect outer, CGRect inner) {
    return CGRectEqualToRect(CGRectUnion(outer, inner), outer);
}

static inline bool CGRectContainsPoint(CGRect rect, CGPoint point) {
    return point.x >= CGRectGetMinX(rect) && point.x < CGRectGetMaxX(rect) &&
           point.y >= CGRectGetMinY(rect) && point.y < CGRectGetMaxY(rect);
}
