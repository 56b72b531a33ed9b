// Runs a job from its text to its verdict.
#include "base/error.h"
#include "base/memory.h"
#include "base/system/host.h"
#include "job/files.h"
#include "job/inspect/inspect.h"
#include "job/library.h"
#include "job/resources/function_tables.h"
#include "job/resources/resources.h"
#include "job/resources/structures.h"
#include "job/resources/tensors.h"
#include "job/steps/draw.h"
#include "job/steps/frames.h"
#include <string.h>

// A job with `expectError` passes only if it fails in this way.
struct expected_failure {
    const char *rule;
    const char *message; // A part of it.
};

struct document {
    uint32_t version;
    bool relaxes_debug_rules;
    const struct job_node *library, *source, *options, *steps, *unread;
    const struct job_node *sections[JOB_RESOURCE_KIND_COUNT];
};

struct run {
    struct job job;
    const struct job_node *expected_failure_node;
    struct expected_failure expected_failure;
};

static const struct job_key failure_keys[] = {
    {"rule", JOB_KEY_STRING, offsetof(struct expected_failure, rule)},
    {"message", JOB_KEY_STRING, offsetof(struct expected_failure, message)},
    {0},
};

#define AT(member) offsetof(struct document, member)
const struct job_key job_document_keys[] = {
    {"version", JOB_KEY_UINT, AT(version)},
    {"library", JOB_KEY_NODE, AT(library)},
    {"source", JOB_KEY_NODE, AT(source)},
    {"options", JOB_KEY_NODE, AT(options), .keys = job_option_keys},
    {"debugLayer", JOB_KEY_NOT, AT(relaxes_debug_rules)},
    {"heaps", JOB_KEY_COLLECTION, AT(sections[JOB_HEAP]), .keys = job_heap_keys},
    {"buffers", JOB_KEY_COLLECTION, AT(sections[JOB_BUFFER]), .keys = job_buffer_keys},
    {"textures", JOB_KEY_COLLECTION, AT(sections[JOB_TEXTURE]), .keys = job_texture_keys},
    {"samplers", JOB_KEY_COLLECTION, AT(sections[JOB_SAMPLER]), .keys = job_sampler_keys},
    {"indirectCommandBuffers", JOB_KEY_COLLECTION, AT(sections[JOB_INDIRECT_COMMAND_BUFFER]),
     .keys = job_indirect_command_buffer_keys},
    {"functionTables", JOB_KEY_COLLECTION, AT(sections[JOB_FUNCTION_TABLE]),
     .keys = job_function_table_keys},
    {"tensors", JOB_KEY_COLLECTION, AT(sections[JOB_TENSOR]), .keys = job_tensor_keys},
    {"accelerationStructures", JOB_KEY_COLLECTION, AT(sections[JOB_STRUCTURE]),
     .keys = job_structure_keys},
    {"steps", JOB_KEY_LIST, AT(steps)},
    {"expectError", JOB_KEY_NODE, AT(unread), .keys = failure_keys},
    {"anchors", JOB_KEY_NODE, AT(unread)}, // A home for what aliases share.
    {"$schema", JOB_KEY_NODE, AT(unread)}, // For editors.
    {0},
};

static void read_expected_failure(struct run *run, const struct job_node *root) {
    const struct job_node *node = job_find(root, "expectError");
    if (node) {
        job_read_keys(&run->job, node, failure_keys, &run->expected_failure);
        if (!run->expected_failure.rule) {
            job_require(&run->job, node, "message");
        }
        run->expected_failure_node = node;
        run->job.expects_failure = true;
    }
}

struct warning_event {
    struct job *job;
    const pw_error *warning;
};

static void say_warning(void *context) {
    const struct warning_event *event = context;
    job_say(event->job, PW_JOB_MESSAGE_WARNING, NULL, "%s [%s]", event->warning->message,
            event->warning->rule);
}

// Running out of memory must not jump through the API, which is the caller here.
static void on_warning(const pw_error *warning, void *job) {
    HOST_CALL();
    memory_guard(say_warning, &(struct warning_event){job, warning});
}

static void end_relaxing(void *device) {
    pw_device_end_relaxing_rules(device);
}

static void relax_debug_rules(struct job *job, const struct job_node *place) {
    job_check(job, place,
              pw_device_begin_relaxing_rules(job->device, on_warning, job, &job->api_error));
    job_register(job, &job->lasting, place, job->device, end_relaxing);
}

static void load(struct job *job, const struct job_node *root) {
    struct document document = {.version = 1};
    job_read_keys(job, root, job_document_keys, &document);
    if (document.version != 1) {
        job_fail(job, job_find(root, "version"),
                 "this Pewter reads only version 1 of the job format");
    }
    job_require(job, root, "steps");
    if (document.relaxes_debug_rules) {
        relax_debug_rules(job, job_find(root, "debugLayer"));
    }
    job->queue = job_keep(job, NULL, pw_command_queue_create(job->device, &job->api_error));
    job_load_library(job, document.library, document.source, document.options);
    // Functions are analysed when a step needs them. With no steps, checking is all there is to do.
    if (job->library && document.steps->count == 0) {
        job_check(job, document.library ? document.library : document.source,
                  pw_library_check(job->library, &job->api_error));
    }
    job_load_resources(job, document.sections);
    job_load_steps(job, job->step_list);
}

