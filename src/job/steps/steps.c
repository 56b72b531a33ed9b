// Loads a job's steps, runs them, and handles what their shaders report.
#include "job/steps/steps.h"

#include "base/system/clock.h"
#include "job/inspect/inspect.h"
#include "job/steps/frames.h"
#include <inttypes.h>
#include <string.h>
#include <time.h>

const struct job_step_type *const job_step_types[] = {
    &job_render_step,
    &job_compute_step,
    &job_expect_step,
    &job_save_step,
    &job_mipmaps_step,
    &job_copy_step,
    &job_fill_step,
    &job_signal_step,
    &job_wait_step,
    &job_write_step,
    &job_frames_step,
    &job_copy_tensor_step,
    &job_build_step,
    &job_refit_step,
    &job_copy_structure_step,
    &job_compacted_size_step,
    NULL,
};

static const struct job_step_type *find_type(struct job *job, const struct job_node *name) {
    struct job_suggestion suggestion = {name};
    for (const struct job_step_type *const *type = job_step_types; *type; type++) {
        if (strcmp((*type)->name, name->text) == 0) {
            return *type;
        }
    }
    for (const struct job_step_type *const *type = job_step_types; *type; type++) {
        job_suggest(&suggestion, (*type)->name);
    }
    job_fail_unknown(job, &suggestion, "step");
}

void job_load_steps(struct job *job, const struct job_node *list) {
    job->steps = ARENA_ARRAY(job->arena, struct job_step, list->count);
    for (; job->step_count < list->count; job->step_count++) {
        const struct job_node *node = list->items[job->step_count];
        if (node->kind != JOB_NODE_MAP || node->count == 0) {
            job_fail(job, node, "a step is a map with one key, such as 'compute' or 'render'");
        }
        struct job_step *step = &job->steps[job->step_count];
        step->place = node->pairs[0].key;
        step->type = find_type(job, step->place);
        if (node->count > 1) {
            job_fail(job, node->pairs[1].key,
                     "a step has one key; indent '%s' under '%s', or start a new step with '-'",
                     node->pairs[1].key->text, step->type->name);
        }
        step->definition = node->pairs[0].value;
        step->plan = step->type->load(job, step->definition);
        job_inspect_loaded_step(job, step);
        if (step->type->encode) {
            job->last_command_step = step;
        }
        job_scope_end(&job->scratch);
    }
}

void job_check_commands(struct job *job, const struct job_node *place,
                        pw_command_buffer *commands) {
    if (!job->is_timing) {
        job_check(job, place, pw_command_buffer_check(commands, &job->api_error));
    }
}

static bool mark_if_expected(const struct job_step *step, const pw_shader_report *report) {
    bool is_expected = false;
    ARRAY_FOR_EACH(pointer, &step->expected_reports) {
        struct job_expected_report *expected = *pointer;
        if (strcmp(expected->rule, report->rule) == 0 &&
            (!expected->line || expected->line == report->line) &&
            (!expected->count || expected->count == report->count) &&
            (!expected->message || strstr(report->message, expected->message))) {
            expected->was_seen = true;
            is_expected = true;
        }
    }
    return is_expected;
}

// Returns whether the report fails the job.
static bool show_report(struct job *job, const pw_shader_report *report) {
    bool fails = report->is_error || job->options.is_strict;
    int length = (int)strlen(report->message);
    length -= length > 0 && report->message[length - 1] == '\n';
    const char *times =
        report->count > 1 ? arena_format(job->arena, " (%" PRIu64 " times)", report->count) : "";
    job_emit(job, fails ? PW_JOB_MESSAGE_ERROR : PW_JOB_MESSAGE_WARNING,
             arena_format(job->arena, "%.*s%s\n", length, report->message, times));
    if (fails) {
        job_record_shown_failure(job, PW_STATUS_EXECUTION, report->rule, report->message);
    }
    return fails;
}

// Returns whether shader validation found an error, expected or not.
static bool take_reports(struct job *job, struct job_step *step, pw_command_buffer *commands) {
    bool has_error = false;
    bool has_failed = false;
    step->report_count = pw_command_buffer_report_count(commands);
    for (uint32_t i = 0; i < step->report_count; i++) {
        const pw_shader_report *report = pw_command_buffer_report(commands, i);
        has_error |= report->is_error;
        has_failed |= !mark_if_expected(step, report) && show_report(job, report);
    }
    if (has_failed) {
        job->options.updates_expected = false; // What a faulty shader made is no reference.
        job_say(job, PW_JOB_MESSAGE_NOTE, step->place, "this step failed %sshader validation",
                has_error ? "" : "strict ");
    }
    return has_error;
}

