// Compiles a job's shaders.
#include "job/library.h"

#include "base/memory.h"
#include "job/files.h"
#include "job/inspect/inspect.h"
#include <string.h>

struct diagnostic_event {
    struct job *job;
    const pw_diagnostic *diagnostic;
};

static void pass_on(void *context) {
    static const pw_job_message_kind kinds[] = {[PW_SEVERITY_NOTE] = PW_JOB_MESSAGE_NOTE,
                                                [PW_SEVERITY_WARNING] = PW_JOB_MESSAGE_WARNING,
                                                [PW_SEVERITY_UNSUPPORTED] = PW_JOB_MESSAGE_ERROR,
                                                [PW_SEVERITY_ERROR] = PW_JOB_MESSAGE_ERROR};
    const struct diagnostic_event *event = context;
    pw_job_message_kind kind = kinds[event->diagnostic->severity];
    job_emit(event->job, kind, event->diagnostic->text);
    event->job->has_compiler_errors |= kind == PW_JOB_MESSAGE_ERROR;
}

// Running out of memory must not jump through the compiler, which is the caller here.
static void on_diagnostic(const pw_diagnostic *diagnostic, void *job) {
    memory_guard(pass_on, &(struct diagnostic_event){job, diagnostic});
}

// The indentation of the first line with any text, after the line with that number.
static int indentation_after(const struct job *job, uint32_t number) {
    uint32_t line = 1;
    int spaces = 0;
    for (size_t i = 0; i < job->text_length; i++) {
        char character = job->text[i];
        if (character == '\n') {
            line++;
            spaces = 0;
        } else if (character == ' ') {
            spaces++;
        } else if (line > number && character != '\r' && character != '\0') {
            break;
        }
    }
    return spaces;
}

// A literal block, moved to its own lines and columns of the job, so that diagnostics point there.
static const char *text_in_place(struct job *job, const struct job_node *node) {
    struct text text = {.arena = job->arena};
    for (uint32_t line = 0; line < node->line; line++) {
        text_append(&text, "\n");
    }
    int indentation = MINIMUM(indentation_after(job, node->line), JOB_DEPTH_LIMIT);
    bool is_continued = false;
    for (const char *line = node->text; *line;) {
        int length = (int)strcspn(line, "\n");
        text_format(&text, "%*s%.*s\n", is_continued ? 0 : indentation, "", length, line);
        is_continued = length > 0 && line[length - 1] == '\\';
        line += length + (line[length] == '\n');
    }
    return text_string(&text);
}

static pw_source inline_source(struct job *job, const struct job_node *source) {
    const char *text = job_read_string(job, source);
    if (source->is_literal_block) {
        return (pw_source){job->path, text_in_place(job, source)};
    }
    const char *name = arena_format(job->arena, "%s(source)", job->path);
    job_report_source(job, name, text, strlen(text));
    return (pw_source){name, text};
}

struct header_search {
    struct input_set *inputs;
    const char *path;
    bool is_out_of_memory;
};

static void add_header(void *context) {
    const struct header_search *search = context;
    input_set_add(search->inputs, search->path);
}

static void on_header(const char *path, uint32_t depth, void *context) {
    (void)depth;
    struct header_search *search = context;
    search->path = path;
    search->is_out_of_memory |= !memory_guard(add_header, search);
}

// A shader with a mistake leaves no library to ask for its headers, but they are still inputs.
static void note_headers(struct job *job, const pw_library_descriptor *failed) {
    struct header_search search = {&job->inputs->read};
    for (size_t i = 0; i < failed->source_count; i++) {
        const pw_library_descriptor one = {NULL, &failed->sources[i], 1, failed->options};
        pw_release(pw_preprocess(&one, on_header, &search, NULL));
    }
    if (search.is_out_of_memory) {
        memory_exhausted();
    }
}

// NULL if there are no sources.
static pw_library *create_library(struct job *job, const struct job_node *library,
                                  const struct job_node *source) {
    pw_library_descriptor descriptor = {
        .options = job->compile_options,
        .diagnostic_handler = on_diagnostic,
        .diagnostic_context = job,
        .colors_diagnostics = job->options.colors_messages,
    };
    struct file_list files = {0};
    for (uint32_t i = 0; i < job_item_count(library); i++) {
        const struct job_node *item = job_item(library, i);
        job_check(job, item,
                  file_list_add(job->arena, &files, job_path(job, item), JOB_WORDS(".metal"),
                                &job->api_error));
    }
    pw_source *sources = ARENA_ARRAY(job->arena, pw_source, files.count + 1);
    ARRAY_FOR_EACH(path, &files) {
        sources[descriptor.source_count++].path = *path;
        input_set_add(&job->inputs->read, *path);
    }
    if (source) {
        sources[descriptor.source_count++] = inline_source(job, source);
    }
    descriptor.sources = sources;
    if (descriptor.source_count == 0) {
        return NULL;
    }
    pw_library *created = pw_library_create(&descriptor, &job->api_error);
    if (!created) {
        note_headers(job, &descriptor);
    }
    ARRAY_PUSH(job->arena, &job->libraries, job_keep(job, library ? library : source, created));
    for (size_t i = 0; pw_library_file(created, i); i++) {
        input_set_add(&job->inputs->read, pw_library_file(created, i));
    }
    return created;
}

void job_load_library(struct job *job, const struct job_node *library,
                      const struct job_node *source, const struct job_node *options) {
    job->compile_options = job_read_compile_options(job, options);
    job->library = create_library(job, library, source);
}

void job_require_library(struct job *job, const struct job_node *name) {
    if (!job->library) {
        job_fail(job, name, "'%s' is needed here, but the job has no 'library' or 'source'",
                 name->text);
    }
}

const pw_type *job_find_type(struct job *job, const struct job_node *name) {
    const char *text = job_read_string(job, name);
    job_require_library(job, name);
    const pw_type *type = pw_library_reflect_type(job->library, text, &job->api_error);
    job_check(job, name, type != NULL);
    return type;
}

pw_library *job_find_library(struct job *job, const struct job_node *node) {
    const char *path = job_read_string(job, node);
    void **library = job_shared_object(job, "library", path, strlen(path));
    if (!*library) {
        *library = create_library(job, node, NULL);
    }
    if (!*library) {
        job_fail(job, node, "there is no shader in '%s'", path);
    }
    return *library;
}
