// What the commands of the `pewter` program share: option parsing, help, errors, and the device.
//
// A command is one file that defines a `struct cli_command` and is listed in main.c.
#pragma once

#include "base/containers/arena.h"
#include <pewter/pewter.h>

enum cli_exit {
    CLI_EXIT_SUCCESS = 0,
    CLI_EXIT_FAILURE = 1, // The input is wrong, or an expectation or validation failed.
    CLI_EXIT_USAGE = 2,
    CLI_EXIT_UNSUPPORTED = 3,
};

// Each kind names the C type of the member that receives the value.
enum cli_option_kind {
    CLI_FLAG,   // bool. Takes no value.
    CLI_STRING, // const char *
    CLI_LIST,   // struct cli_list. May be given many times.
    // struct cli_list, which several options share because their order matters. Each adds its name
    // and then its value, which is empty if it has no `value_name`.
    CLI_SEQUENCE,
    CLI_COUNT,  // uint32_t, from `minimum` to `maximum`.
    CLI_NUMBER, // float, finite, and from `minimum` to `maximum` unless both are zero.
    CLI_CHOICE, // int: which of the words of `value_name`, such as "none|fxaa", was given.
    CLI_SIZE,   // uint32_t[2], written WxH, each from 1 to the largest texture's size.
};

struct cli_list {
    const char **items;
    size_t count;
};

// A table of these ends with an entry whose name is NULL. A value follows its option as the next
// word or after `=`; after a one-letter option it may also be attached, as in -DNAME.
struct cli_option {
    const char *name;       // With its dashes: "--size", "-o".
    const char *value_name; // For help: "WxH". NULL for a flag.
    enum cli_option_kind kind;
    size_t offset; // Of the member, in the group's struct.
    const char *help;
    double minimum;
    double maximum;
};

// A table of options, and where its struct lies inside the command's settings.
struct cli_group {
    const struct cli_option *options;
    size_t offset;
};

struct cli_command {
    const char *name;
    const char *operands; // For help: "[MODEL] -o FILE".
    const char *summary;  // One line.
    size_t minimum_operands;
    size_t maximum_operands;
    bool runs_operands; // They are another command, so options end at the first of them.
    struct cli_group groups[6];
    // The command's settings start as a copy of `defaults`, or as zeros if that is NULL.
    size_t settings_size;
    const void *defaults;
    // Returns an exit status.
    int (*run)(const void *settings, const struct cli_list *operands);
};

// --device, --threads and --timeout, for every command that runs shaders.
struct cli_device_settings {
    const char *device;
    uint32_t threads;
    const char *timeout;
};
extern const struct cli_option cli_device_options[];

// -I, -D, -include, -std and the maths mode, for every command that compiles a user's shaders.
struct cli_compile_settings {
    struct cli_list include_directories;
    struct cli_list defines;
    struct cli_list forced_includes;
    const char *standard;
    struct cli_list math_options;
    const char *texture_write_rounding;
    struct cli_list warnings;
    bool hides_warnings;
    bool is_for_core_image;
};
extern const struct cli_option cli_compile_options[];

// These return an exit status, having printed the reason if it is not CLI_EXIT_SUCCESS.

// Ctrl-C ends the process at once; files are only ever written whole, so none is left in part.
int cli_open_device(const struct cli_device_settings *settings, pw_device **device);

// The same, for a descriptor whose other members are filled in already.
int cli_open_described_device(const struct cli_device_settings *settings,
                              pw_device_descriptor descriptor, pw_device **device);

// Compiles and links files, or every .metal file under a folder, and prints the diagnostics.
int cli_load_library(const struct cli_compile_settings *settings, const struct cli_list *paths,
                     pw_library **library);

// Print "pewter: error: ..." to standard error, and return the matching exit status.
int cli_fail(const pw_error *error);
int cli_fail_with(int status, const char *format, ...) PRINTF_LIKE(2, 3);
int cli_usage_error(const char *format, ...) PRINTF_LIKE(1, 2);

int cli_exit_status(const pw_error *error);

// Whether the message is the compiler's, which has its own place and severity. `cli_fail` does not
// repeat such a message once diagnostics have been printed.
bool cli_is_diagnostic(const pw_error *error);
bool cli_has_printed_diagnostics(void);

void cli_error(const char *format, ...) PRINTF_LIKE(1, 2);
void cli_warn(const char *format, ...) PRINTF_LIKE(1, 2);

// Whether standard error is a terminal, and NO_COLOR is not set.
bool cli_use_colour(void);

// Memory that lasts until the command ends.
struct arena *cli_arena(void);

// Ends with NULL.
extern const struct cli_command *const cli_commands[];
