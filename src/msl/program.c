// Links translation units by name. Code is inlined across units only when it is lowered.
#include "msl/program.h"

#include "msl/interface/attributes.h"
#include <string.h>

// The file that was compiled, though the location may be in a header that it includes.
static const char *file_of(const struct msl_program *program, source_location location) {
    const struct source_file *file = source_resolve(program->diagnostics->sources, location).file;
    if (!file) {
        return "<unknown>";
    }
    return file->included_at ? file_of(program, file->included_at) : file->path;
}

static bool is_in_header(const struct msl_program *program, source_location location) {
    const struct source_file *file = source_resolve(program->diagnostics->sources, location).file;
    return file && file->included_at;
}

static void report_duplicate(struct msl_program *program, const char *name, source_location first,
                             source_location second) {
    const char *first_file = file_of(program, first);
    const char *second_file = file_of(program, second);
    if (first_file == second_file) {
        diagnostics_error(program->diagnostics, second,
                          "duplicate symbol '%s', defined twice in %s", name, first_file);
    } else {
        diagnostics_error(program->diagnostics, second,
                          "duplicate symbol '%s', defined in %s and %s", name, first_file,
                          second_file);
    }
    const char *advice =
        "; a function in a header that several files include must be 'inline' or 'static'";
    diagnostics_note(program->diagnostics, first, "the first definition is here%s",
                     is_in_header(program, first) ? advice : "");
}

static source_location location_of(const struct msl_definition *definition) {
    return definition->function ? definition->function->location
                                : definition->variable->initializer->location;
}

static void add_symbol(struct msl_program *program, const struct msl_unit *unit, const char *name,
                       struct msl_definition definition) {
    struct map_entry *entry = map_insert(program->arena, &program->symbols, name, strlen(name));
    const struct msl_definition *earlier = entry->value;
    bool may_repeat =
        unit->is_imported || (definition.function && definition.function->is_instantiated);
    if (!earlier) {
        entry->value = arena_copy(program->arena, &definition, sizeof definition);
    } else if (earlier->checker != definition.checker && !may_repeat) {
        report_duplicate(program, name, location_of(earlier), location_of(&definition));
    }
}

static void add_entry(struct msl_program *program, const struct msl_unit *unit,
                      const struct msl_entry_point *point) {
    struct map_entry *entry =
        map_insert(program->arena, &program->entry_numbers, point->name, strlen(point->name));
    if (entry->value) {
        const struct msl_program_entry *earlier = &program->entries.items[*(size_t *)entry->value];
        // Visible functions clash as other functions do, by their signatures.
        if (!msl_is_visible(earlier->function) || !msl_is_visible(point->function)) {
            report_duplicate(program, point->name, earlier->location, point->location);
        }
        return;
    }
    size_t number = program->entries.count;
    entry->value = arena_copy(program->arena, &number, sizeof number);
    ARRAY_PUSH(program->arena, &program->entries,
               {point->name, point->location, unit->checker, point->function});
}

static void add_unit(struct msl_program *program, const struct msl_unit *unit) {
    ARRAY_FOR_EACH(point, &unit->entry_points) {
        if (!unit->is_imported) {
            add_entry(program, unit, point);
        }
    }
    ARRAY_FOR_EACH(global, &unit->globals) {
        struct msl_definition definition = {.checker = unit->checker, .variable = *global};
        if (msl_find_pipeline_attribute((*global)->attributes)) {
            ARRAY_PUSH(program->arena, &program->pipeline_globals, definition);
        } else if ((*global)->link_name && (*global)->initializer) {
            add_symbol(program, unit, (*global)->link_name, definition);
        }
    }
    if (program->units.count == 1) {
        return;
    }
    ARRAY_FOR_EACH(item, &unit->functions) {
        struct msl_function *function = *item;
        if ((function->is_external || function->is_instantiated) && function->has_definition &&
            function->stage == MSL_STAGE_NONE) {
            add_symbol(program, unit, msl_function_signature(unit->checker, function),
                       (struct msl_definition){.checker = unit->checker, .function = function});
        }
    }
}

