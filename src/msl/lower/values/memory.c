#include "msl/lower/values/memory.h"

#include "msl/lower/values/object.h"
#include <string.h>

struct msl_place msl_held_place(const struct msl_type *type, struct msl_value value) {
    return (struct msl_place){.type = type, .held = value.scalars};
}

struct msl_place msl_place_at(const struct msl_type *type, struct ir_value *pointer) {
    bool has_layout =
        type->kind != MSL_TYPE_VOID && (type->kind != MSL_TYPE_RECORD || type->record->is_complete);
    uint32_t alignment = has_layout ? msl_alignment_of(type) : 1;
    return (struct msl_place){.type = type, .pointer = pointer, .alignment = alignment};
}

struct msl_place msl_part_of(struct msl_walker *walker, struct msl_place whole,
                             const struct msl_type *type, uint64_t offset) {
    return (struct msl_place){
        .type = type,
        .pointer = msl_offset(walker, whole.pointer, (int64_t)offset),
        .alignment = msl_alignment_at(whole.alignment, offset),
    };
}

void msl_check_size(struct msl_walker *walker, const char *name, const struct msl_type *type) {
    if (msl_size_of(type) > MSL_VARIABLE_SIZE_LIMIT) {
        msl_fail(walker, MSL_FAULT_INVALID, "'%s' takes %llu bytes, and the limit is %d", name,
                 (unsigned long long)msl_size_of(type), MSL_VARIABLE_SIZE_LIMIT);
    }
}

struct ir_variable *msl_new_variable(struct msl_walker *walker, const char *name,
                                     const struct msl_type *type, enum ir_type pointer_type) {
    msl_check_size(walker, name, type);
    struct ir_variable *variable = ARENA_NEW(&walker->shader->arena, struct ir_variable);
    variable->name = msl_shader_name(walker, name);
    variable->pointer_type = pointer_type;
    variable->size = (uint32_t)msl_size_of(type);
    variable->alignment = msl_alignment_of(type);
    return variable;
}

struct msl_place msl_new_local(struct msl_walker *walker, const char *name,
                               const struct msl_type *type) {
    if (msl_is_evaluating(walker)) {
        return msl_place_at(type, msl_new_object(walker, IR_THREAD_POINTER, msl_size_of(type)));
    }
    const struct ir_variable *variable = msl_new_variable(walker, name, type, IR_THREAD_POINTER);
    return msl_place_at(type, ir_address_of(&walker->builder, variable));
}

struct msl_place msl_constant_data(struct msl_walker *walker, const char *name,
                                   const struct msl_type *type, const uint8_t *bytes) {
    uint64_t size = msl_size_of(type);
    if (msl_is_evaluating(walker)) {
        struct msl_object object = {(uint8_t *)bytes, size, .is_read_only = true};
        return msl_place_at(type, msl_add_object(walker, IR_CONSTANT_POINTER, object));
    }
    msl_count_steps(walker, size / 64);
    struct map_entry *entry = map_insert(walker->arena, &walker->constant_data, bytes, size);
    struct ir_variable *variable = entry->value;
    if (!variable) {
        variable = msl_new_variable(walker, name, type, IR_CONSTANT_POINTER);
        variable->contents = arena_copy(&walker->shader->arena, bytes, size);
        entry->value = variable;
    }
    variable->alignment = MAXIMUM(variable->alignment, msl_alignment_of(type));
    return msl_place_at(type, ir_address_of(&walker->builder, variable));
}

const uint8_t *msl_known_bytes(const struct ir_value *pointer, uint64_t *size) {
    uint64_t offset = 0;
    for (const struct ir_instruction *step; (step = ir_defined_by(pointer, IR_OFFSET));) {
        offset += step->immediate.bits;
        pointer = step->operands[0];
    }
    const struct ir_instruction *global = ir_defined_by(pointer, IR_GLOBAL);
    const struct ir_variable *variable = global ? global->immediate.variable : NULL;
    if (!variable || !variable->contents || offset > variable->size) {
        return NULL;
    }
    *size = variable->size - offset;
    return variable->contents + offset;
}

struct msl_place msl_spill(struct msl_walker *walker, const char *name, struct msl_place place,
                           bool may_be_written) {
    struct msl_value value = msl_load(walker, place);
    if (!may_be_written && msl_is_constant_value(value)) {
        uint8_t *bytes = arena_allocate(walker->arena, 1, msl_size_of(place.type));
        msl_value_to_bytes(walker, place.type, value, bytes);
        return msl_constant_data(walker, name, place.type, bytes);
    }
    struct msl_place local = msl_new_local(walker, name, place.type);
    msl_store(walker, local, value);
    return local;
}

