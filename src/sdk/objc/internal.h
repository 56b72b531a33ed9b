// What the files of the runtime, and NSObject, share.
#pragma once

#include "sdk/objc/lock.h"
#include "sdk/objc/native.h"
#include "sdk/objc/table.h"

#include <objc/message.h>

// Guards selectors, classes, methods and protocols. It is recursive, and no code of a program
// runs under it.
extern pthread_mutex_t runtime_lock;

// A short string literal is kept in the pointer itself, whose low bits are then not zero.
static inline bool is_tagged(const void *object) {
    return (uintptr_t)object & 7;
}

// `object` is not nil.
static inline Class class_of(const void *object) {
    return is_tagged(object) ? NATIVE_CLASS_OF(NSConstantString) : *(const Class *)object;
}

static inline bool class_has(Class cls, unsigned long flags) {
    return cls->flags & flags;
}

// Defines a class without methods under a symbol that the compiler uses as an object's `isa`.
#define COMPILER_CLASS(variable, symbol, class_name, parent, class_flags)                   \
    static struct objc_class variable##_meta = {.name = (class_name), .flags = CLASS_META}; \
    SDK_EXPORT struct objc_class variable __asm__(symbol) = {.isa = &variable##_meta,       \
                                                             .superclass = (parent),        \
                                                             .name = (class_name),          \
                                                             .flags = (class_flags)};       \
    __attribute__((constructor(101))) static void register_##variable(void) {               \
        class_link(&(variable));                                                            \
    }                                                                                       \
    struct objc_class

// selectors.c
void selector_load(SEL selector);

// classes.c
// Lays out the class and its superclasses, and makes them known by name.
void class_link(Class cls);
bool class_inherits(Class cls, Class ancestor);

// A list for the functions that copy one: NULL while it is empty, and else ended by NULL.
struct copied_list {
    void **items;
    unsigned count;
};
void copied_list_add(struct copied_list *list, void *item);
void *copied_list_finish(struct copied_list *list, unsigned *count);

// ivars.c
void class_lay_out(Class cls);

// methods.c
Method method_in_list(struct method_list *list, SEL selector);
void class_attach_methods(Class cls, struct method_list *list);
// Empties the caches of the class and its subclasses, and decides again which of them are plain.
void class_methods_changed(Class cls);

// lookup.c
_Noreturn void report_missing_method(const void *receiver, SEL selector);

// protocols.c
// Returns the one record that stands for all protocols with this one's name.
Protocol *protocol_load(Protocol *protocol);
void class_adopt(Class cls, const char *const *protocol_names);

// references.c
// An object's count of references, less one, is kept above a flag. It is negative from the last
// release on.
enum {
    HAS_SIDE_RECORD = 1,
    ONE_REFERENCE = 2
};
// NULL if the object is not counted.
_Atomic intptr_t *references_of(const void *object);
// What NSObject's -retain and -release do.
void count_retain(const void *object);
void count_release(const void *object);

// side_records.c
// Clears the weak references to an object that is going away, and releases its associated objects.
void side_record_destroy(const void *object);

// pools.c
void pool_add(const void *object);
SDK_EXPORT void *objc_autoreleaseReturnValue(const void *object);

// blocks.c
// A block on the heap follows its count, at a distance that keeps it aligned.
enum {
    BLOCK_PREFIX_SIZE = 16
};
void block_destroy(const struct block *block);

// exceptions.c
// Returns the previous handler, which gets an exception that nothing catches.
typedef void uncaught_handler(id exception);
uncaught_handler *exchange_uncaught_handler(uncaught_handler *handler);
SDK_EXPORT _Noreturn void objc_exception_throw(id object);
