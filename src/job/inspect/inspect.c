// Asks the device for what the job's options want, and hands it to those that show it.
#include "job/inspect/inspect.h"

#include "base/error.h"
#include "base/memory.h"
#include <string.h>

static void release(void *object) {
    struct job_inspection *inspection = object;
    ARRAY_FOR_EACH(inspected, &inspection->steps) {
        job_pictures_release(&inspected->pictures);
    }
    arena_release(&inspection->arena);
    inspection->steps = (__typeof__(inspection->steps)){0};
}

void job_begin_inspection(struct job *job) {
    const pw_job_options *options = &job->options;
    const pw_device_info *device = pw_device_get_info(job->device);
    bool can_inspect = device->features & PW_FEATURE_DRAW_INSPECTION;
    const char *needed = options->explained_pixel  ? "explaining a pixel"
                         : options->lists_counters ? "counting each draw"
                         : options->report         ? "a report"
                                                   : NULL;
    if (needed && !can_inspect) {
        job_fail_unsupported(job, NULL, "%s needs the CPU device: %s cannot inspect draws", needed,
                             device->name);
    }
    if (!needed && !options->coverage && !(options->output_folder && can_inspect)) {
        return;
    }
    struct job_inspection *inspection = ARENA_NEW(job->arena, struct job_inspection);
    inspection->inspects_draws = needed || (options->output_folder && can_inspect);
    job->inspection = job_register(job, &job->lasting, NULL, inspection, release);
    if (options->report) {
        job_report_begin(job);
    }
}

void job_inspect_loaded_step(struct job *job, const struct job_step *step) {
    if (job->inspection) {
        job->inspection->passes_left += step->type == &job_render_step;
    }
}

void job_inspect_step(struct job *job, struct job_step *step, pw_command_buffer *commands) {
    struct job_inspection *inspection = job->inspection;
    if (inspection) {
        ARRAY_PUSH(&inspection->arena, &inspection->steps,
                   {step, pw_command_buffer_pass_count(commands)});
    }
}

void job_inspect_pass(struct job *job, const pw_render_pass_descriptor *descriptor) {
    if (job->inspection && !job->is_timing) {
        struct job_inspection *inspection = job->inspection;
        ARRAY_LAST(&inspection->steps).render =
            arena_copy(&inspection->arena, descriptor, sizeof *descriptor);
    }
}

void job_inspect_draw(struct job *job, const struct job_node *place) {
    struct job_inspection *inspection = job->inspection;
    if (inspection && inspection->inspects_draws && !job->is_timing) {
        ARRAY_PUSH(&inspection->arena, &ARRAY_LAST(&inspection->steps).draws,
                   {place, .history.arena = &inspection->arena});
    }
}

// ---- Handlers

// What one handler was given.
struct handler_call {
    struct job_inspection *inspection;
    struct job_inspected_step *step;
    struct job_inspected_draw *draw;
    const void *argument;
};

static struct job_inspected_step *find_step(const struct job_inspection *inspection,
                                            uint32_t pass) {
    uint32_t low = 0;
    for (uint32_t high = inspection->steps.count; high - low > 1;) {
        uint32_t middle = (low + high) / 2;
        *(inspection->steps.items[middle].first_pass <= pass ? &low : &high) = middle;
    }
    return &inspection->steps.items[low];
}

static void handle(struct job_inspection *inspection, void (*keep)(void *), uint32_t pass,
                   uint32_t draw, const void *argument) {
    HOST_CALL();
    struct job_inspected_step *step = find_step(inspection, pass);
    struct handler_call call = {
        inspection, step, draw < step->draws.count ? &step->draws.items[draw] : NULL, argument};
    if (step->render && (call.draw || draw == PW_NO_DRAW)) {
        inspection->is_out_of_memory |= !memory_guard(keep, &call);
    }
}

static void keep_statistics(void *context) {
    const struct handler_call *call = context;
    const pw_draw_statistics *statistics = call->argument;
    struct arena *arena = &call->inspection->arena;
    call->draw->vertex_function = arena_format(arena, "%s", statistics->vertex_function);
    call->draw->fragment_function = arena_format(arena, "%s", statistics->fragment_function);
    memcpy(call->draw->counters, statistics->counters, sizeof statistics->counters);
}

static void keep_event(void *context) {
    const struct handler_call *call = context;
    call->step->has_pixel = true;
    job_append_event(&call->draw->history, call->argument, call->draw->place);
}

static void keep_layout(struct arena *arena, struct job_inspected_draw *draw,
                        const pw_primitive *primitive) {
    pw_stage_values values = primitive->vertices[0];
    pw_stage_value *items = arena_copy(arena, values.items, values.count * sizeof *items);
    for (uint32_t i = 0; i < values.count; i++) {
        items[i].name = arena_format(arena, "%s", items[i].name);
    }
    draw->vertex_layout = (pw_stage_values){items, values.count};
    draw->corner_count = primitive->vertex_count;
}

