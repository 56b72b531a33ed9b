// Creates a library: preprocesses, parses and checks each file, and links them.
#include "base/error.h"
#include "base/memory.h"
#include "msl/driver/library.h"
#include "msl/lower/lower.h"
#include "msl/parse/standard_library.h"
#include <string.h>

struct creation {
    const struct msl_source *sources;
    size_t source_count;
    struct msl_options options;
    struct msl_transcript *transcript; // If set, the one source is only preprocessed.
    const struct msl_precompiled *precompiled;
    struct arena *scratch;
    struct msl_editor *editor; // May be NULL.
};

static void copy_strings(struct arena *arena, msl_strings *copy, const char *const *strings,
                         size_t count) {
    for (size_t i = 0; i < count; i++) {
        ARRAY_PUSH(arena, copy, arena_copy_string(arena, strings[i], strlen(strings[i])));
    }
}

// A snapshot's warnings were reported, or turned off, when it was made. Only #warning is repeated.
static struct msl_options options_of(const struct msl_snapshot *snapshot) {
    static const char *const quiet[] = {"no-everything", "no-mtl-shader-return-type",
                                        "no-c++11-narrowing", "#warnings"};
    return (struct msl_options){
        .definitions = snapshot->definitions.items,
        .definition_count = snapshot->definitions.count,
        .forced_includes = snapshot->forced_includes.items,
        .forced_include_count = snapshot->forced_includes.count,
        .language_version =
            snapshot->language_version == MSL_DEFAULT_VERSION ? 0 : snapshot->language_version,
        .targets_ios = snapshot->targets_ios,
        .warning_options = quiet,
        .warning_option_count = COUNT_OF(quiet),
        .precise_math = snapshot->precise_math,
        .rounds_texture_writes_to_even = snapshot->rounds_texture_writes_to_even};
}

// The version is spelled out, since the default of a later release will be another.
static struct msl_snapshot *begin_snapshot(struct msl_library *library,
                                           const struct msl_options *options) {
    struct msl_snapshot snapshot = {
        .language_version =
            options->language_version ? options->language_version : MSL_DEFAULT_VERSION,
        .targets_ios = options->targets_ios,
        .precise_math = options->precise_math,
        .rounds_texture_writes_to_even = options->rounds_texture_writes_to_even,
    };
    copy_strings(&library->arena, &snapshot.definitions, options->definitions,
                 options->definition_count);
    copy_strings(&library->arena, &snapshot.forced_includes, options->forced_includes,
                 options->forced_include_count);
    ARRAY_PUSH(&library->arena, &library->snapshots, snapshot);
    return &ARRAY_LAST(&library->snapshots);
}

static struct msl_options options_for(const struct msl_source *source,
                                      const struct creation *creation) {
    return source->snapshot ? options_of(source->snapshot) : creation->options;
}

static struct msl_dialect *choose_dialect(struct msl_library *library, struct msl_options options) {
    struct msl_dialect *dialect =
        msl_new_dialect(&library->arena, &library->diagnostics,
                        (struct language_standard){options.language_version, options.targets_ios});
    dialect->hides_warnings = options.hides_warnings;
    for (size_t i = 0; i < options.warning_option_count; i++) {
        msl_apply_warning_option(&dialect->initial_warnings, options.warning_options[i]);
    }
    dialect->current_warnings = dialect->initial_warnings;
    return dialect;
}

static msl_tokens preprocess(struct msl_library *library, struct msl_identifiers *identifiers,
                             struct msl_dialect *dialect, const struct msl_source *source,
                             const struct creation *creation) {
    struct msl_options options = options_for(source, creation);
    // Code is inlined across files, and precise maths is right for a file that allows fast maths.
    library->is_fast_math &= !options.precise_math;
    struct msl_preprocess_options preprocess_options = {
        .path = source->path,
        .text = source->text,
        .text_size = source->length,
        .include_directories = options.include_folders,
        .include_directory_count = options.include_folder_count,
        .definitions = options.definitions,
        .definition_count = options.definition_count,
        .forced_includes = options.forced_includes,
        .forced_include_count = options.forced_include_count,
        .implicit_header = MSL_IMPLICIT_HEADER,
        .replayed = source->snapshot,
        .recorded = begin_snapshot(library, &options),
        .transcript = creation->transcript,
        .precompiled = &creation->precompiled->headers,
        .scratch = creation->scratch,
        .dialect = dialect,
        .is_fast_math = !options.precise_math,
        .rounds_texture_writes_to_even = options.rounds_texture_writes_to_even,
    };
    return msl_preprocess(&preprocess_options, &library->sources, identifiers,
                          &library->diagnostics);
}

static void compile_source(struct msl_library *library, struct msl_identifiers *identifiers,
                           const struct msl_source *source, const struct creation *creation) {
    struct diagnostics *diagnostics = &library->diagnostics;
    uint32_t faults = diagnostics_count_unrepaired(diagnostics);
    diagnostics->add_context = NULL;
    struct msl_dialect *dialect = choose_dialect(library, options_for(source, creation));
    dialect->editor = creation->editor;
    msl_tokens tokens = preprocess(library, identifiers, dialect, source, creation);
    arena_release(creation->scratch);
    struct parser *parser = msl_parser_create(identifiers, dialect, creation->precompiled->parser);
    syntax_declarations syntax = msl_parse(parser, tokens);
    if (diagnostics_count_unrepaired(diagnostics) == faults || creation->editor) {
        ARRAY_PUSH(
            &library->arena, &library->program.units,
            msl_check_unit(&library->arena, dialect, identifiers, &msl_evaluator, parser, syntax));
        ARRAY_LAST(&library->program.units)->is_imported = source->is_imported;
        ARRAY_LAST(&library->program.units)->syntax = syntax;
    }
}

