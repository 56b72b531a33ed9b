// JSON for the commands that print it.
#pragma once

#include <jansson.h>

// File names and quoted source need not be UTF-8. If the text is not, its bytes outside ASCII
// become question marks.
json_t *cli_json_text(const char *text);

// Prints the value to standard output and releases it. Returns an exit status.
int cli_print_json(json_t *value);
