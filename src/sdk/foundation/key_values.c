// Key-value coding, through accessors whose values are objects or numbers.
#include "sdk/foundation/collections.h"
#include "sdk/foundation/strings.h"

// `format` is given the key's first letter as a capital, and then the rest of it.
static Method find_accessor(void *object, const char *format, struct NSString *key) {
    const char *name = ns_string_text(required(key));
    void *selector = ns_string_format(format, toupper(*name), name + (*name != 0));
    return class_getInstanceMethod(class_of(object), NSSelectorFromString(selector));
}

static Ivar find_ivar(void *object, struct NSString *key) {
    const char *name = ns_describe(ns_string_format("_%s", ns_string_text(key)));
    Ivar ivar = class_getInstanceVariable(class_of(object), name);
    ivar = ivar ? ivar : class_getInstanceVariable(class_of(object), name + 1);
    if (!ivar) {
        ns_raise("NSUnknownKeyException", "%s has no key %s", object_getClassName(object),
                 name + 1);
    }
    if (*ivar->type != '@') {
        sdk_unsupported("key-value coding of %s, which has no accessor and is not an object,",
                        name + 1);
    }
    return ivar;
}

// The code of each type of number, the type, and the name that NSNumber has for it.
#define NUMBER_TYPES(X)                          \
    X('B', BOOL, Bool)                           \
    X('c', char, Char)                           \
    X('C', unsigned char, UnsignedChar)          \
    X('s', short, Short)                         \
    X('S', unsigned short, UnsignedShort)        \
    X('i', int, Int)                             \
    X('I', unsigned, UnsignedInt)                \
    X('q', long long, LongLong)                  \
    X('Q', unsigned long long, UnsignedLongLong) \
    X('f', float, Float)                         \
    X('d', double, Double)

// NOLINTBEGIN(bugprone-macro-parentheses): `Type` is a type.
#define GET(code, Type, Name)                   \
    case code:                                  \
        return NSNumber_class_numberWith##Name( \
            NATIVE_CLASS_OF(NSNumber),          \
            ((Type(*)(void *, SEL))getter->function)(self, getter->selector));

#define SET(code, Type, Name)                                                              \
    case code:                                                                             \
        ((void (*)(void *, SEL, Type))setter->function)(                                   \
            self, setter->selector, SEND(Type, required(value), getter_of_number(#Name))); \
        break;
// NOLINTEND(bugprone-macro-parentheses)

static const char *getter_of_number(const char *name) {
    return ns_describe(ns_string_format("%c%sValue", tolower(*name), name + 1));
}

// The code of the type that follows `skipped` others in a method's encoding.
static char type_code(Method method, int skipped) {
    const char *types = method->types;
    while (skipped--) {
        types = NSGetSizeAndAlignment(types, NULL, NULL);
        types += strspn(types, "0123456789");
    }
    return *types;
}

void *NSObject_valueForKey(struct NSObject *self, struct NSString *key) {
    Method getter = class_getInstanceMethod(class_of(self), NSSelectorFromString(required(key)));
    getter = getter ? getter : find_accessor(self, "is%c%s", key);
    if (!getter) {
        return object_getIvar((id)self, find_ivar(self, key));
    }
    switch (type_code(getter, 0)) {
        NUMBER_TYPES(GET)
    case '@':
    case '#':
        return perform(self, getter->selector, nil, nil);
    default:
        sdk_unsupported("key-value coding with the type of %s", sel_getName(getter->selector));
    }
}

void NSObject_setValue_forKey(struct NSObject *self, void *value, struct NSString *key) {
    Method setter = find_accessor(self, "set%c%s:", key);
    if (!setter) {
        Ivar ivar = find_ivar(self, key);
        ivar->ownership == IVAR_UNKNOWN ? native_assign((char *)self + *ivar->offset, value)
                                        : object_setIvar((id)self, ivar, value);
        return;
    }
    // The result, the receiver and the selector come first.
    switch (type_code(setter, 3)) {
        NUMBER_TYPES(SET)
    case '@':
    case '#':
        perform(self, setter->selector, value, nil);
        break;
    default:
        sdk_unsupported("key-value coding with the type of %s", sel_getName(setter->selector));
    }
}

void *NSObject_valueForKeyPath(struct NSObject *self, struct NSString *path) {
    if (NSString_containsString(required(path), NATIVE_STRING("@"))) {
        sdk_unsupported("the operator in the key path %s", ns_string_text(path));
    }
    void *keys = NSString_componentsSeparatedByString(path, NATIVE_STRING(".")), *value = self;
    for (size_t i = 0; i < ns_array_count(keys); i++) {
        value = SEND(id, value, "valueForKey:", ns_array_at(keys, i));
    }
    return value;
}

void *NSArray_valueForKey(struct NSArray *self, struct NSString *key) {
    void *values = ns_mutable_array();
    for (size_t i = 0; i < self->count; i++) {
        void *value = SEND(id, self->objects[i], "valueForKey:", key);
        ns_array_add(values, value ? value : NSNull_class_null(Nil));
    }
    return values;
}
