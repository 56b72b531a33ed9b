// Rewrites assembly that was written for Mach-O. Projects use it to embed files, such as shaders:
//
//     .section __DATA,__shaders
//     .globl _shaders_start
//     _shaders_start: .incbin "shaders.metal"
//
// ELF has other names for sections, and puts no underscore before the names of C.
#include "base/containers/text.h"
#include "cli/sdk/clang.h"
#include <string.h>

// The beginnings of directives that only Mach-O has, without spaces. The first match is taken.
static const char *const directives[][2] = {
    {".section__TEXT,__text", ".text"},
    {".section__TEXT,", ".section .rodata"},
    {".section__DATA,", ".data"},
    {".section__DATA_CONST,", ".data"},
    {".const_data", ".data"},
    {".const", ".section .rodata"},
    {".cstring", ".section .rodata"},
    {".subsections_via_symbols", ""},
    {".build_version", ""},
};

static const char *const exports[] = {".globl_", ".global_"};

static const char name_characters[] =
    "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_$";

static const char *without_spaces(const char *line, size_t length) {
    struct text text = {.arena = cli_arena()};
    for (size_t i = 0; i < length; i++) {
        text_append_bytes(&text, line + i, !strchr(" \t\r", line[i]));
    }
    return text_string(&text);
}

static const char *find_replacement(const char *directive) {
    for (size_t i = 0; i < COUNT_OF(directives); i++) {
        // A label may begin like a directive.
        if (sdk_starts_with(directive, directives[i][0]) && !strchr(directive, ':')) {
            return directives[i][1];
        }
    }
    return NULL;
}

// Gives an exported `_name` the name that C knows it by as well.
static void add_alias(const char *directive, struct text *aliases) {
    for (size_t i = 0; i < COUNT_OF(exports); i++) {
        if (sdk_starts_with(directive, exports[i])) {
            const char *name = directive + strlen(exports[i]);
            int length = (int)strspn(name, name_characters);
            text_format(aliases, ".globl %.*s\n.set %.*s, _%.*s\n", length, name, length, name,
                        length, name);
        }
    }
}

// Each line stays where it was, so that the assembler's messages have the right numbers.
const char *sdk_translate_assembly(const char *text) {
    struct text output = {.arena = cli_arena()};
    struct text aliases = {.arena = cli_arena()};
    bool is_mach_o = false;
    for (const char *line = text; *line;) {
        size_t length = strcspn(line, "\n");
        const char *directive = without_spaces(line, length);
        const char *replacement = find_replacement(directive);
        is_mach_o |= replacement != NULL;
        add_alias(directive, &aliases);
        text_append_bytes(&output, replacement ? replacement : line,
                          replacement ? strlen(replacement) : length);
        text_append(&output, "\n");
        line += length + (line[length] == '\n');
    }
    // Without the note, the linker makes the program's stack executable.
    text_format(&output, "%s.section .note.GNU-stack,\"\",%%progbits\n", text_string(&aliases));
    return is_mach_o ? text_string(&output) : NULL;
}