void msl_link(struct msl_program *program) {
    ARRAY_FOR_EACH(unit, &program->units) {
        add_unit(program, *unit);
    }
}

static bool resolve(const struct msl_program *program, const char *name,
                    struct msl_definition *definition) {
    const struct msl_definition *found = map_get(&program->symbols, name, strlen(name));
    if (found) {
        *definition = *found;
    }
    return found != NULL;
}

// Kept, so that making pipelines again and again does not grow the library.
static const char *symbol_name(struct msl_program *program, struct msl_definition definition) {
    const char *name = map_get_pointer(&program->symbol_names, definition.function);
    if (!name) {
        name = msl_function_signature(definition.checker, definition.function);
        map_set_pointer(program->arena, &program->symbol_names, definition.function, (void *)name);
    }
    return name;
}

bool msl_resolve_function(struct msl_program *program, struct msl_definition *definition) {
    return definition->function->has_definition ||
           resolve(program, symbol_name(program, *definition), definition);
}

bool msl_resolve_variable(const struct msl_program *program, struct msl_definition *definition) {
    const char *name = definition->variable->link_name;
    return name && resolve(program, name, definition);
}

uint32_t msl_function_constant_index(const struct msl_variable *variable) {
    const struct msl_attribute *attribute =
        msl_find_attribute(variable->attributes, "function_constant");
    return attribute->argument_count > 0 ? (uint32_t)attribute->arguments[0].integer : 0;
}

msl_messages msl_save_messages(struct msl_program *program, uint32_t first) {
    msl_messages messages = {0};
    for (uint32_t i = first; i < program->diagnostics->items.count; i++) {
        ARRAY_PUSH(program->arena, &messages, program->diagnostics->items.items[i]);
    }
    return messages;
}

void msl_repeat_messages(struct msl_program *program, const msl_messages *messages) {
    struct diagnostics *diagnostics = program->diagnostics;
    ARRAY_FOR_EACH(message, messages) {
        ARRAY_PUSH(diagnostics->arena, &diagnostics->items, *message);
        diagnostics->error_count += message->severity == DIAGNOSTIC_ERROR;
        diagnostics->unsupported_count += message->severity == DIAGNOSTIC_UNSUPPORTED;
        diagnostics->warning_count += message->severity == DIAGNOSTIC_WARNING;
    }
}

bool msl_require_body(struct msl_program *program, struct msl_checker *checker,
                      struct msl_function *function) {
    struct diagnostics *diagnostics = program->diagnostics;
    uint32_t first = diagnostics->items.count;
    if (msl_check_function(checker, function)) {
        return true;
    }
    if (diagnostics->items.count > first) {
        msl_messages messages = msl_save_messages(program, first);
        map_set_pointer(program->arena, &program->function_faults, function,
                        arena_copy(program->arena, &messages, sizeof messages));
    }
    if (!diagnostics_have_failed(diagnostics)) {
        const msl_messages *saved = map_get_pointer(&program->function_faults, function);
        msl_repeat_messages(program, saved ? saved : &program->deferred_faults);
    }
    if (!diagnostics_have_failed(diagnostics)) {
        diagnostics_error(diagnostics, function->location,
                          "'%s' has an error that was reported earlier", function->name);
    }
    return false;
}

bool msl_check_body_quietly(struct msl_program *program, struct msl_checker *checker,
                            struct msl_function *function) {
    struct diagnostics *diagnostics = program->diagnostics;
    struct diagnostics before = *diagnostics;
    if (msl_require_body(program, checker, function)) {
        return true;
    }
    diagnostics->items.count = before.items.count;
    diagnostics->error_count = before.error_count;
    diagnostics->repaired_count = before.repaired_count;
    diagnostics->unsupported_count = before.unsupported_count;
    diagnostics->warning_count = before.warning_count;
    return false;
}
