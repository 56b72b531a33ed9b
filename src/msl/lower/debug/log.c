// Lowers os_log, and the faults that the standard library reports.
#include "ir/faults.h"
#include "msl/lower/debug/debug.h"
#include "msl/lower/debug/message.h"
#include "msl/lower/intrinsics/intrinsics.h"
#include <string.h>

// The start of the next conversion that takes an argument, or NULL.
static const char *find_conversion(const char *format) {
    const char *percent = strchr(format, '%');
    while (percent && percent[1] == '%') {
        percent = strchr(percent + 2, '%');
    }
    return percent;
}

static void append_escaped(struct text *text, const char *string) {
    for (; *string; string++) {
        text_append_bytes(text, *string == '%' ? "%%" : string, *string == '%' ? 2 : 1);
    }
}

// The IR has no strings, so each %s is replaced by its literal here.
void msl_walk_log(struct msl_walker *walker, const struct msl_expression *call) {
    const char *format = msl_walk_string(walker, call->operands[0]);
    struct text text = {.arena = walker->arena};
    struct msl_message_operands operands = {.kinds.arena = walker->arena};
    for (uint32_t i = 1; i < call->operand_count; i++) {
        const char *start = find_conversion(format);
        if (!start) {
            msl_fail(walker, MSL_FAULT_INVALID, "the format has fewer conversions than arguments");
        }
        const char *letter = start + 1 + strcspn(start + 1, "diouxXfFeEgGaAcsp");
        const char *end = *letter ? letter + 1 : letter;
        const struct msl_expression *argument = call->operands[i];
        text_append_bytes(&text, format, (size_t)((*letter == 's' ? start : end) - format));
        if (*letter == 's') {
            append_escaped(&text, msl_walk_string(walker, argument));
        } else {
            msl_add_message_value(walker, &operands, argument->type,
                                  msl_walk_value(walker, argument).scalars);
        }
        format = end;
    }
    if (find_conversion(format)) {
        msl_fail(walker, MSL_FAULT_INVALID, "the format has more conversions than arguments");
    }
    text_append(&text, format);
    msl_emit_message(walker, IR_LOG, text_string(&text), &operands);
}

void msl_walk_fault(struct msl_walker *walker, const struct msl_expression *call) {
    const char *names[IR_FAULT_COUNT];
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        names[i] = rule_name(ir_fault_rules[i].rule);
    }
    enum ir_fault fault = msl_walk_name(walker, call->operands[0], names, COUNT_OF(names));
    struct ir_value *number =
        msl_convert(walker, msl_walk_scalar(walker, call->operands[2]), false, IR_I32, false);
    ir_fault(&walker->builder, walker->shader, fault, msl_walk_string(walker, call->operands[1]),
             number);
}
