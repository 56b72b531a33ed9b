#include "msl/lower/debug/message.h"
#include <string.h>

void msl_add_message_scalar(struct msl_walker *walker, struct msl_message_operands *operands,
                            struct ir_value *scalar, bool is_signed) {
    const char *kind = "p";
    if (ir_is_float(scalar->type)) {
        kind = "f";
    } else if (ir_is_integer(scalar->type)) {
        kind = is_signed ? "d" : "u";
    } else if (scalar->type == IR_BOOL) {
        kind = "b";
    }
    text_append(&operands->kinds, kind);
    ARRAY_PUSH(walker->arena, &operands->values, scalar);
}

void msl_add_message_value(struct msl_walker *walker, struct msl_message_operands *operands,
                           const struct msl_type *type, struct ir_value *const *scalars) {
    if (type->kind == MSL_TYPE_ARRAY) {
        for (uint64_t i = 0; i < type->count; i++) {
            msl_add_message_value(walker, operands, type->element,
                                  scalars + i * msl_scalar_count(type->element));
        }
    } else if (type->kind == MSL_TYPE_RECORD && !msl_is_opaque_record(type)) {
        ARRAY_FOR_EACH(field, &type->record->fields) {
            msl_add_message_value(walker, operands, (*field)->type, scalars);
            scalars += msl_scalar_count((*field)->type);
        }
    } else {
        for (uint64_t i = 0; i < msl_scalar_count(type); i++) {
            msl_add_message_scalar(walker, operands, scalars[i], msl_is_signed(type));
        }
    }
}

void msl_emit_message(struct msl_walker *walker, enum ir_opcode opcode, const char *text,
                      const struct msl_message_operands *operands) {
    struct arena *arena = &walker->shader->arena;
    struct ir_message *message = ARENA_NEW(arena, struct ir_message);
    message->text = arena_copy_string(arena, text, strlen(text));
    message->operand_kinds =
        arena_copy_string(arena, text_string(&operands->kinds), operands->kinds.length);
    ir_emit(&walker->builder, opcode, (union ir_immediate){.message = message},
            operands->values.items, operands->values.count, IR_VOID, 0);
}

void msl_describe_place(struct text *text, const struct msl_expression *expression) {
    const struct msl_expression *const *operands = expression->operands;
    switch (expression->kind) {
    case MSL_EXPRESSION_VARIABLE:
        text_append(text, expression->variable->name);
        break;
    case MSL_EXPRESSION_CONSTANT:
        text_format(text, "%lld", (long long)expression->constant.integer);
        break;
    case MSL_EXPRESSION_MEMBER:
        msl_describe_place(text, operands[0]);
        text_format(text, "%s%s", *expression->field->name ? "." : "", expression->field->name);
        break;
    case MSL_EXPRESSION_SWIZZLE:
        msl_describe_place(text, operands[0]);
        text_append(text, ".");
        for (uint32_t i = 0; i < msl_component_count(expression->type); i++) {
            text_append_bytes(text, &"xyzw"[expression->components[i]], 1);
        }
        break;
    case MSL_EXPRESSION_INDEX:
    case MSL_EXPRESSION_POINTER_OFFSET:
        msl_describe_place(text, operands[0]);
        text_append(text, "[");
        msl_describe_place(text, operands[1]);
        text_append(text, "]");
        break;
    case MSL_EXPRESSION_DEREFERENCE:
    case MSL_EXPRESSION_LOAD:
    case MSL_EXPRESSION_ADDRESS:
    case MSL_EXPRESSION_CONVERT:
        msl_describe_place(text, operands[0]);
        break;
    default:
        text_append(text, "...");
    }
}
