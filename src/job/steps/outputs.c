// The files that a job writes: those of `save` steps, and the output folder.
#include "base/memory.h"
#include "job/expect/expect.h"
#include "job/files.h"
#include "job/inspect/inspect.h"
#include "job/resources/texels.h"
#include <fcntl.h>
#include <jansson.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

void job_save_elements(struct job *job, const struct job_node *place, pw_scalar_type type,
                       void *bytes, uint64_t count, const char *path) {
    if (file_has_extension(path, ".npy")) {
        struct npy_array array = job_array_of(job, type, bytes, count);
        job_check(job, place, npy_save(&array, path, &job->api_error));
    } else {
        job_check(job, place,
                  file_write(path, bytes, count * pw_scalar_type_size(type), &job->api_error));
    }
}

static void save_buffer(struct job *job, const struct job_node *place,
                        const struct job_resource *buffer, const char *path) {
    uint64_t length = pw_buffer_length(buffer->handle);
    job_save_elements(job, place, buffer->scalar, job_read_buffer(job, buffer, 0, length),
                      length / pw_scalar_type_size(buffer->scalar), path);
}

struct save {
    struct job_subject subject;
    const struct job_node *file;
    const char *path;
};

#define AT(member) offsetof(struct save, member)
static const struct job_key save_keys[] = {
    {"buffer", JOB_KEY_NODE, AT(subject.buffer_name)},
    {"texture", JOB_KEY_NODE, AT(subject.texture_name)},
    {"level", JOB_KEY_UINT, AT(subject.level)},
    {"aspect", JOB_KEY_NODE, AT(subject.aspect)},
    {"file", JOB_KEY_NODE, AT(file)},
    {"image", JOB_KEY_NODE, AT(file)},
    {0},
};

static void *load_save(struct job *job, const struct job_node *node) {
    struct save *save = ARENA_NEW(job->arena, struct save);
    job_read_keys(job, node, save_keys, save);
    job_choose_key(job, node, JOB_WORDS("buffer", "texture"), true);
    job_choose_key(job, node, JOB_WORDS("file", "image"), true);
    job_find_subject(job, node, &save->subject);
    save->path = job_path_to_write(job, save->file);
    return save;
}

static void save_subject(struct job *job, const struct save *save, const char *path) {
    const struct job_subject *subject = &save->subject;
    if (subject->buffer_name) {
        save_buffer(job, save->file, subject->resource, path);
        return;
    }
    struct job_texels texels =
        job_read_texels(job, subject->resource, save->file, subject->level, subject->is_stencil);
    job_save_texels(job, save->file, &texels, path);
}

static void remove_file(void *path) {
    unlink(path);
}

static struct text read_whole(struct job *job, const struct job_node *place, const char *path) {
    struct text contents = {0};
    contents.characters =
        job_register(job, &job->scratch, place,
                     file_read(path, SIZE_MAX / 4, &contents.length, &job->api_error), memory_free);
    return contents;
}

// Encoders write only to files, so this saves a trial copy beside the job.
static bool is_saved_already(struct job *job, const struct save *save) {
    const char *dot = strrchr(basename(save->path), '.');
    const char *extension = dot ? dot : "";
    char *trial = arena_format(job->arena, "%.*s.pewter-XXXXXX%s",
                               (int)(basename(job->path) - job->path), job->path, extension);
    int descriptor =
        file_is_regular(save->path) ? mkostemps(trial, (int)strlen(extension), O_CLOEXEC) : -1;
    if (descriptor < 0) {
        return false;
    }
    close(descriptor);
    job_register(job, &job->scratch, save->file, trial, remove_file);
    save_subject(job, save, trial);
    struct text fresh = read_whole(job, save->file, trial);
    struct text old = read_whole(job, save->file, save->path);
    return fresh.length == old.length && memcmp(fresh.characters, old.characters, old.length) == 0;
}

// A job may save a file for an `expect`, or for another job, to read. From its second run on that
// file is an input, so the step passes for as long as it has nothing to change.
static void perform_save(struct job *job, const struct job_step *step) {
    const struct save *save = step->plan;
    const char *path = save->path;
    job_check(job, save->file, input_set_check_output(&job->inputs->read, path, &job->api_error));
    pw_error refusal;
    if (job_inputs_check_output(job->inputs, path, &refusal) &&
        job_inputs_check_output(job_batch_inputs(job, path), path, &refusal)) {
        job_check(job, save->file, file_make_folder_for(path, &job->api_error));
        save_subject(job, save, path);
        input_set_add(&job->saved, path);
    } else if (!is_saved_already(job, save)) {
        job->api_error = refusal;
        job_fail_with_api_error(job, save->file);
    }
}

const struct job_step_type job_save_step = {"save", save_keys, load_save, .perform = perform_save};

static const char *output_path(struct job *job, const char *name, const char *ending) {
    return arena_format(job->arena, "%s/%s%s", job->options.output_folder, name, ending);
}

