// Keeps, counts and renders a compilation's messages.
#include "base/source/diagnostics.h"

#include <string.h>

enum {
    WARNING_LIMIT = 100,
    MACRO_NOTE_LIMIT = 6,
    EXCERPT_WIDTH = 200, // Generated shaders can have lines of any length.
};

static const struct {
    const char *name;
    const char *label;
    const char *color;
} severities[] = {
    [DIAGNOSTIC_NOTE] = {"note", "note", "\033[1;36m"},
    [DIAGNOSTIC_WARNING] = {"warning", "warning", "\033[1;35m"},
    [DIAGNOSTIC_UNSUPPORTED] = {"unsupported", "error: unsupported", "\033[1;31m"},
    [DIAGNOSTIC_ERROR] = {"error", "error", "\033[1;31m"},
};

const char *diagnostic_severity_name(enum diagnostic_severity severity) {
    return severities[severity].name;
}

struct diagnostic_trap *diagnostics_set_trap(struct diagnostics *diagnostics,
                                             struct diagnostic_trap *trap) {
    struct diagnostic_trap *previous = diagnostics->trap;
    diagnostics->trap = trap;
    return previous;
}

bool diagnostics_are_full(const struct diagnostics *diagnostics) {
    return diagnostics->error_count >= DIAGNOSTICS_ERROR_LIMIT;
}

// Returns whether there is room to keep the message.
static bool count_message(struct diagnostics *diagnostics, enum diagnostic_severity severity) {
    if (severity == DIAGNOSTIC_WARNING) {
        return ++diagnostics->warning_count <= WARNING_LIMIT;
    }
    uint32_t *count =
        severity == DIAGNOSTIC_ERROR ? &diagnostics->error_count : &diagnostics->unsupported_count;
    return ++*count <= DIAGNOSTICS_ERROR_LIMIT;
}

static bool is_repeat(const struct diagnostics *diagnostics, const struct diagnostic *message) {
    ARRAY_FOR_EACH(earlier, &diagnostics->items) {
        if (earlier->location == message->location && earlier->severity == message->severity &&
            strcmp(earlier->message, message->message) == 0) {
            return true;
        }
    }
    return false;
}

// Outermost macro first, so that the notes lead from the user's line to the offending token.
static void add_macro_notes(struct diagnostics *diagnostics, source_location location, int room) {
    const struct source_expansion *expansion = source_expansion_at(diagnostics->sources, location);
    if (!expansion || room == 0) {
        return;
    }
    add_macro_notes(diagnostics, expansion->invocation, room - 1);
    diagnostics_note(diagnostics, expansion->spelling + (location - expansion->start),
                     "expanded from macro '%s'", expansion->macro_name);
}

static void keep_message(struct diagnostics *diagnostics, struct diagnostic message) {
    ARRAY_PUSH(diagnostics->arena, &diagnostics->items, message);
    diagnostics->is_dropping_notes = false;
    add_macro_notes(diagnostics, message.location, MACRO_NOTE_LIMIT);
    if (diagnostics->add_context) {
        diagnostics->add_context(diagnostics->context);
    }
}

void diagnostics_report_list(struct diagnostics *diagnostics, enum diagnostic_severity severity,
                             source_location location, const char *format, va_list arguments) {
    struct diagnostic message = {severity, location, ""};
    struct diagnostic_trap *trap = diagnostics->trap;
    if (trap) {
        if (severity >= DIAGNOSTIC_UNSUPPORTED && trap->error_count++ == 0) {
            if (trap->wants_message) {
                message.message = arena_format_list(diagnostics->arena, format, arguments);
            }
            trap->first = message;
        }
    } else if (severity == DIAGNOSTIC_NOTE) {
        if (!diagnostics->is_dropping_notes) {
            message.message = arena_format_list(diagnostics->arena, format, arguments);
            ARRAY_PUSH(diagnostics->arena, &diagnostics->items, message);
        }
    } else {
        diagnostics->is_dropping_notes = true;
        if (count_message(diagnostics, severity)) {
            message.message = arena_format_list(diagnostics->arena, format, arguments);
            if (!is_repeat(diagnostics, &message)) {
                keep_message(diagnostics, message);
            }
        }
    }
}

