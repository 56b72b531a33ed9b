// Collects what a running command buffer reports, from any thread.
#include "backend/execution.h"

#include "base/memory.h"
#include "base/system/process.h"
#include <math.h>
#include <string.h>
#include <time.h>

struct addition {
    struct backend_execution *execution;
    const pw_shader_report *report;
    struct text *destination;
    const char *text;
    size_t length;
    const pw_code_site *site;
};

void backend_execution_initialize(struct backend_execution *execution) {
    pthread_mutex_init(&execution->lock, NULL);
    execution->log.arena = &execution->arena;
    execution->trace.arena = &execution->arena;
}

void backend_execution_release(struct backend_execution *execution) {
    arena_release(&execution->arena);
    pthread_mutex_destroy(&execution->lock);
}

static void add(void (*work)(void *), struct addition addition) {
    pthread_mutex_lock(&addition.execution->lock);
    if (!memory_guard(work, &addition)) {
        addition.execution->is_out_of_memory = true;
    }
    pthread_mutex_unlock(&addition.execution->lock);
}

static const char *or_empty(const char *string) {
    return string ? string : "";
}

static bool is_same_place(const pw_shader_report *kept, const pw_shader_report *report) {
    return kept->line == report->line && kept->column == report->column &&
           strcmp(kept->rule, report->rule) == 0 &&
           strcmp(kept->file, or_empty(report->file)) == 0 &&
           strcmp(kept->function, or_empty(report->function)) == 0;
}

static void keep_report(void *context) {
    const struct addition *addition = context;
    struct backend_execution *execution = addition->execution;
    ARRAY_FOR_EACH(kept, &execution->reports) {
        if (is_same_place(kept, addition->report)) {
            kept->count += addition->report->count;
            return;
        }
    }
    pw_shader_report report = *addition->report;
    const char **strings[] = {&report.message, &report.file, &report.function};
    for (size_t i = 0; i < COUNT_OF(strings); i++) {
        *strings[i] = arena_format(&execution->arena, "%s", or_empty(*strings[i]));
    }
    report.pass = execution->pass;
    ARRAY_PUSH(&execution->arena, &execution->reports, report);
}

void backend_add_report(struct backend_execution *execution, const pw_shader_report *report) {
    add(keep_report, (struct addition){execution, report});
}

static void keep_text(void *context) {
    const struct addition *addition = context;
    struct text *destination = addition->destination;
    if (destination->length >= BACKEND_TEXT_LIMIT) {
        return;
    }
    size_t room = BACKEND_TEXT_LIMIT - destination->length;
    text_append_bytes(destination, addition->text, MINIMUM(addition->length, room));
    if (addition->length >= room) {
        text_format(destination, "\n(the rest was dropped: the limit is %d MiB)\n",
                    BACKEND_TEXT_LIMIT >> 20);
    }
}

void backend_add_log(struct backend_execution *execution, const char *text, size_t length) {
    add(keep_text, (struct addition){execution, NULL, &execution->log, text, length});
}

void backend_add_trace(struct backend_execution *execution, const char *text, size_t length) {
    add(keep_text, (struct addition){execution, NULL, &execution->trace, text, length});
}

static void keep_site(void *context) {
    const struct addition *addition = context;
    code_sites_add(&addition->execution->arena, &addition->execution->sites, addition->site);
}

void backend_add_site(struct backend_execution *execution, const pw_code_site *site) {
    add(keep_site, (struct addition){execution, .site = site});
}

static void keep_stopping_place(void *context) {
    const struct addition *addition = context;
    const pw_shader_report *place = addition->report;
    if (!addition->execution->stopped_at) {
        addition->execution->stopped_at =
            arena_format(&addition->execution->arena, "the loop at %s:%u in '%s'",
                         or_empty(place->file), place->line, or_empty(place->function));
    }
}

void backend_set_stopped_at(struct backend_execution *execution, const char *function,
                            const char *file, uint32_t line) {
    pw_shader_report place = {.function = function, .file = file, .line = line};
    add(keep_stopping_place, (struct addition){execution, &place});
}

struct timespec backend_timespec(double seconds) {
    double bounded = fmin(fmax(seconds, 0), INT32_MAX);
    return (struct timespec){(time_t)bounded, (long)((bounded - floor(bounded)) * 1e9)};
}

void backend_note_compiling(struct backend_execution *execution) {
    double now = monotonic_seconds();
    double gap = now - atomic_exchange(&execution->compiling_noted_at, now);
    double known = execution->compiling_seconds;
    while (fabs(gap) < BACKEND_COMPILING_GAP &&
           !atomic_compare_exchange_weak(&execution->compiling_seconds, &known, known + gap)) {
    }
}

double backend_begin_compiling(struct backend_execution *execution) {
    execution->is_compiling = true;
    double start = monotonic_seconds();
    process_begin_compiling();
    return start;
}

void backend_end_compiling(struct backend_execution *execution, double start) {
    process_end_compiling();
    execution->compiling_seconds = execution->compiling_seconds + (monotonic_seconds() - start);
    execution->is_compiling = false;
}
