// Turns what jobs did into the records of the report's page. page/data.js reads them.
#include "base/error.h"
#include "base/formats/pixel_format.h"
#include "base/memory.h"
#include "job/inspect/coverage.h"
#include "job/inspect/inspect.h"
#include "job/inspect/page.h"
#include <stdlib.h>
#include <string.h>

enum {
    LONGEST_TEXT = 512 << 10,  // Of one log, trace, history or message.
    LARGEST_SOURCE = 2 << 20,  // Of a job or a shader.
    BYTES_FOR_PRIMITIVE = 300, // Roughly.
    MOST_PRIMITIVES = 1 << 14, // Of one draw.
};

struct pw_job_report {
    struct job_page page;
    pw_coverage *coverage;
    struct map sources; // Those that the page has, by name.
    uint32_t job_count;
};

pw_job_report *pw_job_report_create(pw_error *error) {
    pw_job_report *report = memory_allocate(1, sizeof *report);
    if (!report) {
        error_out_of_memory(error);
        return NULL;
    }
    report->coverage = pw_coverage_create(error);
    if (!report->coverage) {
        memory_free(report);
        return NULL;
    }
    return report;
}

void pw_job_report_destroy(pw_job_report *report) {
    if (report) {
        pw_coverage_destroy(report->coverage);
        job_page_release(&report->page);
        memory_free(report);
    }
}

pw_coverage *job_report_coverage(pw_job_report *report) {
    return report->coverage;
}

// Few passes use their whole allowance, so each gets up to twice an even share of the room. The
// last gets half of what is left, since other jobs may follow.
static size_t room_for_pass(const struct job *job, enum job_page_part part) {
    return 2 * job_page_room(&job->options.report->page, part) / (job->inspection->passes_left + 3);
}

uint32_t job_report_primitive_limit(const struct job *job, uint32_t draw_count) {
    size_t room = room_for_pass(job, JOB_PAGE_VERTICES) / BYTES_FOR_PRIMITIVE;
    return (uint32_t)CLAMP(room / MAXIMUM(draw_count, 1U), (size_t)2, (size_t)MOST_PRIMITIVES);
}

static json_t *text_of(const char *string) {
    return job_page_text(string ? string : "", string ? strlen(string) : 0);
}

static json_t *file_name_of(struct job *job, const char *path) {
    return text_of(coverage_file_name(job->options.report->coverage, path));
}

// Each record says which job it is of, and which step, or -1.
static void add(struct job *job, enum job_page_part part, const struct job_step *step,
                json_t *record) {
    pw_job_report *report = job->options.report;
    if (json_object_set_new(record, "job", json_integer(report->job_count - 1)) != 0 ||
        json_object_set_new(record, "step", json_integer(step ? step - job->steps : -1)) != 0) {
        json_decref(record);
        memory_exhausted();
    }
    job_page_add(&report->page, part, record);
}

// Takes the reference to `item`. After a failure the list is NULL, so building the record that
// holds it fails too.
static void append(json_t **list, json_t *item) {
    if (json_array_append_new(*list, item) != 0) {
        json_decref(*list);
        *list = NULL;
    }
}

// ---- Texts and sources

static void add_text(struct job *job, const struct job_step *step, const char *kind,
                     const char *text) {
    size_t length = strlen(text);
    if (length > 0) {
        add(job, JOB_PAGE_TEXTS, step,
            json_pack("{ss so sb}", "kind", kind, "text",
                      job_page_text(text, MINIMUM(length, (size_t)LONGEST_TEXT)), "isCut",
                      length > LONGEST_TEXT));
    }
}

void job_report_message(struct job *job, const char *text) {
    if (job->inspection && job->options.report) {
        text_append(&job->inspection->messages, text);
    }
}

void job_report_source(struct job *job, const char *name, const char *text, size_t length) {
    pw_job_report *report = job->options.report;
    if (!job->inspection || !report || memchr(text, '\0', length)) {
        return;
    }
    name = coverage_file_name(report->coverage, name);
    struct map_entry *entry = map_insert(&report->page.arena, &report->sources, name, strlen(name));
    if (!entry->value) {
        entry->value = report;
        add(job, JOB_PAGE_SOURCES, NULL,
            json_pack("{so so sb}", "file", text_of(name), "text",
                      job_page_text(text, MINIMUM(length, (size_t)LARGEST_SOURCE)), "isCut",
                      length > LARGEST_SOURCE));
    }
}

