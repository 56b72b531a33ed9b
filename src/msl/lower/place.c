// Walks the expressions that name places, and those that write to them.
#include "msl/lower/calls/calls.h"
#include "msl/lower/debug/debug.h"
#include "msl/lower/values/object.h"

static bool is_large(const struct msl_type *type) {
    return msl_scalar_count(type) > MSL_SMALL_VALUE;
}

bool msl_is_built_in_place(const struct msl_type *type) {
    return is_large(type) || (!msl_is_address(type) && msl_holds_pointers(type)) ||
           msl_may_need_destruction(type);
}

static struct msl_place variable_place(struct msl_walker *walker,
                                       const struct msl_expression *expression, bool needs_memory) {
    struct msl_variable *variable = expression->variable;
    const struct msl_frame *frame = walker->frame;
    bool is_local = msl_is_automatic(variable);
    if (is_local && frame->slots && variable->function == frame->function) {
        // It has no place yet if its own initializer reads it.
        struct msl_place place = frame->slots[variable->slot];
        return place.type ? place : msl_new_local(walker, variable->name, variable->type);
    }
    msl_set_location(walker, expression->location);
    bool is_known =
        variable->is_immutable && variable->initializer && variable->storage == MSL_STORAGE_LOCAL;
    if (is_local && !is_known && msl_is_evaluating(walker) &&
        variable->type->kind == MSL_TYPE_RECORD &&
        variable->type->qualifiers.space == MSL_SPACE_THREAD) {
        return msl_place_at(variable->type, msl_unknown_object(walker, variable));
    }
    return msl_outer_variable_place(walker, variable, needs_memory);
}

static struct msl_place member_place(struct msl_walker *walker, struct msl_place record,
                                     const struct msl_field *field) {
    if (!record.pointer && !msl_is_opaque_record(record.type)) {
        uint64_t first = msl_scalars_before(record.type->record, field);
        return (struct msl_place){.type = field->type, .held = record.held + first};
    }
    if (!record.pointer && field->is_base && msl_is_opaque_record(field->type) &&
        msl_data_size_of(field->type) == msl_data_size_of(record.type) &&
        msl_alignment_of(field->type) == msl_alignment_of(record.type)) {
        return (struct msl_place){.type = field->type, .held = record.held};
    }
    if (!record.pointer) {
        record = msl_spill(walker, "temporary", record, false);
    }
    struct msl_place member = msl_part_of(walker, record, field->type, field->offset);
    member.bit_field = field->bit_width > 0 ? field : NULL;
    return member;
}

// An access to some components of a vector needs less alignment than the vector's type, so
// validation checks the whole vector's alignment separately.
static void check_alignment(struct msl_walker *walker, struct msl_place vector) {
    if (msl_is_validated(walker) && vector.pointer->type != IR_THREAD_POINTER &&
        vector.alignment >= msl_size_of(vector.type)) {
        ir_emit(&walker->builder, IR_CHECK_ALIGNMENT,
                (union ir_immediate){.access = {(uint32_t)msl_size_of(vector.type)}},
                &vector.pointer, 1, IR_VOID, 0);
    }
}

static struct msl_place swizzle_place(struct msl_walker *walker, struct msl_place vector,
                                      const struct msl_expression *swizzle) {
    uint32_t count = msl_component_count(swizzle->type);
    if (!vector.pointer) {
        return msl_held_place(swizzle->type, msl_apply_swizzle(walker, swizzle, vector.held));
    }
    check_alignment(walker, vector);
    if (count == 1) {
        uint64_t offset = swizzle->components[0] * msl_size_of(swizzle->type);
        return msl_part_of(walker, vector, swizzle->type, offset);
    }
    vector.vector = vector.type;
    vector.components = swizzle->components;
    vector.type = swizzle->type;
    return vector;
}

// Turns an index into a swizzle into one into its vector.
static struct ir_value *index_through_swizzle(struct msl_walker *walker, struct msl_place swizzle,
                                              struct ir_value *index) {
    struct ir_value *result = msl_constant(walker, index->type, swizzle.components[0]);
    for (uint32_t i = 1; i < swizzle.type->count; i++) {
        struct ir_value *matches =
            msl_binary(walker, IR_EQUAL, index, msl_constant(walker, index->type, i));
        result = msl_select(walker, matches,
                            msl_constant(walker, index->type, swizzle.components[i]), result);
    }
    return result;
}

