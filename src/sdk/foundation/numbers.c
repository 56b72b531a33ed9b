// NSValue, NSNumber and NSNull.
#include "sdk/foundation/foundation.h"

void *NSNull_class_null(Class self) {
    (void)self;
    return SINGLETON(NSNull);
}

struct layout {
    size_t size;
    size_t alignment;
};

static struct layout read_type(const char **type);

// A struct or a union: its name, and then its members unless it is only pointed at.
static struct layout read_members(const char **type, char closing) {
    struct layout whole = {0, 1};
    *type += strcspn(*type, closing == '}' ? "=}" : "=)");
    *type += **type == '=';
    while (**type != closing) {
        struct layout member = read_type(type);
        size_t offset = closing == '}' ? align_up(whole.size, member.alignment) : 0;
        whole = (struct layout){MAXIMUM(whole.size, offset + member.size),
                                MAXIMUM(whole.alignment, member.alignment)};
    }
    ++*type;
    return (struct layout){align_up(whole.size, whole.alignment), whole.alignment};
}

static struct layout read_type(const char **type) {
    // The codes of the scalars of 1, 2, 4, 8 and 16 bytes.
    static const char *const scalars[] = {"cCBv?", "sS", "iIlLf", "qQd*@#:^", "DtT"};
    *type += strspn(*type, "rnNoORVA");
    char code = *(*type)++;
    if (code == '{' || code == '(') {
        return read_members(type, code == '{' ? '}' : ')');
    }
    if (code == '[') {
        size_t count = strtoul(*type, (char **)type, 10);
        struct layout element = read_type(type);
        *type += **type == ']';
        return (struct layout){count * element.size, element.alignment};
    }
    if (code == '^') {
        read_type(type);
    }
    *type += code == '@' && **type == '?';
    // Clang may add the name of a class.
    if (code == '@' && **type == '"') {
        const char *closing = strchr(*type + 1, '"');
        if (!closing) {
            ns_raise("NSInvalidArgumentException", "a type encoding has an open quote at '%s'",
                     *type);
        }
        *type = closing + 1;
    }
    for (size_t i = 0; code && i < COUNT_OF(scalars); i++) {
        if (strchr(scalars[i], code)) {
            return (struct layout){(size_t)1 << i, (size_t)1 << i};
        }
    }
    ns_raise("NSInvalidArgumentException", "a type encoding has no size at '%s'", *type - 1);
}

const char *NSGetSizeAndAlignment(const char *type, NSUInteger *size, NSUInteger *alignment) {
    struct layout layout = read_type(&type);
    if (size) {
        *size = layout.size;
    }
    if (alignment) {
        *alignment = layout.alignment;
    }
    return type;
}

// One allocation holds the bytes and then the type.
void *NSValue_initWithBytes_objCType(struct NSValue *self, const void *bytes, const char *type) {
    NSGetSizeAndAlignment(required(type), &self->size, NULL);
    self->bytes = sdk_allocate(self->size + strlen(type) + 1, 1);
    self->objCType = strcpy(mempcpy(self->bytes, bytes, self->size), type);
    return self;
}

void NSValue_finalize(struct NSValue *self) {
    bool is_number = native_is_kind(self, NATIVE_CLASS_OF(NSNumber)) &&
                     self->bytes == &((struct NSNumber *)self)->storage;
    if (!is_number) {
        free(self->bytes);
    }
}

void NSValue_getValue_size(struct NSValue *self, void *bytes, NSUInteger size) {
    if (size != self->size) {
        ns_raise("NSInvalidArgumentException", "a value of type %s has %zu bytes, not %lu",
                 self->objCType, self->size, size);
    }
    memcpy(bytes, self->bytes, size);
}

BOOL NSValue_isEqual(struct NSValue *self, void *other) {
    struct NSValue *value = other;
    return native_is_kind(other, NATIVE_CLASS_OF(NSValue)) &&
           strcmp(self->objCType, value->objCType) == 0 &&
           memcmp(self->bytes, value->bytes, self->size) == 0;
}

void *number_init(struct NSNumber *self, const char *type, long double value, const void *bytes,
                  size_t size) {
    self->value = value;
    self->base.objCType = type;
    self->base.bytes = memcpy(&self->storage, bytes, size);
    self->base.size = size;
    return self;
}

uint64_t number_bits(const struct NSNumber *self) {
    if (self->value < 0) {
        return (uint64_t)(int64_t)fmaxl(self->value, INT64_MIN);
    }
    return isnan(self->value) ? 0 : (uint64_t)fminl(self->value, UINT64_MAX);
}

void *NSNumber_stringValue(struct NSNumber *self) {
    char type = self->base.objCType ? *self->base.objCType : 'i';
    return ns_string_format("%.*Lg", type == 'f' ? 7 : type == 'd' ? 16 : 20, self->value);
}

// NaN is equal to itself and below every other number, so that numbers can be keys and be sorted.
NSComparisonResult NSNumber_compare(struct NSNumber *self, struct NSNumber *other) {
    if (!native_is_kind(other, NATIVE_CLASS_OF(NSNumber))) {
        ns_raise("NSInvalidArgumentException", "a number was compared with %s",
                 object_getClassName((id)other));
    }
    return isunordered(self->value, other->value) ? ORDER(!isnan(self->value), !isnan(other->value))
                                                  : ORDER(self->value, other->value);
}

BOOL NSNumber_isEqual(struct NSNumber *self, void *other) {
    return native_is_kind(other, NATIVE_CLASS_OF(NSNumber)) && !NSNumber_compare(self, other);
}

void *ns_integer(long long value) {
    return NSNumber_class_numberWithLongLong(NATIVE_CLASS_OF(NSNumber), value);
}

void *ns_unsigned(unsigned long long value) {
    return NSNumber_class_numberWithUnsignedLongLong(NATIVE_CLASS_OF(NSNumber), value);
}

void *ns_double(double value) {
    return NSNumber_class_numberWithDouble(NATIVE_CLASS_OF(NSNumber), value);
}

void *ns_bool(bool value) {
    return NSNumber_class_numberWithBool(NATIVE_CLASS_OF(NSNumber), value);
}

long long ns_integer_value(const void *number) {
    return SEND(long long, number, "longLongValue");
}

double ns_double_value(const void *number) {
    return SEND(double, number, "doubleValue");
}
