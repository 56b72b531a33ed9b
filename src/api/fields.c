// The public face of base/packing.h.
#include "api/rules.h"
#include "base/packing.h"
#include "base/system/host.h"

pw_field pw_field_member(pw_field field, const char *name) {
    // Backwards, because a member that hides one of a base class comes after it.
    for (uint32_t i = field.type && name ? field.type->member_count : 0; i-- > 0;) {
        if (strcmp(field.type->members[i]->name, name) == 0) {
            return field_member(field, field.type->members[i]);
        }
    }
    return (pw_field){0};
}

pw_field pw_field_element(pw_field field, uint64_t index) {
    bool exists = field.type && field_has_elements(field.type) && index < field.type->length;
    return exists ? field_element(field, index) : (pw_field){0};
}

bool pw_field_set(pw_field field, const char *text, void *bytes, pw_error *error) {
    HOST_CALL();
    return api_require(field.type, "the field's type", error) &&
           api_require(text, "the text", error) && api_require(bytes, "the bytes", error) &&
           field_set(field, text, bytes, error);
}
