// The methods of a class: finding, adding and replacing them.
#include "sdk/objc/internal.h"

#include <stdlib.h>
#include <string.h>

// Searches the lists that follow too. A category's list is put first, so that it overrides.
Method method_in_list(struct method_list *list, SEL selector) {
    for (; list; list = list->next) {
        for (int i = 0; i < list->count; i++) {
            if (list->items[i].selector->number == selector->number) {
                return &list->items[i];
            }
        }
    }
    return NULL;
}

Method class_getInstanceMethod(Class cls, SEL selector) {
    HOLD_LOCK(&runtime_lock);
    for (; cls && selector; cls = cls->superclass) {
        Method method = method_in_list(cls->methods, selector);
        if (method) {
            return method;
        }
    }
    return NULL;
}

Method class_getClassMethod(Class cls, SEL selector) {
    return class_getInstanceMethod(object_getClass((id)cls), selector);
}

static bool is_plain(Class cls) {
    if (!class_has(cls, CLASS_COUNTED) || class_has(cls, CLASS_UNCOUNTED | CLASS_HEAP_BLOCK)) {
        return false;
    }
    return !cls->superclass || (class_has(cls->superclass, CLASS_PLAIN) &&
                                !method_in_list(cls->methods, SELECTOR("retain")) &&
                                !method_in_list(cls->methods, SELECTOR("release")) &&
                                !method_in_list(cls->methods, SELECTOR("autorelease")));
}

void class_methods_changed(Class cls) {
    struct method_cache *cache = cls->cache;
    for (size_t i = 0; cache && i < cache->capacity; i++) {
        atomic_store_explicit(&cache->functions[i], NULL, memory_order_relaxed);
    }
    if (is_plain(cls)) {
        cls->flags |= CLASS_PLAIN;
    } else {
        cls->flags &= ~(unsigned long)CLASS_PLAIN;
    }
    for (Class subclass = cls->first_subclass; subclass; subclass = subclass->next_sibling) {
        class_methods_changed(subclass);
    }
}

void class_attach_methods(Class cls, struct method_list *list) {
    if (list) {
        list->next = cls->methods;
        cls->methods = list;
        class_methods_changed(cls);
    }
}

static struct method_list *new_list(size_t capacity) {
    return sdk_allocate(1, sizeof(struct method_list) + capacity * sizeof(struct objc_method));
}

static void add_native_list(Class cls, const struct native_method *methods) {
    size_t count = 0;
    while (methods && methods[count].selector) {
        count++;
    }
    struct method_list *list = new_list(count);
    for (const struct native_method *method = methods; count--; method++) {
        if (cls->superclass && strcmp(method->selector, "dealloc") == 0) {
            cls->destruct = method->function;
        } else {
            list->items[list->count++] = (struct objc_method){
                method->function, sel_registerName(method->selector), method->types};
        }
    }
    class_attach_methods(cls, list);
}

void native_add_methods(Class cls, const struct native_method *instance_methods,
                        const struct native_method *class_methods,
                        const char *const *protocol_names) {
    HOLD_LOCK(&runtime_lock);
    class_link(cls);
    add_native_list(cls, instance_methods);
    add_native_list(cls->isa, class_methods);
    class_adopt(cls, protocol_names);
}

BOOL class_addMethod(Class cls, SEL selector, IMP function, const char *types) {
    HOLD_LOCK(&runtime_lock);
    if (!cls || method_in_list(cls->methods, selector)) {
        return NO;
    }
    struct method_list *list = new_list(1);
    list->items[list->count++] =
        (struct objc_method){function, selector, sdk_copy_text(types ? types : "")};
    class_attach_methods(cls, list);
    return YES;
}

IMP class_replaceMethod(Class cls, SEL selector, IMP function, const char *types) {
    HOLD_LOCK(&runtime_lock);
    if (!cls || class_addMethod(cls, selector, function, types)) {
        return NULL;
    }
    return method_setImplementation(method_in_list(cls->methods, selector), function);
}

// A method does not know its class, so every cache is emptied.
IMP method_setImplementation(Method method, IMP function) {
    HOLD_LOCK(&runtime_lock);
    IMP previous = method->function;
    method->function = function;
    Class *classes = objc_copyClassList(NULL);
    for (Class *cls = classes; *cls; cls++) {
        if (!(*cls)->superclass) {
            class_methods_changed(*cls);
        }
    }
    free(classes);
    return previous;
}

void method_exchangeImplementations(Method first, Method second) {
    HOLD_LOCK(&runtime_lock);
    if (first && second) {
        method_setImplementation(first, method_setImplementation(second, first->function));
    }
}

Method *class_copyMethodList(Class cls, unsigned *count) {
    HOLD_LOCK(&runtime_lock);
    struct copied_list copied = {0};
    for (struct method_list *list = cls ? cls->methods : NULL; list; list = list->next) {
        for (int i = 0; i < list->count; i++) {
            copied_list_add(&copied, &list->items[i]);
        }
    }
    return copied_list_finish(&copied, count);
}

SEL method_getName(Method method) {
    return method ? method->selector : NULL;
}

IMP method_getImplementation(Method method) {
    return method ? method->function : NULL;
}

const char *method_getTypeEncoding(Method method) {
    return method ? method->types : NULL;
}

// The receiver and the selector are the first two.
unsigned method_getNumberOfArguments(Method method) {
    unsigned count = 2;
    for (const char *character = method->selector->name; *character; character++) {
        count += *character == ':';
    }
    return count;
}
