#include "api/object.h"

#include "api/device.h"
#include "api/pipelines/gpu_id.h"
#include "base/memory.h"
#include <string.h>

// Another thread may be reading a label, so none is freed before its object.
struct backend_label {
    struct backend_label *older;
    char text[];
};

void *api_object_create(size_t size, pw_device *device, const char *label,
                        void (*destroy)(void *object), pw_error *error) {
    size_t label_size = label ? strlen(label) + 1 : 1;
    struct backend_object *object = memory_allocate(1, size + label_size);
    if (!object) {
        error_out_of_memory(error);
        return NULL;
    }
    atomic_init(&object->references, 1);
    object->destroy = destroy;
    object->label = memcpy((char *)object + size, label ? label : "", label_size);
    object->device = pw_retain(device);
    return object;
}

void *api_object_finish(void *object, bool succeeded) {
    if (!succeeded) {
        pw_release(object);
        return NULL;
    }
    return object;
}

void *pw_retain(void *object) {
    struct backend_object *header = object;
    if (header) {
        atomic_fetch_add_explicit(&header->references, 1, memory_order_relaxed);
    }
    return object;
}

void pw_release(void *object) {
    struct backend_object *header = object;
    if (!header || atomic_fetch_sub(&header->references, 1) != 1) {
        return;
    }
    if (header->gpu_id) {
        api_return_id(header, api_pipeline_place(header->gpu_id));
    }
    if (header->destroy) {
        header->destroy(object);
    }
    while (header->later_labels) {
        struct backend_label *label = header->later_labels;
        header->later_labels = label->older;
        memory_free(label);
    }
    pw_device *device = header->device;
    memory_free(object);
    pw_release(device);
}

static bool add_unless(struct backend_object *object, int change, unsigned forbidden) {
    unsigned references = atomic_load(&object->references);
    while (references != forbidden) {
        if (atomic_compare_exchange_weak(&object->references, &references, references + change)) {
            return true;
        }
    }
    return false;
}

bool api_try_retain(struct backend_object *object) {
    return add_unless(object, 1, 0);
}

bool api_try_release(struct backend_object *object) {
    return add_unless(object, -1, 1);
}

const char *pw_label(const void *object) {
    return object ? ((const struct backend_object *)object)->label : "";
}

// A program that names a pooled object in each frame mostly repeats a few names.
static const char *keep_label(struct backend_object *object, const char *text) {
    const int most_searched = 64;
    struct backend_label *label = object->later_labels;
    for (int i = 0; label && i < most_searched; i++, label = label->older) {
        if (strcmp(label->text, text) == 0) {
            return label->text;
        }
    }
    size_t size = strlen(text) + 1;
    label = memory_allocate(1, sizeof *label + size);
    if (!label) {
        return NULL;
    }
    label->older = object->later_labels;
    object->later_labels = label;
    return memcpy(label->text, text, size);
}

bool pw_set_label(void *object, const char *label, pw_error *error) {
    if (!api_require(object, "the object", error)) {
        return false;
    }
    struct backend_object *header = object;
    process_lock();
    const char *kept = keep_label(header, label ? label : "");
    if (kept) {
        header->label = kept;
    }
    process_unlock();
    return kept || error_out_of_memory(error);
}

pw_device *pw_get_device(const void *object) {
    return object ? ((const struct backend_object *)object)->device : NULL;
}

const char *api_name(const void *object) {
    return *pw_label(object) ? pw_label(object) : "unlabelled";
}

bool api_check_device(const pw_device *device, const void *object, const char *what,
                      pw_error *error) {
    return api_require(object, what, error) &&
           (((const struct backend_object *)object)->device == device ||
            api_fail(error, RULE_OTHER_DEVICE, "%s ('%s') belongs to another device", what,
                     api_name(object)));
}

const char *pw_version(void) {
    return PEWTER_VERSION;
}