// The bytes up to the last scalar: the padding of a float3 need not be in its buffer.
static uint64_t extent_of(const struct msl_type *type) {
    return msl_is_vector(type) ? type->count * msl_size_of(type->element) : msl_size_of(type);
}

static struct ir_access access_to(struct msl_place place, uint64_t offset) {
    return (struct ir_access){msl_alignment_at(place.alignment, offset),
                              place.type->qualifiers.is_volatile};
}

static struct msl_value load_whole(struct msl_walker *walker, struct msl_place place) {
    if (msl_scalar_count(place.type) == 0) {
        return msl_new_value(walker, 0);
    }
    uint64_t extent = extent_of(place.type);
    if (msl_is_evaluating(walker)) {
        const uint8_t *bytes = msl_object_bytes(walker, place.pointer, extent, false);
        return msl_value_from_bytes(walker, place.type, bytes);
    }
    uint64_t known_size = 0;
    const uint8_t *known = msl_known_bytes(place.pointer, &known_size);
    if (known && extent <= known_size && !msl_holds_pointers(place.type)) {
        return msl_value_from_bytes(walker, place.type, known);
    }
    struct msl_value value = msl_new_value(walker, msl_scalar_count(place.type));
    struct ir_value **next = value.scalars;
    msl_runs runs = msl_runs_of(walker, place.type);
    ARRAY_FOR_EACH(run, &runs) {
        ir_load(&walker->builder, msl_offset(walker, place.pointer, (int64_t)run->offset),
                access_to(place, run->offset), run->type, run->count, next);
        next += run->count;
    }
    return value;
}

void msl_require_ir_types(struct msl_walker *walker, struct msl_value value,
                          const enum ir_type *types) {
    for (uint32_t i = 0; i < value.count; i++) {
        if (value.scalars[i]->type == IR_THREAD_POINTER && types[i] == IR_CONSTANT_POINTER) {
            msl_fail(walker, MSL_FAULT_UNSUPPORTED,
                     "keeping or choosing the address of a constant that is not known until the "
                     "shader runs");
        }
    }
}

void msl_break(struct msl_walker *walker, struct ir_instruction *target,
               const struct msl_type *type, struct msl_value value) {
    if (msl_holds_pointers(type)) {
        msl_require_ir_types(walker, value, msl_scalar_types(walker, type));
    }
    ir_break(&walker->builder, target, value.scalars);
}

static void store_whole(struct msl_walker *walker, struct msl_place place, struct msl_value value) {
    if (msl_is_evaluating(walker)) {
        uint8_t *bytes = msl_object_bytes(walker, place.pointer, extent_of(place.type), true);
        msl_value_to_bytes(walker, place.type, value, bytes);
        return;
    }
    struct ir_value **next = value.scalars;
    msl_runs runs = msl_runs_of(walker, place.type);
    ARRAY_FOR_EACH(run, &runs) {
        msl_require_ir_types(walker, (struct msl_value){next, 1}, &run->type);
        ir_store(&walker->builder, msl_offset(walker, place.pointer, (int64_t)run->offset),
                 access_to(place, run->offset), next, run->count);
        next += run->count;
    }
}

static struct msl_place whole_vector(struct msl_place part) {
    return (struct msl_place){
        .type = part.vector, .pointer = part.pointer, .alignment = part.alignment};
}

// `count` components of the vector under a swizzle. Other threads may own the rest.
static struct msl_place components_of(struct msl_walker *walker, struct msl_place swizzle,
                                      uint32_t first, uint32_t count) {
    struct msl_type *type = arena_copy(walker->arena, swizzle.vector, sizeof *type);
    type->count = count;
    return msl_part_of(walker, swizzle, type, first * msl_size_of(type->element));
}

static struct msl_value load_swizzle(struct msl_walker *walker, struct msl_place place) {
    struct msl_value value = msl_new_value(walker, msl_component_count(place.type));
    uint32_t first = UINT32_MAX;
    uint32_t last = 0;
    for (uint32_t i = 0; i < value.count; i++) {
        first = MINIMUM(first, place.components[i]);
        last = MAXIMUM(last, place.components[i]);
    }
    struct msl_value span =
        load_whole(walker, components_of(walker, place, first, last - first + 1));
    for (uint32_t i = 0; i < value.count; i++) {
        value.scalars[i] = span.scalars[place.components[i] - first];
    }
    return value;
}

