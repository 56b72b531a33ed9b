// What a job owns.
#include "job/state.h"

#include <string.h>

void *job_register(struct job *job, struct job_scope *scope, const struct job_node *place,
                   void *object, void (*release)(void *object)) {
    job_check(job, place, object != NULL);
    *job->spare_cleanup = (struct job_cleanup){object, release, scope->cleanups};
    scope->cleanups = job->spare_cleanup;
    job->spare_cleanup = ARENA_NEW(job->arena, struct job_cleanup);
    return object;
}

void *job_keep(struct job *job, const struct job_node *place, void *handle) {
    return job_register(job, &job->lasting, place, handle, pw_release);
}

void job_scope_end(struct job_scope *scope) {
    for (const struct job_cleanup *cleanup = scope->cleanups; cleanup; cleanup = cleanup->next) {
        cleanup->release(cleanup->object);
    }
    scope->cleanups = NULL;
    arena_release(&scope->arena);
}

void **job_shared_object(struct job *job, const char *kind, const void *description, size_t size) {
    struct text key = {.arena = &job->scratch.arena};
    text_append_bytes(&key, kind, strlen(kind) + 1);
    text_append_bytes(&key, description, size);
    struct map_entry *entry =
        map_insert(job->arena, &job->shared_objects, key.characters, key.length);
    if (!entry->value) {
        entry->value = ARENA_NEW(job->arena, void *);
    }
    return entry->value;
}
