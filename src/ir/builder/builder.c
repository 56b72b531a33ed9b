// Builds constants, instructions and arithmetic. Memory is in memory.c, and control flow in
// control.c.
#include "ir/builder/emit.h"

#include "ir/fold.h"
#include <math.h>
#include <string.h>

struct ir_builder ir_builder_begin(struct ir_shader *shader) {
    return (struct ir_builder){.code = shader->code, .region = shader->code->body};
}

bool ir_is_reachable(const struct ir_builder *builder) {
    const struct ir_instruction *last = builder->region->last;
    return !builder->region->is_discarded && !(last && ir_opcode_is(last->opcode, IR_TERMINATOR));
}

struct ir_value *ir_new_values(struct ir_code *code, struct ir_instruction *definition,
                               enum ir_value_kind kind, uint32_t count) {
    struct ir_value *values = count ? ARENA_ARRAY(&code->arena, struct ir_value, count) : NULL;
    for (uint32_t i = 0; i < count; i++) {
        values[i].kind = kind;
        values[i].id = code->value_count++;
        values[i].definition = definition;
    }
    return values;
}

struct ir_table_entry {
    void *item; // NULL in an unused entry.
    uint64_t hash;
};

static uint64_t mix(uint64_t hash, uint64_t word) {
    hash = (hash ^ word) * UINT64_C(0x9e3779b97f4a7c15);
    return hash ^ hash >> 32;
}

// From `index` on, the next entry that is unused or has this hash.
static struct ir_table_entry *probe(const struct ir_table *table, uint64_t hash, uint64_t *index) {
    for (;;) {
        struct ir_table_entry *entry = &table->entries[(*index)++ & (table->capacity - 1)];
        if (!entry->item || entry->hash == hash) {
            return entry;
        }
    }
}

// Makes sure that `count` items leave a quarter of the entries unused.
static void make_room(struct arena *arena, struct ir_table *table, uint32_t count) {
    if (count < table->capacity / 4 * 3) {
        return;
    }
    struct ir_table grown = {.count = table->count, .capacity = MAXIMUM(table->capacity, 64)};
    while (count >= grown.capacity / 4 * 3) {
        grown.capacity *= 2;
    }
    grown.entries = ARENA_ARRAY(arena, struct ir_table_entry, grown.capacity);
    for (const struct ir_table_entry *old = table->entries;
         old && old < table->entries + table->capacity; old++) {
        uint64_t index = old->hash;
        while (old->item && grown.entries[index & (grown.capacity - 1)].item) {
            index++;
        }
        if (old->item) {
            grown.entries[index & (grown.capacity - 1)] = *old;
        }
    }
    *table = grown;
}

static void fill(struct ir_table *table, struct ir_table_entry *entry, void *item, uint64_t hash) {
    table->count += !entry->item;
    *entry = (struct ir_table_entry){item, hash};
}

void ir_code_reserve(struct ir_code *code, uint32_t instruction_count) {
    make_room(&code->arena, &code->expressions, instruction_count / 2);
}

struct ir_value *ir_constant(struct ir_builder *builder, enum ir_type type, uint64_t bits) {
    struct ir_code *code = builder->code;
    bits &= ir_type_mask(type);
    make_room(&code->arena, &code->constants, code->constants.count);
    uint64_t hash = mix(mix(0, type), bits);
    for (uint64_t index = hash;;) {
        struct ir_table_entry *entry = probe(&code->constants, hash, &index);
        struct ir_value *constant = entry->item;
        if (!constant) {
            constant = ir_new_values(code, NULL, IR_VALUE_CONSTANT, 1);
            constant->type = type;
            constant->bits = bits;
            fill(&code->constants, entry, constant, hash);
        }
        if (constant->type == type && constant->bits == bits) {
            return constant;
        }
    }
}

struct ir_value *ir_float(struct ir_builder *builder, enum ir_type type, float value) {
    return ir_constant(builder, type, ir_bits_from_float(type, value));
}

struct ir_instruction *ir_append(struct ir_builder *builder, enum ir_opcode opcode,
                                 struct ir_value *const *operands, uint32_t operand_count) {
    struct ir_code *code = builder->code;
    struct ir_region *region = builder->region;
    struct ir_instruction *instruction =
        arena_allocate(&code->arena, 1, sizeof *instruction + operand_count * sizeof *operands);
    instruction->opcode = opcode;
    instruction->id = code->instruction_count++;
    instruction->operands = (struct ir_value **)(instruction + 1);
    for (uint32_t i = 0; i < operand_count; i++) {
        instruction->operands[i] = operands[i];
    }
    instruction->operand_count = operand_count;
    instruction->position = builder->position;
    instruction->source_id = builder->source_id;
    instruction->region = region;
    if (ir_is_reachable(builder)) {
        instruction->previous = region->last;
        *(region->last ? &region->last->next : &region->first) = instruction;
        region->last = instruction;
    }
    return instruction;
}

