// Instructions that carry text: os_log, the trace of a thread, and the checks of validation.
#include "ir/faults.h"
#include "msl/lower/walk.h"
#include <string.h>

enum {
    TRACED_SCALAR_LIMIT =
        MSL_SMALL_VALUE // Of a larger value, a trace shows only that it was assigned.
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

static bool is_simdgroup_matrix(const struct msl_type *type) {
    return type->kind == MSL_TYPE_RECORD &&
           strcmp(type->record->qualified_name, "metal::simdgroup_matrix") == 0;
}

// Gives a line to each member, to each column of a matrix, and to each element of an array of
// anything but scalars.
static void trace_parts(struct msl_walker *walker, const char *name, const struct msl_type *type,
                        struct ir_value *const *scalars) {
    bool is_list = type->kind == MSL_TYPE_ARRAY || type->kind == MSL_TYPE_MATRIX;
    if (is_list && msl_scalar_count(type->element) > 1) {
        uint64_t step = msl_scalar_count(type->element);
        for (uint32_t i = 0; i < type->count; i++) {
            trace_parts(walker, arena_format(walker->arena, "%s[%u]", name, i), type->element,
                        scalars + i * step);
        }
    } else if (type->kind == MSL_TYPE_RECORD && !msl_is_opaque_record(type) &&
               !is_simdgroup_matrix(type)) {
        ARRAY_FOR_EACH(field, &type->record->fields) {
            // Bases have no names, and the standard library's own members are not the user's.
            bool is_named = *(*field)->name && strncmp((*field)->name, "__", 2) != 0;
            const char *part = arena_format(walker->arena, "%s.%s", name, (*field)->name);
            trace_parts(walker, is_named ? part : name, (*field)->type, scalars);
            scalars += msl_scalar_count((*field)->type);
        }
    } else {
        struct operands operands = {.kinds.arena = walker->arena};
        add_value(walker, &operands, type, scalars);
        if (is_simdgroup_matrix(type)) {
            text_append(&operands.kinds, "l");
            ARRAY_PUSH(walker->arena, &operands.values,
                       msl_read_builtin(walker, "thread_index_in_simdgroup"));
        }
        emit(walker, IR_TRACE, name, &operands);
    }
}

static void trace(struct msl_walker *walker, const char *name, const struct msl_type *type,
                  struct msl_value value) {
    if (value.count > 0 && value.count <= TRACED_SCALAR_LIMIT) {
        trace_parts(walker, name, type, value.scalars);
    } else {
        emit(walker, IR_TRACE, name, &(struct operands){.kinds.arena = walker->arena});
    }
}

static void trace_place(struct msl_walker *walker, const char *name, struct msl_place place) {
    bool is_small = msl_scalar_count(place.type) <= TRACED_SCALAR_LIMIT;
    trace(walker, name, place.type, is_small ? msl_load(walker, place) : (struct msl_value){0});
}

void msl_trace_line(struct msl_walker *walker) {
    if (is_traced(walker)) {
        trace(walker, "", NULL, (struct msl_value){0});
    }
}

void msl_trace_variable(struct msl_walker *walker, const struct msl_variable *variable,
                        struct msl_place place) {
    if (is_traced(walker)) {
        msl_move_to(walker, variable->location);
        trace_place(walker, variable->name, place);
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

void msl_trace_result(struct msl_walker *walker, struct msl_value value) {
    const struct msl_frame *frame = walker->frame;
    if (is_traced(walker) && frame->target) {
        trace_place(walker, "return", *frame->target);
    } else if (is_traced(walker) && value.count > 0) {
        trace(walker, "return", frame->result_type, value);
    }
}

// A function that returns a reference, such as `thread_elements`, leaves the writing to its caller.
void msl_trace_written_arguments(struct msl_walker *walker, const struct msl_expression *call,
                                 const struct msl_frame *callee) {
    const struct msl_function *function = callee->function;
    if (!is_traced(walker) || !function->is_from_library || call->kind != MSL_EXPRESSION_CALL ||
        msl_holds_pointers(function->result)) {
        return;
    }
    for (uint32_t i = 0; i < call->operand_count; i++) {
        const struct msl_expression *argument = call->operands[i];
        const struct msl_variable *parameter = function->parameters[i];
        const struct msl_type *written = parameter->type->element;
        if (argument->kind != MSL_EXPRESSION_ADDRESS || callee->usage[parameter->slot] ||
            !written || written->qualifiers.is_const ||
            written->qualifiers.space != MSL_SPACE_THREAD) {
            continue;
        }
        struct ir_value *pointer = msl_load(walker, callee->slots[parameter->slot]).scalars[0];
        struct text name = {.arena = walker->arena};
        describe(&name, argument);
        trace_place(walker, text_string(&name), msl_place_at(written, pointer));
    }
}

bool msl_is_only_addressed(const struct msl_walker *walker, const struct msl_expression *place) {
    const struct msl_expression *part = walker->addressed;
    while (part && part != place &&
           (part->kind == MSL_EXPRESSION_MEMBER || part->kind == MSL_EXPRESSION_INDEX)) {
        part = part->operands[0];
    }
    return part == place;
}

// In `array<T, N>::operator[]`, the array as the caller writes it, if the caller accesses the
// element. Else NULL.
static const struct msl_expression *accessed_library_array(const struct msl_walker *walker) {
    const struct msl_expression *call = walker->followed;
    const struct msl_function *function = walker->frame->function;
    bool is_accessed = call && call->kind == MSL_EXPRESSION_CALL && call->function == function &&
                       function->is_from_library && strcmp(function->name, "operator[]") == 0;
    return is_accessed ? call->operands[0] : NULL;
}

// An address may lie anywhere, as long as nothing is read or written there.
void msl_check_index(struct msl_walker *walker, const struct msl_expression *subscript,
                     struct msl_place whole, struct ir_value *index) {
    const struct msl_expression *library_array = accessed_library_array(walker);
    if (!msl_is_validated(walker) || (msl_is_only_addressed(walker, subscript) && !library_array)) {
        return;
    }
    const struct msl_expression *array = subscript->operands[0];
    // A local variable that never changes may be kept as a constant.
    bool is_local = !whole.pointer || array->type->qualifiers.space == MSL_SPACE_THREAD;
    enum ir_type space = is_local ? IR_THREAD_POINTER : whole.pointer->type;
    // A variable in memory has bounds of its own, which every access is checked against.
    bool is_object = array->kind == MSL_EXPRESSION_VARIABLE && !msl_is_vector(array->type);
    // Generated shaders declare an array of unknown length in a buffer with a length of 1.
    bool is_in_buffer = space == IR_DEVICE_POINTER || space == IR_CONSTANT_POINTER;
    if (is_object || array->type->count <= is_in_buffer) {
        return;
    }
    struct arena *arena = &walker->shader->arena;
    struct text name = {.arena = arena};
    describe(&name, library_array ? library_array : array);
    struct ir_subscript checked = {text_string(&name), array->type->count, space,
                                   msl_is_signed(subscript->operands[1]->type)};
    ir_check_index(&walker->builder, index, arena_copy(arena, &checked, sizeof checked));
}

void msl_check_assertion(struct msl_walker *walker, const struct msl_expression *call) {
    struct operands operands = {.kinds.arena = walker->arena};
    add_scalar(walker, &operands, msl_walk_scalar(walker, call->operands[0]), false);
    msl_move_to(walker, call->location);
    emit(walker, IR_CHECK_ASSERTION, msl_walk_string(walker, call->operands[1]), &operands);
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

void msl_check_matrix_access(struct msl_walker *walker, const struct msl_expression *call) {
    if (call->operand_count != 2 || call->operands[0]->type->kind != MSL_TYPE_POINTER ||
        !msl_is_integer(call->operands[1]->type)) {
        msl_fail(walker, MSL_FAULT_INVALID, "the intrinsic takes a pointer and a stride");
    }
    struct ir_value *operands[] = {
        msl_walk_scalar(walker, call->operands[0]),
        msl_convert(walker, msl_walk_scalar(walker, call->operands[1]), false, IR_I64, false),
    };
    ir_emit(&walker->builder, IR_CHECK_MATRIX_ACCESS, (union ir_immediate){0}, operands,
            COUNT_OF(operands), IR_VOID, 0);
}
