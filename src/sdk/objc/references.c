// Counting references. For most objects, retaining and releasing are one atomic instruction.
#include "sdk/objc/internal.h"

SDK_EXPORT void *objc_retain(const void *object) __attribute__((alias("native_retain")));
SDK_EXPORT void objc_release(const void *object) __attribute__((alias("native_release")));
SDK_EXPORT void objc_storeStrong(void *field, const void *object)
    __attribute__((alias("native_assign")));

_Atomic intptr_t *references_of(const void *object) {
    unsigned long flags = object ? class_of(object)->flags : 0;
    if (flags & CLASS_HEAP_BLOCK) {
        return (_Atomic intptr_t *)((char *)object - BLOCK_PREFIX_SIZE);
    }
    bool counted = (flags & CLASS_COUNTED) && !(flags & CLASS_UNCOUNTED);
    return counted ? &((struct NSObject *)object)->references : NULL;
}

static void destroy(const void *object, _Atomic intptr_t *references) {
    // So far below zero that retaining and releasing within -dealloc cannot destroy it again.
    *references += INTPTR_MIN / 2;
    if (class_has(class_of(object), CLASS_HEAP_BLOCK)) {
        block_destroy(object);
    } else {
        SEND(void, object, "dealloc");
    }
}

static void count_down(const void *object, _Atomic intptr_t *references) {
    if ((uintptr_t)atomic_fetch_sub(references, ONE_REFERENCE) < ONE_REFERENCE) {
        destroy(object, references);
    }
}

void count_retain(const void *object) {
    _Atomic intptr_t *references = references_of(object);
    if (references) {
        *references += ONE_REFERENCE;
    }
}

void count_release(const void *object) {
    _Atomic intptr_t *references = references_of(object);
    if (references) {
        count_down(object, references);
    }
}

void *native_retain(const void *object) {
    unsigned long flags = object ? class_of(object)->flags : CLASS_UNCOUNTED;
    if (flags & CLASS_PLAIN) {
        ((struct NSObject *)object)->references += ONE_REFERENCE;
    } else if (!(flags & CLASS_UNCOUNTED)) {
        return SEND(void *, object, "retain");
    }
    return (void *)object;
}

void native_release(const void *object) {
    unsigned long flags = object ? class_of(object)->flags : CLASS_UNCOUNTED;
    if (flags & CLASS_PLAIN) {
        count_down(object, &((struct NSObject *)object)->references);
    } else if (!(flags & CLASS_UNCOUNTED)) {
        SEND(void, object, "release");
    }
}

void *native_copy(const void *object) {
    return SEND(void *, object, "copy");
}

static void replace(void **field, void *owned) {
    void *previous = *field;
    *field = owned;
    native_release(previous);
}

void native_assign(void *field, const void *object) {
    replace(field, native_retain(object));
}

void native_assign_copy(void *field, const void *object) {
    replace(field, native_copy(object));
}
