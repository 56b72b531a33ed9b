// The files that the running command reads.
#include "cli/inputs.h"

#include "cli/cli.h"
#include "image/input_set.h"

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
