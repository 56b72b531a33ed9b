// Comparing, searching, splitting and rewriting strings.
#include "sdk/foundation/strings.h"

#include <wctype.h>

static unichar fold(unichar unit, NSStringCompareOptions options) {
    return options & NSCaseInsensitiveSearch ? towlower_l(unit, neutral_locale()) : unit;
}

static void check_options(NSStringCompareOptions options) {
    options &= ~(NSCaseInsensitiveSearch | NSLiteralSearch | NSBackwardsSearch | NSAnchoredSearch |
                 NSNumericSearch);
    if (options) {
        sdk_unsupported("comparing strings with option %lu", options);
    }
}

static void skip(struct span *span, size_t count) {
    span->units += count;
    span->length -= count;
}

static bool is_digit_at(struct span span, size_t index) {
    return index < span.length && span.units[index] >= '0' && span.units[index] <= '9';
}

// Takes the number at the start of the span, and returns its digits without leading zeros.
static struct span take_digits(struct span *span) {
    while (is_digit_at(*span, 0) && *span->units == '0') {
        skip(span, 1);
    }
    struct span digits = {span->units, 0};
    while (is_digit_at(*span, digits.length)) {
        digits.length++;
    }
    skip(span, digits.length);
    return digits;
}

static NSComparisonResult compare(struct span a, struct span b, NSStringCompareOptions options) {
    NSComparisonResult order = NSOrderedSame;
    while (!order && a.length && b.length) {
        if ((options & NSNumericSearch) && is_digit_at(a, 0) && is_digit_at(b, 0)) {
            struct span first = take_digits(&a), second = take_digits(&b);
            order = first.length != second.length ? ORDER(first.length, second.length)
                                                  : compare(first, second, 0);
        } else {
            order = ORDER(fold(*a.units, options), fold(*b.units, options));
            skip(&a, 1);
            skip(&b, 1);
        }
    }
    return order ? order : ORDER(a.length, b.length);
}

NSComparisonResult NSString_compare_options(struct NSString *self, struct NSString *other,
                                            NSStringCompareOptions options) {
    check_options(options);
    return other ? compare(span_of(self), span_of(other), options) : NSOrderedDescending;
}

NSRange NSString_rangeOfString_options_range(struct NSString *self, struct NSString *part,
                                             NSStringCompareOptions options, NSRange range) {
    check_options(options);
    struct span text = span_in(self, range), wanted = span_of(part);
    size_t places =
        wanted.length && wanted.length <= text.length ? text.length - wanted.length + 1 : 0;
    size_t tries = options & NSAnchoredSearch ? MINIMUM(places, 1) : places;
    for (size_t i = 0; i < tries; i++) {
        size_t at = options & NSBackwardsSearch ? places - 1 - i : i;
        if (!compare((struct span){text.units + at, wanted.length}, wanted,
                     options & NSCaseInsensitiveSearch)) {
            return NSMakeRange(range.location + at, wanted.length);
        }
    }
    return NSMakeRange(NSNotFound, 0);
}

// The pieces of the string between the matches that lie in the range.
static void *split(struct NSString *self, struct NSString *separator,
                   NSStringCompareOptions options, NSRange range) {
    bool is_backwards = options & NSBackwardsSearch;
    NSRange rest = range_from(self, 0);
    void *pieces = ns_mutable_array();
    for (;;) {
        NSRange match = NSString_rangeOfString_options_range(self, separator, options, range);
        if (!match.length) {
            break;
        }
        NSRange before = NSMakeRange(rest.location, match.location - rest.location);
        NSRange after = NSMakeRange(NSMaxRange(match), NSMaxRange(rest) - NSMaxRange(match));
        ns_array_add(pieces, NSString_substringWithRange(self, is_backwards ? after : before));
        rest = is_backwards ? before : after;
        range = options & NSAnchoredSearch ? NSMakeRange(0, 0) : NSIntersectionRange(range, rest);
    }
    ns_array_add(pieces, NSString_substringWithRange(self, rest));
    return is_backwards ? NSEnumerator_allObjects(NSArray_reverseObjectEnumerator(pieces)) : pieces;
}

void *NSString_componentsSeparatedByString(struct NSString *self, struct NSString *separator) {
    return split(self, separator, 0, range_from(self, 0));
}

void *NSString_stringByReplacingOccurrencesOfString_withString_options_range(
    struct NSString *self, struct NSString *part, struct NSString *other,
    NSStringCompareOptions options, NSRange range) {
    return NSArray_componentsJoinedByString(split(self, part, options, range), required(other));
}