static pw_command_buffer *create_commands(struct job *job, bool collects_statistics) {
    const pw_command_buffer_descriptor descriptor = {.collects_statistics = collects_statistics};
    return job_register(job, &job->scratch, NULL,
                        pw_command_buffer_create(job->queue, &descriptor, &job->api_error),
                        pw_release);
}

static bool takes_fences(const struct job_step *step) {
    return step->type == &job_render_step || step->type == &job_compute_step ||
           step->type == &job_copy_step;
}

// In the first run each step has its own command buffer, so that reports and counters belong to
// that step. But waiting between steps would hide a missing fence, so neighbouring steps share a
// command buffer if the job has untracked resources.
static bool joins_next(const struct job *job, const struct job_step *step) {
    return job->has_untracked_resources && step + 1 < job->steps + job->step_count &&
           takes_fences(step) && takes_fences(step + 1);
}

// Collecting statistics takes slower code paths, so it is done only if something will read them.
static bool needs_counters(const struct job *job, const struct job_step *last_step) {
    return last_step->has_expected_counters || job->inspection || job->options.output_folder;
}

static void run_commands(struct job *job, struct job_step *step) {
    if (joins_next(job, step)) {
        return;
    }
    struct job_step *first = step;
    while (first > job->steps && joins_next(job, first - 1)) {
        first--;
    }
    pw_command_buffer *commands = create_commands(job, needs_counters(job, step));
    for (struct job_step *each = first; each <= step; each++) {
        job_inspect_step(job, each, commands);
        each->type->encode(job, each->plan, commands);
    }
    job_inspect_commands(job, commands);
    job_check(job, step->place, pw_command_buffer_commit(commands, &job->api_error));
    bool completed = pw_command_buffer_wait_until_completed(commands, &job->api_error);
    step->log = arena_format(job->arena, "%s", pw_command_buffer_log(commands));
    job_emit(job, PW_JOB_MESSAGE_OUTPUT, step->log);
    const char *trace = pw_command_buffer_trace(commands);
    if (*trace) {
        job_emit(job, PW_JOB_MESSAGE_OUTPUT,
                 arena_format(job->arena, "step %td (%s):\n%s", step - job->steps, step->type->name,
                              trace));
    }
    job_hear_inspection(job, commands);
    // The job goes on after a report, since its outputs may show what went wrong.
    bool has_error = take_reports(job, step, commands);
    job->has_reported_errors |= has_error;
    job_check(job, step->place,
              completed || (has_error && job->api_error.status == PW_STATUS_EXECUTION));
    for (struct job_step *each = first; each <= step; each++) {
        const pw_pass_statistics *statistics =
            pw_command_buffer_pass_statistics(commands, each - first);
        if (statistics) {
            memcpy(each->counters, statistics->counters, sizeof each->counters);
        }
    }
}

void job_run_steps(struct job *job) {
    for (struct job_step *step = job->steps; step < job->steps + job->step_count; step++) {
        if (step->type->encode) {
            run_commands(job, step);
        } else {
            step->type->perform(job, step);
        }
        bool goes_on = job_end_step(job, step - job->steps + 1);
        job_scope_end(&job->scratch);
        if (!goes_on) {
            return;
        }
    }
}

double job_time_steps(struct job *job) {
    job->is_timing = true;
    double start = monotonic_seconds();
    pw_command_buffer *commands = create_commands(job, false);
    for (const struct job_step *step = job->steps; step < job->steps + job->step_count; step++) {
        if (step->type->encode) {
            step->type->encode(job, step->plan, commands);
        }
    }
    job_check(job, NULL, pw_command_buffer_commit(commands, &job->api_error));
    bool completed = pw_command_buffer_wait_until_completed(commands, &job->api_error);
    double milliseconds = (monotonic_seconds() - start) * 1e3;
    // The host does not wait between steps here, so races on untracked resources may be reported
    // that the first run did not have.
    bool may_report = job->has_reported_errors || job->has_untracked_resources;
    job_check(job, NULL, completed || (may_report && job->api_error.status == PW_STATUS_EXECUTION));
    job_scope_end(&job->scratch);
    return milliseconds;
}
