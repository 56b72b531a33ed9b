// The state of one running job, and how its parts fail.
//
// A job is first loaded: every resource and pipeline is made, and each step becomes a plan. Then
// the plans are carried out, so that a repeat times nothing but encoding and execution. Whatever a
// job acquires is registered here, which lets a failure jump straight back to job.c.
#pragma once

#include "base/containers/map.h"
#include "base/containers/text.h"
#include "base/error.h"
#include "base/system/host.h"
#include "files/file.h"
#include "files/input_set.h"
#include "job/yaml/document.h"
#include <pewter/job.h>
#include <pewter/model.h>
#include <pewter/pewter.h>
#include <setjmp.h>

struct job_cleanup {
    void *object;
    void (*release)(void *object);
    struct job_cleanup *next;
};

// Memory and objects that end together.
struct job_scope {
    struct arena arena;
    struct job_cleanup *cleanups;
};

// The files that no output replaces.
struct job_inputs {
    struct input_set read;     // Jobs, shaders and data.
    struct input_set expected; // --update rewrites these, unless they are among the others too.
};

struct job_frame_end {
    uint32_t step_count; // Of those before it.
    double seconds;      // That the frame lasts.
};

// A place in the job's text.
struct job_text_mark {
    size_t offset;
    uint32_t line;
    uint32_t column; // How many characters of the line come before it.
};

struct job {
    const char *path;
    const char *text;
    size_t text_length;
    ARRAY(struct job_text_mark) text_marks; // Evenly spaced. They are made for the first message.
    pw_job_options options;
    struct host_mode host; // That of the caller, for its message handler.
    pw_device *device;
    pw_command_queue *queue;

    struct job_scope lasting;
    struct job_scope scratch; // Ends after each resource is filled, and after each step.
    struct arena *arena;      // The lasting one.
    struct job_cleanup
        *spare_cleanup; // Allocated ahead, so that registering cannot lose an object.

    struct job_inputs *inputs;
    struct input_set saved; // What `save` steps wrote, which the output folder leaves alone too.
    ARRAY(const struct job_node *) mesh_files; // Of every draw that has one.

    pw_compile_options compile_options;
    pw_library *library;
    ARRAY(pw_library *) libraries; // That one, and those that functions name.
    struct map members_by_type; // Of the structs that `fields` have filled: a map by name for each.
    struct map resources_by_name;
    ARRAY(struct job_resource *) resources;
    uint32_t creation_depth;
    struct map shared_objects;        // Functions, pipelines and states, by their description.
    const struct job_node *step_list; // With its loops written out.
    struct job_step *steps;
    uint32_t step_count;
    struct job_step *last_command_step; // While loading: the latest that encodes commands.
    bool has_reported_errors;           // Of shader validation, in the first run.
    bool is_timing;
    struct job_inspection *inspection; // NULL unless a debugging tool was asked for.
    ARRAY(struct job_frame_end) frame_ends;
    uint32_t frame;             // The one that is running.
    uint64_t copied_node_count; // By loops over frames and submeshes.
    pw_texture *latest_output;
    bool has_untracked_resources;

    jmp_buf escape;
    pw_error api_error;       // Where calls into the library put theirs.
    pw_error failure;         // The first.
    bool has_compiler_errors; // They are shown as they come, so the failure does not repeat them.
    bool expects_failure;    // Errors are held back, until they are known not to be the right ones.
    struct text held_errors; // As they would have been shown.
    struct text held_reasons; // Their messages alone.
};

// Both return the object. If it is NULL, they fail at `place` with `api_error`.
void *job_keep(struct job *job, const struct job_node *place, void *handle);
void *job_register(struct job *job, struct job_scope *scope, const struct job_node *place,
                   void *object, void (*release)(void *object));
void job_scope_end(struct job_scope *scope);

// The slot of the object that `description` describes. It is NULL the first time.
void **job_shared_object(struct job *job, const char *kind, const void *description, size_t size);

// Messages. `place` may be NULL for the job as a whole.

void job_emit(struct job *job, pw_job_message_kind kind, const char *text);
void job_say(struct job *job, pw_job_message_kind kind, const struct job_node *place,
             const char *format, ...) PRINTF_LIKE(4, 5);

// These fail the job, but let it continue. The first is for a message that has been shown already.
void job_record_shown_failure(struct job *job, pw_status status, const char *rule,
                              const char *message);
void job_record_failure(struct job *job, const struct job_node *place, enum rule rule,
                        const char *message);
void job_record_error(struct job *job, const struct job_node *place, const pw_error *error);

// These end the job.
_Noreturn void job_fail(struct job *job, const struct job_node *place, const char *format, ...)
    PRINTF_LIKE(3, 4);
_Noreturn void job_fail_unsupported(struct job *job, const struct job_node *place,
                                    const char *format, ...) PRINTF_LIKE(3, 4);
_Noreturn void job_fail_with_api_error(struct job *job, const struct job_node *place);

static inline void job_check(struct job *job, const struct job_node *place, bool succeeded) {
    if (!succeeded) {
        job_fail_with_api_error(job, place);
    }
}

// Finds the nearest valid word for an unknown one: offer each candidate, then fail.
struct job_suggestion {
    const struct job_node *word;
    const char *best;
    size_t best_distance;
    const char *first[12]; // Listed when there are no more than these and none is near.
    size_t count;
};

void job_suggest(struct job_suggestion *suggestion, const char *candidate);
_Noreturn void job_fail_unknown(struct job *job, const struct job_suggestion *suggestion,
                                const char *what);
