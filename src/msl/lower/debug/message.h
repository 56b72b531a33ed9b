// Builds the instructions that carry an `ir_message`: a text, and a letter for each operand.
#pragma once

#include "msl/lower/values/value.h"

struct msl_message_operands {
    ARRAY(struct ir_value *) values;
    struct text kinds;
};

void msl_add_message_scalar(struct msl_walker *walker, struct msl_message_operands *operands,
                            struct ir_value *scalar, bool is_signed);
void msl_add_message_value(struct msl_walker *walker, struct msl_message_operands *operands,
                           const struct msl_type *type, struct ir_value *const *scalars);
void msl_emit_message(struct msl_walker *walker, enum ir_opcode opcode, const char *text,
                      const struct msl_message_operands *operands);
// Writes a place roughly as the source does. What is not a plain name or number becomes "...".
void msl_describe_place(struct text *text, const struct msl_expression *expression);
