// The files that the running command reads, which none of its outputs may replace.
#pragma once

#include <pewter/error.h>
#include <stdbool.h>

// NULL, for an option that was not given, is fine in both.
void cli_note_input(const char *path);
bool cli_check_output(const char *path, pw_error *error);

// Checks both, and that they are not one file. `statistics` may be NULL.
bool cli_check_picture_outputs(const char *picture, const char *statistics, pw_error *error);
