// Takes types apart into scalars, and moves values between scalars and bytes.
#include "msl/lower/values/value.h"
#include <string.h>

static const enum ir_type pointer_types[] = {
    [MSL_SPACE_NONE] = IR_THREAD_POINTER,
    [MSL_SPACE_THREAD] = IR_THREAD_POINTER,
    [MSL_SPACE_DEVICE] = IR_DEVICE_POINTER,
    [MSL_SPACE_CONSTANT] = IR_CONSTANT_POINTER,
    [MSL_SPACE_THREADGROUP] = IR_THREADGROUP_POINTER,
    [MSL_SPACE_THREADGROUP_IMAGEBLOCK] = IR_THREADGROUP_POINTER,
    [MSL_SPACE_RAY_DATA] = IR_THREAD_POINTER,
    [MSL_SPACE_OBJECT_DATA] = IR_THREADGROUP_POINTER,
};

enum ir_type msl_ir_type(struct msl_walker *walker, const struct msl_type *type) {
    static const enum ir_type scalar_types[] = {
        [MSL_TYPE_BOOL] = IR_BOOL,   [MSL_TYPE_CHAR] = IR_I8,     [MSL_TYPE_UCHAR] = IR_I8,
        [MSL_TYPE_SHORT] = IR_I16,   [MSL_TYPE_USHORT] = IR_I16,  [MSL_TYPE_INT] = IR_I32,
        [MSL_TYPE_UINT] = IR_I32,    [MSL_TYPE_LONG] = IR_I64,    [MSL_TYPE_ULONG] = IR_I64,
        [MSL_TYPE_HALF] = IR_F16,    [MSL_TYPE_BFLOAT] = IR_BF16, [MSL_TYPE_FLOAT] = IR_F32,
        [MSL_TYPE_NULLPTR] = IR_I64,
    };
    if (msl_is_address(type)) {
        return msl_is_function_address(type) ? IR_I64
                                             : pointer_types[type->element->qualifiers.space];
    }
    enum msl_type_kind kind = msl_scalar_of(type)->kind;
    if (kind < MSL_TYPE_BOOL || kind > MSL_TYPE_NULLPTR) {
        msl_fail(walker, MSL_FAULT_UNSUPPORTED, "a value of type '%s'",
                 msl_type_name(walker->arena, type));
    }
    return scalar_types[kind];
}

static void add_runs(struct msl_walker *walker, msl_runs *runs, const struct msl_type *type,
                     uint64_t offset) {
    msl_count_steps(walker, 1);
    if (msl_scalar_count(type) == 0) {
        return;
    }
    if (type->kind == MSL_TYPE_ARRAY || type->kind == MSL_TYPE_MATRIX) {
        for (uint64_t i = 0; i < type->count; i++) {
            add_runs(walker, runs, type->element, offset + i * msl_size_of(type->element));
        }
    } else if (msl_is_opaque_record(type)) {
        struct msl_run run = msl_opaque_run(type);
        run.offset = offset;
        ARRAY_PUSH(walker->arena, runs, run);
    } else if (type->kind == MSL_TYPE_RECORD) {
        ARRAY_FOR_EACH(field, &type->record->fields) {
            add_runs(walker, runs, (*field)->type, offset + (*field)->offset);
        }
    } else {
        ARRAY_PUSH(walker->arena, runs,
                   {offset, msl_ir_type(walker, type), msl_component_count(type)});
    }
}

msl_runs msl_runs_of(struct msl_walker *walker, const struct msl_type *type) {
    // Most types are one run, which should not cost a whole first block of a growing array.
    msl_runs runs = {.items = ARENA_NEW(walker->arena, struct msl_run), .capacity = 1};
    add_runs(walker, &runs, type, 0);
    return runs;
}

const enum ir_type *msl_scalar_types(struct msl_walker *walker, const struct msl_type *type) {
    msl_runs runs = msl_runs_of(walker, type);
    enum ir_type *types = ARENA_ARRAY(walker->arena, enum ir_type, msl_scalar_count(type));
    enum ir_type *next = types;
    ARRAY_FOR_EACH(run, &runs) {
        for (uint32_t i = 0; i < run->count; i++) {
            *next++ = run->type;
        }
    }
    return types;
}

struct msl_value msl_new_value(struct msl_walker *walker, uint64_t count) {
    msl_count_steps(walker, count / 2);
    return (struct msl_value){ARENA_ARRAY(walker->arena, struct ir_value *, count),
                              (uint32_t)count};
}

struct msl_value msl_single_value(struct msl_walker *walker, struct ir_value *scalar) {
    struct msl_value value = msl_new_value(walker, 1);
    value.scalars[0] = scalar;
    return value;
}

struct msl_value msl_zero_value(struct msl_walker *walker, const struct msl_type *type) {
    return msl_value_from_bytes(walker, type, NULL);
}

struct msl_value msl_results_of(struct msl_walker *walker, struct ir_instruction *instruction) {
    struct msl_value value = msl_new_value(walker, instruction->result_count);
    for (uint32_t i = 0; i < value.count; i++) {
        value.scalars[i] = &instruction->results[i];
    }
    return value;
}

bool msl_is_constant_value(struct msl_value value) {
    for (uint32_t i = 0; i < value.count; i++) {
        if (!ir_is_constant(value.scalars[i])) {
            return false;
        }
    }
    return true;
}

struct msl_value msl_value_from_bytes(struct msl_walker *walker, const struct msl_type *type,
                                      const uint8_t *bytes) {
    struct msl_value value = msl_new_value(walker, msl_scalar_count(type));
    struct ir_value **next = value.scalars;
    msl_runs runs = msl_runs_of(walker, type);
    ARRAY_FOR_EACH(run, &runs) {
        uint64_t size = ir_type_size(run->type);
        for (uint32_t i = 0; i < run->count; i++) {
            uint64_t bits = 0;
            if (bytes) {
                memcpy(&bits, bytes + run->offset + i * size, size);
            }
            *next++ = msl_constant(walker, run->type, run->type == IR_BOOL ? bits != 0 : bits);
        }
    }
    return value;
}

void msl_value_to_bytes(struct msl_walker *walker, const struct msl_type *type,
                        struct msl_value value, uint8_t *bytes) {
    struct ir_value **next = value.scalars;
    msl_runs runs = msl_runs_of(walker, type);
    ARRAY_FOR_EACH(run, &runs) {
        uint64_t size = ir_type_size(run->type);
        for (uint32_t i = 0; i < run->count; i++) {
            memcpy(bytes + run->offset + i * size, &(*next++)->bits, size);
        }
    }
}
