// Writes a program as text. What the passes decided comes as comments, so the IR can be read back.
#include "cpu/lower/lower.h"

#include "base/text.h"
#include "ir/text/text.h"
#include <inttypes.h>

static void print_variable(struct text *text, const struct cpu_variable *variable) {
    const struct ir_variable *declared = variable->declared;
    if (declared) {
        text_format(text, "; variable %s", declared->name ? declared->name : "");
    } else {
        text_format(text, "; argument in slot %u", variable->slot);
    }
    text_format(text, ": %s 0x%" PRIx64 ", from byte %u", ir_types[variable->space].name,
                variable->address, variable->start);
    if (variable->record_size) {
        text_format(text, ", in %u planes", variable->record_size / variable->member_size);
    }
    text_append(text, variable->escapes ? ", escapes\n" : "\n");
}

const char *cpu_print_program(struct arena *arena, const struct cpu_program *program) {
    struct text text = {.arena = arena};
    ARRAY_FOR_EACH(variable, &program->variables) {
        print_variable(&text, *variable);
    }
    if (program->lane_count) {
        text_format(&text, "; %u lanes\n", program->lane_count);
    }
    text_append(&text, ir_print(arena, program->shader));
    return text_string(&text);
}
