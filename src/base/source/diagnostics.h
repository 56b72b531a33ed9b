// Collects a compilation's messages, and renders them for people.
#pragma once

#include "base/containers/text.h"
#include "base/source/source.h"

// Messages after this many errors are counted but not kept.
#define DIAGNOSTICS_ERROR_LIMIT 50

enum diagnostic_severity {
    DIAGNOSTIC_NOTE, // Belongs to the nearest message before it that is not a note.
    DIAGNOSTIC_WARNING,
    DIAGNOSTIC_UNSUPPORTED, // Valid Metal that Pewter cannot run.
    DIAGNOSTIC_ERROR,
};

struct diagnostic {
    enum diagnostic_severity severity;
    source_location location;
    const char *message;
};

// `struct diagnostics diagnostics = {.arena = arena, .sources = &sources};`
struct diagnostics {
    struct arena *arena;
    const struct source_set *sources;

    // In order, with the "expanded from macro" notes. A message that repeats an earlier one at the
    // same place is counted but not kept.
    ARRAY(struct diagnostic) items;
    uint32_t error_count;
    uint32_t repaired_count; // Errors that the parser recovered from, so later stages can run.
    uint32_t unsupported_count;
    uint32_t warning_count;

    // If set, called after each kept message that is not a note, to add notes such as the chain of
    // instantiations.
    void (*add_context)(void *context);
    void *context;

    struct diagnostic_trap *trap; // The innermost, or NULL.
    bool is_dropping_notes;
};

// While a trap is set, messages go to it and are neither kept nor counted. Traps nest:
//
//     struct diagnostic_trap trap = {0};
//     struct diagnostic_trap *outer = diagnostics_set_trap(diagnostics, &trap);
//     ... substitute ...
//     diagnostics_set_trap(diagnostics, outer);
//
// Setting NULL makes errors real again, as in a function body instantiated during substitution.
struct diagnostic_trap {
    uint32_t error_count; // Errors and unsupported constructs.
    bool wants_message;   // Set it to have `first` hold the text, which costs a little.
    struct diagnostic first;
};

// Returns the trap that was set before.
struct diagnostic_trap *diagnostics_set_trap(struct diagnostics *diagnostics,
                                             struct diagnostic_trap *trap);

void diagnostics_error(struct diagnostics *diagnostics, source_location location,
                       const char *format, ...) PRINTF_LIKE(3, 4);
void diagnostics_unsupported(struct diagnostics *diagnostics, source_location location,
                             const char *format, ...) PRINTF_LIKE(3, 4);
void diagnostics_warning(struct diagnostics *diagnostics, source_location location,
                         const char *format, ...) PRINTF_LIKE(3, 4);
void diagnostics_note(struct diagnostics *diagnostics, source_location location, const char *format,
                      ...) PRINTF_LIKE(3, 4);
void diagnostics_report_list(struct diagnostics *diagnostics, enum diagnostic_severity severity,
                             source_location location, const char *format, va_list arguments)
    PRINTF_LIKE(4, 0);

static inline bool diagnostics_have_failed(const struct diagnostics *diagnostics) {
    return diagnostics->error_count > 0 || diagnostics->unsupported_count > 0;
}

static inline uint32_t diagnostics_count_unrepaired(const struct diagnostics *diagnostics) {
    return diagnostics->error_count + diagnostics->unsupported_count - diagnostics->repaired_count;
}

// True once further errors would not be shown, so that work may as well stop.
bool diagnostics_are_full(const struct diagnostics *diagnostics);

// The length of the printable UTF-8 character at `bytes`, or zero if there is none.
size_t printable_length(const unsigned char *bytes, size_t available);

// "note", "warning", "unsupported" or "error".
const char *diagnostic_severity_name(enum diagnostic_severity severity);

// Appends `file:line:column: error: text`, the line and a caret, for one message or for all. An
// unsupported construct reads `error: unsupported: text`.
void diagnostic_render(const struct source_set *sources, const struct diagnostic *diagnostic,
                       bool uses_color, struct text *output);
void diagnostics_render(const struct diagnostics *diagnostics, bool uses_color,
                        struct text *output);
