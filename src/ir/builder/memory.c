// Builds pointers, loads and stores.
#include "ir/builder/emit.h"

#include <string.h>

enum {
    LONGEST_ACCESS = 4
};

struct ir_value *ir_address_of(struct ir_builder *builder, const struct ir_variable *variable) {
    enum ir_opcode opcode = variable->pointer_type == IR_THREAD_POINTER ? IR_LOCAL : IR_GLOBAL;
    return ir_compute(builder, opcode, variable->pointer_type,
                      (union ir_immediate){.variable = variable}, NULL, 0);
}

struct ir_value *ir_offset(struct ir_builder *builder, struct ir_value *pointer, int64_t bytes) {
    return ir_compute(builder, IR_OFFSET, pointer->type, (union ir_immediate){.offset = bytes},
                      &pointer, 1);
}

void ir_check_index(struct ir_builder *builder, struct ir_value *index,
                    const struct ir_subscript *subscript) {
    if (!ir_is_constant(index) || index->bits >= subscript->length) {
        ir_emit(builder, IR_CHECK_INDEX, (union ir_immediate){.subscript = subscript}, &index, 1,
                IR_VOID, 0);
    }
}

struct ir_value *ir_index(struct ir_builder *builder, struct ir_value *pointer,
                          struct ir_value *index, bool is_signed, uint32_t stride) {
    if (index->type != IR_I64) {
        index = ir_convert(builder, index, is_signed, IR_I32, is_signed);
    }
    struct ir_value *operands[] = {pointer, index};
    union ir_immediate immediate = {.index = {stride, is_signed}};
    return ir_compute(builder, IR_INDEX, pointer->type, immediate, operands, 2);
}

const struct ir_variable *ir_variable_holding(struct ir_displacement place, enum ir_opcode opcode,
                                              uint32_t size) {
    const struct ir_instruction *declaration = ir_defined_by(place.base, opcode);
    if (!declaration) {
        return NULL;
    }
    const struct ir_variable *variable = declaration->immediate.variable;
    bool is_inside = place.bytes >= 0 && place.bytes <= (int64_t)variable->size - size;
    return is_inside ? variable : NULL;
}

// What is still known of an access's alignment `offset` bytes into it.
static union ir_immediate access_at(struct ir_access access, uint32_t offset) {
    uint32_t either = MAXIMUM(access.alignment, 1) | offset;
    return (union ir_immediate){.access = {either & -either, access.is_volatile}};
}

static bool load_from_table(struct ir_builder *builder, struct ir_value *pointer, enum ir_type type,
                            uint32_t count, struct ir_value **values) {
    struct ir_displacement place = ir_split_offset(pointer);
    size_t size = ir_type_size(type);
    const struct ir_variable *table = ir_variable_holding(place, IR_GLOBAL, count * size);
    if (!table || !table->contents) {
        return false;
    }
    for (uint32_t i = 0; i < count; i++) {
        uint64_t bits = 0;
        memcpy(&bits, table->contents + place.bytes + i * size, size);
        struct ir_value *number = ir_constant(builder, ir_integer_of_size(size), bits);
        values[i] = ir_reinterpret(builder, type, number);
    }
    return true;
}

// Reading through a choice of two locals, as `max` by reference does, would keep both in memory.
static bool load_from_either(struct ir_builder *builder, struct ir_value *pointer,
                             struct ir_access access, enum ir_type type, uint32_t count,
                             struct ir_value **values) {
    struct ir_displacement place = ir_split_offset(pointer);
    const struct ir_instruction *choice = ir_defined_by(place.base, IR_SELECT);
    if (!choice || pointer->type != IR_THREAD_POINTER) {
        return false;
    }
    struct ir_value *sides[2];
    for (int i = 0; i < 2; i++) {
        sides[i] = ir_offset(builder, choice->operands[1 + i], place.bytes);
        if (!ir_variable_holding(ir_split_offset(sides[i]), IR_LOCAL, count * ir_type_size(type))) {
            return false;
        }
    }
    struct ir_value *others[LONGEST_ACCESS];
    ir_load(builder, sides[0], access, type, count, values);
    ir_load(builder, sides[1], access, type, count, others);
    for (uint32_t i = 0; i < count; i++) {
        values[i] = ir_select(builder, choice->operands[0], values[i], others[i]);
    }
    return true;
}

void ir_load(struct ir_builder *builder, struct ir_value *pointer, struct ir_access access,
             enum ir_type type, uint32_t count, struct ir_value **values) {
    if (type == IR_BOOL) {
        ir_load(builder, pointer, access, IR_I8, count, values);
        for (uint32_t i = 0; i < count; i++) {
            values[i] = ir_convert(builder, values[i], false, IR_BOOL, false);
        }
        return;
    }
    for (uint32_t done = 0; done < count; done += LONGEST_ACCESS) {
        uint32_t length = MINIMUM(count - done, LONGEST_ACCESS);
        uint32_t offset = done * ir_type_size(type);
        struct ir_value *address = ir_offset(builder, pointer, offset);
        if (load_from_table(builder, address, type, length, values + done) ||
            load_from_either(builder, address, access, type, length, values + done)) {
            continue;
        }
        struct ir_instruction *load =
            ir_emit(builder, IR_LOAD, access_at(access, offset), &address, 1, type, length);
        for (uint32_t i = 0; i < length; i++) {
            values[done + i] = &load->results[i];
        }
    }
}

void ir_store(struct ir_builder *builder, struct ir_value *pointer, struct ir_access access,
              struct ir_value *const *values, uint32_t count) {
    for (uint32_t done = 0; done < count; done += LONGEST_ACCESS) {
        uint32_t length = MINIMUM(count - done, LONGEST_ACCESS);
        uint32_t offset = done * ir_type_size(values[0]->type);
        struct ir_value *operands[1 + LONGEST_ACCESS] = {ir_offset(builder, pointer, offset)};
        for (uint32_t i = 0; i < length; i++) {
            struct ir_value *value = values[done + i];
            bool is_bool = value->type == IR_BOOL;
            operands[1 + i] = is_bool ? ir_convert(builder, value, false, IR_I8, false) : value;
        }
        ir_emit(builder, IR_STORE, access_at(access, offset), operands, 1 + length, IR_VOID, 0);
    }
}
