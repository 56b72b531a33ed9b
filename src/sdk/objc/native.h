// Objective-C from C: defining classes, managing objects, sending messages and calling blocks.
//
// An instance is a struct that begins with its superclass's struct. Objects are passed as
// `void *`, so that no cast is needed, and every function here accepts nil.
#pragma once

#include "base/common.h"
#include "sdk/objc/abi.h"

#include <objc/NSObjCRuntime.h>

#define SDK_EXPORT __attribute__((visibility("default")))

struct NSObject {
    Class isa;
    _Atomic intptr_t references; // The runtime's own. Zero stands for a single reference.
};

// The count of an object that is never freed, however often a program releases it.
#define ENDLESS_REFERENCES ((intptr_t)1 << 60)

// Prints "pewter: ... is not implemented", and exits with status 3.
_Noreturn void sdk_unsupported(const char *format, ...) PRINTF_LIKE(1, 2);
// Prints "pewter: ...", and aborts. For a misuse that would crash a program on a Mac too.
_Noreturn void sdk_abort(const char *format, ...) PRINTF_LIKE(1, 2);

// These abort when there is no memory, as a Mac's frameworks do. `free` releases the result.
// New memory is zeroed, except what `sdk_resize` adds.
void *sdk_allocate(size_t count, size_t size);
void *sdk_allocate_aligned(size_t alignment, size_t size);
void *sdk_resize(void *memory, size_t count, size_t size);
char *sdk_copy_text(const char *text);

// Objects

// A zeroed instance with one reference. No init method is called.
void *native_new(Class cls);
#define NATIVE_NEW(Name) ((struct Name *)native_new(NATIVE_CLASS_OF(Name)))

void *native_retain(const void *object);
void native_release(const void *object);
void *native_autorelease(const void *object);
// Sends -copy. The caller owns the result.
void *native_copy(const void *object);
// `field` points at a pointer to an object. Retains, or copies, the new value and releases the old.
void native_assign(void *field, const void *object);
void native_assign_copy(void *field, const void *object);
// A weak field starts as nil, and its owner assigns nil to it before it goes away. Loading gives
// an autoreleased object.
void native_assign_weak(void *field, const void *object);
void *native_load_weak(void *field);

bool native_is_kind(const void *object, Class cls);
bool native_responds(const void *object, const char *selector);

// Objects autoreleased between these calls are released by the second.
void *native_push_pool(void);
void native_pop_pool(void *pool);

// Messages and blocks
//
// Each argument is passed as the type that it has, so cast literals: `(NSUInteger)0`, `(id)nil`.
//
//     NSUInteger count = SEND(NSUInteger, array, "count");
//     BLOCK_CALL(void, handler, library, error);
//
// A message to nil gives zero, unless the result is a struct.
#define SEND(Result, receiver, name, ...) \
    NATIVE_SEND(NATIVE_UNIQUE(__COUNTER__), Result, receiver, name, __VA_ARGS__)

#define SELECTOR(name)                          \
    ({                                          \
        static _Atomic(SEL) known_selector;     \
        native_selector(&known_selector, name); \
    })

static inline SEL native_selector(_Atomic(SEL) *known, const char *name) {
    if (!atomic_load(known)) {
        atomic_store(known, sel_registerName(name));
    }
    return atomic_load(known);
}

// The method that a message runs.
IMP native_lookup(const void *receiver, SEL selector);

#define BLOCK_CALL(Result, callee, ...)                                           \
    ({                                                                            \
        const struct block *called_block = (const void *)(callee);                \
        ((Result(*)(const void *NATIVE_TYPES(__VA_ARGS__)))called_block->invoke)( \
            called_block __VA_OPT__(, ) __VA_ARGS__);                             \
    })

// A block that is kept must be copied, since it may be on the caller's stack. `native_release`
// releases the copy.
void *native_copy_block(const void *block);

// NOLINTBEGIN(bugprone-macro-parentheses): the arguments are types, and names being declared.
#define NATIVE_SEND(object, Result, receiver, name, ...)                                           \
    ({                                                                                             \
        void *object = (void *)(receiver);                                                         \
        ((Result(*)(void *, SEL NATIVE_TYPES(__VA_ARGS__)))native_lookup(object, SELECTOR(name)))( \
            object, SELECTOR(name) __VA_OPT__(, ) __VA_ARGS__);                                    \
    })
