// Instructions that carry text: os_log, the trace of a thread, and checks of indices.
#include "msl/lower/walk.h"
#include <string.h>

enum {
    TRACED_SCALAR_LIMIT = 64 // Of a larger value, a trace shows only that it was assigned.
};

struct operands {
    ARRAY(struct ir_value *) values;
    struct text kinds;
};

static void add_scalar(struct msl_walker *walker, struct operands *operands,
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

static void add_value(struct msl_walker *walker, struct operands *operands,
                      const struct msl_type *type, struct ir_value *const *scalars) {
    if (type->kind == MSL_TYPE_ARRAY) {
        for (uint64_t i = 0; i < type->count; i++) {
            add_value(walker, operands, type->element,
                      scalars + i * msl_scalar_count(type->element));
        }
    } else if (type->kind == MSL_TYPE_RECORD && !msl_is_opaque_record(type)) {
        ARRAY_FOR_EACH(field, &type->record->fields) {
            add_value(walker, operands, (*field)->type, scalars);
            scalars += msl_scalar_count((*field)->type);
        }
    } else {
        for (uint64_t i = 0; i < msl_scalar_count(type); i++) {
            add_scalar(walker, operands, scalars[i], msl_is_signed(type));
        }
    }
}

static void emit(struct msl_walker *walker, enum ir_opcode opcode, const char *text,
                 const struct operands *operands) {
    struct arena *arena = &walker->shader->arena;
    struct ir_message *message = ARENA_NEW(arena, struct ir_message);
    message->text = arena_copy_string(arena, text, strlen(text));
    message->operand_kinds =
        arena_copy_string(arena, text_string(&operands->kinds), operands->kinds.length);
    ir_emit(&walker->builder, opcode, (union ir_immediate){.message = message},
            operands->values.items, operands->values.count, IR_VOID, 0);
}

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
    struct operands operands = {.kinds.arena = walker->arena};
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
            add_value(walker, &operands, argument->type, msl_walk_value(walker, argument).scalars);
        }
        format = end;
    }
    if (find_conversion(format)) {
        msl_fail(walker, MSL_FAULT_INVALID, "the format has more conversions than arguments");
    }
    text_append(&text, format);
    emit(walker, IR_LOG, text_string(&text), &operands);
}

static bool is_traced(const struct msl_walker *walker) {
    const struct msl_function *function = walker->frame->function;
    return !msl_is_evaluating(walker) && walker->environment->specialization->is_traced &&
           function && !function->is_from_library;
}

static void trace(struct msl_walker *walker, const char *name, const struct msl_type *type,
                  struct msl_value value) {
    struct operands operands = {.kinds.arena = walker->arena};
    if (value.count > 0 && value.count <= TRACED_SCALAR_LIMIT) {
        add_value(walker, &operands, type, value.scalars);
    }
    emit(walker, IR_TRACE, name, &operands);
}

void msl_trace_line(struct msl_walker *walker) {
    if (is_traced(walker)) {
        trace(walker, "", NULL, (struct msl_value){0});
    }
}

void msl_trace_variable(struct msl_walker *walker, const struct msl_variable *variable,
                        struct msl_place place) {
    if (is_traced(walker) && msl_scalar_count(variable->type) <= TRACED_SCALAR_LIMIT) {
        msl_move_to(walker, variable->location);
        trace(walker, variable->name, variable->type, msl_load(walker, place));
    }
}

// Writes a place roughly as the source does. What is not a plain name or number becomes "...".
static void describe(struct text *text, const struct msl_expression *expression) {
    const struct msl_expression *const *operands = expression->operands;
    switch (expression->kind) {
    case MSL_EXPRESSION_VARIABLE:
        text_append(text, expression->variable->name);
        break;
    case MSL_EXPRESSION_CONSTANT:
        text_format(text, "%lld", (long long)expression->constant.integer);
        break;
    case MSL_EXPRESSION_MEMBER:
        describe(text, operands[0]);
        text_format(text, "%s%s", *expression->field->name ? "." : "", expression->field->name);
        break;
    case MSL_EXPRESSION_SWIZZLE:
        describe(text, operands[0]);
        text_append(text, ".");
        for (uint32_t i = 0; i < msl_component_count(expression->type); i++) {
            text_append_bytes(text, &"xyzw"[expression->components[i]], 1);
        }
        break;
    case MSL_EXPRESSION_INDEX:
    case MSL_EXPRESSION_POINTER_OFFSET:
        describe(text, operands[0]);
        text_append(text, "[");
        describe(text, operands[1]);
        text_append(text, "]");
        break;
    case MSL_EXPRESSION_DEREFERENCE:
    case MSL_EXPRESSION_LOAD:
    case MSL_EXPRESSION_ADDRESS:
    case MSL_EXPRESSION_CONVERT:
        describe(text, operands[0]);
        break;
    default:
        text_append(text, "...");
    }
}

void msl_trace_assignment(struct msl_walker *walker, const struct msl_expression *target,
                          struct msl_value value) {
    if (is_traced(walker)) {
        struct text name = {.arena = walker->arena};
        describe(&name, target);
        trace(walker, text_string(&name), target->type, value);
    }
}

// An address may lie anywhere, as long as nothing is read or written there.
static bool is_only_addressed(const struct msl_walker *walker,
                              const struct msl_expression *subscript) {
    const struct msl_expression *part = walker->addressed;
    while (part && part != subscript &&
           (part->kind == MSL_EXPRESSION_MEMBER || part->kind == MSL_EXPRESSION_INDEX)) {
        part = part->operands[0];
    }
    return part == subscript;
}

void msl_check_index(struct msl_walker *walker, const struct msl_expression *subscript,
                     struct msl_place whole, struct ir_value *index) {
    if (msl_is_evaluating(walker) || !walker->environment->specialization->checks_indices ||
        is_only_addressed(walker, subscript)) {
        return;
    }
    const struct msl_expression *array = subscript->operands[0];
    enum ir_type space = whole.pointer ? whole.pointer->type : IR_THREAD_POINTER;
    // A variable in memory has bounds of its own, which every access is checked against.
    bool is_object = array->kind == MSL_EXPRESSION_VARIABLE && !msl_is_vector(array->type);
    // Generated shaders declare an array of unknown length in a buffer with a length of 1.
    bool is_in_buffer = space == IR_DEVICE_POINTER || space == IR_CONSTANT_POINTER;
    if (is_object || array->type->count <= is_in_buffer) {
        return;
    }
    struct arena *arena = &walker->shader->arena;
    struct text name = {.arena = arena};
    describe(&name, array);
    struct ir_subscript checked = {text_string(&name), array->type->count, space,
                                   msl_is_signed(subscript->operands[1]->type)};
    ir_check_index(&walker->builder, index, arena_copy(arena, &checked, sizeof checked));
}