static void execute(struct job *job) {
    const char *folder = job->options.output_folder;
    if (folder) {
        job_make_output_folder(job);
    }
    job_run_steps(job);
    job_tell_of_unmet_pixel(job);
    if (folder) {
        job_write_resources(job);
    }
    bool has_failed =
        job->failure.status != PW_STATUS_OK && job->failure.status != PW_STATUS_UNSUPPORTED;
    uint32_t repeats = has_failed ? 0 : job->options.repeat_count;
    double *milliseconds = ARENA_ARRAY(job->arena, double, repeats);
    for (uint32_t i = 0; i < repeats; i++) {
        milliseconds[i] = job_time_steps(job);
    }
    if (folder) {
        job_write_statistics(job, milliseconds, repeats);
    }
}

static void judge_failure(struct run *run) {
    struct job *job = &run->job;
    const struct expected_failure *expected = &run->expected_failure;
    pw_error failure = job->failure;
    job->expects_failure = false;
    if (failure.status != PW_STATUS_OK &&
        (!expected->rule || strcmp(expected->rule, failure.rule) == 0) &&
        (!expected->message || strstr(text_string(&job->held_reasons), expected->message))) {
        job->failure = (pw_error){0};
        return;
    }
    job_emit(job, PW_JOB_MESSAGE_ERROR, text_string(&job->held_errors));
    if (failure.status == PW_STATUS_UNSUPPORTED) {
        return;
    }
    job_record_failure(job, run->expected_failure_node, RULE_EXPECTATION_FAILED,
                       failure.status == PW_STATUS_OK
                           ? "the job was expected to fail, but passed"
                           : arena_format(job->arena,
                                          "the job failed in another way, under the rule '%s'",
                                          failure.rule));
}

// With no text, the file is read.
static const struct job_node *open_document(struct job *job) {
    input_set_add(&job->inputs->read, job->path);
    if (!job->text) {
        char *text = file_read(job->path, JOB_FILE_LIMIT, &job->text_length, &job->api_error);
        job->text = job_register(job, &job->lasting, NULL, text, memory_free);
    }
    const struct job_node *root = job_parse_document(job);
    job_note_named_files(job, root);
    job->step_list = job_unroll_frames(job, job_find(root, "steps"));
    if (job->frame_ends.count > 0) {
        job_note_step_files(job, job->step_list);
    }
    return root;
}

static void run_unguarded(struct run *run) {
    struct job *job = &run->job;
    job->spare_cleanup = ARENA_NEW(job->arena, struct job_cleanup);
    job_begin_inspection(job);
    const struct job_node *root = open_document(job);
    read_expected_failure(run, root);
    load(job, root);
    execute(job);
}

static void run_guarded(void *context) {
    struct run *run = context;
    if (setjmp(run->job.escape) == 0) {
        run_unguarded(run);
    }
    if (run->job.expects_failure) {
        judge_failure(run);
    }
    job_end_inspection(&run->job);
}

static void start(struct job *job, struct job_inputs *inputs) {
    job->arena = job->held_errors.arena = job->held_reasons.arena = &job->lasting.arena;
    job->inputs = inputs;
    job->saved.arena = job->arena;
    job->host = host_mode();
}

static void find_model_inputs(struct job *job, const struct job_node *file) {
    if (setjmp(job->escape) == 0) {
        job_find_model(job, file);
    }
}

// Only the compiler knows a shader's headers, and only the loader a model's files.
static void find_inputs(void *context) {
    struct job *job = context;
    job->spare_cleanup = ARENA_NEW(job->arena, struct job_cleanup);
    if (setjmp(job->escape) == 0) {
        const struct job_node *root = open_document(job);
        job_load_library(job, job_find(root, "library"), job_find(root, "source"),
                         job_find(root, "options"));
    }
    ARRAY_FOR_EACH(file, &job->mesh_files) {
        find_model_inputs(job, *file);
    }
}

void job_find_inputs(const char *path, const pw_job_options *options, struct job_inputs *inputs) {
    struct job job = {.path = path,
                      .options = {.allowed_folders = options->allowed_folders,
                                  .allowed_folder_count = options->allowed_folder_count}};
    start(&job, inputs);
    bool has_finished = memory_guard(find_inputs, &job);
    job_scope_end(&job.scratch);
    job_scope_end(&job.lasting);
    if (!has_finished || job.failure.status == PW_STATUS_OUT_OF_MEMORY) {
        memory_exhausted();
    }
}

bool pw_job_run_text(pw_device *device, const char *text, size_t length, const char *path,
                     const pw_job_options *options, pw_error *error) {
    HOST_CALL();
    struct run run = {.job = {.path = path, .text = text, .text_length = length, .device = device}};
    struct job *job = &run.job;
    job->options = options ? *options : job->options;
    struct job_inputs inputs = {{&job->lasting.arena}, {&job->lasting.arena}};
    start(job, &inputs);
    if (!memory_guard(run_guarded, &run)) {
        error_out_of_memory(&job->failure);
        job->expects_failure = false;
        char message[PATH_MAX + 64];
        snprintf(message, sizeof message, "%s: error: out of memory\n", path);
        job_emit(job, PW_JOB_MESSAGE_ERROR, message);
    }
    job_scope_end(&job->scratch);
    job_scope_end(&job->lasting);
    if (error && job->failure.status != PW_STATUS_OK) {
        *error = job->failure;
    }
    return job->failure.status == PW_STATUS_OK;
}

bool pw_job_run(pw_device *device, const char *path, const pw_job_options *options,
                pw_error *error) {
    return pw_job_run_text(device, NULL, 0, path, options, error);
}