static void store_swizzle(struct msl_walker *walker, struct msl_place place,
                          struct msl_value value) {
    const uint8_t *components = place.components;
    for (uint32_t i = 0, count = 0; i < value.count; i += count) {
        count = 1;
        while (i + count < value.count && components[i + count] == components[i] + count) {
            count++;
        }
        store_whole(walker, components_of(walker, place, components[i], count),
                    (struct msl_value){&value.scalars[i], count});
    }
}

static struct ir_value *is_indexed_component(struct msl_walker *walker, struct msl_place place,
                                             uint32_t component) {
    struct ir_value *index = place.component_index;
    return msl_binary(walker, IR_EQUAL, index, msl_constant(walker, index->type, component));
}

static struct msl_value load_indexed_component(struct msl_walker *walker, struct msl_place place) {
    struct msl_value vector = {place.held, (uint32_t)place.vector->count};
    if (place.pointer) {
        vector = load_whole(walker, whole_vector(place));
    }
    struct ir_value *chosen = vector.scalars[0];
    for (uint32_t i = 1; i < vector.count; i++) {
        chosen =
            msl_select(walker, is_indexed_component(walker, place, i), vector.scalars[i], chosen);
    }
    return msl_single_value(walker, chosen);
}

static void store_indexed_component(struct msl_walker *walker, struct msl_place place,
                                    struct ir_value *scalar) {
    struct msl_value vector = load_whole(walker, whole_vector(place));
    for (uint32_t i = 0; i < vector.count; i++) {
        vector.scalars[i] =
            msl_select(walker, is_indexed_component(walker, place, i), scalar, vector.scalars[i]);
    }
    store_whole(walker, whole_vector(place), vector);
}

// The bits of a bit-field that lie in one integer in memory.
struct bit_piece {
    struct msl_place unit;
    uint32_t shift; // Within the unit.
    uint32_t width;
};

// The piece that begins `first` bits into the field. A bit-field is part of one integer of its
// type, unless it is a bool or packed: then each of its bytes is a piece.
static struct bit_piece bit_piece_at(struct msl_walker *walker, struct msl_place place,
                                     uint32_t first) {
    static const struct msl_type byte = {.kind = MSL_TYPE_UCHAR, .unqualified = &byte};
    const struct msl_field *field = place.bit_field;
    if (!field->is_packed_bit_field && msl_scalar_of(place.type)->kind != MSL_TYPE_BOOL) {
        return (struct bit_piece){place, field->bit_offset, field->bit_width};
    }
    uint32_t bit = field->bit_offset + first;
    return (struct bit_piece){msl_part_of(walker, place, &byte, bit / 8), bit % 8,
                              MINIMUM(field->bit_width - first, 8 - bit % 8)};
}

static struct ir_value *shifted(struct msl_walker *walker, enum ir_opcode shift,
                                struct ir_value *bits, uint32_t distance) {
    return msl_binary(walker, shift, bits, msl_constant(walker, bits->type, distance));
}

static struct msl_value load_bit_field(struct msl_walker *walker, struct msl_place place) {
    enum ir_type type = msl_ir_type(walker, place.type);
    struct ir_value *value = NULL;
    for (uint32_t first = 0; first < place.bit_field->bit_width;) {
        struct bit_piece piece = bit_piece_at(walker, place, first);
        bool is_signed =
            msl_is_signed(place.type) && first + piece.width == place.bit_field->bit_width;
        struct ir_value *bits = load_whole(walker, piece.unit).scalars[0];
        uint32_t spare = ir_types[bits->type].bits - piece.width;
        bits = shifted(walker, IR_SHIFT_LEFT, bits, spare - piece.shift);
        bits = shifted(walker, is_signed ? IR_SHIFT_RIGHT_SIGNED : IR_SHIFT_RIGHT_UNSIGNED, bits,
                       spare);
        bits = msl_convert(walker, bits, is_signed, type, is_signed);
        value = value
                    ? msl_binary(walker, IR_OR, value, shifted(walker, IR_SHIFT_LEFT, bits, first))
                    : bits;
        first += piece.width;
    }
    return msl_single_value(walker, value);
}

