// The tree of classes, and making and destroying their instances.
#include "sdk/objc/internal.h"

#include <stdlib.h>
#include <string.h>

static struct table classes = {.keys = &text_keys};

static void add_to_tree(Class cls) {
    if (cls->superclass) {
        cls->next_sibling = cls->superclass->first_subclass;
        cls->superclass->first_subclass = cls;
    }
    cls->flags |= CLASS_LINKED;
}

// The root's metaclass inherits from the root, so that classes have its instance methods too.
static void link_metaclass(Class cls) {
    Class meta = cls->isa;
    meta->superclass = cls->superclass ? cls->superclass->isa : cls;
    meta->isa = cls->superclass ? cls->superclass->isa->isa : meta;
    meta->instance_class = cls;
    meta->instance_size = sizeof *cls;
    meta->flags |= CLASS_UNCOUNTED;
    add_to_tree(meta);
}

static IMP own_function(Class cls, const char *name) {
    Method method = method_in_list(cls->methods, sel_registerName(name));
    return method ? method->function : NULL;
}

static void link_pair(Class cls) {
    class_lay_out(cls);
    add_to_tree(cls);
    link_metaclass(cls);
    if (class_inherits(cls, NATIVE_CLASS_OF(NSObject))) {
        cls->flags |= CLASS_COUNTED;
    }
    cls->construct = own_function(cls, ".cxx_construct");
    cls->destruct = own_function(cls, ".cxx_destruct");
    class_methods_changed(cls);
}

// The first of two classes with one name keeps it.
static void add_name(Class cls) {
    struct table_entry *entry = table_insert(&classes, cls->name);
    if (!entry->value) {
        entry->value = cls;
    }
}

void class_link(Class cls) {
    HOLD_LOCK(&runtime_lock);
    if (cls && !class_has(cls, CLASS_LINKED)) {
        class_link(cls->superclass);
        link_pair(cls);
        add_name(cls);
    }
}

Class objc_allocateClassPair(Class superclass, const char *name, size_t extra_bytes) {
    HOLD_LOCK(&runtime_lock);
    if (objc_getClass(name)) {
        return Nil;
    }
    Class cls = sdk_allocate(1, sizeof *cls + extra_bytes);
    cls->isa = sdk_allocate(1, sizeof *cls + extra_bytes);
    cls->isa->flags = CLASS_META;
    cls->name = cls->isa->name = sdk_copy_text(name);
    cls->superclass = superclass;
    link_pair(cls);
    return cls;
}

void objc_registerClassPair(Class cls) {
    HOLD_LOCK(&runtime_lock);
    add_name(cls);
}

Class objc_getClass(const char *name) {
    HOLD_LOCK(&runtime_lock);
    return table_get(&classes, name);
}

Class objc_lookUpClass(const char *name) {
    return objc_getClass(name);
}

Class objc_getMetaClass(const char *name) {
    return object_getClass((id)objc_getClass(name));
}

void copied_list_add(struct copied_list *list, void *item) {
    list->items = sdk_resize(list->items, list->count + 2, sizeof *list->items);
    list->items[list->count++] = item;
    list->items[list->count] = NULL;
}

void *copied_list_finish(struct copied_list *list, unsigned *count) {
    if (count) {
        *count = list->count;
    }
    return list->items;
}

Class *objc_copyClassList(unsigned *count) {
    HOLD_LOCK(&runtime_lock);
    struct copied_list list = {0};
    TABLE_FOR_EACH(entry, &classes) {
        copied_list_add(&list, entry->value);
    }
    return copied_list_finish(&list, count);
}

int objc_getClassList(Class *buffer, int capacity) {
    unsigned count;
    Class *all = objc_copyClassList(&count);
    for (int i = 0; buffer && i < MINIMUM(capacity, (int)count); i++) {
        buffer[i] = all[i];
    }
    free(all);
    return (int)count;
}

const char *class_getName(Class cls) {
    return cls ? cls->name : "nil";
}

Class class_getSuperclass(Class cls) {
    return cls ? cls->superclass : Nil;
}

BOOL class_isMetaClass(Class cls) {
    return cls && class_has(cls, CLASS_META);
}

size_t class_getInstanceSize(Class cls) {
    return cls ? (size_t)cls->instance_size : 0;
}

bool class_inherits(Class cls, Class ancestor) {
    while (cls && cls != ancestor) {
        cls = cls->superclass;
    }
    return cls;
}

bool native_is_kind(const void *object, Class cls) {
    return object && class_inherits(class_of(object), cls);
}

Class object_getClass(id object) {
    return object ? class_of(object) : Nil;
}

Class object_setClass(id object, Class cls) {
    Class previous = object_getClass(object);
    if (object) {
        object->isa = cls;
    }
    return previous;
}

const char *object_getClassName(id object) {
    return class_getName(object_getClass(object));
}

BOOL object_isClass(id object) {
    return class_isMetaClass(object_getClass(object));
}

// Runs the constructors of instance variables that are C++ objects, from the root down.
static void construct(id object, Class cls) {
    if (cls->superclass) {
        construct(object, cls->superclass);
    }
    if (cls->construct) {
        ((id(*)(id, SEL))cls->construct)(object, SELECTOR(".cxx_construct"));
    }
}

id class_createInstance(Class cls, size_t extra_bytes) {
    if (!cls) {
        return nil;
    }
    id object =
        sdk_allocate_aligned(cls->instance_alignment, (size_t)cls->instance_size + extra_bytes);
    object->isa = cls;
    construct(object, cls);
    return object;
}

void *native_new(Class cls) {
    return class_createInstance(cls, 0);
}

id object_dispose(id object) {
    if (!object) {
        return nil;
    }
    for (Class cls = object->isa; cls; cls = cls->superclass) {
        if (cls->destruct) {
            ((void (*)(id, SEL))cls->destruct)(object, SELECTOR(".cxx_destruct"));
        }
    }
    side_record_destroy(object);
    free(object);
    return nil;
}

// Clang calls these in place of the messages that they send.
SDK_EXPORT id objc_alloc(Class cls);
SDK_EXPORT id objc_allocWithZone(Class cls);
SDK_EXPORT id objc_alloc_init(Class cls);

id objc_alloc(Class cls) {
    return SEND(id, cls, "alloc");
}

id objc_allocWithZone(Class cls) {
    return SEND(id, cls, "allocWithZone:", NULL);
}

id objc_alloc_init(Class cls) {
    return SEND(id, objc_alloc(cls), "init");
}
