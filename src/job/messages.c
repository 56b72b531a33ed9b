// A job's errors and warnings, each with its place in the file, the line and a caret.
#include "base/error.h"
#include "base/source/spelling.h"
#include "job/inspect/inspect.h"
#include <ctype.h>
#include <string.h>

// JSON is often one long line, so only this many characters on each side of the caret are shown.
#define EXCERPT_RADIUS 80

// A job may have as many messages as lines, so a search for a place starts at most this many bytes
// before it.
#define MARK_SPACING 256

static void advance(const struct job *job, struct job_text_mark *mark) {
    char byte = job->text[mark->offset++];
    mark->line += byte == '\n';
    mark->column = byte == '\n' ? 0 : mark->column + ((byte & 0xc0) != 0x80);
}

// Records evenly spaced positions in the job's text. Text with zero bytes is UTF-16 and cannot be
// quoted, so it gets only one mark, at its end.
static void mark_text(struct job *job) {
    bool has_order_mark = job->text_length >= 3 && memcmp(job->text, "\xef\xbb\xbf", 3) == 0;
    struct job_text_mark mark = {has_order_mark ? 3 : 0, 1};
    mark.offset = memchr(job->text, '\0', job->text_length) ? job->text_length : mark.offset;
    ARRAY_PUSH(job->arena, &job->text_marks, mark);
    while (mark.offset < job->text_length) {
        advance(job, &mark);
        if (mark.offset % MARK_SPACING == 0) {
            ARRAY_PUSH(job->arena, &job->text_marks, mark);
        }
    }
}

static bool is_before(struct job_text_mark mark, uint32_t line, uint32_t column) {
    return mark.line != line ? mark.line < line : mark.column < column;
}

// The position at `column` characters into the line, or at the line's end if that is shorter.
static struct job_text_mark find_mark(struct job *job, uint32_t line, uint32_t column) {
    if (job->text_marks.count == 0) {
        mark_text(job);
    }
    const struct job_text_mark *nearest = job->text_marks.items;
    for (uint32_t count = job->text_marks.count; count > 1; count -= count / 2) {
        nearest += is_before(nearest[count / 2], line, column) ? count / 2 : 0;
    }
    struct job_text_mark mark = *nearest;
    while (mark.offset < job->text_length && is_before(mark, line, column) &&
           (mark.line < line || job->text[mark.offset] != '\n')) {
        advance(job, &mark);
    }
    return mark;
}

static void append_excerpt(struct job *job, const struct job_node *place, struct text *text) {
    uint32_t first = place->column > EXCERPT_RADIUS ? place->column - EXCERPT_RADIUS : 1;
    struct job_text_mark mark = find_mark(job, place->line, first - 1);
    if (mark.offset == job->text_length) {
        return;
    }
    const char *end = job->text + job->text_length;
    const char *line = job->text + mark.offset;
    uint32_t column = mark.column;
    for (; line < end && *line != '\n' && *line != '\r'; line++) {
        column += (*line & 0xc0) != 0x80;
        if (column > place->column + EXCERPT_RADIUS) {
            break;
        }
        if (column >= first) {
            text_append_bytes(text, iscntrl((unsigned char)*line) ? " " : line, 1);
        }
    }
    text_format(text, "\n%*s%s\n", (int)(place->column - first), "",
                job->options.colors_messages ? "\033[1;32m^\033[0m" : "^");
}

static const char *describe_place(struct job *job, const struct job_node *place) {
    return place ? arena_format(job->arena, "%s:%u:%u", job->path, place->line, place->column)
                 : job->path;
}

void job_emit(struct job *job, pw_job_message_kind kind, const char *text) {
    if (job->expects_failure && kind != PW_JOB_MESSAGE_OUTPUT) {
        text_append(&job->held_errors, text);
        return;
    }
    if (kind != PW_JOB_MESSAGE_OUTPUT) {
        job_report_message(job, text);
    }
    if (job->options.message_handler && text[0]) {
        HOST_HANDLER(job->host,
                     job->options.message_handler(kind, text, job->options.message_context));
    }
}