// Adds only the files that the compiler has read, since a `#line` directive can name any file.
static void add_library_sources(struct job *job, const pw_library *library) {
    pw_source stored = pw_library_stored_source(library, 0);
    bool is_stored = stored.path != NULL;
    for (size_t i = 1; stored.path; stored = pw_library_stored_source(library, i++)) {
        job_report_source(job, stored.path, stored.text, stored.length);
    }
    for (size_t i = 0; !is_stored && pw_library_file(library, i); i++) {
        const char *path = pw_library_file(library, i);
        size_t length = 0;
        char *text = file_is_regular(path) ? file_read(path, JOB_FILE_LIMIT, &length, NULL) : NULL;
        if (text) {
            job_register(job, &job->scratch, NULL, text, memory_free);
            job_report_source(job, path, text, length);
            job_scope_end(&job->scratch);
        }
    }
}

static void add_sources(struct job *job) {
    if (job->text) {
        job_report_source(job, job->path, job->text, job->text_length);
    }
    ARRAY_FOR_EACH(library, &job->libraries) {
        add_library_sources(job, *library);
    }
}

// ---- Draws

static void add_draw(struct job *job, const struct job_inspected_step *inspected, uint32_t index) {
    const struct job_inspected_draw *draw = &inspected->draws.items[index];
    json_t *counters = json_array();
    for (size_t i = 0; i < JOB_DRAW_COUNTER_COUNT; i++) {
        append(&counters, json_integer((json_int_t)draw->counters[job_draw_counters[i]]));
    }
    add(job, JOB_PAGE_DRAWS, inspected->step,
        json_pack("{si si so so so}", "draw", index, "line", draw->place->line, "vertex",
                  text_of(draw->vertex_function), "fragment", text_of(draw->fragment_function),
                  "counters", counters));
}

static int compare_primitives(const void *left, const void *right) {
    const struct job_primitive *a = left;
    const struct job_primitive *b = right;
    uint64_t first = (uint64_t)a->instance << 32 | a->id;
    uint64_t second = (uint64_t)b->instance << 32 | b->id;
    return (first > second) - (first < second);
}

static void add_vertices(struct job *job, const struct job_inspected_step *inspected,
                         uint32_t index) {
    struct job_inspected_draw *draw = &inspected->draws.items[index];
    qsort(draw->primitives.items, draw->primitives.count, sizeof(struct job_primitive),
          compare_primitives);
    json_t *rows = json_array();
    ARRAY_FOR_EACH(primitive, &draw->primitives) {
        append(&rows, json_string(primitive->row));
    }
    json_t *layout = json_array();
    for (uint32_t i = 0; i < draw->vertex_layout.count; i++) {
        const pw_stage_value *value = &draw->vertex_layout.items[i];
        append(&layout, json_pack("[oi]", text_of(value->name), value->component_count));
    }
    add(job, JOB_PAGE_VERTICES, inspected->step,
        json_pack("{si si so so}", "draw", index, "corners", draw->corner_count, "layout", layout,
                  "rows", rows));
}

// ---- Pictures

static json_t *describe_format(pw_pixel_format name) {
    static const char *const encodings[] = {
        [CHANNEL_UNORM] = "unorm",
        [CHANNEL_SNORM] = "snorm",
        [CHANNEL_UINT] = "uint",
        [CHANNEL_SINT] = "sint",
        [CHANNEL_FLOAT] = "float",
        [CHANNEL_SMALL_FLOAT] = "smallFloat",
        [CHANNEL_SHARED_EXPONENT] = "sharedExponent",
        [CHANNEL_EXTENDED_RANGE] = "extendedRange",
    };
    const struct pixel_format *format = pixel_format_get(name);
    json_t *channels = json_array();
    for (size_t i = 0; i < COUNT_OF(format->channels); i++) {
        append(&channels, json_pack("[ii]", format->channels[i].offset, format->channels[i].bits));
    }
    return json_pack("{si ss sb so}", "size", format->size, "encoding", encodings[format->encoding],
                     "isSrgb", format->is_srgb, "channels", channels);
}