// The parts of an instruction that has not been created yet, which are its key in value numbering.
struct recipe {
    enum ir_opcode opcode;
    union ir_immediate immediate;
    struct ir_value *const *operands;
    uint32_t operand_count;
    enum ir_type type;
    uint32_t result_count;
};

static struct ir_instruction *make(struct ir_builder *builder, const struct recipe *recipe) {
    struct ir_instruction *instruction =
        ir_append(builder, recipe->opcode, recipe->operands, recipe->operand_count);
    instruction->immediate = recipe->immediate;
    instruction->result_count = recipe->result_count;
    instruction->results =
        ir_new_values(builder->code, instruction, IR_VALUE_RESULT, recipe->result_count);
    for (uint32_t i = 0; i < recipe->result_count; i++) {
        instruction->results[i].type = recipe->type;
    }
    return instruction;
}

static bool matches_recipe(const struct ir_instruction *instruction, const struct recipe *recipe) {
    bool is_equal = instruction->opcode == recipe->opcode &&
                    instruction->immediate.bits == recipe->immediate.bits &&
                    instruction->operand_count == recipe->operand_count &&
                    instruction->result_count == recipe->result_count &&
                    (!recipe->result_count || instruction->results->type == recipe->type);
    for (uint32_t i = 0; is_equal && i < recipe->operand_count; i++) {
        is_equal = instruction->operands[i] == recipe->operands[i];
    }
    return is_equal;
}

// A region that is still open encloses the current one, unless a function has been begun since.
static bool is_in_scope(const struct ir_builder *builder, const struct ir_instruction *earlier) {
    return !earlier->region->is_closed &&
           (!builder->function || earlier->id > builder->function->id);
}

static struct ir_instruction *reuse_or_make(struct ir_builder *builder,
                                            const struct recipe *recipe) {
    struct ir_table *table = &builder->code->expressions;
    make_room(&builder->code->arena, table, table->count);
    uint64_t hash = mix(mix(0, recipe->type << 8 | recipe->opcode), recipe->immediate.bits);
    for (uint32_t i = 0; i < recipe->operand_count; i++) {
        hash = mix(hash, (uintptr_t)recipe->operands[i]);
    }
    struct ir_table_entry *entry;
    uint64_t index = hash;
    do {
        entry = probe(table, hash, &index);
    } while (entry->item && !matches_recipe(entry->item, recipe));
    if (!entry->item || !is_in_scope(builder, entry->item)) {
        fill(table, entry, make(builder, recipe), hash);
    }
    return entry->item;
}

struct ir_instruction *ir_emit(struct ir_builder *builder, enum ir_opcode opcode,
                               union ir_immediate immediate, struct ir_value *const *operands,
                               uint32_t operand_count, enum ir_type type, uint32_t result_count) {
    struct recipe recipe = {opcode, immediate, operands, operand_count, type, result_count};
    bool is_constant_load = opcode == IR_LOAD && operands[0]->type == IR_CONSTANT_POINTER;
    bool repeats = ir_opcode_is(opcode, IR_PURE) || is_constant_load || opcode == IR_CHECK_INDEX ||
                   opcode == IR_CHECK_ALIGNMENT;
    return repeats && ir_is_reachable(builder) ? reuse_or_make(builder, &recipe)
                                               : make(builder, &recipe);
}

// A division by zero is not folded, because validation warns of it at run time.
static bool is_division_by_zero(const struct ir_expression *expression) {
    return ir_divides_integers(expression->opcode) && expression->operands[1]->bits == 0;
}

// Nor is an operation that makes a NaN from numbers, as in `tanh(50.0f)`: validation takes a
// constant NaN to be intended.
static bool makes_nan(const struct ir_expression *expression, const uint64_t *operands,
                      uint32_t operand_count, uint64_t result) {
    if (ir_opcodes[expression->opcode].signature != IR_SIGNATURE_FLOAT) {
        return false;
    }
    bool is_new = isnan(ir_bits_to_float(expression->type, result));
    for (uint32_t i = 0; i < operand_count; i++) {
        is_new &= !isnan(ir_bits_to_float(expression->type, operands[i]));
    }
    return is_new;
}

static struct ir_value *fold(struct ir_builder *builder, const struct ir_expression *expression,
                             uint32_t operand_count) {
    uint64_t bits[3];
    for (uint32_t i = 0; i < operand_count; i++) {
        if (!ir_is_constant(expression->operands[i])) {
            return NULL;
        }
        bits[i] = expression->operands[i]->bits;
    }
    // An address written as a number has to be looked up at run time like any other.
    bool is_handle = ir_is_pointer(expression->type) || expression->type == IR_TEXTURE;
    uint64_t result;
    if ((is_handle && bits[0] != 0) || is_division_by_zero(expression) ||
        !ir_fold(expression->opcode, expression->type, expression->operands[0]->type, bits,
                 &result) ||
        makes_nan(expression, bits, operand_count, result)) {
        return NULL;
    }
    return ir_constant(builder, expression->type, result);
}

