// NSJSONSerialization, over jansson.
#include "sdk/foundation/collections.h"
#include "sdk/foundation/strings.h"

#include <jansson.h>

enum {
    CORRUPT_TEXT_ERROR = 3840,
    MAX_DEPTH = 512
};

// Everything comes out mutable, which serves whichever options were asked for.
static void *object_from_json(json_t *json) {
    void *object;
    switch (json_typeof(json)) {
    case JSON_OBJECT:
        object = ns_mutable_dictionary();
        for (void *entry = json_object_iter(json); entry;
             entry = json_object_iter_next(json, entry)) {
            ns_dictionary_set(object, ns_string(json_object_iter_key(entry)),
                              object_from_json(json_object_iter_value(entry)));
        }
        return object;
    case JSON_ARRAY:
        object = ns_mutable_array();
        for (size_t i = 0; i < json_array_size(json); i++) {
            ns_array_add(object, object_from_json(json_array_get(json, i)));
        }
        return object;
    case JSON_STRING:
        object = native_autorelease(NATIVE_NEW(NSMutableString));
        string_append_utf8(object, json_string_value(json), json_string_length(json));
        return object;
    case JSON_INTEGER:
        return ns_integer(json_integer_value(json));
    case JSON_REAL:
        return ns_double(json_real_value(json));
    case JSON_NULL:
        return NSNull_class_null(Nil);
    default:
        return ns_bool(json_is_true(json));
    }
}

void *NSJSONSerialization_class_JSONObjectWithData_options_error(Class self, struct NSData *data,
                                                                 NSJSONReadingOptions options,
                                                                 struct NSError **error) {
    (void)self;
    size_t length,
        flags = JSON_ALLOW_NUL | (options & NSJSONReadingFragmentsAllowed ? JSON_DECODE_ANY : 0);
    const char *text = ns_data_bytes(required(data), &length);
    json_error_t problem;
    json_t *json = json_loadb(text ? text : "", length, flags, &problem);
    if (!json && error) {
        *error = ns_error(NSCocoaErrorDomain, CORRUPT_TEXT_ERROR, "Line %d of the JSON: %s.",
                          problem.line, problem.text);
    }
    void *object = json ? object_from_json(json) : nil;
    json_decref(json);
    return object;
}

static json_t *json_from_object(void *object, int depth);

// A BOOL is stored as a char.
static json_t *json_from_number(struct NSNumber *number) {
    char type = *number->base.objCType;
    if (type == 'c' && (number->value == 0 || number->value == 1)) {
        return json_boolean(number->value);
    }
    bool is_real = type == 'f' || type == 'd' || number->value > LLONG_MAX;
    return is_real ? json_real((double)number->value) : json_integer((json_int_t)number->value);
}

// An array has no keys.
static json_t *fill(json_t *json, struct NSArray *keys, struct NSArray *values, int depth) {
    for (size_t i = 0; i < values->count; i++) {
        bool failed = (keys && !native_is_kind(keys->objects[i], NATIVE_CLASS_OF(NSString))) ||
                      depth == MAX_DEPTH;
        json_t *value = failed ? NULL : json_from_object(values->objects[i], depth + 1);
        if (!value || (keys ? json_object_set_new(json, ns_string_text(keys->objects[i]), value)
                            : json_array_append_new(json, value))) {
            json_decref(json);
            return NULL;
        }
    }
    return json;
}

// Returns NULL for anything that JSON cannot hold.
static json_t *json_from_object(void *object, int depth) {
    if (native_is_kind(object, NATIVE_CLASS_OF(NSDictionary))) {
        return fill(json_object(), ns_dictionary_keys(object), NSDictionary_allValues(object),
                    depth);
    }
    if (native_is_kind(object, NATIVE_CLASS_OF(NSArray))) {
        return fill(json_array(), NULL, object, depth);
    }
    if (native_is_kind(object, NATIVE_CLASS_OF(NSString))) {
        return json_stringn(ns_string_text(object),
                            NSString_lengthOfBytesUsingEncoding(object, NSUTF8StringEncoding));
    }
    if (native_is_kind(object, NATIVE_CLASS_OF(NSNumber))) {
        return json_from_number(object);
    }
    return object == NSNull_class_null(Nil) ? json_null() : NULL;
}

// Keys are always sorted, and slashes are never escaped.
static char *write_json(void *object, NSJSONWritingOptions options) {
    json_t *json = json_from_object(object, 0);
    char *text = json_dumps(
        json, JSON_SORT_KEYS |
                  (options & NSJSONWritingPrettyPrinted ? JSON_INDENT(2) : JSON_COMPACT) |
                  (options & NSJSONWritingFragmentsAllowed ? JSON_ENCODE_ANY : 0));
    json_decref(json);
    return text;
}

void *NSJSONSerialization_class_dataWithJSONObject_options_error(Class self, void *object,
                                                                 NSJSONWritingOptions options,
                                                                 struct NSError **error) {
    (void)self, (void)error;
    char *text = write_json(object, options);
    if (!text) {
        ns_raise("NSInvalidArgumentException", "this %s cannot be written as JSON",
                 object_getClassName(object));
    }
    return NSData_class_dataWithBytesNoCopy_length(NATIVE_CLASS_OF(NSData), text, strlen(text));
}

BOOL NSJSONSerialization_class_isValidJSONObject(Class self, void *object) {
    (void)self;
    char *text = write_json(object, 0);
    bool is_valid = text;
    free(text);
    return is_valid;
}
