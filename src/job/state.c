// What a job owns, and where its files are.
#include "job/state.h"

#include "job/keys.h"
#include <string.h>
#include <sys/stat.h>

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

const char *job_path(struct job *job, const struct job_node *node) {
    const char *path = job_read_string(job, node);
    const char *slash = strrchr(job->path, '/');
    if (path[0] == '/' || !slash) {
        return path;
    }
    return arena_format(job->arena, "%.*s/%s", (int)(slash - job->path), job->path, path);
}

// The same slot for every path to one file.
static void **slot_of_file(struct job *job, const char *path) {
    struct stat status;
    if (stat(path, &status) != 0) {
        return ARENA_NEW(&job->scratch.arena, void *);
    }
    const uint64_t identity[] = {status.st_dev, status.st_ino};
    return job_shared_object(job, "file", identity, sizeof identity);
}

void job_protect_file(struct job *job, const struct job_node *file) {
    *slot_of_file(job, job_path(job, file)) = (void *)file;
}

bool job_may_replace(struct job *job, const char *path) {
    const struct job_node *reader = *slot_of_file(job, path);
    if (reader) {
        job_say(job, PW_JOB_MESSAGE_WARNING, reader,
                "the job reads '%s', so no output replaces it; give --out another folder", path);
    }
    return !reader;
}

const char *job_path_to_write(struct job *job, const struct job_node *node) {
    const char *path = job_path(job, node);
    job_check(job, node, file_make_folder_for(path, &job->api_error));
    return path;
}
