// What generated classes share: releasing, copying and comparing an instance by a table of its
// fields, and saying that something is not implemented.
#pragma once

#include "sdk/objc/native.h"
#include <pewter/error.h>

enum field_kind {
    FIELD_PLAIN,
    FIELD_STRONG,
    FIELD_WEAK,
    FIELD_CHILD, // A descriptor that belongs to this one, made when it is first asked for.
};

// A field that holds objects may be an array of them. Tables end with a size of 0.
struct field {
    uint32_t offset;
    uint32_t size;
    enum field_kind kind;
    void *(*create)(void); // Of a child.
};

#define FIELD(Struct, member, kind, create) \
    { offsetof(Struct, member), sizeof(((Struct *)0)->member), kind, create }

// Releases the objects, and leaves every field zero.
void fields_clear(void *object, const struct field *fields);
// A new instance, with copies of the children. The caller owns it.
void *fields_copy(void *object, const struct field *fields);
bool fields_equal(void *object, void *other, const struct field *fields);
NSUInteger fields_hash(void *object, const struct field *fields);

// `place` points at a pointer to the child.
void *field_child(void *place, void *(*create)(void));
// Returns the index, or stops the program if it is not below `length`.
NSUInteger field_index(NSUInteger index, NSUInteger length, const char *class_name);

// Gives a method's `NSError **` an error that says so. With no place for one, stops the program.
void report_unsupported(void *error, const char *what);
// The same for a pw_error, which keeps its first failure.
void refuse_unsupported(pw_error *error, const char *what);
