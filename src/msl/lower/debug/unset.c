// Tells validation which variables and members the source has not set. They still hold zeros.
#include "msl/lower/debug/debug.h"

static bool has_padding(struct msl_walker *walker, const struct msl_type *type) {
    if (type->kind == MSL_TYPE_ARRAY) {
        return has_padding(walker, type->element);
    }
    uint64_t size = 0;
    msl_runs runs = msl_runs_of(walker, type);
    ARRAY_FOR_EACH(run, &runs) {
        size += (uint64_t)run->count * ir_type_size(run->type);
    }
    return size < msl_size_of(type);
}

static bool fills(struct msl_walker *walker, const struct msl_field *field,
                  const struct msl_type *whole) {
    return field->bit_width == 0 && msl_size_of(field->type) == msl_size_of(whole) &&
           !has_padding(walker, field->type);
}

// A union or a struct of bit-fields is copied as whole words. Setting a member leaves some of their
// bits unset, unless it is as large as the union.
static bool has_spare_bits(struct msl_walker *walker, const struct msl_type *type) {
    if (type->kind == MSL_TYPE_ARRAY) {
        return has_spare_bits(walker, type->element);
    }
    if (type->kind != MSL_TYPE_RECORD || msl_scalar_count(type) == 0) {
        return false;
    }
    bool is_words = msl_is_opaque_record(type) && ir_is_integer(msl_opaque_run(type).type);
    bool has_them = is_words && !type->record->is_union;
    ARRAY_FOR_EACH(field, &type->record->fields) {
        has_them = has_them || has_spare_bits(walker, (*field)->type) ||
                   (is_words && !fills(walker, *field, type));
    }
    return has_them;
}

// Whether validation tracks which bits of a value are unset. It does not if copying the value would
// read bits that no member sets: spare bits, or the padding of a large value, which is copied as
// words.
static bool is_tracked(struct msl_walker *walker, const struct msl_type *type) {
    return msl_is_validated(walker) && !has_spare_bits(walker, type) &&
           (msl_scalar_count(type) <= MSL_SMALL_VALUE || !has_padding(walker, type));
}

struct msl_place msl_new_unset_local(struct msl_walker *walker,
                                     const struct msl_variable *variable) {
    msl_check_size(walker, variable->name, variable->type);
    if (!is_tracked(walker, variable->type)) {
        return msl_new_local(walker, variable->name, variable->type);
    }
    struct ir_variable *local =
        msl_new_variable(walker, variable->name, variable->type, IR_THREAD_POINTER);
    local->starts_unset = true;
    msl_set_location(walker, variable->location);
    return msl_place_at(variable->type, ir_address_of(&walker->builder, local));
}

static struct msl_value unset_value(struct msl_walker *walker, const char *name,
                                    const struct msl_type *type) {
    union ir_immediate immediate = {.variable =
                                        msl_new_variable(walker, name, type, IR_THREAD_POINTER)};
    const enum ir_type *types = msl_scalar_types(walker, type);
    struct msl_value value = msl_new_value(walker, msl_scalar_count(type));
    for (uint32_t i = 0; i < value.count; i++) {
        value.scalars[i] = ir_compute(&walker->builder, IR_UNSET, types[i], immediate, NULL, 0);
    }
    return value;
}

struct msl_value msl_missing_result(struct msl_walker *walker, const struct msl_frame *frame) {
    const struct msl_type *type = frame->result_type;
    if (msl_scalar_count(type) == 0 || msl_scalar_count(type) > MSL_SMALL_VALUE ||
        msl_holds_pointers(type) || !is_tracked(walker, type)) {
        return msl_zero_value(walker, type);
    }
    msl_set_location(walker, frame->function->location);
    return unset_value(walker, frame->function->name, type);
}

bool msl_fill_with_unset(struct msl_walker *walker, struct msl_place place,
                         const struct msl_function *constructor) {
    // `T()` and `T{}` zero an object before its implicit constructor runs. That constructor has the
    // location of the class.
    bool is_implicit = constructor->location == place.type->record->location;
    if (is_implicit || msl_scalar_count(place.type) > MSL_SMALL_VALUE ||
        !is_tracked(walker, place.type)) {
        return false;
    }
    msl_store(walker, place, unset_value(walker, place.type->record->name, place.type));
    return true;
}
