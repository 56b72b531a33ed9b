// The files that the running command reads, which none of its outputs may replace.
#pragma once

#include <pewter/error.h>
#include <stdbool.h>

// NULL, for an option that was not given, is fine in both.
void cli_note_input(const char *path);
bool cli_check_output(const char *path, pw_error *error);
