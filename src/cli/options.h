// Parses a command's arguments, and prints its help, both from its tables of options.
#pragma once

#include "cli/cli.h"
#include <stdio.h>

// Fills in the settings and the operands. Returns an exit status.
int cli_parse(const struct cli_command *command, int count, char **arguments, void *settings,
              struct cli_list *operands);

// All of a command's options in turn, and NULL past the last. `group` may be NULL.
const struct cli_option *cli_option_at(const struct cli_command *command, size_t index,
                                       const struct cli_group **group);

void cli_print_command_help(const struct cli_command *command);
void cli_print_overview(FILE *stream);
