// The parts of `cli_load_library`, for commands that handle diagnostics in their own way.
#pragma once

#include "cli/cli.h"
#include "files/file.h"

// Both return an exit status. The descriptor is left without sources, and prints its diagnostics.
int cli_describe_library(const struct cli_compile_settings *settings,
                         pw_library_descriptor *descriptor);
int cli_list_files(const struct cli_list *paths, const char *const *extensions,
                   struct file_list *files);

extern const char *const cli_shader_extensions[];

pw_library *cli_link(pw_library_descriptor descriptor, const char *const *paths, size_t count,
                     pw_error *error);
