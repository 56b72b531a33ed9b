// Takes types apart into scalars, and moves values between scalars and bytes.
#include "msl/library_types.h"
#include "msl/lower/walker.h"
#include <string.h>

enum ir_type msl_pointer_ir_type(struct msl_walker *walker, enum msl_address_space space) {
    switch (space) {
    case MSL_SPACE_NONE:
    case MSL_SPACE_THREAD:
        return IR_THREAD_POINTER;
    case MSL_SPACE_DEVICE:
        return IR_DEVICE_POINTER;
    case MSL_SPACE_CONSTANT:
        return IR_CONSTANT_POINTER;
    case MSL_SPACE_THREADGROUP:
        return IR_THREADGROUP_POINTER;
    default:
        msl_fail(walker, MSL_FAULT_UNSUPPORTED, "the %s address space",
                 msl_address_space_name(space));
    }
}

enum ir_type msl_ir_type(struct msl_walker *walker, const struct msl_type *type) {
    static const enum ir_type scalar_types[] = {
        [MSL_TYPE_BOOL] = IR_BOOL,   [MSL_TYPE_CHAR] = IR_I8,     [MSL_TYPE_UCHAR] = IR_I8,
        [MSL_TYPE_SHORT] = IR_I16,   [MSL_TYPE_USHORT] = IR_I16,  [MSL_TYPE_INT] = IR_I32,
        [MSL_TYPE_UINT] = IR_I32,    [MSL_TYPE_LONG] = IR_I64,    [MSL_TYPE_ULONG] = IR_I64,
        [MSL_TYPE_HALF] = IR_F16,    [MSL_TYPE_BFLOAT] = IR_BF16, [MSL_TYPE_FLOAT] = IR_F32,
        [MSL_TYPE_NULLPTR] = IR_I64,
    };
    if (msl_is_address(type) && type->element->kind != MSL_TYPE_FUNCTION) {
        return msl_pointer_ir_type(walker, type->element->qualifiers.space);
    }
    enum msl_type_kind kind = msl_scalar_of(type)->kind;
    if (kind < MSL_TYPE_BOOL || kind > MSL_TYPE_NULLPTR) {
        msl_fail(walker, MSL_FAULT_UNSUPPORTED, "a value of type '%s'",
                 msl_type_name(walker->arena, type));
    }
    return scalar_types[kind];
}

static bool has_bit_fields(const struct msl_record *record) {
    ARRAY_FOR_EACH(field, &record->fields) {
        if ((*field)->bit_width > 0) {
            return true;
        }
    }
    return false;
}

// The one run of an opaque record, or a run of no scalars for any other.
static struct msl_run opaque_run(const struct msl_type *type) {
    const struct msl_record *record = type->record;
    enum msl_library_type kind = msl_library_type_of(type);
    if (kind == MSL_LIBRARY_TEXTURE || kind == MSL_LIBRARY_SAMPLER) {
        return (struct msl_run){0, kind == MSL_LIBRARY_TEXTURE ? IR_TEXTURE : IR_SAMPLER, 1};
    }
    if (!record->is_union && !has_bit_fields(record)) {
        return (struct msl_run){0};
    }
    uint32_t word = MINIMUM(record->alignment, 4);
    return (struct msl_run){0, ir_integer_of_size(word), (uint32_t)(record->size / word)};
}

// Nested structs can have exponentially many members, so each is looked through only once.
static const struct msl_record *summarize(const struct msl_type *type) {
    struct msl_record *record = type->record;
    if (!record->is_summarized) {
        uint32_t words = opaque_run(type).count;
        record->is_opaque = words > 0;
        record->scalar_count = words > 0 ? words : msl_scalars_before(record, NULL);
        ARRAY_FOR_EACH(field, &record->fields) {
            record->holds_pointers |= msl_holds_pointers((*field)->type);
        }
        record->is_summarized = record->is_complete;
    }
    return record;
}

bool msl_is_opaque_record(const struct msl_type *type) {
    return type->kind == MSL_TYPE_RECORD && summarize(type)->is_opaque;
}

bool msl_holds_pointers(const struct msl_type *type) {
    if (type->kind == MSL_TYPE_ARRAY) {
        return msl_holds_pointers(type->element);
    }
    return type->kind == MSL_TYPE_RECORD ? summarize(type)->holds_pointers : msl_is_address(type);
}

uint64_t msl_scalars_before(const struct msl_record *record, const struct msl_field *field) {
    uint64_t count = 0;
    for (uint32_t i = 0; i < record->fields.count && record->fields.items[i] != field; i++) {
        count += msl_scalar_count(record->fields.items[i]->type);
    }
    return count;
}

uint64_t msl_scalar_count(const struct msl_type *type) {
    switch (type->kind) {
    case MSL_TYPE_VOID:
        return 0;
    case MSL_TYPE_ARRAY:
        return type->count * msl_scalar_count(type->element);
    case MSL_TYPE_RECORD:
        return summarize(type)->scalar_count;
    default:
        return msl_component_count(type);
    }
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
        struct msl_run run = opaque_run(type);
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