// What is not a template or inline is compiled whether or not it is used, as on a Mac.
static void check_external_functions(struct msl_program *program) {
    ARRAY_FOR_EACH(unit, &program->units) {
        for (uint32_t i = 0; i < (*unit)->functions.count; i++) {
            struct msl_function *function = (*unit)->functions.items[i];
            if (function->is_external && function->has_definition &&
                !diagnostics_are_full(program->diagnostics)) {
                msl_require_body(program, (*unit)->checker, function);
            }
        }
    }
}

// A library with an unsupported entry point is still good for its others, so those messages wait
// until something needs what they are about.
static void defer_unsupported(struct msl_program *program) {
    struct diagnostics *diagnostics = program->diagnostics;
    uint32_t kept = 0;
    bool defers = false;
    ARRAY_FOR_EACH(item, &diagnostics->items) {
        if (item->severity != DIAGNOSTIC_NOTE) {
            defers = item->severity == DIAGNOSTIC_UNSUPPORTED;
        }
        if (defers) {
            ARRAY_PUSH(program->arena, &program->deferred_faults, *item);
        } else {
            diagnostics->items.items[kept++] = *item;
        }
    }
    diagnostics->items.count = kept;
    diagnostics->unsupported_count = 0;
}

static const struct msl_precompiled *choose_precompiled(const struct creation *creation) {
    for (size_t i = 0; i < creation->source_count; i++) {
        struct msl_options options = options_for(&creation->sources[i], creation);
        if (creation->editor || options.forced_include_count > 0 ||
            msl_may_include(&creation->sources[i])) {
            return msl_precompile(&options, true);
        }
    }
    return msl_precompile(&creation->options, false);
}

static void create(struct msl_request *request) {
    struct creation *creation = request->context;
    struct msl_library *library = request->library;
    creation->precompiled = choose_precompiled(creation);
    creation->scratch = &request->scratch;
    library->sources = source_extend(&library->arena, &creation->precompiled->sources);
    struct msl_identifiers *identifiers =
        msl_identifiers_create(&library->arena, creation->precompiled->identifiers);
    if (creation->transcript) {
        preprocess(library, identifiers,
                   choose_dialect(library, options_for(creation->sources, creation)),
                   creation->sources, creation);
        return;
    }
    for (size_t i = 0; i < creation->source_count; i++) {
        compile_source(library, identifiers, &creation->sources[i], creation);
    }
    ARRAY_FOR_EACH(snapshot, &library->snapshots) {
        ARRAY_FOR_EACH(file, &snapshot->files) {
            ARRAY_PUSH(&library->arena, &library->file_paths, file->name);
        }
    }
    msl_link(&library->program);
    msl_reflect_constants(&library->reflector, &library->program);
    check_external_functions(&library->program);
    if (library->diagnostics.error_count > 0 || creation->editor) {
        msl_check_library(request); // Creation fails anyway, so report every error at once.
    } else if (library->program.units.count == creation->source_count) {
        defer_unsupported(&library->program);
    }
}

static struct msl_library *run_creation(struct creation *creation,
                                        const struct msl_listener *listener, pw_error *error) {
    uint32_t version = creation->options.language_version;
    if (version && !language_version_exists(version)) {
        error_set(error, RULE_LANGUAGE_VERSION, "Metal has no language version %u.%u",
                  version / 100, version % 100 / 10);
        return NULL;
    }
    struct msl_library *library = memory_allocate(1, sizeof *library);
    if (!library) {
        error_out_of_memory(error);
        return NULL;
    }
    struct arena *arena = &library->arena;
    library->diagnostics = (struct diagnostics){.arena = arena, .sources = &library->sources};
    library->program = (struct msl_program){.arena = arena, .diagnostics = &library->diagnostics};
    library->reflector.arena = arena;
    library->is_fast_math = true;
    struct msl_request request = {library, listener, error, .work = create, .context = creation};
    bool has_succeeded = msl_run_request(&request);
    if (creation->editor ? library->is_broken || !library->program.units.count : !has_succeeded) {
        msl_library_destroy(library);
        return NULL;
    }
    return library;
}

struct msl_library *msl_library_create(const struct msl_source *sources, size_t source_count,
                                       const struct msl_options *options,
                                       const struct msl_listener *listener, pw_error *error) {
    struct creation creation = {sources, source_count,
                                options ? *options : (struct msl_options){0}};
    return run_creation(&creation, listener, error);
}

struct msl_library *msl_library_create_for_editor(const char *path,
                                                  const struct msl_options *options,
                                                  struct msl_editor *editor) {
    struct msl_source source = {path};
    return run_creation(&(struct creation){&source, 1, *options, .editor = editor}, NULL, NULL);
}

bool msl_transcribe(const struct msl_source *source, const struct msl_options *options,
                    struct msl_transcript *transcript, const struct msl_listener *listener,
                    pw_error *error) {
    struct msl_library *library =
        run_creation(&(struct creation){source, 1, *options, transcript}, listener, error);
    bool has_succeeded = library != NULL;
    msl_library_destroy(library);
    return has_succeeded;
}

void msl_library_destroy(struct msl_library *library) {
    if (library) {
        arena_release(&library->arena);
        memory_free(library);
    }
}
