// NSObject, and autorelease pools as objects.
#include "sdk/foundation/foundation.h"

void *perform(const void *receiver, SEL selector, const void *first, const void *second) {
    typedef void *method(const void *, SEL, const void *, const void *);
    IMP send = objc_msgSend;
    return ((method *)send)(receiver, required(selector), first, second);
}

bool objects_equal(const void *first, const void *second) {
    return first && second && (first == second || SEND(BOOL, first, "isEqual:", second));
}

void *fail_init(void *self) {
    native_release(self);
    return nil;
}

BOOL NSObject_class_conformsToProtocol(Class self, Protocol *protocol) {
    while (self && !class_conformsToProtocol(self, protocol)) {
        self = self->superclass;
    }
    return self;
}

// metal-cpp asks for a signature only to learn that an object lacks a method.
void *NSObject_methodSignatureForSelector(struct NSObject *self, SEL selector) {
    if (class_respondsToSelector(class_of(self), selector)) {
        sdk_unsupported("NSMethodSignature");
    }
    return nil;
}

NSUInteger NSObject_retainCount(struct NSObject *self) {
    _Atomic intptr_t *references = references_of(self);
    return references ? (NSUInteger)MAXIMUM(*references, 0) / ONE_REFERENCE + 1 : NSUIntegerMax;
}

// A pool is the first object in itself, so it is freed when it or a pool around it is emptied.
void *NSAutoreleasePool_init(struct NSAutoreleasePool *self) {
    self->mark = native_push_pool();
    pool_add(self);
    return self;
}

void NSAutoreleasePool_release(struct NSAutoreleasePool *self) {
    bool is_open = self->mark && native_push_pool() > self->mark;
    if (is_open) {
        native_pop_pool(self->mark);
    } else {
        count_release(self);
    }
}

void objc_enumerationMutation(id collection) {
    ns_raise("NSGenericException", "<%s: %p> was changed while it was being enumerated",
             object_getClassName(collection), collection);
}
