// Parses a command's arguments, and prints its help, both from its tables of options.
#include "cli/options.h"

#include "base/source/spelling.h"
#include <ctype.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#define HELP_COLUMN 28

const struct cli_option *cli_option_at(const struct cli_command *command, size_t index,
                                       const struct cli_group **group) {
    for (size_t i = 0; i < COUNT_OF(command->groups) && command->groups[i].options; i++) {
        for (const struct cli_option *option = command->groups[i].options; option->name; option++) {
            if (index-- == 0) {
                if (group) {
                    *group = &command->groups[i];
                }
                return option;
            }
        }
    }
    return NULL;
}

static bool parse_number(const char *text, double *value) {
    char *end = NULL;
    *value = strtod(text, &end);
    return end != text && *end == '\0' && isfinite((float)*value);
}

static int store_number(const struct cli_option *option, const char *text, void *member) {
    bool is_whole = option->kind == CLI_COUNT;
    bool has_range = is_whole || option->minimum != 0 || option->maximum != 0;
    double value = 0;
    if (!parse_number(text, &value) || (is_whole && value != floor(value)) ||
        (has_range && (value < option->minimum || value > option->maximum))) {
        return has_range ? cli_usage_error("%s takes a %snumber from %.10g to %.10g, not '%s'",
                                           option->name, is_whole ? "whole " : "", option->minimum,
                                           option->maximum, text)
                         : cli_usage_error("%s takes a number, not '%s'", option->name, text);
    }
    if (is_whole) {
        *(uint32_t *)member = (uint32_t)value;
    } else {
        *(float *)member = (float)value;
    }
    return CLI_EXIT_SUCCESS;
}

static int store_choice(const struct cli_option *option, const char *text, int *member) {
    const char *word = option->value_name;
    for (int index = 0; *word; index++) {
        size_t length = strcspn(word, "|");
        if (length == strlen(text) && strncmp(word, text, length) == 0) {
            *member = index;
            return CLI_EXIT_SUCCESS;
        }
        word += length + (word[length] == '|');
    }
    return cli_usage_error("%s takes %s, not '%s'", option->name, option->value_name, text);
}

static int store_size(const struct cli_option *option, const char *text, uint32_t *member) {
    char *end = NULL;
    unsigned long width = strtoul(text, &end, 10);
    unsigned long height = tolower((unsigned char)*end) == 'x' ? strtoul(end + 1, &end, 10) : 0;
    if (*end || MINIMUM(width, height) < 1 || MAXIMUM(width, height) > PW_MAX_TEXTURE_SIZE) {
        return cli_usage_error("%s takes WIDTHxHEIGHT, each from 1 to the limit of %d, not '%s'",
                               option->name, PW_MAX_TEXTURE_SIZE, text);
    }
    member[0] = width;
    member[1] = height;
    return CLI_EXIT_SUCCESS;
}

// No list can be longer than the command line, so each gets that much room at once.
static void append(struct cli_list *list, const char *item, int capacity) {
    if (!list->items) {
        list->items = ARENA_ARRAY(cli_arena(), const char *, capacity);
    }
    list->items[list->count++] = item;
}

static int store(const struct cli_option *option, const char *text, void *member, int capacity) {
    switch (option->kind) {
    case CLI_FLAG:
        *(bool *)member = true;
        break;
    case CLI_STRING:
        *(const char **)member = text;
        break;
    case CLI_LIST:
        append(member, text, capacity);
        break;
    case CLI_SEQUENCE:
        append(member, option->name, 2 * capacity);
        append(member, text ? text : "", 2 * capacity);
        break;
    case CLI_COUNT:
    case CLI_NUMBER:
        return store_number(option, text, member);
    case CLI_CHOICE:
        return store_choice(option, text, member);
    case CLI_SIZE:
        return store_size(option, text, member);
    }
    return CLI_EXIT_SUCCESS;
}