static void emit_at(struct job *job, pw_job_message_kind kind, const struct job_node *place,
                    const char *message) {
    static const struct {
        const char *name;
        int colour;
    } kinds[] = {[PW_JOB_MESSAGE_ERROR] = {"error", 31},
                 [PW_JOB_MESSAGE_WARNING] = {"warning", 35},
                 [PW_JOB_MESSAGE_NOTE] = {"note", 36}};
    struct text text = {.arena = job->arena};
    if (job->options.colors_messages) {
        text_format(&text, "\033[1m%s: \033[%dm%s:\033[0m ", describe_place(job, place),
                    kinds[kind].colour, kinds[kind].name);
    } else {
        text_format(&text, "%s: %s: ", describe_place(job, place), kinds[kind].name);
    }
    // The excerpt belongs under the first line; details follow it.
    int headline = (int)strcspn(message, "\n");
    text_format(&text, "%.*s\n", headline, message);
    if (place) {
        append_excerpt(job, place, &text);
    }
    if (message[headline] && message[headline + 1]) {
        text_append(&text, message + headline + 1);
        text_append(&text, text.characters[text.length - 1] == '\n' ? "" : "\n");
    }
    job_emit(job, kind, text_string(&text));
}

void job_say(struct job *job, pw_job_message_kind kind, const struct job_node *place,
             const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    const char *message = arena_format_list(job->arena, format, arguments);
    va_end(arguments);
    emit_at(job, kind, place, message);
}

void job_record_shown_failure(struct job *job, pw_status status, const char *rule,
                              const char *message) {
    // A real failure outranks an expectation that the device could not check.
    if (job->failure.status == PW_STATUS_OK ||
        (job->failure.status == PW_STATUS_UNSUPPORTED && status != PW_STATUS_UNSUPPORTED)) {
        error_forward(&job->failure, status, rule, "%s", message);
    }
    text_format(&job->held_reasons, "%s\n", message);
}

static void record_and_show(struct job *job, const struct job_node *place, pw_status status,
                            const char *rule, const char *message) {
    job_record_shown_failure(
        job, status, rule, arena_format(job->arena, "%s: %s", describe_place(job, place), message));
    emit_at(job, PW_JOB_MESSAGE_ERROR, place, message);
}

void job_record_failure(struct job *job, const struct job_node *place, enum rule rule,
                        const char *message) {
    record_and_show(job, place, rule_status(rule), rule_name(rule), message);
}

void job_record_error(struct job *job, const struct job_node *place, const pw_error *error) {
    record_and_show(job, place, error->status, error->rule, error->message);
}

void job_fail(struct job *job, const struct job_node *place, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    error_set_list(&job->api_error, RULE_JOB_INVALID, format, arguments);
    va_end(arguments);
    job_fail_with_api_error(job, place);
}

void job_fail_unsupported(struct job *job, const struct job_node *place, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    error_set_list(&job->api_error, RULE_JOB_UNSUPPORTED, format, arguments);
    va_end(arguments);
    job_fail_with_api_error(job, place);
}

void job_fail_with_api_error(struct job *job, const struct job_node *place) {
    const pw_error *error = &job->api_error;
    if (job->has_compiler_errors) {
        job_record_shown_failure(job, error->status, error->rule, error->message);
        emit_at(job, PW_JOB_MESSAGE_NOTE, place, "compiled for this part of the job");
    } else {
        job_record_error(job, place, error);
    }
    longjmp(job->escape, 1);
}

void job_suggest(struct job_suggestion *suggestion, const char *candidate) {
    const char *word = suggestion->word->text;
    size_t distance = spelling_distance(word, candidate);
    // "blendingEnabled" is near "isBlendingEnabled", and "2D" near "type2D".
    if (word[0] && word[1] && (strcasestr(candidate, word) || strcasestr(word, candidate))) {
        distance = MINIMUM(distance, 2);
    }
    if (!suggestion->best || distance < suggestion->best_distance) {
        suggestion->best = candidate;
        suggestion->best_distance = distance;
    }
    if (suggestion->count < COUNT_OF(suggestion->first)) {
        suggestion->first[suggestion->count] = candidate;
    }
    suggestion->count++;
}

void job_fail_unknown(struct job *job, const struct job_suggestion *suggestion, const char *what) {
    const char *word = suggestion->word->text;
    struct text text = {.arena = job->arena};
    text_format(&text, "unknown %s '%.200s'", what, word);
    if (suggestion->count == 0) {
        text_append(&text, "; there are none");
    } else if (suggestion->best_distance <= strlen(word) / 3 + 1) {
        text_format(&text, "; did you mean '%s'?", suggestion->best);
    } else if (suggestion->count > COUNT_OF(suggestion->first)) {
        text_format(&text, "; the nearest is '%s'", suggestion->best);
    } else {
        for (size_t i = 0; i < suggestion->count; i++) {
            text_format(&text, "%s%s", i == 0 ? "; expected one of: " : ", ", suggestion->first[i]);
        }
    }
    job_fail(job, suggestion->word, "%s", text_string(&text));
}
