// The tools of `pewter sdk`. Each is a link to the `pewter` program, which looks at its name.
#pragma once

#include "base/containers/array.h"
#include "cli/cli.h"

// Command-line words.
typedef ARRAY(const char *) sdk_words;

// Each tool takes the words after its name, and returns an exit status.
typedef int sdk_tool(const sdk_words *arguments);
sdk_tool sdk_run_c_compiler, sdk_run_cxx_compiler, sdk_run_metal, sdk_run_xcrun, sdk_run_sw_vers;
sdk_tool sdk_run_swiftc, sdk_run_swift;

// The tool that the last part of `path` names, or NULL.
sdk_tool *sdk_find_tool(const char *path);
int sdk_run_tool(sdk_tool *tool, int count, char **arguments);

// The SDK's folder, as an absolute path. If it is missing, prints the reason and returns NULL.
const char *sdk_root(void);
// A path in that folder. Call it only after `sdk_root` has succeeded.
const char *sdk_path(const char *relative);

// The first program of that name on PATH that `accepts` takes, or NULL. `accepts` may be NULL.
const char *sdk_find_program(const char *name, bool (*accepts)(const char *path));

// Replaces this process with the command. If that fails, returns the status that a shell would.
int sdk_execute(sdk_words *command);

// A file with no name, which the programs that this one starts can read at the returned path.
// Prints the reason and returns NULL on failure.
const char *sdk_memory_file(const char *text);
