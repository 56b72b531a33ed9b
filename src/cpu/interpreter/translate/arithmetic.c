// Chooses the step for each opcode that works lane by lane.
#include "cpu/interpreter/translate/translator.h"

struct operation {
    struct cpu_step_forms forms;
    union cpu_step_immediate immediate;
    bool is_wide;    // The result has 64 bits.
    bool is_uniform; // The result is known to be uniform, even if the operands are not.
    struct cpu_temporary *operands[3];
};

static struct cpu_temporary *add_operation(struct cpu_translator *t, struct operation operation) {
    struct cpu_temporary *registers[4];
    uint32_t count = 1;
    bool are_all_uniform = true;
    for (; count < COUNT_OF(registers) && operation.operands[count - 1]; count++) {
        registers[count] = operation.operands[count - 1];
        are_all_uniform &= is_uniform(registers[count]);
    }
    bool uniform = are_all_uniform || operation.is_uniform;
    registers[0] = translator_temporary_like(t, operation.is_wide, uniform);
    return translator_define(
        t, (struct draft){uniform ? operation.forms.uniform : operation.forms.varying,
                          operation.immediate, DRAFT_PURE | DRAFT_IN_PLACE, 1, count, registers});
}

// These opcodes give the same bits at any width, since narrow operands are extended with zeros.
static bool ignores_width(enum ir_opcode opcode) {
    return opcode == IR_AND || opcode == IR_OR || opcode == IR_XOR || opcode == IR_EQUAL ||
           opcode == IR_NOT_EQUAL;
}

static struct operation choose_operation(struct cpu_translator *t, enum ir_opcode opcode,
                                         enum ir_type type) {
    bool wide = is_wide_type(type);
    if (opcode == IR_SELECT) {
        return (struct operation){t->arithmetic_steps->select[wide], .is_wide = wide};
    }
    uint32_t width = ir_types[type].bits;
    enum cpu_operand_class class = wide                                   ? CPU_64_BITS
                                   : width == 32 || ignores_width(opcode) ? CPU_32_BITS
                                                                          : CPU_BELOW_32_BITS;
    return (struct operation){
        t->arithmetic_steps->by_opcode[opcode][class],
        {.widths = {width, width}},
        wide && ir_opcodes[opcode].signature != IR_SIGNATURE_COMPARE_INTEGER,
    };
}

struct cpu_temporary *translator_compute(struct cpu_translator *t, enum ir_opcode opcode,
                                         enum ir_type type, struct cpu_temporary *a,
                                         struct cpu_temporary *b, struct cpu_temporary *c) {
    struct operation operation = choose_operation(t, opcode, type);
    operation.operands[0] = a;
    operation.operands[1] = b;
    operation.operands[2] = c;
    return add_operation(t, operation);
}

// ---- Conversions

static struct cpu_step_forms conversion_forms(const struct cpu_arithmetic_steps *steps,
                                              enum ir_opcode opcode, enum ir_type from,
                                              enum ir_type to) {
    static const enum cpu_conversion conversions[IR_OPCODE_COUNT] = {
        [IR_TRUNCATE] = CPU_RESIZE_UNSIGNED,
        [IR_EXTEND_UNSIGNED] = CPU_RESIZE_UNSIGNED,
        [IR_EXTEND_SIGNED] = CPU_RESIZE_SIGNED,
        [IR_SIGNED_TO_FLOAT] = CPU_SIGNED_TO_FLOAT,
        [IR_UNSIGNED_TO_FLOAT] = CPU_UNSIGNED_TO_FLOAT,
        [IR_FLOAT_TO_SIGNED] = CPU_FLOAT_TO_SIGNED,
        [IR_FLOAT_TO_UNSIGNED] = CPU_FLOAT_TO_UNSIGNED,
    };
    if (opcode != IR_FLOAT_CONVERT) {
        return steps->conversions[conversions[opcode]][is_wide_type(from)][is_wide_type(to)];
    }
    if (to == IR_F32) {
        return from == IR_F16 ? steps->from_half : steps->from_bfloat;
    }
    return to == IR_F16 ? steps->to_half : steps->to_bfloat;
}

