// How arrays and dictionaries print: as property lists in their old text form.
#include "sdk/foundation/collections.h"
#include "sdk/foundation/strings.h"

static void *replace(void *string, const char *part, const char *other) {
    return NSString_stringByReplacingOccurrencesOfString_withString(string, ns_string(part),
                                                                    ns_string(other));
}

// A collection is indented, and anything else is quoted unless it is a single word.
static const char *describe_member(void *object) {
    void *text = ns_string(ns_describe(object));
    if (native_is_kind(object, NATIVE_CLASS_OF(NSArray)) ||
        native_is_kind(object, NATIVE_CLASS_OF(NSDictionary))) {
        return ns_describe(replace(text, "\n", "\n    "));
    }
    void *others = NSCharacterSet_invertedSet(character_set(nil, "alnum"));
    if (span_of(text).length && !NSString_rangeOfCharacterFromSet(text, others).length) {
        return ns_describe(text);
    }
    text = replace(replace(replace(text, "\\", "\\\\"), "\"", "\\\""), "\n", "\\n");
    return ns_describe(ns_string_format("\"%s\"", ns_describe(text)));
}

void *NSArray_description(struct NSArray *self) {
    void *lines = ns_mutable_array();
    for (size_t i = 0; i < self->count; i++) {
        ns_array_add(lines, ns_string_format("\n    %s", describe_member(self->objects[i])));
    }
    return ns_string_format(
        "(%s\n)", ns_describe(NSArray_componentsJoinedByString(lines, NATIVE_STRING(","))));
}

void *NSDictionary_description(struct NSDictionary *self) {
    void *lines = ns_mutable_array();
    TABLE_FOR_EACH(entry, &self->keyed.table) {
        ns_array_add(lines, ns_string_format("\n    %s = %s;", describe_member((void *)entry->key),
                                             describe_member(entry->value)));
    }
    array_sort_by_message(lines, SELECTOR("compare:"));
    return ns_string_format("{%s\n}", ns_describe(NSArray_componentsJoinedByString(lines, nil)));
}
