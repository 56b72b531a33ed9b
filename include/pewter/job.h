// Job files, which run shaders with no host code. Part of the kits library.
#ifndef PEWTER_JOB_H
#define PEWTER_JOB_H

#include <pewter/coverage.h>
#include <pewter/types.h>

typedef enum pw_job_message_kind {
    PW_JOB_MESSAGE_ERROR,
    PW_JOB_MESSAGE_WARNING,
    PW_JOB_MESSAGE_NOTE,
    PW_JOB_MESSAGE_OUTPUT, // What shaders logged, a trace, a pixel's history or counters.
} pw_job_message_kind;

// The text is whole lines, and is valid only during the call.
typedef void (*pw_job_message_handler)(pw_job_message_kind kind, const char *text, void *context);

// A job as it stands after one of its `frames`, or after its last step. All of it is borrowed.
typedef struct pw_job_frame {
    uint32_t number; // From 0.
    double seconds;  // How long the frame lasts. 0 outside a loop.
    bool is_last;
    const char *const *texture_names;
    pw_texture *const *textures;
    uint32_t texture_count;
    pw_texture *latest_output; // What was last drawn, resolved or written into. May be NULL.
    pw_library *library;       // May be NULL.
} pw_job_frame;

// Returning false ends the job there, with the verdict that it has so far.
typedef bool (*pw_job_frame_handler)(const pw_job_frame *frame, void *context);

// Jobs that run together, none of whose outputs may replace an input of another.
typedef struct pw_job_batch pw_job_batch;

// One HTML page about the jobs that are given it. It is for one job at a time.
typedef struct pw_job_report pw_job_report;

// A job writes only under its own folder and the output folder, and reads data only under the
// folder above its own and the current folder.
typedef struct pw_job_options {
    // Receives every resource and stats.json after the last step, and any difference images.
    // Without it, those go beside the job and the rest is not written.
    const char *output_folder;
    uint32_t repeat_count;                  // Timed runs, after the first.
    bool is_strict;                         // Warnings of shader validation fail the job.
    bool updates_expected;                  // Rewrite the files that `expect` steps name.
    bool colors_messages;                   // Puts terminal colours in messages.
    pw_job_message_handler message_handler; // Gets every failure, not only the first.
    void *message_context;
    const char *const *allowed_folders; // The job may read and write under these too.
    size_t allowed_folder_count;
    pw_job_batch *batch; // The one that the job belongs to, if any.
    // On a device that lacks PW_FEATURE_DRAW_INSPECTION, these three make the job unsupported.
    const pw_origin *explained_pixel; // Tell what each draw did to it. z is the layer.
    bool lists_counters;              // Tell the counters of each draw.
    pw_job_report *report;            // It has counts too if the device `counts_lines`.
    pw_coverage *coverage; // Gets the library and its counts. The device must count lines.
    pw_job_frame_handler frame_handler;
    void *frame_context;
} pw_job_options;

// Runs a job, and returns whether it passed. The error is its first failure, with its place in the
// file. Shader validation, the timeout and tracing are the device's. The options may be NULL.
PW_API bool pw_job_run(pw_device *device, const char *path, const pw_job_options *options,
                       pw_error *error);

// The same for a job in memory. `path` names it in messages and anchors its relative paths.
PW_API bool pw_job_run_text(pw_device *device, const char *text, size_t length, const char *path,
                            const pw_job_options *options, pw_error *error);

// A batch borrows the paths and what the options point to, and is for one thread at a time. If the
// options have an output folder, its jobs may write under that instead of under their own output
// folders, which should be inside it. The options may be NULL.
PW_API pw_job_batch *pw_job_batch_create(const char *const *paths, size_t count,
                                         const pw_job_options *options, pw_error *error);

// NULL is fine.
PW_API void pw_job_batch_destroy(pw_job_batch *batch);

// Fails if writing a file of the caller's, such as a report, would replace an input of a job.
PW_API bool pw_job_batch_check_output(pw_job_batch *batch, const char *path, pw_error *error);

PW_API pw_job_report *pw_job_report_create(pw_error *error);
// NULL is fine.
PW_API void pw_job_report_destroy(pw_job_report *report);
// The file is written whole or not at all.
PW_API bool pw_job_report_save(pw_job_report *report, const char *path, pw_error *error);

#endif