static const pw_texture *texture_of(const pw_render_pass_descriptor *pass, uint32_t index) {
    return index < PW_MAX_COLOR_ATTACHMENTS ? pass->color_attachments[index].texture
           : index == PW_PATCH_DEPTH        ? pass->depth_attachment.texture
           : index == PW_PATCH_STENCIL      ? pass->stencil_attachment.texture
                                            : NULL;
}

static json_t *describe_attachments(const struct job_inspected_step *inspected) {
    json_t *attachments = json_array();
    for (uint32_t i = 0; i < JOB_PICTURE_KINDS; i++) {
        pw_pixel_format format = inspected->pictures.formats[i];
        const pw_texture *texture = texture_of(inspected->render, i);
        if (format != PW_PIXEL_FORMAT_INVALID) {
            pw_pixel_format own =
                texture ? pw_texture_get_descriptor(texture)->pixel_format : format;
            append(&attachments, json_pack("{si so ss so}", "index", i, "name",
                                           text_of(texture ? pw_label(texture) : ""), "pixelFormat",
                                           pw_enum_name(PW_ENUM_PIXEL_FORMAT, own), "format",
                                           describe_format(format)));
        }
    }
    return attachments;
}

static void add_pictures(struct job *job, struct job_inspected_step *inspected) {
    struct job_page *page = &job->options.report->page;
    struct job_pictures *pictures = &inspected->pictures;
    // Base 64 takes four characters for three bytes.
    size_t size = job_pictures_pack(pictures, room_for_pass(job, JOB_PAGE_PICTURES) / 4 * 3);
    if (size == 0) {
        page->parts[JOB_PAGE_PICTURES].omitted_count++;
        return;
    }
    add(job, JOB_PAGE_PICTURES, inspected->step,
        json_pack("{si si si si si so so}", "width", pictures->width, "height", pictures->height,
                  "stride", 1 << pictures->step_bits, "layers", pictures->layer_count, "samples",
                  pictures->sample_count, "attachments", describe_attachments(inspected), "packed",
                  job_page_base64(pictures->packed, size)));
}

// ---- Steps and jobs

static void add_reports(struct job *job, const struct job_inspected_step *inspected,
                        pw_command_buffer *commands, uint32_t end_pass) {
    for (uint32_t i = 0; i < pw_command_buffer_report_count(commands); i++) {
        const pw_shader_report *found = pw_command_buffer_report(commands, i);
        if (found->pass >= inspected->first_pass && found->pass < end_pass) {
            const char *file = coverage_file_name(job->options.report->coverage, found->file);
            add(job, JOB_PAGE_STEPS, inspected->step,
                json_pack("{ss sb ss so si sI so}", "kind", "report", "isError", found->is_error,
                          "rule", found->rule, "file", text_of(file), "line", found->line, "count",
                          (json_int_t)found->count, "message", text_of(found->message)));
        }
    }
}

void job_report_step(struct job *job, struct job_inspected_step *inspected,
                     pw_command_buffer *commands, uint32_t end_pass) {
    struct job_step *step = inspected->step;
    add_reports(job, inspected, commands, end_pass);
    if (inspected->first_pass == 0 && end_pass > 0) {
        add_text(job, step, "log", pw_command_buffer_log(commands));
        add_text(job, step, "trace", pw_command_buffer_trace(commands));
    }
    if (inspected->has_pixel) {
        struct text history = {.arena = &job->inspection->arena};
        job_append_history(&history, inspected);
        add_text(job, step, "history", text_string(&history));
    }
    for (uint32_t i = 0; i < inspected->draws.count; i++) {
        add_draw(job, inspected, i);
        if (inspected->draws.items[i].primitives.count > 0) {
            add_vertices(job, inspected, i);
        }
    }
    if (inspected->pictures.patches.count > 0) {
        add_pictures(job, inspected);
    }
    job->inspection->passes_left -= inspected->render != NULL;
}