static struct msl_place element_in_memory(struct msl_walker *walker, struct msl_place whole,
                                          const struct msl_type *type, struct ir_value *index,
                                          bool is_signed) {
    uint64_t stride = msl_size_of(type);
    if (ir_is_constant(index)) {
        uint64_t position = msl_convert(walker, index, is_signed, IR_I64, is_signed)->bits;
        return msl_part_of(walker, whole, type, position * stride);
    }
    return (struct msl_place){
        .type = type,
        .pointer = msl_index(walker, whole.pointer, index, is_signed, stride),
        .alignment = msl_alignment_at(whole.alignment, stride),
    };
}

static struct msl_place index_place(struct msl_walker *walker,
                                    const struct msl_expression *expression, bool needs_memory) {
    const struct msl_type *type = expression->type;
    struct msl_place whole = msl_walk_place(walker, expression->operands[0], needs_memory);
    struct ir_value *index = msl_walk_scalar(walker, expression->operands[1]);
    bool is_signed = msl_is_signed(expression->operands[1]->type);
    msl_set_location(walker, expression->location);
    if (index->type < IR_I32) {
        index = msl_convert(walker, index, is_signed, IR_I32, is_signed);
    }
    msl_check_index(walker, expression, whole, index);
    if (whole.components) {
        index = index_through_swizzle(walker, whole, index);
        whole.type = whole.vector;
        whole.components = NULL;
    }
    if (!whole.pointer && ir_is_constant(index) && index->bits < whole.type->count) {
        return (struct msl_place){.type = type,
                                  .held = whole.held + index->bits * msl_scalar_count(type)};
    }
    // Choosing a component by comparison lets a thread's own vector stay in registers.
    bool is_private = !whole.pointer || whole.pointer->type == IR_THREAD_POINTER;
    if (msl_is_vector(whole.type) && is_private && !ir_is_constant(index)) {
        whole.vector = whole.type;
        whole.component_index = msl_convert(walker, index, is_signed, IR_I32, is_signed);
        whole.type = type;
        return whole;
    }
    if (!whole.pointer) {
        whole = msl_spill(walker, "temporary", whole, false);
    } else if (msl_is_vector(whole.type)) {
        check_alignment(walker, whole);
    }
    return element_in_memory(walker, whole, type, index, is_signed);
}

static struct msl_place temporary_place(struct msl_walker *walker,
                                        const struct msl_expression *expression,
                                        bool needs_memory) {
    const struct msl_expression *value = expression->operands[0];
    if (needs_memory && expression->type->qualifiers.space != MSL_SPACE_CONSTANT) {
        struct msl_place place = msl_new_local(walker, "temporary", expression->type);
        msl_initialize(walker, place, value);
        return place;
    }
    struct msl_place place = msl_held_place(expression->type, msl_walk_value(walker, value));
    if (!needs_memory) {
        return place;
    }
    place = msl_spill(walker, "temporary", place, false);
    if (place.pointer->type != IR_CONSTANT_POINTER) {
        msl_fail(walker, MSL_FAULT_INVALID,
                 "a reference to the constant address space cannot bind to a run-time value");
    }
    return place;
}

// Large values go straight from memory to memory. Returns false if `value` is not such a one.
static bool copy_large(struct msl_walker *walker, struct msl_place target,
                       const struct msl_expression *value) {
    if (!is_large(value->type)) {
        return false;
    }
    if (value->kind == MSL_EXPRESSION_ZERO) {
        msl_copy_bytes(walker, target, NULL, msl_size_of(value->type));
        return true;
    }
    if (value->kind != MSL_EXPRESSION_LOAD) {
        return false;
    }
    struct msl_place source = msl_walk_place(walker, value->operands[0], false);
    if (!source.pointer) {
        source = msl_spill(walker, "temporary", source, false);
    }
    msl_copy_bytes(walker, target, &source, msl_size_of(value->type));
    return true;
}

// Libraries move tiles between buffers as aligned structs of bytes, which can go as wider words.
static bool is_copy_of_bytes(const struct msl_walker *walker,
                             const struct msl_expression *assignment) {
    const struct msl_expression *source = assignment->operands[1];
    const struct msl_type *type = source->type;
    if (source->kind != MSL_EXPRESSION_LOAD || type->kind != MSL_TYPE_RECORD ||
        msl_is_evaluating(walker) || walker->environment->specialization->is_traced) {
        return false;
    }
    return msl_scalar_count(type) == msl_size_of(type) && msl_alignment_of(type) > 1 &&
           assignment->type->qualifiers.space != MSL_SPACE_THREAD &&
           source->operands[0]->type->qualifiers.space != MSL_SPACE_THREAD;
}

