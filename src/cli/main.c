// The `pewter` program: finds the command, runs it, and reports how it ended.
#include "base/memory.h"
#include "base/source/spelling.h"
#include "cli/options.h"
#include "cli/sdk/sdk.h"
#include <errno.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

extern const struct cli_command cli_check_command;
extern const struct cli_command cli_reflect_command;
extern const struct cli_command cli_compile_command;
extern const struct cli_command cli_run_command;
extern const struct cli_command cli_render_command;
extern const struct cli_command cli_post_command;
extern const struct cli_command cli_view_command;
extern const struct cli_command cli_sdk_command;
extern const struct cli_command cli_lsp_command;
extern const struct cli_command cli_devices_command;
extern const struct cli_command cli_generate_command;

const struct cli_command *const cli_commands[] = {
    &cli_check_command,  &cli_reflect_command, &cli_compile_command,  &cli_run_command,
    &cli_render_command, &cli_post_command,    &cli_view_command,     &cli_sdk_command,
    &cli_lsp_command,    &cli_devices_command, &cli_generate_command, NULL,
};

struct invocation {
    sdk_tool *tool; // If the program was started through a link that has a tool's name.
    int count;
    char **arguments;
    int status;
};

static struct arena arena;
static const struct cli_command *current_command;

struct arena *cli_arena(void) {
    return &arena;
}

bool cli_use_colour(void) {
    const char *no_colour = getenv("NO_COLOR");
    return isatty(STDERR_FILENO) && !(no_colour && no_colour[0]);
}

static void print_message(const char *severity, int colour, const char *format, va_list arguments) {
    fflush(stdout);
    if (cli_use_colour()) {
        fprintf(stderr, "\033[1mpewter: \033[%dm%s:\033[0m ", colour, severity);
    } else {
        fprintf(stderr, "pewter: %s: ", severity);
    }
    vfprintf(stderr, format, arguments);
    fputc('\n', stderr);
}

void cli_error(const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    print_message("error", 31, format, arguments);
    va_end(arguments);
}

int cli_fail_with(int status, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    print_message("error", 31, format, arguments);
    va_end(arguments);
    return status;
}

void cli_warn(const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    print_message("warning", 35, format, arguments);
    va_end(arguments);
}

int cli_usage_error(const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    print_message("error", 31, format, arguments);
    va_end(arguments);
    fprintf(stderr, "See 'pewter %s%s--help'.\n", current_command ? current_command->name : "",
            current_command ? " " : "");
    return CLI_EXIT_USAGE;
}

int cli_exit_status(const pw_error *error) {
    return error->status == PW_STATUS_UNSUPPORTED ? CLI_EXIT_UNSUPPORTED : CLI_EXIT_FAILURE;
}

bool cli_is_diagnostic(const pw_error *error) {
    const char placeless[] = "error: ";
    return strstr(error->message, ": error: ") ||
           strncmp(error->message, placeless, strlen(placeless)) == 0;
}

int cli_fail(const pw_error *error) {
    if (!cli_is_diagnostic(error)) {
        cli_error("%s", error->message);
    } else if (!cli_has_printed_diagnostics()) {
        bool ends_line = error->message[strlen(error->message) - 1] == '\n';
        fprintf(stderr, "%s%s", error->message, ends_line ? "" : "\n");
    }
    return cli_exit_status(error);
}

static bool is_help(const char *word) {
    return strcmp(word, "--help") == 0 || strcmp(word, "-h") == 0;
}

static int run_command(const struct cli_command *command, int count, char **arguments) {
    current_command = command;
    for (int i = 0; i < count && strcmp(arguments[i], "--") != 0; i++) {
        if (is_help(arguments[i])) {
            cli_print_command_help(command);
            return CLI_EXIT_SUCCESS;
        }
        if (command->runs_operands && arguments[i][0] != '-') {
            break;
        }
    }
    void *settings = arena_allocate(&arena, 1, align_up(command->settings_size + 1, 16));
    if (command->defaults) {
        memcpy(settings, command->defaults, command->settings_size);
    }
    struct cli_list operands = {0};
    int status = cli_parse(command, count, arguments, settings, &operands);
    return status == CLI_EXIT_SUCCESS ? command->run(settings, &operands) : status;
}

static int dispatch(int count, char **arguments) {
    if (count == 0) {
        cli_print_overview(stderr);
        return CLI_EXIT_USAGE;
    }
    const char *name = arguments[0];
    if (strcmp(name, "--version") == 0) {
        printf("pewter %s\n", pw_version());
        return CLI_EXIT_SUCCESS;
    }
    if (strcmp(name, "help") == 0 && count > 1) {
        return dispatch(2, (char *[]){arguments[1], "--help"});
    }
    if (is_help(name) || strcmp(name, "help") == 0) {
        cli_print_overview(stdout);
        return CLI_EXIT_SUCCESS;
    }
    const char *similar = NULL;
    for (const struct cli_command *const *command = cli_commands; *command; command++) {
        if (strcmp((*command)->name, name) == 0) {
            return run_command(*command, count - 1, arguments + 1);
        }
        similar = spelling_distance((*command)->name, name) <= 2 ? (*command)->name : similar;
    }
    return similar ? cli_usage_error("unknown command '%s'; did you mean '%s'?", name, similar)
                   : cli_usage_error("unknown command '%s'", name);
}

static void run(void *context) {
    struct invocation *invocation = context;
    invocation->status =
        invocation->tool ? sdk_run_tool(invocation->tool, invocation->count, invocation->arguments)
                         : dispatch(invocation->count, invocation->arguments);
}

int main(int argc, char **argv) {
    // Files are written whole or not at all, so Ctrl-C has nothing to clean up, and ends the
    // process wherever it is. A file over the size limit is an error like any other.
    signal(SIGINT, SIG_DFL);
    signal(SIGXFSZ, SIG_IGN);
    struct invocation invocation = {sdk_find_tool(argv[0]), argc - 1, argv + 1, CLI_EXIT_FAILURE};
    if (!memory_guard(run, &invocation)) {
        cli_error("out of memory");
    }
    arena_release(&arena);
    if (fflush(stdout) != 0 || ferror(stdout)) {
        cli_error("cannot write to standard output: %s", strerror(errno));
        return CLI_EXIT_FAILURE;
    }
    return invocation.status;
}
