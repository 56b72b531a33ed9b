// Compiles a unit for an editor, and gives its diagnostics ranges.
#include "msl/query/analysis.h"

#include <limits.h>
#include <stdlib.h>

static const struct embedded_file *find_file(struct msl_editor *editor, const char *path) {
    const struct msl_file_provider *provider = &((struct msl_analysis *)editor)->provider;
    return provider->find_file(provider->context, path);
}

static bool is_cancelled(struct msl_editor *editor) {
    const struct msl_file_provider *provider = &((struct msl_analysis *)editor)->provider;
    return provider->is_cancelled(provider->context);
}

struct msl_analysis msl_begin_analysis(const struct msl_query_unit *unit) {
    return (struct msl_analysis){{find_file, is_cancelled, .is_draft = unit->is_draft},
                                 unit->provider};
}

static void list_files(void *context) {
    struct msl_analysis *analysis = context;
    struct arena *arena = &analysis->library->arena;
    ARRAY_FOR_EACH(source, &analysis->library->sources.files) {
        const char *path = (*source)->path;
        char resolved[PATH_MAX];
        if (!(*source)->is_system && strcmp(path, "<command line>") != 0) {
            path = realpath(path, resolved) ? arena_format(arena, "%s", resolved) : path;
            ARRAY_PUSH(arena, &analysis->files, {*source, path});
        }
    }
}

struct msl_analysis *msl_analyze(const struct msl_query_unit *unit) {
    struct msl_analysis *analysis = memory_allocate(1, sizeof *analysis);
    if (!analysis) {
        return NULL;
    }
    *analysis = msl_begin_analysis(unit);
    analysis->library =
        msl_library_create_for_editor(unit->path, &unit->options, &analysis->editor);
    if (!analysis->library || !memory_guard(list_files, analysis)) {
        msl_analysis_destroy(analysis);
        return NULL;
    }
    analysis->checker = analysis->library->program.units.items[0]->checker;
    return analysis;
}

void msl_analysis_destroy(struct msl_analysis *analysis) {
    if (analysis) {
        msl_library_destroy(analysis->library);
        memory_free(analysis);
    }
}

const char *msl_analysis_file(const struct msl_analysis *analysis, size_t index) {
    return index < analysis->files.count ? analysis->files.items[index].path : NULL;
}

bool msl_analysis_is_partial(const struct msl_analysis *analysis) {
    return analysis->editor.is_partial;
}

bool msl_analysis_has_errors(const struct msl_analysis *analysis) {
    return analysis->library->diagnostics.error_count > 0;
}

struct user_file *msl_file_at_path(const struct msl_analysis *analysis, const char *path) {
    ARRAY_FOR_EACH(file, &analysis->files) {
        if (strcmp(file->path, path) == 0) {
            return file;
        }
    }
    return NULL;
}

struct user_file *msl_file_of_source(const struct msl_analysis *analysis,
                                     const struct source_file *source) {
    ARRAY_FOR_EACH(file, &analysis->files) {
        if (file->source == source) {
            return file;
        }
    }
    return NULL;
}

const written_tokens *msl_file_tokens(struct msl_analysis *analysis, struct user_file *file) {
    if (file->tokens.count == 0) {
        file->tokens = msl_scan_tokens(analysis->checker->identifiers, file->source->text);
    }
    return &file->tokens;
}

struct user_file *msl_scanned_file(struct msl_analysis *analysis,
                                   const struct source_file *source) {
    struct user_file *file = msl_file_of_source(analysis, source);
    file = file ? file : map_get_pointer(&analysis->library_files, source);
    if (!file) {
        struct arena *arena = &analysis->library->arena;
        file = arena_copy(arena, &(struct user_file){source, source->path}, sizeof *file);
        map_set_pointer(arena, &analysis->library_files, source, file);
    }
    msl_file_tokens(analysis, file);
    return file;
}

struct msl_range msl_token_range(const struct user_file *file, const struct written_token *token) {
    return (struct msl_range){file->path, file->source, token->start, token->end};
}

struct msl_range msl_range_at(struct msl_analysis *analysis, struct source_position position) {
    struct user_file *file = msl_file_of_source(analysis, position.file);
    if (!file) {
        return (struct msl_range){0};
    }
    uint32_t offset = msl_offset_of(position);
    const written_tokens *tokens = msl_file_tokens(analysis, file);
    const struct written_token *token = msl_token_at(tokens, offset);
    if (!token) {
        return (struct msl_range){file->path, file->source, offset, offset};
    }
    struct msl_range range = msl_token_range(file, token);
    while (token->is_in_include && token < &ARRAY_LAST(tokens) && !token[1].starts_line) {
        range.end = (++token)->end;
    }
    return range;
}

static struct msl_range range_of(struct msl_analysis *analysis, source_location location) {
    return msl_range_at(analysis, source_resolve(&analysis->library->sources, location));
}

// The last note in the main file is the outermost instantiation.
static struct msl_range find_cause(struct msl_analysis *analysis,
                                   const struct msl_problem *problem) {
    struct msl_range cause = problem->range;
    while (cause.path && cause.file->included_at) {
        cause = range_of(analysis, cause.file->included_at);
    }
    ARRAY_FOR_EACH(note, &problem->notes) {
        cause = note->range.path && !note->range.file->included_at ? note->range : cause;
    }
    return cause;
}

msl_problems msl_query_problems(struct msl_analysis *analysis, struct arena *arena) {
    msl_problems problems = {0};
    ARRAY_FOR_EACH(item, &analysis->library->diagnostics.items) {
        struct msl_range range = range_of(analysis, item->location);
        if (item->severity != DIAGNOSTIC_NOTE) {
            ARRAY_PUSH(arena, &problems, {item->severity, range, .message = item->message});
        } else if (problems.count > 0) {
            struct msl_problem *problem = &ARRAY_LAST(&problems);
            ARRAY_PUSH(arena, &problem->notes, {range, item->message});
            problem->range = problem->range.path ? problem->range : range;
        }
    }
    ARRAY_FOR_EACH(problem, &problems) {
        if (problem->range.path && problem->range.file->included_at) {
            problem->cause = find_cause(analysis, problem);
        }
    }
    return problems;
}

const char *msl_query_included_file(struct msl_analysis *analysis, const char *path,
                                    uint32_t offset) {
    const struct user_file *includer = msl_file_at_path(analysis, path);
    ARRAY_FOR_EACH(file, &analysis->files) {
        struct msl_range name = range_of(analysis, file->source->included_at);
        if (includer && name.file == includer->source && name.start <= offset &&
            offset <= name.end) {
            return file->path;
        }
    }
    return NULL;
}