static struct msl_place assign(struct msl_walker *walker, const struct msl_expression *expression) {
    const struct msl_expression *target = expression->operands[0];
    const struct msl_expression *source = expression->operands[1];
    if (expression->initializes && msl_is_built_in_place(source->type)) {
        struct msl_place place = msl_walk_place(walker, target, true);
        msl_initialize(walker, place, source);
        return place;
    }
    if (is_large(source->type)) {
        struct msl_place copy = msl_new_local(walker, "temporary", source->type);
        msl_initialize(walker, copy, source);
        struct msl_place place = msl_walk_place(walker, target, true);
        msl_set_location(walker, expression->location);
        msl_copy_bytes(walker, place, &copy, msl_data_size_of(source->type));
        return place;
    }
    if (is_copy_of_bytes(walker, expression)) {
        struct msl_place from = msl_walk_place(walker, source->operands[0], true);
        struct msl_place place = msl_walk_place(walker, target, true);
        msl_set_location(walker, expression->location);
        msl_copy_words(walker, place, from);
        return place;
    }
    struct msl_value value = msl_walk_value(walker, source);
    struct msl_place place = msl_walk_place(walker, target, true);
    msl_set_location(walker, expression->location);
    msl_store(walker, place, value);
    msl_trace_assignment(walker, target, value);
    return place;
}

struct msl_place msl_walk_update(struct msl_walker *walker, const struct msl_expression *update,
                                 struct msl_value *old) {
    struct msl_frame *frame = walker->frame;
    struct msl_value right = msl_walk_value(walker, update->operands[1]);
    struct msl_place place = msl_walk_place(walker, update->operands[0], true);
    msl_set_location(walker, update->location);
    *old = msl_load(walker, place);
    frame->update_old = *old;
    frame->update_right = right;
    struct msl_value value = msl_walk_value(walker, update->operands[2]);
    msl_set_location(walker, update->location);
    msl_store(walker, place, value);
    msl_trace_assignment(walker, update->operands[0], value);
    return place;
}

static struct msl_place dereference(struct msl_walker *walker,
                                    const struct msl_expression *expression) {
    const struct msl_expression *outer = walker->dereferenced;
    walker->dereferenced =
        msl_is_only_addressed(walker, expression) ? NULL : expression->operands[0];
    struct ir_value *pointer = msl_walk_scalar(walker, expression->operands[0]);
    walker->dereferenced = outer;
    return msl_place_at(expression->type, pointer);
}

static struct msl_place walk_place(struct msl_walker *walker,
                                   const struct msl_expression *expression, bool needs_memory) {
    const struct msl_expression *const *operands = expression->operands;
    struct msl_value old;
    switch (expression->kind) {
    case MSL_EXPRESSION_VARIABLE:
        return variable_place(walker, expression, needs_memory);
    case MSL_EXPRESSION_DEREFERENCE:
        return dereference(walker, expression);
    case MSL_EXPRESSION_MEMBER: {
        struct msl_place record = msl_walk_place(walker, operands[0], needs_memory);
        struct msl_place member = member_place(walker, record, expression->field);
        member.type = expression->type;
        return member;
    }
    case MSL_EXPRESSION_INDEX:
        return index_place(walker, expression, needs_memory);
    case MSL_EXPRESSION_TEMPORARY:
        return temporary_place(walker, expression, needs_memory);
    case MSL_EXPRESSION_STRING:
        return msl_constant_data(walker, "string", expression->type,
                                 (const uint8_t *)expression->string);
    case MSL_EXPRESSION_SWIZZLE:
        return swizzle_place(walker, msl_walk_place(walker, operands[0], needs_memory), expression);
    case MSL_EXPRESSION_ASSIGN:
        return assign(walker, expression);
    case MSL_EXPRESSION_UPDATE:
        return msl_walk_update(walker, expression, &old);
    default:
        msl_set_location(walker, expression->location);
        msl_fail(walker, MSL_FAULT_INVALID, "the expression is not valid");
    }
}

struct msl_place msl_walk_place(struct msl_walker *walker, const struct msl_expression *expression,
                                bool needs_memory) {
    msl_descend(walker);
    struct msl_place place = walk_place(walker, expression, needs_memory);
    walker->depth--;
    return place;
}

struct ir_value *msl_walk_address(struct msl_walker *walker, const struct msl_expression *place) {
    const struct msl_expression *outer = walker->addressed;
    walker->addressed = place;
    struct msl_place found = msl_walk_place(walker, place, true);
    walker->addressed = outer;
    if (found.component_index) {
        return msl_index(walker, found.pointer, found.component_index, true,
                         msl_size_of(found.type));
    }
    if (found.components || found.bit_field) {
        msl_set_location(walker, place->location);
        msl_fail(walker, MSL_FAULT_INVALID, "a swizzle or a bit-field has no address");
    }
    return found.pointer;
}

