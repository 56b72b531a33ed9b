// Decides which warnings are given, and which are errors, from options and pragmas as Clang does.
#include "msl/dialect/dialect.h"

#include <string.h>

enum level {
    OFF,
    ADVICE, // On, but Apple's compiler has no such warning, so a plain -Werror leaves it alone.
    ON,
    FATAL,
};

// `groups` are the other options that turn it on or off. Apple's compiler has -Wmost by default.
static const struct {
    const char *name;
    enum level level;
    const char *groups[4];
} warnings[MSL_WARNING_COUNT] = {
    [MSL_WARNING_UNUSED_VARIABLE] = {"unused-variable", ON, {"all", "most", "unused"}},
    [MSL_WARNING_UNUSED_CONSTANT] = {"unused-const-variable",
                                     ON,
                                     {"all", "most", "unused", "unused-variable"}},
    [MSL_WARNING_UNUSED_BUT_SET] = {"unused-but-set-variable", OFF, {"all", "unused"}},
    [MSL_WARNING_UNUSED_PARAMETER] = {"unused-parameter", OFF, {"extra"}},
    [MSL_WARNING_UNUSED_FUNCTION] = {"unused-function", ON, {"all", "most", "unused"}},
    [MSL_WARNING_UNUSED_VALUE] = {"unused-value", ON, {"all", "most", "unused"}},
    [MSL_WARNING_SIGN_COMPARE] = {"sign-compare", ON, {"extra"}},
    [MSL_WARNING_PARTIAL_SPECIALIZATION] = {"invalid-partial-specialization", FATAL},
    [MSL_WARNING_UNINITIALIZED] = {"uninitialized", ON, {"all", "most"}},
    [MSL_WARNING_SOMETIMES_UNINITIALIZED] = {"sometimes-uninitialized",
                                             ON,
                                             {"all", "most", "uninitialized"}},
    [MSL_WARNING_RETURN_TYPE] = {"return-type", ON, {"all", "most"}},
    [MSL_WARNING_SHADER_RETURN_TYPE] = {"mtl-shader-return-type", FATAL},
    [MSL_WARNING_NARROWING] = {"c++11-narrowing", FATAL, {"narrowing"}},
    [MSL_WARNING_ARRAY_BOUNDS] = {"array-bounds", ON},
    [MSL_WARNING_EXCESS_INITIALIZERS] = {"excess-initializers", ON},
    [MSL_WARNING_INITIALIZER_OVERRIDES] = {"initializer-overrides", ON},
    [MSL_WARNING_THREADGROUP_INITIALIZER] = {"threadgroup-initializer", ADVICE},
    [MSL_WARNING_VECTOR_BOUNDS] = {"vector-bounds", ADVICE},
    [MSL_WARNING_SHORT_CONSTRUCTOR] = {"short-constructor", ADVICE},
    [MSL_WARNING_UNKNOWN_ATTRIBUTE] = {"unknown-attributes", ON, {"attributes"}},
    [MSL_WARNING_CPP17_EXTENSION] = {"c++17-extensions", ON, {"c++1z-extensions"}},
    [MSL_WARNING_MACRO_REDEFINED] = {"macro-redefined", ON},
    [MSL_WARNING_DIRECTIVE] = {"#warnings", ON, {"cpp"}},
    [MSL_WARNING_INCLUDE_CASE] = {"nonportable-include-path", ON},
};

struct change {
    source_location location;
    struct msl_warning_state state;
};
typedef ARRAY(struct change) change_list;

struct msl_warning_state msl_default_warnings(void) {
    struct msl_warning_state state = {0};
    for (size_t i = 0; i < COUNT_OF(warnings); i++) {
        state.enabled |= (uint32_t)(warnings[i].level != OFF) << i;
        state.never_errors |= (uint32_t)(warnings[i].level == ADVICE) << i;
        state.errors |= (uint32_t)(warnings[i].level == FATAL) << i;
    }
    return state;
}

static uint32_t warnings_named(const char *name) {
    uint32_t mask = 0;
    for (size_t i = 0; i < COUNT_OF(warnings); i++) {
        bool is_named = strcmp(name, warnings[i].name) == 0 ||
                        (strcmp(name, "everything") == 0 && warnings[i].level != FATAL);
        for (size_t j = 0; j < COUNT_OF(warnings[i].groups) && warnings[i].groups[j]; j++) {
            is_named |= strcmp(name, warnings[i].groups[j]) == 0;
        }
        mask |= (uint32_t)is_named << i;
    }
    return mask;
}

static bool skip_prefix(const char **text, const char *prefix) {
    bool is_there = strncmp(*text, prefix, strlen(prefix)) == 0;
    *text += is_there ? strlen(prefix) : 0;
    return is_there;
}

static void set_bits(uint32_t *bits, uint32_t mask, bool value) {
    *bits = value ? *bits | mask : *bits & ~mask;
}

static void set_errors(struct msl_warning_state *state, uint32_t mask, bool are_errors) {
    state->enabled |= are_errors ? mask : 0;
    set_bits(&state->errors, mask, are_errors);
    set_bits(&state->never_errors, mask, !are_errors);
}