static void store_bit_field(struct msl_walker *walker, struct msl_place place,
                            struct ir_value *scalar) {
    for (uint32_t first = 0; first < place.bit_field->bit_width;) {
        struct bit_piece piece = bit_piece_at(walker, place, first);
        struct ir_value *old = load_whole(walker, piece.unit).scalars[0];
        enum ir_type type = old->type;
        uint64_t mask = UINT64_MAX >> (64 - piece.width) << piece.shift;
        struct ir_value *bits =
            first > 0 ? shifted(walker, IR_SHIFT_RIGHT_UNSIGNED, scalar, first) : scalar;
        bits = shifted(walker, IR_SHIFT_LEFT, msl_convert(walker, bits, false, type, false),
                       piece.shift);
        bits = msl_binary(walker, IR_AND, bits, msl_constant(walker, type, mask));
        old = msl_binary(walker, IR_AND, old, msl_constant(walker, type, ~mask));
        store_whole(walker, piece.unit,
                    msl_single_value(walker, msl_binary(walker, IR_OR, old, bits)));
        first += piece.width;
    }
}

struct msl_value msl_load(struct msl_walker *walker, struct msl_place place) {
    if (place.component_index) {
        return load_indexed_component(walker, place);
    }
    if (!place.pointer) {
        return (struct msl_value){place.held, (uint32_t)msl_scalar_count(place.type)};
    }
    if (place.components) {
        return load_swizzle(walker, place);
    }
    return place.bit_field ? load_bit_field(walker, place) : load_whole(walker, place);
}

void msl_store(struct msl_walker *walker, struct msl_place place, struct msl_value value) {
    if (place.component_index) {
        store_indexed_component(walker, place, value.scalars[0]);
    } else if (place.components) {
        store_swizzle(walker, place, value);
    } else if (place.bit_field) {
        store_bit_field(walker, place, value.scalars[0]);
    } else {
        store_whole(walker, place, value);
    }
}

static void copy_in_loop(struct msl_walker *walker, struct msl_place target,
                         const struct msl_place *source, uint64_t size) {
    struct ir_builder *builder = &walker->builder;
    uint32_t word = msl_alignment_at(4 | target.alignment | (source ? source->alignment : 0), size);
    enum ir_type type = ir_integer_of_size(word);
    struct ir_access access = {.alignment = word};
    struct ir_value *zero = ir_constant(builder, IR_I32, 0);
    struct ir_instruction *loop = ir_begin_loop(builder, &zero, 1, NULL, 0);
    struct ir_value *index = &loop->parameters[0];
    struct ir_value *count = ir_constant(builder, IR_I32, size / word);
    struct ir_instruction *test =
        ir_begin_if(builder, ir_binary(builder, IR_LESS_EQUAL_UNSIGNED, count, index), NULL, 0);
    ir_break(builder, loop, NULL);
    ir_end(builder, test);
    struct ir_value *bits = ir_constant(builder, type, 0);
    if (source) {
        ir_load(builder, ir_index(builder, source->pointer, index, false, word), access, type, 1,
                &bits);
    }
    ir_store(builder, ir_index(builder, target.pointer, index, false, word), access, &bits, 1);
    struct ir_value *next = ir_binary(builder, IR_ADD, index, ir_constant(builder, IR_I32, 1));
    ir_continue(builder, loop, &next);
    ir_end(builder, loop);
}

void msl_copy_bytes(struct msl_walker *walker, struct msl_place target,
                    const struct msl_place *source, uint64_t size) {
    if (!msl_is_evaluating(walker)) {
        copy_in_loop(walker, target, source, size);
    } else if (source) {
        memmove(msl_object_bytes(walker, target.pointer, size, true),
                msl_object_bytes(walker, source->pointer, size, false), size);
    } else {
        memset(msl_object_bytes(walker, target.pointer, size, true), 0, size);
    }
}

void msl_copy_words(struct msl_walker *walker, struct msl_place target, struct msl_place source) {
    uint32_t word =
        msl_alignment_at(4 | target.alignment | source.alignment, msl_size_of(source.type));
    struct msl_value words = msl_new_value(walker, msl_size_of(source.type) / word);
    ir_load(&walker->builder, source.pointer, access_to(source, 0), ir_integer_of_size(word),
            words.count, words.scalars);
    ir_store(&walker->builder, target.pointer, access_to(target, 0), words.scalars, words.count);
}
