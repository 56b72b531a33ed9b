// Checks every .metal file below this folder, or those named as arguments, against its comments:
//
//     int x = y; // error: undeclared identifier 'y'
//     // warning@+1: a message for the next line
//
// The kinds are error, unsupported, warning and note, and the text is a part of the message. Every
// error and unsupported construct must be expected; warnings and notes are checked where written.
// A first line such as `// flags: -std=metal3.0 -DSIZE=4 -Werror -fno-fast-math` gives options.
#include "base/source/diagnostics.h"
#include "base/source/language_standard.h"
#include "msl/msl.h"
#include "unit.h"
#include <glob.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

struct expectation {
    enum diagnostic_severity severity;
    long line;
    const char *text;
    bool was_met;
};

struct shader_test {
    struct arena arena;
    const char *path;
    ARRAY(struct expectation) expectations;
    ARRAY(const char *) definitions;
    ARRAY(const char *) folders;
    ARRAY(const char *) warning_options;
    struct msl_options options;
    int error_count;
    int failure_count;
};

static void read_flags(struct shader_test *test, const char *text) {
    char *rest = arena_copy_string(&test->arena, text, strlen(text));
    for (char *flag; (flag = strtok_r(NULL, " \r\n", &rest));) {
        if (strncmp(flag, "-D", 2) == 0) {
            ARRAY_PUSH(&test->arena, &test->definitions, flag + 2);
        } else if (strncmp(flag, "-I", 2) == 0) {
            ARRAY_PUSH(&test->arena, &test->folders, flag + 2);
        } else if (strncmp(flag, "-std=", 5) == 0) {
            struct language_standard standard;
            assert_true(language_standard_parse(flag + 5, &standard));
            test->options.language_version = standard.version;
            test->options.targets_ios = standard.is_ios;
        } else if (strncmp(flag, "-W", 2) == 0) {
            ARRAY_PUSH(&test->arena, &test->warning_options, flag + 2);
        } else {
            assert_string_equal(flag, "-fno-fast-math");
            test->options.precise_math = true;
        }
    }
    test->options.definitions = test->definitions.items;
    test->options.definition_count = test->definitions.count;
    test->options.warning_options = test->warning_options.items;
    test->options.warning_option_count = test->warning_options.count;
    test->options.include_folders = test->folders.items;
    test->options.include_folder_count = test->folders.count;
}

// `comment` is what follows a "// ", up to the next one.
static void read_expectation(struct shader_test *test, char *comment, long line) {
    for (int severity = DIAGNOSTIC_NOTE; severity <= DIAGNOSTIC_ERROR; severity++) {
        const char *name = diagnostic_severity_name(severity);
        if (strncmp(comment, name, strlen(name)) != 0) {
            continue;
        }
        char *text = comment + strlen(name);
        long distance = *text == '@' ? strtol(text + 1, &text, 10) : 0;
        if (*text++ == ':') {
            text += strspn(text, " ");
            size_t length = strlen(text);
            while (length > 0 && strchr(" \r\n", text[length - 1])) {
                length--;
            }
            ARRAY_PUSH(&test->arena, &test->expectations,
                       (struct expectation){severity, line + distance,
                                            arena_copy_string(&test->arena, text, length)});
        }
    }
}

static void read_annotations(struct shader_test *test) {
    FILE *file = fopen(test->path, "r");
    assert_non_null(file);
    char text[4096];
    for (long line = 1; fgets(text, sizeof text, file); line++) {
        if (line == 1 && strncmp(text, "// flags:", 9) == 0) {
            read_flags(test, text + 9);
        }
        for (char *comment = strstr(text, "// "); comment;) {
            char *next = strstr(comment + 3, "// ");
            if (next) {
                *next = '\0';
            }
            read_expectation(test, comment + 3, line);
            comment = next;
        }
    }
    fclose(file);
}

// Prefers an expectation that is still open, since one line may expect two similar messages.
static bool meet_expectation(struct shader_test *test, const struct diagnostic *diagnostic,
                             struct source_position position) {
    bool is_expected = false;
    ARRAY_FOR_EACH(expectation, &test->expectations) {
        if (position.file && strcmp(position.file->path, test->path) == 0 &&
            expectation->severity == diagnostic->severity && expectation->line == position.line &&
            strstr(diagnostic->message, expectation->text)) {
            is_expected = true;
            if (!expectation->was_met) {
                expectation->was_met = true;
                break;
            }
        }
    }
    return is_expected;
}

static void hear(void *context, const struct diagnostics *diagnostics) {
    struct shader_test *test = context;
    ARRAY_FOR_EACH(diagnostic, &diagnostics->items) {
        struct source_position position =
            source_resolve(diagnostics->sources, diagnostic->location);
        bool is_error = diagnostic->severity >= DIAGNOSTIC_UNSUPPORTED;
        test->error_count += is_error;
        if (!meet_expectation(test, diagnostic, position) && is_error) {
            struct text text = {.arena = &test->arena};
            diagnostic_render(diagnostics->sources, diagnostic, false, &text);
            fprintf(stderr, "not expected: %s", text_string(&text));
            test->failure_count++;
        }
    }
}

static void check_shader(void **state) {
    struct shader_test test = {.path = *state};
    read_annotations(&test);
    struct msl_listener listener = {hear, &test};
    pw_error error = {0};
    struct msl_library *library = msl_library_create(&(struct msl_source){.path = test.path}, 1,
                                                     &test.options, &listener, &error);
    bool is_accepted = library && msl_library_check(library, &listener, &error);
    if (library) {
        msl_library_destroy(library);
    }
    ARRAY_FOR_EACH(expectation, &test.expectations) {
        if (!expectation->was_met) {
            fprintf(stderr, "missing: %s:%ld: %s: %s\n", test.path, expectation->line,
                    diagnostic_severity_name(expectation->severity), expectation->text);
            test.failure_count++;
        }
    }
    arena_release(&test.arena);
    assert_int_equal(test.failure_count, 0);
    if (is_accepted != (test.error_count == 0)) {
        fail_msg("the result contradicts the %d errors: %s", test.error_count, error.message);
    }
}

int main(int argument_count, char **arguments) {
    glob_t found = {0};
    char **paths = arguments + 1;
    size_t count = argument_count - 1;
    if (count == 0) {
        glob("{*,*/*}/*.metal", GLOB_BRACE, NULL, &found);
        paths = found.gl_pathv;
        count = found.gl_pathc;
    }
    struct arena arena = {0};
    struct CMUnitTest *tests = ARENA_ARRAY(&arena, struct CMUnitTest, count);
    for (size_t i = 0; i < count; i++) {
        tests[i] = (struct CMUnitTest){
            .name = paths[i], .test_func = check_shader, .initial_state = paths[i]};
    }
    int failure_count = _cmocka_run_group_tests("annotated shaders", tests, count, NULL, NULL);
    arena_release(&arena);
    globfree(&found);
    return count == 0 || failure_count != 0;
}
