// NSScanner.
#include "sdk/foundation/strings.h"

void *NSScanner_initWithString(struct NSScanner *self, struct NSString *string) {
    self->string = native_copy(string ? string : NATIVE_STRING(""));
    self->charactersToBeSkipped =
        native_retain(NSCharacterSet_class_whitespaceAndNewlineCharacterSet(Nil));
    return self;
}

void NSScanner_setScanLocation(struct NSScanner *self, NSUInteger value) {
    check_range(NSMakeRange(value, 0), span_of(self->string).length);
    self->location = value;
}

// What is left to scan, after the characters that are skipped.
static NSRange rest_of(struct NSScanner *self) {
    struct span rest = span_in(self->string, range_from(self->string, self->location));
    size_t skipped =
        self->charactersToBeSkipped ? count_leading(rest, self->charactersToBeSkipped, true) : 0;
    return range_from(self->string, self->location + skipped);
}

BOOL NSScanner_isAtEnd(struct NSScanner *self) {
    return rest_of(self).length == 0;
}

static bool take(struct NSScanner *self, size_t length, struct NSString **result) {
    NSRange range = NSMakeRange(rest_of(self).location, length);
    if (length) {
        self->location = NSMaxRange(range);
    }
    if (length && result) {
        *result = NSString_substringWithRange(self->string, range);
    }
    return length;
}

static NSRange find(struct NSScanner *self, struct NSString *string,
                    NSStringCompareOptions options) {
    options |= self->caseSensitive ? 0 : NSCaseInsensitiveSearch;
    return NSString_rangeOfString_options_range(self->string, string, options, rest_of(self));
}

BOOL NSScanner_scanString_intoString(struct NSScanner *self, struct NSString *string,
                                     struct NSString **result) {
    return take(self, find(self, string, NSAnchoredSearch).length, result);
}

BOOL NSScanner_scanUpToString_intoString(struct NSScanner *self, struct NSString *string,
                                         struct NSString **result) {
    NSRange rest = rest_of(self), match = find(self, string, 0);
    return take(self, match.length ? match.location - rest.location : rest.length, result);
}

BOOL NSScanner_scanCharactersFromSet_intoString(struct NSScanner *self, struct NSCharacterSet *set,
                                                struct NSString **result) {
    return take(self, count_leading(span_in(self->string, rest_of(self)), set, true), result);
}

// The characters ahead that a number could be made of, for the C library to read.
static const char *candidate(struct NSScanner *self, const char *characters) {
    struct span rest = span_in(self->string, rest_of(self));
    size_t length = 0;
    while (length < rest.length && rest.units[length] < 128 &&
           strchr(characters, rest.units[length])) {
        length++;
    }
    return ns_string_text(string_from_span((struct span){rest.units, length}));
}

// NOLINTBEGIN(bugprone-macro-parentheses): `Type` is a type.
#define SCAN_NUMBER(name, Type, characters, read)               \
    BOOL name(struct NSScanner *self, Type *result) {           \
        void *pool = native_push_pool();                        \
        const char *text = candidate(self, characters);         \
        char *end;                                              \
        Type value = read;                                      \
        bool is_found = take(self, (size_t)(end - text), NULL); \
        if (is_found && result) {                               \
            *result = value;                                    \
        }                                                       \
        native_pop_pool(pool);                                  \
        return is_found;                                        \
    }
// NOLINTEND(bugprone-macro-parentheses)

static long long clamp(long long value, long long low, long long high) {
    return CLAMP(value, low, high);
}

#define INTEGER "+-0123456789"

SCAN_NUMBER(NSScanner_scanDouble, double, INTEGER ".eE", strtod_l(text, &end, neutral_locale()))
SCAN_NUMBER(NSScanner_scanFloat, float, INTEGER ".eE", strtof_l(text, &end, neutral_locale()))
SCAN_NUMBER(NSScanner_scanLongLong, long long, INTEGER, strtoll(text, &end, 10))
SCAN_NUMBER(NSScanner_scanInt, int, INTEGER, clamp(strtoll(text, &end, 10), INT_MIN, INT_MAX))
SCAN_NUMBER(NSScanner_scanHexInt, unsigned, "0123456789abcdefABCDEFxX",
            clamp(strtoll(text, &end, 16), 0, UINT_MAX))
