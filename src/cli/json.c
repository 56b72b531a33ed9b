// JSON for the commands that print it.
#include "cli/json.h"

#include "base/error.h"
#include "cli/cli.h"

json_t *cli_json_text(const char *text) {
    json_t *value = json_string(text);
    if (value) {
        return value;
    }
    char *copy = arena_format(cli_arena(), "%s", text);
    for (char *character = copy; *character; character++) {
        *character = *character & 0x80 ? '?' : *character;
    }
    return json_string(copy);
}

int cli_print_json(json_t *value) {
    if (!value) {
        pw_error error;
        error_out_of_memory(&error);
        return cli_fail(&error);
    }
    json_dumpf(value, stdout, JSON_INDENT(2));
    putchar('\n');
    json_decref(value);
    return CLI_EXIT_SUCCESS;
}