void msl_apply_warning_option(struct msl_warning_state *state, const char *option) {
    bool is_on = !skip_prefix(&option, "no-");
    if (strcmp(option, "error") == 0) {
        state->all_are_errors = is_on;
    } else if (skip_prefix(&option, "error=")) {
        set_errors(state, warnings_named(option), is_on);
    } else {
        set_bits(&state->enabled, warnings_named(option), is_on);
    }
}

static source_location location_in_file(struct source_position position) {
    return position.file->start + position.file->line_starts[position.line - 1] + position.column -
           1;
}

// Warnings are found long after preprocessing, so each change is kept with its place. What a
// header changes also lasts after the #include that names it.
static void record_change(struct msl_dialect *dialect, source_location location) {
    struct source_position position = source_resolve(dialect->diagnostics->sources, location);
    if (!position.file) {
        return;
    }
    change_list *changes = map_get_pointer(&dialect->warning_changes, position.file);
    if (!changes) {
        changes = ARENA_NEW(dialect->arena, change_list);
        map_set_pointer(dialect->arena, &dialect->warning_changes, position.file, changes);
    }
    ARRAY_PUSH(dialect->arena, changes,
               (struct change){location_in_file(position), dialect->current_warnings});
    record_change(dialect, position.file->included_at);
}

void msl_obey_diagnostic_pragma(struct msl_dialect *dialect, const char *verb, const char *option,
                                source_location location) {
    struct msl_warning_state *state = &dialect->current_warnings;
    uint32_t mask = skip_prefix(&option, "-W") ? warnings_named(option) : 0;
    if (strcmp(verb, "push") == 0) {
        ARRAY_PUSH(dialect->arena, &dialect->pushed_warnings, *state);
    } else if (strcmp(verb, "pop") == 0 && dialect->pushed_warnings.count > 0) {
        bool allows_internals = state->allows_internals;
        *state = dialect->pushed_warnings.items[--dialect->pushed_warnings.count];
        state->allows_internals = allows_internals;
    } else if (strcmp(verb, "ignored") == 0) {
        state->enabled &= ~mask;
    } else if (strcmp(verb, "warning") == 0 || strcmp(verb, "error") == 0) {
        state->enabled |= mask;
        set_errors(state, mask, strcmp(verb, "error") == 0);
    }
    record_change(dialect, location);
}

static struct msl_warning_state state_at(const struct msl_dialect *dialect,
                                         source_location location) {
    struct source_position position = source_resolve(dialect->diagnostics->sources, location);
    if (!position.file) {
        return dialect->initial_warnings;
    }
    const change_list *changes = map_get_pointer(&dialect->warning_changes, position.file);
    uint32_t earlier_count = 0;
    for (uint32_t end = changes ? changes->count : 0; earlier_count < end;) {
        uint32_t middle = earlier_count + (end - earlier_count) / 2;
        if (changes->items[middle].location < location_in_file(position)) {
            earlier_count = middle + 1;
        } else {
            end = middle;
        }
    }
    return earlier_count > 0 ? changes->items[earlier_count - 1].state
                             : state_at(dialect, position.file->included_at);
}

void msl_obey_internals_pragma(struct msl_dialect *dialect, bool enables,
                               source_location location) {
    dialect->current_warnings.allows_internals = enables;
    record_change(dialect, location);
}

bool msl_allows_internals(const struct msl_dialect *dialect, source_location location) {
    return source_is_system(dialect->diagnostics->sources, location) ||
           state_at(dialect, location).allows_internals;
}

// Returns DIAGNOSTIC_NOTE if the warning is off there.
static enum diagnostic_severity severity_at(const struct msl_dialect *dialect,
                                            enum msl_warning warning, source_location location) {
    struct msl_warning_state state = state_at(dialect, location);
    uint32_t bit = 1U << warning;
    if (!(state.enabled & bit)) {
        return DIAGNOSTIC_NOTE;
    }
    if (warnings[warning].level == FATAL && (state.errors & bit)) {
        return DIAGNOSTIC_ERROR;
    }
    // During substitution, a warning must not make the substitution fail.
    if (dialect->hides_warnings || dialect->diagnostics->trap ||
        source_is_system(dialect->diagnostics->sources, location)) {
        return DIAGNOSTIC_NOTE;
    }
    bool is_error = (state.errors & bit) || (state.all_are_errors && !(state.never_errors & bit));
    return is_error ? DIAGNOSTIC_ERROR : DIAGNOSTIC_WARNING;
}

enum diagnostic_severity msl_warn_list(const struct msl_dialect *dialect, enum msl_warning warning,
                                       source_location location, const char *format,
                                       va_list arguments) {
    enum diagnostic_severity severity = severity_at(dialect, warning, location);
    if (severity != DIAGNOSTIC_NOTE) {
        (severity == DIAGNOSTIC_ERROR ? diagnostics_error : diagnostics_warning)(
            dialect->diagnostics, location, "%s [%s-W%s]",
            arena_format_list(dialect->arena, format, arguments),
            severity == DIAGNOSTIC_ERROR && warnings[warning].level != FATAL ? "-Werror," : "",
            warnings[warning].name);
    }
    return severity;
}

enum diagnostic_severity msl_warn(const struct msl_dialect *dialect, enum msl_warning warning,
                                  source_location location, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    enum diagnostic_severity severity =
        msl_warn_list(dialect, warning, location, format, arguments);
    va_end(arguments);
    return severity;
}
