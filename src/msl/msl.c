// The compiler's driver: takes each file through the front end, and answers the requests of msl.h.
#include "base/error.h"
#include "base/memory.h"
#include "ir/passes/passes.h"
#include "msl/library.h"
#include "msl/lower/lower.h"
#include "msl/precompile.h"
#include <pewter/pipelines.h>
#include <string.h>

struct lowering {
    const struct msl_program_entry *entry;
    struct msl_specialization specialization;
    struct msl_linkage linkage;
    msl_missing_constants missing;
    const struct msl_linked_function *linked; // The one being added.
};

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

// Its warnings were given, or turned off, when the snapshot was made. Only #warning is repeated.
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

// A visible function on its own is checked in a stage that has all that it uses.
static enum msl_stage stage_of(struct msl_request *request, const struct msl_function *function) {
    if (function->stage != MSL_STAGE_NONE) {
        return function->stage;
    }
    return msl_needs_fragment(&request->scratch, function) ? MSL_STAGE_FRAGMENT : MSL_STAGE_KERNEL;
}

static void lower_once(struct msl_request *request, struct lowering *lowering) {
    struct msl_program *program = &request->library->program;
    const struct msl_program_entry *entry = lowering->entry;
    const struct msl_specialization *specialization = &lowering->specialization;
    struct msl_environment environment = {&request->scratch, program, specialization,
                                          &lowering->linkage, entry->name};
    struct msl_interface interface = {&request->scratch, program, entry, &environment};
    enum msl_stage stage = stage_of(request, entry->function);
    if (!(stage == entry->function->stage ? msl_analyze_interface(&interface)
                                          : msl_analyze_linked_interface(&interface, stage))) {
        return;
    }
    bool is_tile_function = stage == MSL_STAGE_KERNEL && specialization->is_for_tiles;
    request->shader =
        ir_shader_create(is_tile_function ? IR_STAGE_TILE : msl_stages[stage].stage, entry->name);
    if (!request->shader) {
        request->has_failed = !error_out_of_memory(request->error);
        return;
    }
    request->shader->is_fast_math = request->library->is_fast_math;
    request->shader->may_keep_functions =
        lowering->specialization.runs_calls && request->shader->stage == IR_STAGE_KERNEL;
    request->shader->explains_faults = specialization->is_validated;
    uint32_t depth = specialization->links.call_stack_depth;
    request->shader->call_stack_depth = depth > 1 ? depth : PW_DEFAULT_CALL_STACK_DEPTH;
    msl_lower(&interface, request->shader, &lowering->missing);
}

static void lower(struct msl_request *request, struct lowering *lowering) {
    do {
        ir_shader_destroy(request->shader);
        request->shader = NULL;
        lowering->missing.count = 0;
        lowering->linkage.has_found_recursion = false;
        lower_once(request, lowering);
    } while (lowering->linkage.has_found_recursion &&
             !diagnostics_have_failed(&request->library->diagnostics));
}

// Some faults show only in lowering, which costs too much to do for every entry point.
static void check_entry(struct msl_request *request, const struct msl_program_entry *entry,
                        struct map *surveys) {
    struct msl_program *program = &request->library->program;
    if (msl_analyze_interface(&(struct msl_interface){&request->scratch, program, entry}) &&
        msl_may_fail_to_lower(program->arena, surveys, entry->function)) {
        lower(request,
              &(struct lowering){entry, {.constants_at_run_time = true}, {&request->scratch}});
        ir_shader_destroy(request->shader);
        request->shader = NULL;
    }
}