// An output that would replace one of the job's own inputs is skipped with a warning, since
// resources are often named after their files. Replacing another job's input is an error, because
// that job may be meant to read the new file.
static bool may_write_output(struct job *job, const char *path) {
    job_check(job, NULL, job_may_write(job, path, &job->api_error));
    bool is_input = !job_inputs_check_output(job->inputs, path, NULL);
    if (is_input || input_set_find(&job->saved, path)) {
        job_say(job, PW_JOB_MESSAGE_WARNING, NULL,
                "the job %s '%s', so no output replaces it; give --out another folder",
                is_input ? "reads" : "saves", path);
        return false;
    }
    job_check(job, NULL,
              job_inputs_check_output(job_batch_inputs(job, path), path, &job->api_error));
    return true;
}

void job_make_output_folder(struct job *job) {
    const char *folder = job->options.output_folder;
    job_check(job, NULL,
              job_may_write(job, folder, &job->api_error) &&
                  file_make_folder(folder, &job->api_error));
}

static void write_buffer(struct job *job, const struct job_resource *buffer) {
    const char *path = output_path(job, buffer->name, ".npy");
    if (may_write_output(job, path)) {
        save_buffer(job, NULL, buffer, path);
    }
}

static void write_array(struct job *job, const struct job_texels *texels, const char *name) {
    const char *path = output_path(job, name, ".npy");
    if (may_write_output(job, path)) {
        job_save_texels(job, NULL, texels, path);
    }
}

static void write_texture(struct job *job, const struct job_resource *texture) {
    struct job_texels texels = job_read_texels(job, texture, texture->place, 0, false);
    write_array(job, &texels, texture->name);
    const char *preview = output_path(job, texture->name, ".png");
    if (may_write_output(job, preview)) {
        job_save_preview(job, NULL, &texels, preview);
    }
    // The stencil is skipped if one of the job's resources already has its name.
    const char *stencil_name = arena_format(job->arena, "%s.stencil", texture->name);
    if (texels.aspect != PW_BLIT_OPTION_NONE &&
        !map_get(&job->resources_by_name, stencil_name, strlen(stencil_name))) {
        texels = job_read_texels(job, texture, texture->place, 0, true);
        write_array(job, &texels, stencil_name);
    }
}

void job_write_resources(struct job *job) {
    ARRAY_FOR_EACH(pointer, &job->resources) {
        const struct job_resource *resource = *pointer;
        if (resource->kind == JOB_BUFFER) {
            write_buffer(job, resource);
        } else if (resource->kind == JOB_TEXTURE && !job_why_no_contents(resource->handle)) {
            write_texture(job, resource);
        }
        job_scope_end(&job->scratch);
    }
}

static json_t *describe_draws(const struct job_step *step) {
    json_t *draws = json_array();
    for (uint32_t i = 0; i < step->draw_count; i++) {
        json_t *draw = json_object();
        for (size_t j = 0; j < JOB_DRAW_COUNTER_COUNT; j++) {
            pw_counter counter = job_draw_counters[j];
            json_object_set_new(draw, pw_enum_name(PW_ENUM_COUNTER, counter),
                                json_integer((json_int_t)step->draw_counters[i][counter]));
        }
        json_array_append_new(draws, draw);
    }
    return draws;
}

static json_t *describe_step(const struct job_step *step, uint32_t counters) {
    json_t *object = json_pack("{ss}", "kind", step->type->name);
    for (uint32_t counter = 0; counter < PW_MAX_COUNTERS; counter++) {
        if (counters >> counter & 1) {
            json_object_set_new(object, pw_enum_name(PW_ENUM_COUNTER, counter),
                                json_integer((json_int_t)step->counters[counter]));
        }
    }
    if (step->draw_count > 0) {
        json_object_set_new(object, "draws", describe_draws(step));
    }
    return object;
}

void job_write_statistics(struct job *job, const double *milliseconds, uint32_t count) {
    const pw_device_info *device = pw_device_get_info(job->device);
    const char *path = output_path(job, "stats", ".json");
    if (!may_write_output(job, path)) {
        return;
    }
    struct file_output output;
    job_check(job, NULL, file_output_open(&output, path, &job->api_error));
    json_t *steps = json_array();
    for (uint32_t i = 0; i < job->step_count; i++) {
        json_array_append_new(steps, describe_step(&job->steps[i], device->counters));
    }
    json_t *times = json_array();
    for (uint32_t i = 0; i < count; i++) {
        json_array_append_new(times, json_real(milliseconds[i]));
    }
    json_t *name = device->kind == PW_DEVICE_KIND_CPU
                       ? json_string("cpu")
                       : json_sprintf("vulkan:%u (%s)", device->index, device->name);
    json_t *root = json_pack("{so so so}", "device", name, "steps", steps, "milliseconds", times);
    if (!root) {
        file_output_discard(&output);
        memory_exhausted();
    }
    json_dumpf(root, output.stream, JSON_INDENT(2) | JSON_REAL_PRECISION(7));
    json_decref(root);
    fputc('\n', output.stream);
    job_check(job, NULL, file_output_commit(&output, &job->api_error));
}