#define DEFINE_REPORTER(name, severity)                                                      \
    void name(struct diagnostics *diagnostics, source_location location, const char *format, \
              ...) {                                                                         \
        va_list arguments;                                                                   \
        va_start(arguments, format);                                                         \
        diagnostics_report_list(diagnostics, severity, location, format, arguments);         \
        va_end(arguments);                                                                   \
    }

DEFINE_REPORTER(diagnostics_error, DIAGNOSTIC_ERROR)
DEFINE_REPORTER(diagnostics_unsupported, DIAGNOSTIC_UNSUPPORTED)
DEFINE_REPORTER(diagnostics_warning, DIAGNOSTIC_WARNING)
DEFINE_REPORTER(diagnostics_note, DIAGNOSTIC_NOTE)

size_t printable_length(const unsigned char *bytes, size_t available) {
    unsigned char lead = bytes[0];
    if (lead < 0x80) {
        return lead == '\t' || (lead >= ' ' && lead != 0x7f);
    }
    size_t length = lead >= 0xf0 ? 4 : lead >= 0xe0 ? 3 : 2;
    if (lead < 0xc2 || lead > 0xf4 || length > available) {
        return 0;
    }
    uint32_t code = lead & (0x7f >> length);
    for (size_t i = 1; i < length; i++) {
        if ((bytes[i] & 0xc0) != 0x80) {
            return 0;
        }
        code = code << 6 | (bytes[i] & 0x3f);
    }
    static const uint32_t smallest[] = {[2] = 0xa0, [3] = 0x800, [4] = 0x10000};
    bool is_surrogate = code >= 0xd800 && code <= 0xdfff;
    return code >= smallest[length] && code <= 0x10ffff && !is_surrogate ? length : 0;
}

// Source text must not steer the terminal, and the output must be UTF-8 whatever the file was.
// With `as_blanks`, appends white space of the same width instead.
static void append_printable(struct text *output, const char *bytes, size_t size, bool as_blanks) {
    for (size_t i = 0; i < size;) {
        size_t length = printable_length((const unsigned char *)bytes + i, size - i);
        if (as_blanks) {
            text_append(output, bytes[i] == '\t' ? "\t" : " ");
        } else {
            text_append_bytes(output, length ? bytes + i : "?", MAXIMUM(length, 1));
        }
        i += MAXIMUM(length, 1);
    }
}

static void append_excerpt(struct text *output, struct source_position position, bool uses_color) {
    size_t length;
    const char *line = source_line_text(position, &length);
    size_t caret = MINIMUM(position.column - 1, length);
    size_t first =
        length > EXCERPT_WIDTH && caret > EXCERPT_WIDTH / 2 ? caret - EXCERPT_WIDTH / 2 : 0;
    append_printable(output, line + first, MINIMUM(length - first, EXCERPT_WIDTH), false);
    text_append(output, "\n");
    append_printable(output, line + first, caret - first, true);
    text_append(output, uses_color ? "\033[1;32m^\033[0m\n" : "^\n");
}

void diagnostic_render(const struct source_set *sources, const struct diagnostic *diagnostic,
                       bool uses_color, struct text *output) {
    const char *bold = uses_color ? "\033[0;1m" : "";
    struct source_position position = source_resolve(sources, diagnostic->location);
    if (position.file) {
        text_append(output, bold);
        append_printable(output, position.file->path, strlen(position.file->path), false);
        text_format(output, ":%u:%u: ", position.line, position.column);
    }
    text_format(output, "%s%s: %s", uses_color ? severities[diagnostic->severity].color : "",
                severities[diagnostic->severity].label, bold);
    append_printable(output, diagnostic->message, strlen(diagnostic->message), false);
    text_append(output, uses_color ? "\033[0m\n" : "\n");
    if (position.file) {
        append_excerpt(output, position, uses_color);
    }
}

void diagnostics_render(const struct diagnostics *diagnostics, bool uses_color,
                        struct text *output) {
    ARRAY_FOR_EACH(item, &diagnostics->items) {
        diagnostic_render(diagnostics->sources, item, uses_color, output);
    }
    if (diagnostics_are_full(diagnostics)) {
        text_append(output, "note: too many errors; any further ones are not shown\n");
    }
}
