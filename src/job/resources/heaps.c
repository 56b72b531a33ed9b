// A job's heaps.
#include "job/resources/resources.h"

#define AT(member) offsetof(pw_heap_descriptor, member)
const struct job_key job_heap_keys[] = {
    {"size", JOB_KEY_BYTES, AT(size)},
    {"storageMode", JOB_KEY_ENUM, AT(storage_mode), PW_ENUM_STORAGE_MODE},
    {"type", JOB_KEY_ENUM, AT(type), PW_ENUM_HEAP_TYPE},
    {"label", JOB_KEY_STRING, AT(label)},
    JOB_RESOURCE_KEYS(hazard_tracking_mode),
    {0},
};

static pw_heap_descriptor read_heap(struct job *job, const struct job_resource *heap) {
    pw_heap_descriptor descriptor = {.label = heap->name, .storage_mode = PW_STORAGE_MODE_PRIVATE};
    job_read_keys(job, heap->node, job_heap_keys, &descriptor);
    job_require(job, heap->node, "size");
    return descriptor;
}

void job_create_heap(struct job *job, struct job_resource *heap) {
    pw_heap_descriptor descriptor = read_heap(job, heap);
    heap->handle =
        job_keep(job, heap->place, pw_heap_create(job->device, &descriptor, &job->api_error));
}

pw_storage_mode job_default_storage_mode(struct job *job, const struct job_node *description) {
    const struct job_node *heap = job_find(description, "heap");
    return heap ? read_heap(job, job_find_resource(job, heap, JOB_HEAP)).storage_mode
                : PW_STORAGE_MODE_SHARED;
}
