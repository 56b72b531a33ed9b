// Strings hold UTF-16, in which their methods count.
#include "sdk/foundation/strings.h"

// The literals of Objective-C, and those of CFSTR, which C and C++ have too.
NATIVE_CLASS(NSConstantString, NSString, sizeof(struct constant_string), NULL, NULL, NULL);
COMPILER_CLASS(core_literal_class, "__CFConstantStringClassReference", "__NSCFConstantString",
               NATIVE_CLASS_OF(NSString), CLASS_UNCOUNTED);

__attribute__((constructor(102))) static void make_literals_uncounted(void) {
    HOLD_LOCK(&runtime_lock);
    NATIVE_CLASS_OF(NSConstantString)->flags |= CLASS_UNCOUNTED;
    class_methods_changed(NATIVE_CLASS_OF(NSConstantString));
}

struct core_literal {
    Class isa;
    int flags;
    const void *characters;
    long length;
};

enum {
    CORE_LITERAL_IS_UTF16 = 0x10
};

// Decodes a tagged-pointer string. Its length is in bits 3 to 6, and its 7-bit characters run from
// bit 57 down.
static void append_tagged(struct NSString *string, uintptr_t bits) {
    for (size_t i = 0; i < (bits >> 3 & 15); i++) {
        unichar unit = bits >> (57 - 7 * i) & 127;
        string_append(string, (struct span){&unit, 1});
    }
}

static void append_literal(struct NSString *string, const void *characters, size_t length,
                           bool is_utf16) {
    if (is_utf16) {
        string_append(string, (struct span){characters, length});
    } else {
        string_append_utf8(string, characters, length);
    }
}

static struct NSString *expand_literal(const void *literal) {
    struct NSString *string = NATIVE_NEW(NSString);
    if (is_tagged(literal)) {
        append_tagged(string, (uintptr_t)literal);
    } else if (class_of(literal) == &core_literal_class) {
        const struct core_literal *core = literal;
        append_literal(string, core->characters, core->length, core->flags & CORE_LITERAL_IS_UTF16);
    } else {
        const struct constant_string *constant = literal;
        append_literal(string, constant->characters, constant->length, constant->encoding);
    }
    return string;
}

struct NSString *string_storage(const void *string) {
    static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
    static struct table expanded;
    if (!native_is_kind(string, NATIVE_CLASS_OF(NSString))) {
        ns_raise("NSInvalidArgumentException", "%s was given where a string is needed",
                 object_getClassName((id)string));
    }
    if (!class_has(class_of(string), CLASS_UNCOUNTED)) {
        return (struct NSString *)string;
    }
    HOLD_LOCK(&lock);
    struct table_entry *entry = table_insert(&expanded, string);
    if (!entry->value) {
        entry->value = expand_literal(string);
    }
    return entry->value;
}

struct span span_of(const void *string) {
    struct NSString *storage = string_storage(string);
    return (struct span){storage->units ? storage->units : u"", storage->count};
}

struct span span_in(const void *string, NSRange range) {
    struct span whole = span_of(string);
    check_range(range, whole.length);
    return (struct span){whole.units + range.location, range.length};
}

NSRange range_from(const void *string, NSUInteger index) {
    return NSMakeRange(index, span_of(string).length - index);
}

void *string_replace(struct NSString *self, NSRange range, struct span span) {
    struct spliced units = {self->units, self->count, self->capacity};
    splice_items(&units, sizeof(unichar), range, span.units, span.length);
    self->units = units.items;
    self->count = units.count;
    self->capacity = units.capacity;
    if (self->text) {
        // What -UTF8String returned stays valid until the pool is emptied.
        NSData_class_dataWithBytesNoCopy_length(NATIVE_CLASS_OF(NSData), self->text, 0);
        self->text = NULL;
    }
    return self;
}

void *string_append(struct NSString *self, struct span span) {
    return string_replace(self, NSMakeRange(self->count, 0), span);
}

struct NSString *string_from_span(struct span span) {
    return native_autorelease(string_append(NATIVE_NEW(NSString), span));
}

struct NSString *string_duplicate(const void *string) {
    return string_from_span(span_of(string));
}

void NSString_finalize(struct NSString *self) {
    free(self->units);
    free(self->text);
}

void NSString_getCharacters_range(struct NSString *self, unichar *buffer, NSRange range) {
    memcpy(buffer, span_in(self, range).units, range.length * sizeof *buffer);
}

BOOL NSString_isEqual(struct NSString *self, void *other) {
    if (!native_is_kind(other, NATIVE_CLASS_OF(NSString))) {
        return NO;
    }
    struct span first = span_of(self), second = span_of(other);
    return first.length == second.length &&
           memcmp(first.units, second.units, first.length * sizeof(unichar)) == 0;
}

NSUInteger NSString_hash(struct NSString *self) {
    struct span span = span_of(self);
    return hash_bytes(span.units, span.length * sizeof(unichar));
}

static locale_t neutral;

static void open_neutral_locale(void) {
    neutral = newlocale(LC_CTYPE_MASK, "C.UTF-8", NULL);
    if (!neutral) {
        sdk_abort("the C.UTF-8 locale is not installed");
    }
}

locale_t neutral_locale(void) {
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, open_neutral_locale);
    return neutral;
}

// Only decimal notation counts, where strtod would also read "inf", "nan" and hexadecimal.
double NSString_doubleValue(struct NSString *self) {
    const char *text = ns_string_text(self);
    char *decimal = sdk_copy_text(text);
    decimal[strspn(text, " \t\n\r+-.0123456789eE")] = 0;
    double value = strtod_l(decimal, NULL, neutral_locale());
    free(decimal);
    return value;
}

BOOL NSString_boolValue(struct NSString *self) {
    const char *text = ns_string_text(self);
    text += strspn(text, " \t");
    text += *text == '+' || *text == '-';
    return strspn(text + strspn(text, "0"), "YyTt123456789");
}

void *ns_string(const char *text) {
    if (!text) {
        return nil;
    }
    struct NSString *string = native_autorelease(NATIVE_NEW(NSString));
    string_append_utf8(string, text, strlen(text));
    return string;
}

const char *ns_describe(const void *object) {
    void *description = SEND(id, object, "description");
    return description ? ns_string_text(description) : "(null)";
}
