// What the synthesised accessors of properties call.
#include "sdk/objc/internal.h"

#include <string.h>

typedef void copy_function(void *to, const void *from);

SDK_EXPORT id objc_getProperty(id self, SEL selector, ptrdiff_t offset, BOOL atomic);
SDK_EXPORT void objc_setProperty(id self, SEL selector, ptrdiff_t offset, id value, BOOL atomic,
                                 BOOL copy);
SDK_EXPORT void objc_getPropertyStruct(void *to, const void *from, ptrdiff_t size, BOOL atomic,
                                       BOOL strong);
SDK_EXPORT void objc_setPropertyStruct(void *to, const void *from, ptrdiff_t size, BOOL atomic,
                                       BOOL strong);
SDK_EXPORT void objc_getCppObjectAtomic(void *to, const void *from, copy_function *copy);
SDK_EXPORT void objc_setCppObjectAtomic(void *to, const void *from, copy_function *copy);

// Atomic properties share a few locks, chosen by the address of the instance variable.
static pthread_mutex_t *lock_of(const void *field) {
    static pthread_mutex_t locks[] = {[0 ... 30] = PTHREAD_RECURSIVE_MUTEX_INITIALIZER_NP};
    return &locks[(uintptr_t)field / sizeof(id) % COUNT_OF(locks)];
}

id objc_getProperty(id self, SEL selector, ptrdiff_t offset, BOOL atomic) {
    (void)selector;
    id *field = (id *)((char *)self + offset);
    if (!atomic) {
        return *field;
    }
    pthread_mutex_lock(lock_of(field));
    id value = native_retain(*field);
    pthread_mutex_unlock(lock_of(field));
    return objc_autoreleaseReturnValue(value);
}

void objc_setProperty(id self, SEL selector, ptrdiff_t offset, id value, BOOL atomic, BOOL copy) {
    (void)selector;
    id *field = (id *)((char *)self + offset);
    value = copy ? SEND(id, value, "copyWithZone:", NULL) : native_retain(value);
    if (atomic) {
        pthread_mutex_lock(lock_of(field));
    }
    id previous = *field;
    *field = value;
    if (atomic) {
        pthread_mutex_unlock(lock_of(field));
    }
    native_release(previous);
}

#define SETTER(name, atomic, copy)                                           \
    SDK_EXPORT void name(id self, SEL selector, id value, ptrdiff_t offset); \
    void name(id self, SEL selector, id value, ptrdiff_t offset) {           \
        objc_setProperty(self, selector, offset, value, atomic, copy);       \
    }

SETTER(objc_setProperty_atomic, YES, NO)
SETTER(objc_setProperty_atomic_copy, YES, YES)
SETTER(objc_setProperty_nonatomic, NO, NO)
SETTER(objc_setProperty_nonatomic_copy, NO, YES)

void objc_getPropertyStruct(void *to, const void *from, ptrdiff_t size, BOOL atomic, BOOL strong) {
    (void)atomic, (void)strong;
    HOLD_LOCK(lock_of(from));
    memcpy(to, from, size);
}

void objc_setPropertyStruct(void *to, const void *from, ptrdiff_t size, BOOL atomic, BOOL strong) {
    (void)atomic, (void)strong;
    HOLD_LOCK(lock_of(to));
    memcpy(to, from, size);
}

void objc_getCppObjectAtomic(void *to, const void *from, copy_function *copy) {
    HOLD_LOCK(lock_of(from));
    copy(to, from);
}

void objc_setCppObjectAtomic(void *to, const void *from, copy_function *copy) {
    HOLD_LOCK(lock_of(to));
    copy(to, from);
}