// `value` receives what is attached to the option's name, or NULL.
static const struct cli_option *find_option(const struct cli_command *command, const char *word,
                                            const struct cli_group **group, const char **value) {
    const struct cli_option *option = NULL;
    for (size_t i = 0; (option = cli_option_at(command, i, group)); i++) {
        size_t length = strlen(option->name);
        if (strncmp(word, option->name, length) == 0 &&
            (!word[length] || word[length] == '=' || (length == 2 && option->value_name))) {
            *value = word[length] ? word + length + (word[length] == '=') : NULL;
            break;
        }
    }
    return option;
}

static int unknown_option(const struct cli_command *command, const char *word) {
    const char *name = arena_copy_string(cli_arena(), word, strcspn(word, "="));
    const struct cli_option *option = NULL;
    for (size_t i = 0; (option = cli_option_at(command, i, NULL)); i++) {
        if (strlen(name) > 3 && spelling_distance(name, option->name) <= 2) {
            return cli_usage_error("unknown option '%s'; did you mean '%s'?", name, option->name);
        }
    }
    return cli_usage_error("'pewter %s' has no option '%s'", command->name, name);
}

// Advances `position` past the option's value.
static int parse_option(const struct cli_command *command, int count, char **arguments,
                        int *position, char *settings) {
    const struct cli_group *group = NULL;
    const char *value = NULL;
    const struct cli_option *option = find_option(command, arguments[*position], &group, &value);
    if (!option) {
        return unknown_option(command, arguments[*position]);
    }
    if (!option->value_name && value) {
        return cli_usage_error("%s takes no value", option->name);
    }
    if (option->value_name && !value) {
        if (++*position == count) {
            return cli_usage_error("%s needs a value: %s", option->name, option->value_name);
        }
        value = arguments[*position];
    }
    return store(option, value, settings + group->offset + option->offset, count);
}

int cli_parse(const struct cli_command *command, int count, char **arguments, void *settings,
              struct cli_list *operands) {
    bool takes_options = true;
    for (int i = 0; i < count; i++) {
        int status = CLI_EXIT_SUCCESS;
        if (!takes_options || arguments[i][0] != '-' || !arguments[i][1]) {
            append(operands, arguments[i], count);
            takes_options &= !command->runs_operands;
        } else if (strcmp(arguments[i], "--") == 0) {
            takes_options = false;
        } else {
            status = parse_option(command, count, arguments, &i, settings);
        }
        if (status != CLI_EXIT_SUCCESS) {
            return status;
        }
    }
    if (operands->count > command->maximum_operands) {
        return cli_usage_error("unexpected argument '%s'",
                               operands->items[command->maximum_operands]);
    }
    if (operands->count < command->minimum_operands) {
        return cli_usage_error("an argument is missing: pewter %s %s", command->name,
                               command->operands);
    }
    return CLI_EXIT_SUCCESS;
}

void cli_print_command_help(const struct cli_command *command) {
    printf("Usage: pewter %s [OPTIONS] %s\n\n%s\n\nOptions:\n", command->name, command->operands,
           command->summary);
    const struct cli_option *option = NULL;
    for (size_t i = 0; (option = cli_option_at(command, i, NULL)); i++) {
        int width = printf("  %s %s", option->name, option->value_name ? option->value_name : "");
        if (width >= HELP_COLUMN) {
            putchar('\n');
            width = 0;
        }
        printf("%*s%s\n", HELP_COLUMN - width, "", option->help);
    }
    printf("%-*sShow this help\n", HELP_COLUMN, "  -h, --help");
}

void cli_print_overview(FILE *stream) {
    fputs("Pewter compiles Metal shaders, and runs them on any CPU or Vulkan GPU.\n\n"
          "Usage: pewter COMMAND [OPTIONS] [ARGUMENTS]\n\nCommands:\n",
          stream);
    for (const struct cli_command *const *command = cli_commands; *command; command++) {
        fprintf(stream, "  %-10s%s\n", (*command)->name, (*command)->summary);
    }
    fputs("\n'pewter COMMAND --help' lists a command's options; 'pewter --version' gives the "
          "version.\n"
          "Exit status: 0 success, 1 wrong input or a failed check, 2 wrong usage, 3 not "
          "supported.\n",
          stream);
}
