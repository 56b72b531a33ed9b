// Loading the Objective-C of an executable or a library, from a constructor that Clang gives it.
#include "sdk/objc/internal.h"

#include <dlfcn.h>
#include <stdlib.h>

SDK_EXPORT void __objc_load(struct objc_image *image);

// The +load methods of an image, in the order in which they run: superclasses, their subclasses,
// and then categories.
struct load_calls {
    struct copied_list classes;
    struct copied_list methods;
};

// Categories on classes of images that are not loaded yet.
static struct copied_list waiting_categories;

static void note_load_method(struct load_calls *calls, Class cls, struct method_list *list) {
    Method method = method_in_list(list, SELECTOR("load"));
    if (method) {
        copied_list_add(&calls->classes, cls);
        copied_list_add(&calls->methods, method);
    }
}

static void load_class(struct load_calls *calls, Class cls) {
    if (cls && !class_has(cls, CLASS_LINKED)) {
        load_class(calls, cls->superclass);
        class_link(cls);
        note_load_method(calls, cls, cls->isa->methods);
    }
}

static void attach_properties(Class cls, struct property_list *list) {
    if (list) {
        list->next = cls->properties;
        cls->properties = list;
    }
}

static void load_category(struct load_calls *calls, struct objc_category *category) {
    Class cls = objc_getClass(category->class_name);
    if (!cls) {
        copied_list_add(&waiting_categories, category);
        return;
    }
    note_load_method(calls, cls, category->class_methods);
    class_attach_methods(cls, category->instance_methods);
    class_attach_methods(cls->isa, category->class_methods);
    attach_properties(cls, category->properties);
    attach_properties(cls->isa, category->class_properties);
    for (size_t i = 0; category->protocols && i < category->protocols->count; i++) {
        class_addProtocol(cls, category->protocols->items[i]);
    }
}

static void load_categories(struct load_calls *calls, const struct objc_image *image) {
    struct copied_list waiting = waiting_categories;
    waiting_categories = (struct copied_list){0};
    for (unsigned i = 0; i < waiting.count; i++) {
        load_category(calls, waiting.items[i]);
    }
    free(waiting.items);
    for (struct objc_category *category = image->categories; category < image->categories_end;
         category++) {
        if (category->class_name) {
            load_category(calls, category);
        }
    }
}

static void load_protocols(const struct objc_image *image) {
    for (Protocol *protocol = image->protocols; protocol < image->protocols_end; protocol++) {
        if (protocol->name) {
            protocol_load(protocol);
        }
    }
    for (Protocol **reference = image->protocol_references;
         reference < image->protocol_references_end; reference++) {
        if (*reference) {
            *reference = protocol_load(*reference);
        }
    }
}

static void load_image(struct load_calls *calls, struct objc_image *image) {
    static const uint64_t loaded = UINT64_MAX;
    HOLD_LOCK(&runtime_lock);
    if (image->version == loaded) {
        return;
    }
    if (image->version != 0) {
        sdk_unsupported("version %lu of Clang's Objective-C records", image->version);
    }
    image->version = loaded;
    for (SEL selector = image->selectors; selector < image->selectors_end; selector++) {
        if (selector->unloaded_name) {
            selector_load(selector);
        }
    }
    load_protocols(image);
    for (Class *cls = image->classes; cls < image->classes_end; cls++) {
        load_class(calls, *cls);
    }
    load_categories(calls, image);
}

// The runtime now points into the image, so a dlclose must not unmap it.
static void keep_mapped(const struct objc_image *image) {
    Dl_info library;
    if (dladdr(image, &library)) {
        dlopen(library.dli_fname, RTLD_LAZY | RTLD_NOLOAD | RTLD_NODELETE);
        dlerror();
    }
}

void __objc_load(struct objc_image *image) {
    struct load_calls calls = {0};
    keep_mapped(image);
    load_image(&calls, image);
    void *pool = native_push_pool();
    for (unsigned i = 0; i < calls.methods.count; i++) {
        Method method = calls.methods.items[i];
        ((void (*)(Class, SEL))method->function)(calls.classes.items[i], method->selector);
    }
    native_pop_pool(pool);
    free(calls.classes.items);
    free(calls.methods.items);
}
