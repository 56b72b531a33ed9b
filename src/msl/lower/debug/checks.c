// Emits the checks of validation that need the source: subscripts, assertions and matrix accesses.
#include "msl/lower/debug/debug.h"
#include "msl/lower/debug/message.h"
#include "msl/lower/intrinsics/intrinsics.h"
#include <string.h>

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
    const struct msl_expression *call = walker->dereferenced;
    const struct msl_function *function = walker->frame->function;
    bool is_accessed = call && call->kind == MSL_EXPRESSION_CALL && call->function == function &&
                       function->is_from_library && strcmp(function->name, "operator[]") == 0;
    return is_accessed ? call->operands[0] : NULL;
}

// An element whose address is only taken is not checked, since nothing is read or written there.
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
    msl_describe_place(&name, library_array ? library_array : array);
    struct ir_subscript checked = {text_string(&name), array->type->count, space,
                                   msl_is_signed(subscript->operands[1]->type)};
    ir_check_index(&walker->builder, index, arena_copy(arena, &checked, sizeof checked));
}

void msl_check_assertion(struct msl_walker *walker, const struct msl_expression *call) {
    struct msl_message_operands operands = {.kinds.arena = walker->arena};
    msl_add_message_scalar(walker, &operands, msl_walk_scalar(walker, call->operands[0]), false);
    msl_set_location(walker, call->location);
    msl_emit_message(walker, IR_CHECK_ASSERTION, msl_walk_string(walker, call->operands[1]),
                     &operands);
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