static void keep_primitive(void *context) {
    const struct handler_call *call = context;
    const pw_primitive *primitive = call->argument;
    struct arena *arena = &call->inspection->arena;
    if (call->draw->corner_count == 0) {
        keep_layout(arena, call->draw, primitive);
    }
    struct text row = {.arena = arena};
    text_format(&row, "%u %u %u", primitive->instance, primitive->id, primitive->outcome);
    for (uint32_t corner = 0; corner < primitive->vertex_count; corner++) {
        text_format(&row, " %u", primitive->vertex_ids[corner]);
        pw_stage_values values = primitive->vertices[corner];
        for (const pw_stage_value *value = values.items; value < values.items + values.count;
             value++) {
            for (uint32_t i = 0; i < value->component_count; i++) {
                text_append(&row, " ");
                job_append_number(&row, value->type, value->components[i]);
            }
        }
    }
    ARRAY_PUSH(arena, &call->draw->primitives,
               {primitive->instance, primitive->id, text_string(&row)});
}

static void keep_patch(void *context) {
    const struct handler_call *call = context;
    job_pictures_add(&call->step->pictures, call->argument);
}

static void on_draw(const pw_draw_statistics *draw, void *context) {
    handle(context, keep_statistics, draw->pass, draw->draw, draw);
}

static void on_event(const pw_pixel_event *event, void *context) {
    handle(context, keep_event, event->pass, event->draw, event);
}

static void on_primitive(const pw_primitive *primitive, void *context) {
    handle(context, keep_primitive, primitive->pass, primitive->draw, primitive);
}

static void on_patch(const pw_attachment_patch *patch, void *context) {
    handle(context, keep_patch, patch->pass, patch->draw, patch);
}

// Returns how many draws there are.
static uint32_t make_counters(struct job *job) {
    uint32_t total = 0;
    ARRAY_FOR_EACH(inspected, &job->inspection->steps) {
        struct job_step *step = inspected->step;
        step->draw_count = inspected->draws.count;
        step->draw_counters =
            arena_allocate(job->arena, step->draw_count, sizeof *step->draw_counters);
        for (uint32_t i = 0; i < step->draw_count; i++) {
            inspected->draws.items[i].counters = step->draw_counters[i];
        }
        total += step->draw_count;
    }
    return total;
}

void job_inspect_commands(struct job *job, pw_command_buffer *commands) {
    if (!job->inspection || !job->inspection->inspects_draws) {
        return;
    }
    const pw_job_options *options = &job->options;
    uint32_t draw_count = make_counters(job);
    pw_inspection asked = {job->inspection, on_draw};
    if (options->explained_pixel) {
        asked.pixel_handler = on_event;
        asked.pixel = *options->explained_pixel;
    }
    if (options->report) {
        asked.patch_handler = on_patch;
        asked.primitive_handler = on_primitive;
        asked.primitive_limit = job_report_primitive_limit(job, draw_count);
    }
    job_check(job, NULL, pw_command_buffer_inspect(commands, &asked, &job->api_error));
}

// ---- Results

static void tell_step(struct job *job, const struct job_inspected_step *inspected) {
    const pw_origin *pixel = job->options.explained_pixel;
    struct text text = {.arena = &job->inspection->arena};
    ptrdiff_t number = inspected->step - job->steps;
    if (pixel && inspected->has_pixel) {
        text_format(&text, "step %td (render), pixel (%u, %u)", number, pixel->x, pixel->y);
        text_format(&text, pixel->z ? " of layer %u:\n" : ":\n", pixel->z);
        job_append_history(&text, inspected);
        job->inspection->has_met_pixel = true;
    }
    if (job->options.lists_counters && inspected->draws.count > 0) {
        text_format(&text, "step %td (render):\n", number);
        job_append_counters(&text, inspected);
    }
    job_emit(job, PW_JOB_MESSAGE_OUTPUT, text_string(&text));
}

void job_hear_inspection(struct job *job, pw_command_buffer *commands) {
    struct job_inspection *inspection = job->inspection;
    if (!inspection) {
        return;
    }
    pw_job_report *report = job->options.report;
    pw_coverage *coverages[] = {job->options.coverage, report ? job_report_coverage(report) : NULL};
    for (size_t i = 0; i < COUNT_OF(coverages); i++) {
        inspection->is_out_of_memory |=
            coverages[i] && !pw_coverage_add_commands(coverages[i], commands, NULL);
    }
    if (inspection->is_out_of_memory) {
        memory_exhausted();
    }
    ARRAY_FOR_EACH(inspected, &inspection->steps) {
        tell_step(job, inspected);
        if (report) {
            bool is_last = inspected == &ARRAY_LAST(&inspection->steps);
            job_report_step(job, inspected, commands,
                            is_last ? UINT32_MAX : inspected[1].first_pass);
        }
    }
    release(inspection);
}

void job_tell_of_unmet_pixel(struct job *job) {
    const pw_origin *pixel = job->options.explained_pixel;
    if (pixel && !job->inspection->has_met_pixel) {
        job_emit(job, PW_JOB_MESSAGE_OUTPUT,
                 arena_format(job->arena,
                              "no draw ran in a pass that has pixel (%u, %u) of layer %u\n",
                              pixel->x, pixel->y, pixel->z));
    }
}

static void add_library(struct job *job, pw_coverage *coverage) {
    pw_error error;
    ARRAY_FOR_EACH(library, &job->libraries) {
        if (coverage && !pw_coverage_add_library(coverage, *library, &error)) {
            job_record_error(job, NULL, &error);
        }
    }
}

void job_end_inspection(struct job *job) {
    const pw_job_options *options = &job->options;
    if (!job->inspection) {
        return;
    }
    add_library(job, options->coverage);
    if (options->report) {
        add_library(job, job_report_coverage(options->report));
        job_report_end(job);
    }
}