static void fill_with_zeros(struct msl_walker *walker, struct msl_place place) {
    if (is_large(place.type)) {
        msl_copy_bytes(walker, place, NULL, msl_size_of(place.type));
    } else {
        msl_store(walker, place, msl_zero_value(walker, place.type));
    }
}

static void initialize_array(struct msl_walker *walker, struct msl_place place,
                             const struct msl_expression *list) {
    const struct msl_type *element = list->type->element;
    if (list->operand_count < list->type->count) {
        fill_with_zeros(walker, place);
    }
    for (uint32_t i = 0; i < list->operand_count; i++) {
        msl_initialize(walker, msl_part_of(walker, place, element, i * msl_size_of(element)),
                       list->operands[i]);
    }
}

static void initialize_record(struct msl_walker *walker, struct msl_place place,
                              const struct msl_expression *list) {
    const struct msl_record *record = list->type->record;
    if (msl_is_opaque_record(list->type)) {
        fill_with_zeros(walker, place);
    }
    struct msl_binding object = {walker->bindings, record, {&place.pointer, 1}};
    walker->bindings = list->uses_itself ? &object : object.outer;
    for (uint32_t i = 0; i < list->operand_count; i++) {
        const struct msl_field *field = record->is_union ? list->field : record->fields.items[i];
        msl_initialize(walker, member_place(walker, place, field), list->operands[i]);
    }
    walker->bindings = object.outer;
}

static void initialize_from_choice(struct msl_walker *walker, struct msl_place place,
                                   const struct msl_expression *choice) {
    struct ir_value *condition = msl_walk_condition(walker, choice->location, choice->operands[0]);
    if (ir_is_constant(condition)) {
        msl_initialize(walker, place, choice->operands[condition->bits ? 1 : 2]);
        return;
    }
    msl_check_branch_depth(walker);
    struct ir_instruction *branch = ir_begin_if(&walker->builder, condition, NULL, 0);
    msl_initialize(walker, place, choice->operands[1]);
    ir_begin_else(&walker->builder, branch);
    msl_initialize(walker, place, choice->operands[2]);
    ir_end(&walker->builder, branch);
}

// An object keeps one address from its constructor to its destructor, whatever expressions hand it
// on. Returns false if `value` is none of those.
static bool initialize_through(struct msl_walker *walker, struct msl_place place,
                               const struct msl_expression *value) {
    const struct msl_expression *const *operands = value->operands;
    switch (value->kind) {
    case MSL_EXPRESSION_CONDITIONAL:
        initialize_from_choice(walker, place, value);
        return true;
    case MSL_EXPRESSION_COMMA:
        msl_discard(walker, operands[0]);
        msl_initialize(walker, place, operands[1]);
        return true;
    case MSL_EXPRESSION_CLEANUP:
        msl_initialize(walker, place, operands[0]);
        msl_discard(walker, operands[1]);
        return true;
    case MSL_EXPRESSION_BIND: {
        struct msl_value bound = msl_walk_value(walker, operands[0]);
        struct msl_binding binding = {walker->bindings, value->key, bound};
        walker->bindings = &binding;
        msl_initialize(walker, place, operands[1]);
        walker->bindings = binding.outer;
        return true;
    }
    default:
        return false;
    }
}

void msl_initialize(struct msl_walker *walker, struct msl_place place,
                    const struct msl_expression *value) {
    msl_descend(walker);
    bool is_list = value->kind == MSL_EXPRESSION_COMPOSE;
    if (is_list && value->type->kind == MSL_TYPE_ARRAY) {
        initialize_array(walker, place, value);
    } else if (is_list && value->type->kind == MSL_TYPE_RECORD) {
        initialize_record(walker, place, value);
    } else if (value->kind == MSL_EXPRESSION_CONSTRUCT &&
               place.pointer->type == IR_THREAD_POINTER) {
        if (place.type->kind != MSL_TYPE_RECORD ||
            !msl_fill_with_unset(walker, place, value->function)) {
            fill_with_zeros(walker, place);
        }
        msl_walk_call(walker, value, &place);
    } else if (value->kind == MSL_EXPRESSION_CALL && msl_is_built_in_place(value->type)) {
        msl_walk_call(walker, value, &place);
    } else if (value->kind == MSL_EXPRESSION_INDIRECT_CALL && msl_is_built_in_place(value->type)) {
        msl_walk_indirect_call(walker, value, &place);
    } else if (!(msl_may_need_destruction(value->type) &&
                 initialize_through(walker, place, value)) &&
               !copy_large(walker, place, value)) {
        msl_store(walker, place, msl_walk_value(walker, value));
    }
    walker->depth--;
}
