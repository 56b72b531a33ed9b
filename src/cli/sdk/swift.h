// What the files of `swiftc` and `swift` share.
#pragma once

#include "cli/sdk/command_line.h"

// Runs the command and waits for it. Returns its exit status. If `output` is not NULL, it gets what
// the command printed, without the last line's end.
int sdk_run_and_wait(const sdk_words *command, const char **output);

// Compiles the .metal files of each target of a package, and of the packages that it depends on,
// into that target's bundle of resources. `swift` is the real program, and `options` are those of
// the user's that say where the package and its products are. Returns an exit status.
int sdk_compile_package_shaders(const char *swift, const char *package, const sdk_words *options);
