// The parts of the Itanium C++ ABI, as libstdc++ has it, that Objective-C exceptions are built on.
#pragma once

#include "sdk/objc/internal.h"

#include <unwind.h>

struct type_info {
    const void *virtual_table;
    const char *name;
};

// The thrown value follows it.
struct cxx_exception {
    union {
        const struct type_info *type;
        void *primary_value; // If std::rethrow_exception threw it.
    };
    void (*destructor)(void *value);
    void (*unexpected_handler)(void);
    void (*terminate_handler)(void);
    struct cxx_exception *next_caught;
    int handler_count; // Negated while it is being rethrown.
    int handler_switch_value;
    const void *action_record;
    const void *language_data;
    uintptr_t landing_pad;
    void *adjusted_pointer;
    struct _Unwind_Exception unwind;
};

// The Objective-C object that is being thrown, or nil for any other exception.
id thrown_object(struct _Unwind_Exception *unwind);

// Whether `@catch (Name *)` takes the object. The name of `id` is "@id".
bool catch_clause_matches(const char *class_name, id object);