NSUInteger NSMutableString_replaceOccurrencesOfString_withString_options_range(
    struct NSMutableString *self, struct NSString *part, struct NSString *other,
    NSStringCompareOptions options, NSRange range) {
    void *pieces = split(&self->base, part, options, range);
    NSMutableString_setString(self, NSArray_componentsJoinedByString(pieces, required(other)));
    return ns_array_count(pieces) - 1;
}

void *NSString_stringByPaddingToLength_withString_startingAtIndex(struct NSString *self,
                                                                  NSUInteger length,
                                                                  struct NSString *padding,
                                                                  NSUInteger index) {
    struct NSString *padded =
        NSString_substringToIndex(self, MINIMUM(length, span_of(self).length));
    for (; padded->count < length; index = (index + 1) % span_of(padding).length) {
        string_append(padded, span_in(padding, NSMakeRange(index, 1)));
    }
    return padded;
}

static void *change_case(struct NSString *self, bool raises_first, bool raises_rest) {
    struct NSString *changed = string_duplicate(self);
    bool is_first = true;
    for (unichar *unit = changed->units; unit && unit < changed->units + changed->count; unit++) {
        bool raises = is_first ? raises_first : raises_rest;
        *unit = (raises ? towupper_l : towlower_l)(*unit, neutral_locale());
        is_first = !iswalpha_l(*unit, neutral_locale()) && *unit != '\'';
    }
    return changed;
}

void *NSString_lowercaseString(struct NSString *self) {
    return change_case(self, false, false);
}

void *NSString_uppercaseString(struct NSString *self) {
    return change_case(self, true, true);
}

void *NSString_capitalizedString(struct NSString *self) {
    return change_case(self, true, false);
}

void *newlines(void) {
    return ns_string("\n\v\f\r\xc2\x85\u2028\u2029");
}

// The C library does not count these as blank.
void *unbroken_spaces(void) {
    return ns_string("\u00a0\u2007\u202f");
}

void *character_set(struct NSString *members, const char *kind) {
    struct NSCharacterSet *set = NATIVE_NEW(NSCharacterSet);
    set->members = native_copy(members ? members : NATIVE_STRING(""));
    set->kind = kind;
    return native_autorelease(set);
}

void *NSCharacterSet_invertedSet(struct NSCharacterSet *self) {
    struct NSCharacterSet *inverted = character_set(self->members, self->kind);
    inverted->is_inverted = !self->is_inverted;
    return inverted;
}

BOOL NSCharacterSet_characterIsMember(struct NSCharacterSet *self, unichar character) {
    bool is_member = self->kind && iswctype_l(character, wctype_l(self->kind, neutral_locale()),
                                              neutral_locale());
    for (struct span members = span_of(self->members); members.length; skip(&members, 1)) {
        is_member |= *members.units == character;
    }
    return is_member != self->is_inverted;
}

size_t count_leading(struct span span, struct NSCharacterSet *set, bool are_members) {
    size_t count = 0;
    while (count < span.length &&
           NSCharacterSet_characterIsMember(required(set), span.units[count]) == are_members) {
        count++;
    }
    return count;
}

NSRange NSString_rangeOfCharacterFromSet(struct NSString *self, struct NSCharacterSet *set) {
    size_t index = count_leading(span_of(self), set, false);
    return index < span_of(self).length ? NSMakeRange(index, 1) : NSMakeRange(NSNotFound, 0);
}

void *NSString_stringByTrimmingCharactersInSet(struct NSString *self, struct NSCharacterSet *set) {
    struct span span = span_of(self);
    skip(&span, count_leading(span, set, true));
    while (span.length && NSCharacterSet_characterIsMember(set, span.units[span.length - 1])) {
        span.length--;
    }
    return string_from_span(span);
}

void *NSString_componentsSeparatedByCharactersInSet(struct NSString *self,
                                                    struct NSCharacterSet *set) {
    void *pieces = ns_mutable_array();
    for (struct span rest = span_of(self);;) {
        size_t length = count_leading(rest, set, false);
        ns_array_add(pieces, string_from_span((struct span){rest.units, length}));
        if (length == rest.length) {
            return pieces;
        }
        skip(&rest, length + 1);
    }
}

void NSString_enumerateLinesUsingBlock(struct NSString *self, void *block) {
    struct NSCharacterSet *line_ends = character_set(newlines(), NULL);
    BOOL stop = NO;
    for (struct span rest = span_of(string_duplicate(self)); rest.length && !stop;) {
        struct span line = {rest.units, count_leading(rest, line_ends, false)};
        BLOCK_CALL(void, block, string_from_span(line), &stop);
        skip(&rest, line.length);
        bool is_pair = rest.length > 1 && rest.units[0] == '\r' && rest.units[1] == '\n';
        skip(&rest, is_pair ? 2 : MINIMUM(rest.length, 1));
    }
}
