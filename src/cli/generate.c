// `pewter generate`: the manual page and shell completions, from the tables that parse options.
#include "cli/options.h"
#include <string.h>

static void print_roff(const char *text) {
    for (; *text; text++) {
        printf(*text == '-' || *text == '\\' ? "\\%c" : "%c", *text);
    }
}

static void print_manual_section(const struct cli_command *command) {
    printf(".SS pewter %s [OPTIONS] ", command->name);
    print_roff(command->operands);
    putchar('\n');
    print_roff(command->summary);
    puts(".");
    const struct cli_option *option = NULL;
    for (size_t i = 0; (option = cli_option_at(command, i, NULL)); i++) {
        fputs(".TP\n\\fB", stdout);
        print_roff(option->name);
        fputs("\\fR \\fI", stdout);
        print_roff(option->value_name ? option->value_name : "");
        fputs("\\fR\n\\&", stdout);
        print_roff(option->help);
        puts(".");
    }
}

static void print_manual(void) {
    printf(".TH PEWTER 1 \"\" \"Pewter %s\"\n", pw_version());
    puts(".SH NAME\npewter \\- compile Metal shaders, and run them on any CPU or Vulkan GPU\n"
         ".SH SYNOPSIS\n.B pewter\n.I COMMAND\n[\\fIOPTIONS\\fR] [\\fIARGUMENTS\\fR]\n"
         ".SH COMMANDS");
    for (const struct cli_command *const *command = cli_commands; *command; command++) {
        print_manual_section(*command);
    }
    puts(".SH ENVIRONMENT\n"
         ".TP\n.B PEWTER_TIER\nThe engine of the CPU device: auto, interpret or compile.\n"
         ".TP\n.B PEWTER_LLVM\nThe path of the shared library of LLVM to use.\n"
         ".TP\n.B PEWTER_ISA\nCaps the instruction set: avx512, avx2, neon or baseline.\n"
         ".TP\n.B PEWTER_CACHE\noff turns off the disk cache, which is under XDG_CACHE_HOME.\n"
         ".TP\n.B PEWTER_HSR\noff turns off hidden\\-surface removal.\n"
         ".TP\n.B NO_COLOR\nTurns off colour in messages.\n"
         ".SH EXIT STATUS\n"
         ".TP\n.B 0\nSuccess.\n"
         ".TP\n.B 1\nThe input is wrong, or an expectation or validation failed.\n"
         ".TP\n.B 2\nWrong usage.\n"
         ".TP\n.B 3\nValid Metal that Pewter or this device does not support.\n"
         ".SH SEE ALSO\nThe job format, the C API and a tutorial are in share/doc/pewter.");
}

// The words that an option can take, with spaces between them, or NULL if it takes any.
static const char *choices_of(const struct cli_option *option) {
    if (option->kind != CLI_CHOICE && strcmp(option->name, "--device") != 0) {
        return NULL;
    }
    char *words =
        arena_copy_string(cli_arena(), option->value_name, strcspn(option->value_name, "["));
    for (char *bar = strchr(words, '|'); bar; bar = strchr(bar, '|')) {
        *bar = ' ';
    }
    return words;
}

static void print_bash(void) {
    fputs("_pewter() {\n    local word=${COMP_WORDS[COMP_CWORD]} words=\n"
          "    case $COMP_CWORD:${COMP_WORDS[1]}:${COMP_WORDS[COMP_CWORD-1]}:$word in\n"
          "    1:*) words='--help --version",
          stdout);
    for (const struct cli_command *const *command = cli_commands; *command; command++) {
        printf(" %s", (*command)->name);
    }
    puts("';;");
    for (const struct cli_command *const *command = cli_commands; *command; command++) {
        const struct cli_option *option = NULL;
        for (size_t i = 0; (option = cli_option_at(*command, i, NULL)); i++) {
            if (choices_of(option)) {
                printf("    *:%s:%s:*) words='%s';;\n", (*command)->name, option->name,
                       choices_of(option));
            }
        }
        printf("    *:%s:*:-*) words='--help", (*command)->name);
        for (size_t i = 0; (option = cli_option_at(*command, i, NULL)); i++) {
            printf(" %s", option->name);
        }
        puts("';;");
    }
    puts("    esac\n    mapfile -t COMPREPLY < <(compgen -W \"$words\" -- \"$word\")\n}\n"
         "complete -o default -F _pewter pewter");
}

// Leaves out what would end a quotation, or a description in zsh's notation.
static const char *plain(const char *text) {
    char *copy = arena_format(cli_arena(), "%s", text);
    char *end = copy;
    for (; *text; text++) {
        if (!strchr("'\\[]", *text)) {
            *end++ = *text;
        }
    }
    *end = '\0';
    return copy;
}

static void print_zsh(void) {
    fputs("#compdef pewter\nif (( CURRENT == 2 )); then\n    local -a subcommands=(\n", stdout);
    for (const struct cli_command *const *command = cli_commands; *command; command++) {
        printf("        '%s:%s'\n", (*command)->name, plain((*command)->summary));
    }
    puts("    )\n    _describe command subcommands\n    return\nfi\n"
         "shift words\n(( CURRENT-- ))\ncase $words[1] in");
    for (const struct cli_command *const *command = cli_commands; *command; command++) {
        printf("%s) _arguments", (*command)->name);
        const struct cli_option *option = NULL;
        for (size_t i = 0; (option = cli_option_at(*command, i, NULL)); i++) {
            printf(" \\\n    '%s%s[%s]", option->kind == CLI_LIST ? "*" : "", option->name,
                   plain(option->help));
            if (choices_of(option)) {
                printf(":value:(%s)", choices_of(option));
            } else if (option->value_name) {
                fputs(":value:_files", stdout);
            }
            putchar('\'');
        }
        puts(" '*:file:_files';;");
    }
    puts("esac");
}

static void print_fish(void) {
    for (const struct cli_command *const *command = cli_commands; *command; command++) {
        printf("complete -c pewter -f -n __fish_use_subcommand -a %s -d '%s'\n", (*command)->name,
               plain((*command)->summary));
        const struct cli_option *option = NULL;
        for (size_t i = 0; (option = cli_option_at(*command, i, NULL)); i++) {
            size_t dashes = strspn(option->name, "-");
            printf("complete -c pewter -n '__fish_seen_subcommand_from %s' %s %s -d '%s'",
                   (*command)->name, dashes == 2 ? "-l" : "-o", option->name + dashes,
                   plain(option->help));
            if (choices_of(option)) {
                printf(" -x -a '%s'", choices_of(option));
            }
            puts(option->value_name ? " -r" : "");
        }
    }
}

static int run(const void *settings, const struct cli_list *operands) {
    static const struct {
        const char *name;
        void (*print)(void);
    } outputs[] = {
        {"man", print_manual}, {"bash", print_bash}, {"zsh", print_zsh}, {"fish", print_fish}};
    (void)settings;
    for (size_t i = 0; i < COUNT_OF(outputs); i++) {
        if (strcmp(outputs[i].name, operands->items[0]) == 0) {
            outputs[i].print();
            return CLI_EXIT_SUCCESS;
        }
    }
    return cli_usage_error("expected man, bash, zsh or fish, not '%s'", operands->items[0]);
}

const struct cli_command cli_generate_command = {
    .name = "generate",
    .operands = "man|bash|zsh|fish",
    .summary = "Print the manual page, or completions for a shell",
    .minimum_operands = 1,
    .maximum_operands = 1,
    .run = run,
};
