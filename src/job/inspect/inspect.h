// The debugging tools of a job: a pixel's history, the counters of draws, coverage and the report.
#pragma once

#include "job/inspect/pictures.h"
#include "job/steps/steps.h"

struct job_primitive {
    uint32_t instance, id;
    const char *row; // For the page: numbers, with spaces between them.
};

// What the device has told of one draw.
struct job_inspected_draw {
    const struct job_node *place;
    const char *vertex_function, *fragment_function; // NULL if the draw was empty.
    uint64_t *counters;                              // They last as long as the job.
    struct text history;                             // Of the pixel.
    ARRAY(struct job_primitive) primitives;
    pw_stage_values vertex_layout; // The names and sizes of a vertex's values.
    uint32_t corner_count;
};

struct job_inspected_step {
    struct job_step *step;
    uint32_t first_pass;
    const pw_render_pass_descriptor *render; // NULL for any other kind.
    ARRAY(struct job_inspected_draw) draws;
    struct job_pictures pictures;
    bool has_pixel;
};

struct job_inspection {
    bool inspects_draws;
    bool has_met_pixel;
    uint32_t passes_left; // Render steps that the report is still to receive.
    struct text messages; // For the report.
    // Of the command buffer in hand. Its handlers add to them, while the job only waits.
    struct arena arena;
    ARRAY(struct job_inspected_step) steps;
    bool is_out_of_memory;
};

// ---- inspect.c. These do nothing unless the job's options ask for a tool.

void job_begin_inspection(struct job *job);
void job_inspect_loaded_step(struct job *job, const struct job_step *step);
// Call it before each step of the first run is encoded, and the next two while it is.
void job_inspect_step(struct job *job, struct job_step *step, pw_command_buffer *commands);
void job_inspect_pass(struct job *job, const pw_render_pass_descriptor *descriptor);
void job_inspect_draw(struct job *job, const struct job_node *place);
// Call these before the commit, and when the commands have finished.
void job_inspect_commands(struct job *job, pw_command_buffer *commands);
void job_hear_inspection(struct job *job, pw_command_buffer *commands);
// When every step has run. A job that stops earlier might have drawn the pixel later.
void job_tell_of_unmet_pixel(struct job *job);
// When the job has ended, well or badly. It does not leave by a jump.
void job_end_inspection(struct job *job);

// ---- history.c

// The counters that a draw has, in the order of the pipeline.
enum {
    JOB_DRAW_COUNTER_COUNT = 9
};
extern const pw_counter job_draw_counters[JOB_DRAW_COUNTER_COUNT];

void job_append_event(struct text *text, const pw_pixel_event *event, const struct job_node *place);
void job_append_history(struct text *text, const struct job_inspected_step *inspected);
void job_append_counters(struct text *text, const struct job_inspected_step *inspected);
void job_append_number(struct text *text, pw_scalar_type type, double number);

// ---- report.c. All but the first two need a report.

void job_report_message(struct job *job, const char *text);
void job_report_source(struct job *job, const char *name, const char *text, size_t length);
void job_report_begin(struct job *job);
void job_report_step(struct job *job, struct job_inspected_step *inspected,
                     pw_command_buffer *commands, uint32_t end_pass);
void job_report_end(struct job *job);
pw_coverage *job_report_coverage(pw_job_report *report);
// How many primitives of each of so many draws there is room for.
uint32_t job_report_primitive_limit(const struct job *job, uint32_t draw_count);