#define NATIVE_UNIQUE(number) NATIVE_JOIN(receiver_, number)
#define NATIVE_JOIN(first, second) first##second
#define NATIVE_TYPES(...) __VA_OPT__(NATIVE_TYPES_1(__VA_ARGS__))
#define NATIVE_TYPES_1(a, ...) , __typeof__(a) __VA_OPT__(NATIVE_TYPES_2(__VA_ARGS__))
#define NATIVE_TYPES_2(a, ...) , __typeof__(a) __VA_OPT__(NATIVE_TYPES_3(__VA_ARGS__))
#define NATIVE_TYPES_3(a, ...) , __typeof__(a) __VA_OPT__(NATIVE_TYPES_4(__VA_ARGS__))
#define NATIVE_TYPES_4(a, ...) , __typeof__(a) __VA_OPT__(NATIVE_TYPES_5(__VA_ARGS__))
#define NATIVE_TYPES_5(a, ...) , __typeof__(a) __VA_OPT__(NATIVE_TYPES_6(__VA_ARGS__))
#define NATIVE_TYPES_6(a, ...) , __typeof__(a) __VA_OPT__(NATIVE_TYPES_7(__VA_ARGS__))
#define NATIVE_TYPES_7(a, ...) , __typeof__(a) __VA_OPT__(NATIVE_TYPES_8(__VA_ARGS__))
#define NATIVE_TYPES_8(a) , __typeof__(a)
// NOLINTEND(bugprone-macro-parentheses)

// Classes
//
// Lists of methods and of names end with a zero entry, and any list may be NULL. The "dealloc" of
// a class that has a superclass releases only that class's own fields: the runtime calls each one
// from the subclass up, and then frees the instance.
struct native_method {
    const char *selector;
    IMP function;
    const char *types;
};

#define NATIVE_DECLARE_CLASS(Name) \
    SDK_EXPORT extern struct objc_class native_class_##Name __asm__("._OBJC_CLASS_" #Name)
#define NATIVE_CLASS_OF(Name) (&native_class_##Name)

#define NATIVE_CLASS(Name, Superclass, size, instance_methods, class_methods, protocol_names)     \
    NATIVE_DECLARE_CLASS(Superclass);                                                             \
    NATIVE_DEFINE_CLASS(Name, NATIVE_CLASS_OF(Superclass), size, instance_methods, class_methods, \
                        protocol_names)

#define NATIVE_ROOT_CLASS(Name, size, instance_methods, class_methods, protocol_names) \
    NATIVE_DEFINE_CLASS(Name, NULL, size, instance_methods, class_methods, protocol_names)

// Adds methods to a class that is defined elsewhere in the library.
#define NATIVE_CATEGORY(Name, Category, instance_methods, class_methods, protocol_names)    \
    NATIVE_DECLARE_CLASS(Name);                                                             \
    __attribute__((constructor(102))) static void native_extend_##Name##_##Category(void) { \
        native_add_methods(NATIVE_CLASS_OF(Name), instance_methods, class_methods,          \
                           protocol_names);                                                 \
    }                                                                                       \
    NATIVE_DECLARE_CLASS(Name)

#define NATIVE_PROTOCOL(Name, parent_names)                                      \
    __attribute__((constructor(101))) static void native_protocol_##Name(void) { \
        native_add_protocol(#Name, parent_names);                                \
    }                                                                            \
    struct objc_protocol

// Constructors of a library run before those of the programs that link it.
#define NATIVE_DEFINE_CLASS(Name, parent, size, instance_methods, class_methods, protocol_names) \
    NATIVE_DECLARE_CLASS(Name);                                                                  \
    static struct objc_class native_metaclass_##Name = {.name = #Name, .flags = CLASS_META};     \
    struct objc_class native_class_##Name = {.isa = &native_metaclass_##Name,                    \
                                             .superclass = (parent),                             \
                                             .name = #Name,                                      \
                                             .instance_size = (size)};                           \
    __attribute__((constructor(101))) static void native_register_##Name(void) {                 \
        native_add_methods(NATIVE_CLASS_OF(Name), instance_methods, class_methods,               \
                           protocol_names);                                                      \
    }                                                                                            \
    SDK_EXPORT Class native_reference_##Name __asm__("._OBJC_REF_CLASS_" #Name) =                \
        NATIVE_CLASS_OF(Name)

void native_add_methods(Class cls, const struct native_method *instance_methods,
                        const struct native_method *class_methods,
                        const char *const *protocol_names);
void native_add_protocol(const char *name, const char *const *parent_names);

NATIVE_DECLARE_CLASS(NSObject);
NATIVE_DECLARE_CLASS(NSConstantString);

// Strings that are never freed. `text` is a literal in ASCII.
//
//     NATIVE_STRING_CONSTANT(MTLLibraryErrorDomain, "MTLLibraryErrorDomain");
//     return NATIVE_STRING("Pewter");
#define NATIVE_STRING_CONSTANT(name, text)                                     \
    static struct constant_string native_string_##name = NATIVE_LITERAL(text); \
    SDK_EXPORT struct NSString *const name = (struct NSString *)&native_string_##name

#define NATIVE_STRING(text)                                           \
    ({                                                                \
        static struct constant_string literal = NATIVE_LITERAL(text); \
        (void *)&literal;                                             \
    })

#define NATIVE_LITERAL(text) \
    { NATIVE_CLASS_OF(NSConstantString), 0, sizeof(text) - 1, sizeof(text) - 1, 0, text }