static void check_all(struct msl_request *request) {
    struct msl_program *program = &request->library->program;
    msl_repeat_messages(program, &program->deferred_faults);
    ARRAY_FOR_EACH(unit, &program->units) {
        msl_check_all_functions((*unit)->checker);
    }
    // A function is checked once, so a later request that needs it must be told why it failed.
    if (diagnostics_have_failed(program->diagnostics) && program->deferred_faults.count == 0) {
        program->deferred_faults = msl_save_messages(program, 0);
    }
    struct map surveys = {0};
    ARRAY_FOR_EACH(entry, &program->entries) {
        if (!diagnostics_are_full(program->diagnostics)) {
            check_entry(request, entry, &surveys);
            arena_release(&request->scratch);
        }
    }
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
        check_all(request); // The library is lost anyway, so say all that is wrong with it.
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

bool msl_library_check(struct msl_library *library, const struct msl_listener *listener,
                       pw_error *error) {
    return msl_run_request(&(struct msl_request){library, listener, error, .work = check_all});
}

static void finish_snapshots(struct msl_request *request) {
    struct msl_library *library = request->library;
    check_all(request);
    // Checking that was cut short has not seen every call.
    bool is_cut_short = diagnostics_are_full(&library->diagnostics);
    library->diagnostics.unsupported_count = 0;
    for (uint32_t i = 0; i < library->snapshots.count && !library->has_finished_snapshots; i++) {
        struct msl_snapshot *snapshot = &library->snapshots.items[i];
        const struct msl_unit *unit = library->program.units.items[i];
        snapshot->needs_other_files = is_cut_short || msl_needs_other_units(unit->checker);
        ARRAY_FOR_EACH(point, &unit->entry_points) {
            ARRAY_PUSH(&library->arena, &snapshot->entry_points, point->name);
        }
    }
    library->has_finished_snapshots = true;
}

const struct msl_snapshot *msl_library_snapshots(struct msl_library *library, size_t *count,
                                                 const struct msl_listener *listener,
                                                 pw_error *error) {
    static const struct msl_snapshot none;
    if (!msl_run_request(
            &(struct msl_request){library, listener, error, .work = finish_snapshots})) {
        return NULL;
    }
    *count = library->snapshots.count;
    return *count ? library->snapshots.items : &none;
}

size_t msl_entry_point_count(const struct msl_library *library) {
    return library->program.entries.count;
}

const char *msl_entry_point_name(const struct msl_library *library, size_t entry_point) {
    return library->program.entries.items[entry_point].name;
}

bool msl_find_entry_point(const struct msl_library *library, const char *name,
                          size_t *entry_point) {
    const size_t *found = map_get(&library->program.entry_numbers, name, strlen(name));
    if (found) {
        *entry_point = *found;
    }
    return found != NULL;
}

const char *msl_file_path(const struct msl_library *library, size_t index) {
    return index < library->file_paths.count ? library->file_paths.items[index] : NULL;
}

const pw_function_constant *const *msl_function_constants(const struct msl_library *library,
                                                          size_t *count) {
    *count = library->reflector.constants.count;
    return library->reflector.constants.items;
}

struct function_query {
    const struct msl_program_entry *entry;
    const pw_function_reflection *result;
};

static void reflect_entry_point(struct msl_request *request) {
    struct function_query *query = request->context;
    struct msl_library *library = request->library;
    struct msl_interface interface = {&request->scratch, &library->program, query->entry};
    if (msl_analyze_interface(&interface)) {
        query->result = msl_reflect_interface(&library->reflector, &interface);
        map_set_pointer(&library->arena, &library->reflections, query->entry,
                        (void *)query->result);
    }
}

const pw_function_reflection *msl_reflect_entry_point(struct msl_library *library,
                                                      size_t entry_point,
                                                      const struct msl_listener *listener,
                                                      pw_error *error) {
    struct function_query query = {&library->program.entries.items[entry_point]};
    process_mutex_lock(&library->lock);
    query.result = map_get_pointer(&library->reflections, query.entry);
    process_mutex_unlock(&library->lock);
    struct msl_request request = {library, listener, error, .work = reflect_entry_point,
                                  .context = &query};
    return query.result || msl_run_request(&request) ? query.result : NULL;
}

struct uses_query {
    struct function_query function;
    pw_constant_use *uses;
};

static void find_constant_uses(struct msl_request *request) {
    const struct uses_query *query = request->context;
    msl_find_constant_uses(&request->scratch, &request->library->program, query->function.entry,
                           query->function.result, query->uses);
}

bool msl_get_constant_uses(struct msl_library *library, size_t entry_point, pw_constant_use *uses,
                           pw_error *error) {
    struct uses_query query = {{&library->program.entries.items[entry_point],
                                msl_reflect_entry_point(library, entry_point, NULL, error)},
                               uses};
    struct msl_request request = {library, NULL, error, .work = find_constant_uses,
                                  .context = &query};
    return query.function.result && msl_run_request(&request);
}

struct type_query {
    const char *name;
    const pw_type *result;
};

static void reflect_type(struct msl_request *request) {
    struct type_query *query = request->context;
    ARRAY_FOR_EACH(unit, &request->library->program.units) {
        const struct msl_type *found = msl_find_type((*unit)->checker, query->name);
        const pw_type *type =
            found ? msl_public_type(&request->library->reflector, (*unit)->checker, found) : NULL;
        if (!type || type->kind == PW_TYPE_KIND_OPAQUE) {
            continue;
        }
        if (query->result && !msl_have_same_layout(query->result, type)) {
            request->has_failed =
                !error_set(request->error, RULE_TYPE_AMBIGUOUS,
                           "the files of the library have different types named '%s'; rename one",
                           query->name);
            return;
        }
        query->result = type;
    }
    if (!query->result) {
        request->has_failed = !error_set(request->error, RULE_TYPE_NOT_FOUND,
                                         "the library defines no type named '%s'", query->name);
    }
}

const pw_type *msl_reflect_type(struct msl_library *library, const char *name, pw_error *error) {
    struct type_query query = {name};
    struct msl_request request = {library, NULL, error, .work = reflect_type, .context = &query};
    return msl_run_request(&request) ? query.result : NULL;
}

static void lower_for_caller(struct msl_request *request) {
    lower(request, request->context);
}

bool msl_is_entry_of(const struct msl_linked_function *linked,
                     const struct msl_function *function) {
    return linked->library->program.entries.items[linked->entry_point].function == function;
}

static void lower_linked(struct msl_request *request) {
    struct lowering *lowering = request->context;
    const struct msl_linked_function *linked = lowering->linked;
    struct msl_program *program = &request->library->program;
    struct msl_specialization specialization = lowering->specialization;
    specialization.constants = linked->constants;
    specialization.constant_count = linked->constant_count;
    struct msl_environment environment = {&request->scratch, program, &specialization,
                                          &lowering->linkage, linked->name};
    struct msl_interface interface = {&request->scratch, program,
                                      &program->entries.items[linked->entry_point], &environment};
    if (msl_analyze_linked_interface(&interface, lowering->entry->function->stage)) {
        bool was_fast_math = request->shader->is_fast_math;
        request->shader->is_fast_math = request->library->is_fast_math;
        msl_lower_linked(&interface, request->shader, &lowering->missing);
        request->shader->is_fast_math &= was_fast_math;
    }
}

static void optimize(struct msl_request *request) {
    struct lowering *lowering = request->context;
    if (lowering->linkage.has_found_recursion) {
        return;
    }
    request->shader->had_indirect_calls = lowering->linkage.has_indirect_calls;
    ir_optimize_until(request->shader, lowering->specialization.last_pass);
    const struct msl_variable *needed =
        msl_find_needed_constant(request->shader, &lowering->missing);
    if (request->shader->is_too_large) {
        request->has_failed = !error_set(
            request->error, RULE_SHADER_INVALID,
            "'%s' is too large once its calls are inlined: the limits are %d instructions, and %d "
            "branches and loops within one another%s",
            lowering->entry->name, IR_INSTRUCTION_LIMIT, IR_NESTING_LIMIT,
            request->shader->callees.count
                ? "; its chains of function pointers, or its call stack, may also be too deep"
                : "");
    } else if (needed && !lowering->specialization.constants_at_run_time &&
               !lowering->specialization.last_pass) {
        request->has_failed =
            !error_set(request->error, RULE_CONSTANT_MISSING,
                       "'%s' uses the function constant '%s' (index %u), which has no value",
                       lowering->entry->name, needed->name, msl_function_constant_index(needed));
    } else {
        request->has_failed = !ir_validate(request->shader, request->error);
    }
}

// Each library adds its own functions in a request of its own, so no two are ever locked at once.
static struct ir_shader *lower_and_link(struct msl_library *library, struct lowering *lowering,
                                        const struct msl_listener *listener, pw_error *error) {
    const struct msl_links *links = &lowering->specialization.links;
    struct msl_request request = {library, listener, error, .work = lower_for_caller};
    for (size_t next = 0;; next++) {
        request.context = lowering;
        request.finish = next == links->function_count ? optimize : NULL;
        if (!msl_run_request(&request)) {
            lowering->linkage.has_found_recursion = false;
            return NULL;
        }
        if (lowering->linkage.has_found_recursion) {
            ir_shader_destroy(request.shader);
            return NULL;
        }
        if (request.finish) {
            return request.shader;
        }
        lowering->linked = &links->functions[next];
        request = (struct msl_request){lowering->linked->library, lowering->linked->listener, error,
                                       .work = lower_linked, .shader = request.shader};
    }
}

struct ir_shader *msl_lower_entry_point(struct msl_library *library, size_t entry_point,
                                        const struct msl_specialization *specialization,
                                        const struct msl_listener *listener, pw_error *error) {
    struct arena arena = {0};
    struct lowering lowering = {&library->program.entries.items[entry_point], .linkage = {&arena}};
    if (specialization) {
        lowering.specialization = *specialization;
    }
    struct ir_shader *shader = NULL;
    do {
        shader = lower_and_link(library, &lowering, listener, error);
    } while (lowering.linkage.has_found_recursion);
    arena_release(&arena);
    return shader;
}
