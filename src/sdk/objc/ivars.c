// Instance variables, and the declarations of properties.
#include "sdk/objc/internal.h"

#include <string.h>

static int count_ivars(Class cls) {
    return cls && cls->ivars ? cls->ivars->count : 0;
}

static size_t alignment_of(Ivar ivar) {
    return (size_t)1 << ivar->log2_alignment;
}

// The compiler's offsets count from the end of the superclass as it saw it, which is a multiple of
// a word, and are negative within that class's tail padding. They all move by one amount, so
// bit-fields stay together, and all are aligned when the most strictly aligned one is.
static long choose_base(Class cls, long inherited_size) {
    long base = inherited_size;
    Ivar strictest = NULL;
    for (int i = 0; i < count_ivars(cls); i++) {
        Ivar ivar = &cls->ivars->items[i];
        base = MAXIMUM(base, inherited_size - *ivar->offset);
        if (alignment_of(ivar) > (strictest ? alignment_of(strictest) : sizeof(void *))) {
            strictest = ivar;
        }
    }
    base = (long)align_up(base, sizeof(void *));
    return strictest ? (long)align_up(base + *strictest->offset, alignment_of(strictest)) -
                           *strictest->offset
                     : base;
}

void class_lay_out(Class cls) {
    Class parent = cls->superclass;
    long inherited_size = parent ? parent->instance_size : 0;
    cls->instance_alignment = parent ? parent->instance_alignment : _Alignof(max_align_t);
    long base = choose_base(cls, inherited_size);
    long size = cls->instance_size > 0 ? cls->instance_size : base - cls->instance_size;
    for (int i = 0; i < count_ivars(cls); i++) {
        Ivar ivar = &cls->ivars->items[i];
        *ivar->offset += (int)base;
        cls->instance_alignment = MAXIMUM(cls->instance_alignment, alignment_of(ivar));
    }
    cls->instance_size = MAXIMUM(size, MAXIMUM(inherited_size, (long)sizeof(Class)));
}

BOOL class_addIvar(Class cls, const char *name, size_t size, uint8_t log2_alignment,
                   const char *type) {
    HOLD_LOCK(&runtime_lock);
    // A class that is registered may have instances already.
    if (!cls || class_isMetaClass(cls) || objc_getClass(cls->name) == cls ||
        class_getInstanceVariable(cls, name)) {
        return NO;
    }
    int count = count_ivars(cls);
    cls->ivars =
        sdk_resize(cls->ivars, 1, sizeof *cls->ivars + (count + 1) * sizeof(struct objc_ivar));
    cls->ivars->count = count + 1;
    Ivar ivar = &cls->ivars->items[count];
    *ivar = (struct objc_ivar){.name = sdk_copy_text(name),
                               .type = sdk_copy_text(type ? type : ""),
                               .offset = sdk_allocate(1, sizeof(int)),
                               .size = (uint32_t)size,
                               .log2_alignment = log2_alignment};
    *ivar->offset = (int)align_up(cls->instance_size, alignment_of(ivar));
    cls->instance_size = *ivar->offset + (long)size;
    cls->instance_alignment = MAXIMUM(cls->instance_alignment, alignment_of(ivar));
    return YES;
}

Ivar class_getInstanceVariable(Class cls, const char *name) {
    for (; cls; cls = cls->superclass) {
        for (int i = 0; i < count_ivars(cls); i++) {
            if (strcmp(cls->ivars->items[i].name, name) == 0) {
                return &cls->ivars->items[i];
            }
        }
    }
    return NULL;
}

Ivar *class_copyIvarList(Class cls, unsigned *count) {
    struct copied_list list = {0};
    for (int i = 0; i < count_ivars(cls); i++) {
        copied_list_add(&list, &cls->ivars->items[i]);
    }
    return copied_list_finish(&list, count);
}

const char *ivar_getName(Ivar ivar) {
    return ivar ? ivar->name : NULL;
}

const char *ivar_getTypeEncoding(Ivar ivar) {
    return ivar ? ivar->type : NULL;
}

ptrdiff_t ivar_getOffset(Ivar ivar) {
    return ivar ? *ivar->offset : 0;
}

id object_getIvar(id object, Ivar ivar) {
    if (!object || !ivar) {
        return nil;
    }
    id *field = (id *)((char *)object + *ivar->offset);
    return ivar->ownership == IVAR_WEAK ? objc_loadWeak(field) : *field;
}

void object_setIvar(id object, Ivar ivar, id value) {
    if (!object || !ivar) {
        return;
    }
    id *field = (id *)((char *)object + *ivar->offset);
    if (ivar->ownership == IVAR_WEAK) {
        objc_storeWeak(field, value);
    } else if (ivar->ownership == IVAR_STRONG) {
        native_assign(field, value);
    } else {
        *field = value;
    }
}

objc_property_t *class_copyPropertyList(Class cls, unsigned *count) {
    HOLD_LOCK(&runtime_lock);
    struct copied_list copied = {0};
    for (struct property_list *list = cls ? cls->properties : NULL; list; list = list->next) {
        for (int i = 0; i < list->count; i++) {
            copied_list_add(&copied, &list->items[i]);
        }
    }
    return copied_list_finish(&copied, count);
}

objc_property_t class_getProperty(Class cls, const char *name) {
    HOLD_LOCK(&runtime_lock);
    for (; cls; cls = cls->superclass) {
        for (struct property_list *list = cls->properties; list; list = list->next) {
            for (int i = 0; i < list->count; i++) {
                if (strcmp(list->items[i].name, name) == 0) {
                    return &list->items[i];
                }
            }
        }
    }
    return NULL;
}

const char *property_getName(objc_property_t property) {
    return property->name;
}

const char *property_getAttributes(objc_property_t property) {
    return property->attributes;
}