void job_report_begin(struct job *job) {
    job->options.report->job_count++;
    job->inspection->messages.arena = job->arena;
}

static const char *label_of(const struct job_step *step) {
    static const char *const keys[] = {"label",   "function", "buffer",
                                       "texture", "counter",  "report"};
    for (size_t i = 0; i < COUNT_OF(keys); i++) {
        const struct job_node *value = job_find(step->definition, keys[i]);
        if (value && value->kind == JOB_NODE_SCALAR) {
            return value->text;
        }
    }
    return "";
}

static void add_step(struct job *job, const struct job_step *step) {
    json_t *counters = json_array();
    for (uint32_t i = 0; i < PW_MAX_COUNTERS; i++) {
        if (step->counters[i]) {
            append(&counters, json_pack("[sI]", pw_enum_name(PW_ENUM_COUNTER, i),
                                        (json_int_t)step->counters[i]));
        }
    }
    add(job, JOB_PAGE_STEPS, step,
        json_pack("{ss ss so si so}", "kind", "step", "type", step->type->name, "label",
                  text_of(label_of(step)), "line", step->place->line, "counters", counters));
}

void job_report_end(struct job *job) {
    pw_status status = job->failure.status;
    const pw_origin *pixel = job->options.explained_pixel;
    json_t *file = file_name_of(job, job->path);
    add(job, JOB_PAGE_STEPS, NULL,
        json_pack("{ss so ss so}", "kind", "job", "file", file, "verdict",
                  status == PW_STATUS_OK            ? "passed"
                  : status == PW_STATUS_UNSUPPORTED ? "unsupported"
                                                    : "failed",
                  "pixel",
                  pixel ? json_pack("[II]", (json_int_t)pixel->x, (json_int_t)pixel->y)
                        : json_null()));
    for (uint32_t i = 0; i < job->step_count; i++) {
        add_step(job, &job->steps[i]);
    }
    add_text(job, NULL, "messages", text_string(&job->inspection->messages));
    add_sources(job);
}

// ---- Saving

static json_t *list_names(void) {
    json_t *columns = json_array();
    json_t *counters = json_array();
    json_t *outcomes = json_array();
    for (const struct coverage_column *column = coverage_columns; column->name; column++) {
        append(&columns, json_string(column->name));
    }
    for (size_t i = 0; i < JOB_DRAW_COUNTER_COUNT; i++) {
        append(&counters, json_string(pw_enum_name(PW_ENUM_COUNTER, job_draw_counters[i])));
    }
    for (pw_outcome outcome = 0; pw_outcome_name(outcome); outcome++) {
        append(&outcomes, json_string(pw_outcome_name(outcome)));
    }
    return json_pack("{so so so}", "columns", columns, "counters", counters, "outcomes", outcomes);
}

// The first record has the names of the numbers, and each of the rest has a file's lines.
static void add_counts(void *context) {
    pw_job_report *report = context;
    job_page_clear(&report->page, JOB_PAGE_COUNTS);
    job_page_add(&report->page, JOB_PAGE_COUNTS, list_names());
    size_t count = 0;
    const pw_line_counts *line = pw_coverage_lines(report->coverage, &count, NULL);
    if (!line) {
        memory_exhausted();
    }
    for (const pw_line_counts *end = line + count; line < end;) {
        const char *file = line->file;
        json_t *rows = json_array();
        for (; line < end && strcmp(line->file, file) == 0; line++) {
            json_t *row =
                json_pack("[iii]", line->line, line->branch_count, line->taken_branch_count);
            for (const struct coverage_column *column = coverage_columns; column->name; column++) {
                append(&row, json_integer((json_int_t)coverage_count(&line->counts, column)));
            }
            append(&rows, row);
        }
        job_page_add(&report->page, JOB_PAGE_COUNTS,
                     json_pack("{so so}", "file", text_of(file), "lines", rows));
    }
}

bool pw_job_report_save(pw_job_report *report, const char *path, pw_error *error) {
    HOST_CALL();
    return (memory_guard(add_counts, report) || error_out_of_memory(error)) &&
           job_page_save(&report->page, path, error);
}
