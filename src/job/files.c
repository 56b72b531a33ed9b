// The paths in a job, and the inputs of a job and of a batch of them.
#include "job/files.h"

#include "base/error.h"
#include "base/memory.h"
#include "files/confinement.h"
#include "job/yaml/keys.h"
#include <string.h>

struct pw_job_batch {
    const char *const *paths;
    size_t count;
    pw_job_options options;
    struct arena arena;
    // Finding the inputs means parsing every job and its shaders, so it is put off until an
    // existing file would be replaced.
    struct job_inputs inputs;
    bool has_inputs;
};

const char *job_path(struct job *job, const struct job_node *node) {
    const char *path = job_read_string(job, node);
    const char *slash = strrchr(job->path, '/');
    if (path[0] == '/' || !slash) {
        return path;
    }
    return arena_format(job->arena, "%.*s/%s", (int)(slash - job->path), job->path, path);
}

// In a batch, only the batch's output folder is trusted. The job's own folder inside it could be a
// link to somewhere else.
static struct confinement confinement_of(const struct job *job) {
    const pw_job_options *options = &job->options;
    const char *shared = options->batch ? options->batch->options.output_folder : NULL;
    return (struct confinement){job->path, shared ? shared : options->output_folder,
                                options->allowed_folders, options->allowed_folder_count};
}

const char *job_path_to_read(struct job *job, const struct job_node *node) {
    const char *path = job_path(job, node);
    const struct confinement confinement = confinement_of(job);
    job_check(job, node, confinement_check_read(&confinement, path, &job->api_error));
    return path;
}

bool job_may_write(struct job *job, const char *path, pw_error *error) {
    const struct confinement confinement = confinement_of(job);
    return confinement_check_write(&confinement, path, error);
}

const char *job_path_to_write(struct job *job, const struct job_node *node) {
    const char *path = job_path(job, node);
    job_check(job, node, job_may_write(job, path, &job->api_error));
    return path;
}

pw_model_options job_model_options(const struct job *job) {
    return (pw_model_options){job->options.allowed_folders, job->options.allowed_folder_count,
                              job->path};
}

// `names` may be one name, a list, or NULL.
static void note_files(struct job *job, struct input_set *set, const struct job_node *names) {
    for (uint32_t i = 0; i < job_item_count(names); i++) {
        if (job_item(names, i)->kind == JOB_NODE_SCALAR) {
            input_set_add(set, job_path(job, job_item(names, i)));
        }
    }
}

static void note_resource_files(struct job *job, const struct job_node *section) {
    for (uint32_t i = 0; section && section->kind == JOB_NODE_MAP && i < section->count; i++) {
        note_files(job, &job->inputs->read, job_find(section->pairs[i].value, "file"));
        note_files(job, &job->inputs->read, job_find(section->pairs[i].value, "levels"));
    }
}

void job_note_model_files(struct job *job, const pw_model *model) {
    for (size_t i = 0; pw_model_file(model, i); i++) {
        input_set_add(&job->inputs->read, pw_model_file(model, i));
    }
}

static void note_own_library(struct job *job, const struct job_node *map, const char *key) {
    note_files(job, &job->inputs->read, job_find(job_find(map, key), "library"));
}

static void note_step_files(struct job *job, const struct job_node *step) {
    note_files(job, &job->inputs->read, job_find(job_find(step, "write"), "file"));
    note_own_library(job, job_find(step, "compute"), "function");
    const struct job_node *expect = job_find(step, "expect");
    note_files(job, &job->inputs->expected, job_find(expect, "file"));
    note_files(job, &job->inputs->expected, job_find(expect, "image"));
    const struct job_node *draws = job_find(job_find(step, "render"), "draws");
    for (uint32_t i = 0; i < job_item_count(draws); i++) {
        note_own_library(job, job_item(draws, i), "vertexFunction");
        note_own_library(job, job_item(draws, i), "fragmentFunction");
        note_own_library(job, job_item(draws, i), "tileFunction");
        const struct job_node *mesh = job_find(job_item(draws, i), "mesh");
        note_files(job, &job->inputs->read, mesh);
        if (mesh) {
            ARRAY_PUSH(job->arena, &job->mesh_files, mesh);
        }
    }
}

// Nothing is checked here, so that a job with a mistake still keeps its files.
void job_note_named_files(struct job *job, const struct job_node *root) {
    note_files(job, &job->inputs->read, job_find(root, "library"));
    note_files(job, &job->inputs->read, job_find(job_find(root, "options"), "forceInclude"));
    note_resource_files(job, job_find(root, "buffers"));
    note_resource_files(job, job_find(root, "textures"));
    job_note_step_files(job, job_find(root, "steps"));
}

void job_note_step_files(struct job *job, const struct job_node *steps) {
    for (uint32_t i = 0; i < job_item_count(steps); i++) {
        note_step_files(job, job_item(steps, i));
    }
}

bool job_inputs_check_output(const struct job_inputs *inputs, const char *path, pw_error *error) {
    return input_set_check_output(&inputs->read, path, error) &&
           input_set_check_output(&inputs->expected, path, error);
}

static void find_batch_inputs(void *context) {
    pw_job_batch *batch = context;
    for (size_t i = 0; !batch->has_inputs && i < batch->count; i++) {
        // A job in a pipe is skipped, since reading it here would leave nothing to run.
        if (file_is_regular(batch->paths[i])) {
            job_find_inputs(batch->paths[i], &batch->options, &batch->inputs);
        }
    }
    batch->has_inputs = true;
}

static bool replaces_file(const char *path) {
    char resolved[PATH_MAX];
    return file_resolve(path, resolved) && file_is_regular(resolved);
}

const struct job_inputs *job_batch_inputs(struct job *job, const char *path) {
    static const struct job_inputs none;
    pw_job_batch *batch = job->options.batch;
    if (!batch || batch->count < 2 || !replaces_file(path)) {
        return &none;
    }
    find_batch_inputs(batch);
    return &batch->inputs;
}

pw_job_batch *pw_job_batch_create(const char *const *paths, size_t count,
                                  const pw_job_options *options, pw_error *error) {
    HOST_CALL();
    pw_job_batch *batch = memory_allocate(1, sizeof *batch);
    if (!batch) {
        error_out_of_memory(error);
        return NULL;
    }
    *batch = (pw_job_batch){paths, count, options ? *options : (pw_job_options){0}};
    batch->inputs.read.arena = batch->inputs.expected.arena = &batch->arena;
    return batch;
}

void pw_job_batch_destroy(pw_job_batch *batch) {
    if (batch) {
        arena_release(&batch->arena);
        memory_free(batch);
    }
}

bool pw_job_batch_check_output(pw_job_batch *batch, const char *path, pw_error *error) {
    HOST_CALL();
    if (!replaces_file(path)) {
        return true;
    }
    return memory_guard(find_batch_inputs, batch)
               ? job_inputs_check_output(&batch->inputs, path, error)
               : error_out_of_memory(error);
}
