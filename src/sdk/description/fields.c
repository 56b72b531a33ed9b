#include "sdk/description/fields.h"

#include "base/error.h"
#include "sdk/foundation/values.h"
#include <stdatomic.h>
#include <stdio.h>
#include <string.h>

static void **objects_of(void *object, const struct field *field) {
    return (void **)((char *)object + field->offset);
}

static size_t object_count(const struct field *field) {
    return field->kind == FIELD_PLAIN ? 0 : field->size / sizeof(void *);
}

void fields_clear(void *object, const struct field *fields) {
    for (const struct field *field = fields; field->size; field++) {
        void **objects = objects_of(object, field);
        for (size_t i = 0; i < object_count(field); i++) {
            (field->kind == FIELD_WEAK ? native_assign_weak : native_assign)(&objects[i], NULL);
        }
        memset(objects, 0, field->size);
    }
}

void *fields_copy(void *object, const struct field *fields) {
    void *copy = native_new(((struct NSObject *)object)->isa);
    for (const struct field *field = fields; field->size; field++) {
        void **from = objects_of(object, field);
        void **to = objects_of(copy, field);
        memcpy(to, from, field->size);
        for (size_t i = 0; i < object_count(field); i++) {
            to[i] = NULL;
            if (field->kind == FIELD_WEAK) {
                native_assign_weak(&to[i], native_load_weak(&from[i]));
            } else {
                (field->kind == FIELD_CHILD ? native_assign_copy : native_assign)(&to[i], from[i]);
            }
        }
    }
    return copy;
}

static bool field_equal(void *object, void *other, const struct field *field) {
    void **ours = objects_of(object, field);
    void **theirs = objects_of(other, field);
    for (size_t i = 0; i < object_count(field); i++) {
        if (ours[i] == theirs[i]) {
            continue;
        }
        // A child that was never made is equal to one that still has its defaults.
        void *left = field->create ? field_child(&ours[i], field->create) : ours[i];
        void *right = field->create ? field_child(&theirs[i], field->create) : theirs[i];
        if (!SEND(BOOL, left, "isEqual:", right)) {
            return false;
        }
    }
    return field->kind != FIELD_PLAIN || memcmp(ours, theirs, field->size) == 0;
}

bool fields_equal(void *object, void *other, const struct field *fields) {
    bool is_equal = native_is_kind(other, ((struct NSObject *)object)->isa);
    for (const struct field *field = fields; is_equal && field->size; field++) {
        is_equal = field_equal(object, other, field);
    }
    return is_equal;
}

// Objects are left out, since equal ones may be at different addresses.
NSUInteger fields_hash(void *object, const struct field *fields) {
    NSUInteger hash = 0;
    for (const struct field *field = fields; field->size; field++) {
        for (size_t i = 0; field->kind == FIELD_PLAIN && i < field->size; i++) {
            hash = hash * 31 + ((const unsigned char *)object)[field->offset + i];
        }
    }
    return hash;
}

// Threads may read one descriptor at the same time, so they must agree on its child.
void *field_child(void *place, void *(*create)(void)) {
    _Atomic(void *) *slot = place;
    void *child = atomic_load(slot);
    if (child) {
        return child;
    }
    void *made = create();
    if (atomic_compare_exchange_strong(slot, &child, made)) {
        return made;
    }
    native_release(made);
    return child;
}

NSUInteger field_index(NSUInteger index, NSUInteger length, const char *class_name) {
    if (index >= length) {
        sdk_abort("index %lu is outside an %s, which has %lu elements", index, class_name, length);
    }
    return index;
}

void report_unsupported(void *error, const char *what) {
    if (!error) {
        sdk_unsupported("%s", what);
    }
    *(void **)error = ns_error(NATIVE_STRING("PewterErrorDomain"), PW_STATUS_UNSUPPORTED,
                               "%s is not implemented", what);
}

void refuse_unsupported(pw_error *error, const char *what) {
    if (!error) {
        sdk_unsupported("%s", what);
    }
    if (error->status == PW_STATUS_OK) {
        error_set(error, RULE_NOT_IMPLEMENTED, "%s is not implemented", what);
    }
}
