// The files that the running command reads.
#include "cli/inputs.h"

#include "base/error.h"
#include "cli/cli.h"
#include "files/file.h"
#include "files/input_set.h"
#include <string.h>

static struct input_set inputs;

void cli_note_input(const char *path) {
    inputs.arena = cli_arena();
    if (path) {
        input_set_add(&inputs, path);
    }
}

bool cli_check_output(const char *path, pw_error *error) {
    return !path || input_set_check_output(&inputs, path, error);
}

static bool is_one_file(const char *first, const char *second) {
    char resolved[2][PATH_MAX];
    return file_resolve(first, resolved[0]) && file_resolve(second, resolved[1]) &&
           strcmp(resolved[0], resolved[1]) == 0;
}

bool cli_check_picture_outputs(const char *picture, const char *statistics, pw_error *error) {
    if (statistics && is_one_file(picture, statistics)) {
        return error_set(error, RULE_OUTPUT_REPLACES_OUTPUT,
                         "--stats '%s' would replace the picture; choose another name", statistics);
    }
    return cli_check_output(picture, error) && cli_check_output(statistics, error);
}
