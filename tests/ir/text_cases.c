#include "ir/text_cases.h"

#include "unit.h"
#include <glob.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

typedef ARRAY(const char *) line_list;

static line_list split_lines(struct arena *arena, const char *text) {
    line_list lines = {0};
    while (*text) {
        size_t length = strcspn(text, "\n");
        ARRAY_PUSH(arena, &lines, arena_copy_string(arena, text, length));
        text += length + (text[length] != 0);
    }
    return lines;
}

// What follows `prefix` in a line, or NULL.
static const char *after(const char *line, const char *prefix) {
    return strncmp(line, prefix, strlen(prefix)) == 0 ? line + strlen(prefix) : NULL;
}

static bool matches(struct arena *arena, const char *line, const char *pattern) {
    while (line && *pattern) {
        size_t length = strcspn(pattern, "*");
        line = strstr(line, arena_copy_string(arena, pattern, length));
        line = line ? line + length : NULL;
        pattern += length + (pattern[length] != 0);
    }
    return line != NULL;
}

static long count_matches(struct arena *arena, line_list output, const char *pattern) {
    long count = 0;
    ARRAY_FOR_EACH(line, &output) {
        count += matches(arena, *line, pattern);
    }
    return count;
}

// `*next` is the first line of the output that a `check` may match.
static bool check_holds(struct arena *arena, const char *check, line_list output, uint32_t *next) {
    const char *rest = after(check, ": ");
    while (rest && *next < output.count) {
        if (matches(arena, output.items[(*next)++], rest)) {
            return true;
        }
    }
    if (after(check, "-not: ")) {
        return count_matches(arena, output, after(check, "-not: ")) == 0;
    }
    if (!after(check, "-count ")) {
        return false;
    }
    char *end;
    long count = strtol(after(check, "-count "), &end, 10);
    return after(end, ": ") && count_matches(arena, output, after(end, ": ")) == count;
}

// Reading a shader numbers its values in order, so equal shaders then print alike.
static const char *canonical(struct arena *arena, const char *source) {
    pw_error error;
    struct ir_shader *shader = ir_parse(source, &error);
    if (!shader) {
        fail_msg("%s, in\n%s", error.message, source);
        return "";
    }
    for (struct ir_instruction *at = shader->code->body->first; at; at = ir_next_in_program(at)) {
        at->position = NULL;
    }
    const char *text = ir_print(arena, shader);
    ir_shader_destroy(shader);
    return text;
}

// Returns the line that does not hold, or NULL.
static const char *run_case(struct arena *arena, line_list lines, text_case_runner *run,
                            const char **output) {
    struct text input = {.arena = arena};
    struct text expected = {.arena = arena};
    struct text *part = &input;
    const char *command = "";
    ARRAY_FOR_EACH(line, &lines) {
        command = after(*line, "; run: ") ? after(*line, "; run: ") : command;
        part = after(*line, "; expect") ? &expected : part;
        text_format(part, "%s\n", *line);
    }
    pw_error error;
    struct ir_shader *shader = ir_parse(text_string(&input), &error);
    *output = shader ? run(arena, shader, command, &error) : NULL;
    ir_shader_destroy(shader);
    bool has_failed = !*output;
    if (has_failed) {
        *output = arena_format(arena, "error: %s: %s\n", error.rule, error.message);
    }
    line_list output_lines = split_lines(arena, *output);
    uint32_t next = 0;
    bool is_checked = expected.length > 0;
    ARRAY_FOR_EACH(line, &lines) {
        const char *check = after(*line, "; check");
        if (check && !check_holds(arena, check, output_lines, &next)) {
            return *line;
        }
        is_checked |= check != NULL;
    }
    if (has_failed) {
        return next > 0 ? NULL : "no check expects an error";
    }
    const char *result = canonical(arena, *output);
    if (expected.length > 0 && strcmp(result, canonical(arena, text_string(&expected))) != 0) {
        return "; expect";
    }
    return is_checked ? NULL : "the case checks nothing";
}

static const char *read_file(struct arena *arena, const char *path) {
    FILE *file = fopen(path, "r");
    assert_non_null(file);
    struct text text = {.arena = arena};
    char block[4096];
    for (size_t size; (size = fread(block, 1, sizeof block, file)) > 0;) {
        text_append_bytes(&text, block, size);
    }
    fclose(file);
    return text_string(&text);
}

static int count_failures(const char *path, text_case_runner *run) {
    struct arena arena = {0};
    line_list lines = split_lines(&arena, read_file(&arena, path));
    int failures = 0;
    for (uint32_t first = 0, end = 0; first < lines.count; first = end) {
        for (end++; end < lines.count && !after(lines.items[end], "; case: ");) {
            end++;
        }
        const char *output;
        const char *broken =
            run_case(&arena, (line_list){lines.items + first, end - first}, run, &output);
        if (broken) {
            fprintf(stderr, "%s:%u: %s\nfailed: %s\n%s\n", path, first + 1, lines.items[first],
                    broken, output);
            failures++;
        }
    }
    arena_release(&arena);
    return failures;
}

void run_text_cases(const char *pattern, text_case_runner *run) {
    glob_t files;
    assert_int_equal(glob(pattern, 0, NULL, &files), 0);
    int failures = 0;
    for (size_t i = 0; i < files.gl_pathc; i++) {
        failures += count_failures(files.gl_pathv[i], run);
    }
    globfree(&files);
    assert_int_equal(failures, 0);
}