struct ir_value *ir_compute(struct ir_builder *builder, enum ir_opcode opcode, enum ir_type type,
                            union ir_immediate immediate, struct ir_value *const *operands,
                            uint32_t operand_count) {
    struct ir_expression expression = {opcode, type, immediate};
    if (operand_count == 0 || operand_count > COUNT_OF(expression.operands)) {
        return ir_emit(builder, opcode, immediate, operands, operand_count, type, 1)->results;
    }
    memcpy(expression.operands, operands, operand_count * sizeof *operands);
    // With constants on the right, each rule of algebra has one form to look for.
    bool commutes = ir_opcode_is(opcode, IR_COMMUTATIVE) || opcode == IR_MULTIPLY_ADD;
    if (commutes && ir_is_constant(operands[0])) {
        expression.operands[0] = operands[1];
        expression.operands[1] = operands[0];
    }
    struct ir_value *simpler = fold(builder, &expression, operand_count);
    if (!simpler) {
        simpler = ir_simplify_expression(builder, &expression);
    }
    if (simpler) {
        return simpler;
    }
    return ir_emit(builder, opcode, immediate, expression.operands, operand_count, type, 1)
        ->results;
}

struct ir_value *ir_unary_of_type(struct ir_builder *builder, enum ir_opcode opcode,
                                  enum ir_type type, struct ir_value *value) {
    return ir_compute(builder, opcode, type, (union ir_immediate){0}, &value, 1);
}

struct ir_value *ir_unary(struct ir_builder *builder, enum ir_opcode opcode, struct ir_value *a) {
    return ir_unary_of_type(builder, opcode, opcode == IR_SIMD_BALLOT ? IR_I32 : a->type, a);
}

struct ir_value *ir_binary(struct ir_builder *builder, enum ir_opcode opcode, struct ir_value *a,
                           struct ir_value *b) {
    struct ir_value *operands[] = {a, b};
    return ir_compute(builder, opcode, ir_is_comparison(opcode) ? IR_BOOL : a->type,
                      (union ir_immediate){0}, operands, 2);
}

struct ir_value *ir_with_constant(struct ir_builder *builder, enum ir_opcode opcode,
                                  struct ir_value *value, uint64_t constant) {
    return ir_binary(builder, opcode, value, ir_constant(builder, value->type, constant));
}

struct ir_value *ir_select(struct ir_builder *builder, struct ir_value *condition,
                           struct ir_value *if_true, struct ir_value *if_false) {
    struct ir_value *operands[] = {condition, if_true, if_false};
    return ir_compute(builder, IR_SELECT, if_true->type, (union ir_immediate){0}, operands, 3);
}

struct ir_value *ir_reinterpret(struct ir_builder *builder, enum ir_type type,
                                struct ir_value *value) {
    return ir_unary_of_type(builder, IR_REINTERPRET, type, value);
}

struct ir_value *ir_slot(struct ir_builder *builder, enum ir_opcode opcode, enum ir_type type,
                         uint32_t index, uint32_t component) {
    union ir_immediate immediate = {.slot = {.index = index, .component = (uint16_t)component}};
    return ir_compute(builder, opcode, type, immediate, NULL, 0);
}

static enum ir_opcode conversion_opcode(enum ir_type from, bool from_signed, enum ir_type to,
                                        bool to_signed) {
    if (ir_is_float(from) && ir_is_float(to)) {
        return IR_FLOAT_CONVERT;
    }
    if (ir_is_float(from)) {
        return to_signed ? IR_FLOAT_TO_SIGNED : IR_FLOAT_TO_UNSIGNED;
    }
    if (ir_is_float(to)) {
        return from_signed ? IR_SIGNED_TO_FLOAT : IR_UNSIGNED_TO_FLOAT;
    }
    if (ir_types[to].bits < ir_types[from].bits) {
        return IR_TRUNCATE;
    }
    return from_signed && from != IR_BOOL ? IR_EXTEND_SIGNED : IR_EXTEND_UNSIGNED;
}

struct ir_value *ir_convert(struct ir_builder *builder, struct ir_value *value, bool from_signed,
                            enum ir_type type, bool to_signed) {
    enum ir_type from = value->type;
    if (from == type) {
        return value;
    }
    if (type == IR_BOOL) {
        enum ir_opcode differs = ir_is_float(from) ? IR_FLOAT_NOT_EQUAL : IR_NOT_EQUAL;
        return ir_binary(builder, differs, value, ir_constant(builder, from, 0));
    }
    if (from == IR_BOOL && ir_is_float(type)) {
        return ir_select(builder, value, ir_float(builder, type, 1), ir_float(builder, type, 0));
    }
    return ir_unary_of_type(builder, conversion_opcode(from, from_signed, type, to_signed), type,
                            value);
}
