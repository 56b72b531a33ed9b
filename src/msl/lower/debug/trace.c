// Emits the TRACE instructions that show what one thread runs and assigns.
#include "msl/lower/debug/debug.h"
#include "msl/lower/debug/message.h"
#include "msl/lower/stages/stages.h"
#include <string.h>

enum {
    TRACED_SCALAR_LIMIT =
        MSL_SMALL_VALUE // Of a larger value, a trace shows only that it was assigned.
};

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
        struct msl_message_operands operands = {.kinds.arena = walker->arena};
        msl_add_message_value(walker, &operands, type, scalars);
        if (is_simdgroup_matrix(type)) {
            text_append(&operands.kinds, "l");
            ARRAY_PUSH(walker->arena, &operands.values,
                       msl_read_builtin(walker, "thread_index_in_simdgroup"));
        }
        msl_emit_message(walker, IR_TRACE, name, &operands);
    }
}

static void trace(struct msl_walker *walker, const char *name, const struct msl_type *type,
                  struct msl_value value) {
    if (value.count > 0 && value.count <= TRACED_SCALAR_LIMIT) {
        trace_parts(walker, name, type, value.scalars);
    } else {
        msl_emit_message(walker, IR_TRACE, name,
                         &(struct msl_message_operands){.kinds.arena = walker->arena});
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
        msl_set_location(walker, variable->location);
        trace_place(walker, variable->name, place);
    }
}

void msl_trace_assignment(struct msl_walker *walker, const struct msl_expression *target,
                          struct msl_value value) {
    if (is_traced(walker)) {
        struct text name = {.arena = walker->arena};
        msl_describe_place(&name, target);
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
        msl_describe_place(&name, argument);
        trace_place(walker, text_string(&name), msl_place_at(written, pointer));
    }
}