static struct cpu_temporary *convert(struct cpu_translator *t, enum ir_opcode opcode,
                                     enum ir_type from, enum ir_type to,
                                     struct cpu_temporary *value, bool uniform) {
    if (opcode == IR_REINTERPRET || (opcode == IR_EXTEND_UNSIGNED && !is_wide_type(to))) {
        return value; // The register already holds the bits of the result.
    }
    return add_operation(t, (struct operation){
                                conversion_forms(t->arithmetic_steps, opcode, from, to),
                                {.widths = {ir_types[from].bits, ir_types[to].bits}},
                                is_wide_type(to),
                                uniform,
                                {value},
                            });
}

struct cpu_temporary *translator_convert(struct cpu_translator *t, enum ir_opcode opcode,
                                         enum ir_type from, enum ir_type to,
                                         struct cpu_temporary *value) {
    return convert(t, opcode, from, to, value, false);
}

// ---- Pointers

static struct operation index_operation(struct cpu_translator *t, const struct ir_instruction *at,
                                        struct cpu_temporary *pointer) {
    enum cpu_index_kind narrow =
        at->immediate.index.is_signed ? CPU_INDEX_SIGNED : CPU_INDEX_UNSIGNED;
    return (struct operation){
        t->arithmetic_steps->index[is_wide_type(at->operands[1]->type) ? CPU_INDEX_WIDE : narrow],
        {at->immediate.index.stride},
        .is_wide = true,
        .operands = {pointer, translator_value(t, at->operands[1])},
    };
}

struct cpu_temporary *translator_index(struct cpu_translator *t, const struct ir_instruction *index,
                                       struct cpu_temporary *pointer) {
    return add_operation(t, index_operation(t, index, pointer));
}

// ---- Instructions

// Division is by far the slowest step, and most divisors are constant powers of two.
static enum ir_opcode without_division(struct cpu_translator *t, const struct ir_instruction *at,
                                       struct cpu_temporary **divisor) {
    enum ir_opcode opcode = ir_simplest_opcode(&t->lanes, at);
    if ((opcode != IR_DIVIDE_UNSIGNED && opcode != IR_REMAINDER_UNSIGNED) ||
        !ir_is_constant(at->operands[1]) || __builtin_popcountll(at->operands[1]->bits) != 1) {
        return opcode;
    }
    uint64_t bits = at->operands[1]->bits;
    bool divides = opcode == IR_DIVIDE_UNSIGNED;
    *divisor = translator_constant(t, at->results->type,
                                   divides ? (uint64_t)__builtin_ctzll(bits) : bits - 1);
    return divides ? IR_SHIFT_RIGHT_UNSIGNED : IR_AND;
}

static struct operation operation_of(struct cpu_translator *t, const struct ir_instruction *at) {
    struct cpu_temporary *operands[3] = {0};
    for (uint32_t i = 0; i < at->operand_count; i++) {
        operands[i] = translator_value(t, at->operands[i]);
    }
    if (at->opcode == IR_INDEX) {
        return index_operation(t, at, operands[0]);
    }
    enum ir_opcode opcode = without_division(t, at, &operands[1]);
    if (opcode == IR_OFFSET) {
        opcode = IR_ADD;
        operands[1] = translator_constant(t, IR_I64, at->immediate.bits);
    }
    struct operation operation =
        choose_operation(t, opcode, at->operands[at->operand_count - 1]->type);
    for (uint32_t i = 0; i < COUNT_OF(operands); i++) {
        operation.operands[i] = operands[i];
    }
    return operation;
}

void translate_arithmetic(struct cpu_translator *t, const struct ir_instruction *at) {
    bool uniform = ir_is_uniform(&t->lanes, at->results);
    if (ir_opcodes[at->opcode].signature == IR_SIGNATURE_CONVERT) {
        t->values[at->results->id] =
            convert(t, at->opcode, at->operands[0]->type, at->results->type,
                    translator_value(t, at->operands[0]), uniform);
        return;
    }
    struct operation operation = operation_of(t, at);
    if (!operation.forms.varying) {
        translator_refuse(t, at);
        return;
    }
    operation.is_uniform = uniform;
    t->values[at->results->id] = add_operation(t, operation);
}
