// Loads, stores, atomics and their checks: finds the object that each is bounded by, and takes its
// pointer apart so that 32 addresses of 64 bits need seldom be kept in a register.
#include "cpu/interpreter/translate/translator.h"
#include "ir/analysis/accesses.h"

// With more uniform indices, splitting a pointer costs as much as computing all 32 addresses.
enum {
    MOST_UNIFORM_INDICES = 2
};

// ---- Objects

static struct cpu_temporary *known_object(struct cpu_translator *t,
                                          const struct ir_instruction *origin) {
    struct cpu_temporary *object = map_get_pointer(&t->objects, origin);
    if (object) {
        return object;
    }
    object = translator_temporary(t, REGISTER_OBJECT);
    map_set_pointer(t->arena, &t->objects, origin, object);
    struct draft draft = {cpu_step_bound_object, .flags = DRAFT_PURE, .result_count = 1,
                          REGISTERS(object)};
    if (cpu_names_variable(origin)) {
        draft.run = cpu_step_variable_object;
        draft.immediate.variable = cpu_find_variable(t->program, origin);
    } else {
        draft.immediate.buffer.slot =
            backend_first_slot(t->program->shader, origin->immediate.slot.index);
        draft.immediate.buffer.source_id = origin->source_id;
    }
    return translator_define(t, draft);
}

static const struct ir_instruction *origin_of(const struct cpu_translator *t,
                                              const struct ir_instruction *at) {
    return t->program->origins.of_value[at->operands[0]->id];
}

static struct cpu_temporary *object_of(struct cpu_translator *t, const struct ir_instruction *at,
                                       struct cpu_temporary *id) {
    if (origin_of(t, at)) {
        return known_object(t, origin_of(t, at));
    }
    struct cpu_temporary *object = translator_temporary(t, REGISTER_OBJECT);
    return translator_define(
        t,
        (struct draft){
            cpu_step_find_object, {at->operands[0]->type}, DRAFT_PURE, 1, REGISTERS(object, id)});
}

// Rounding keeps a pointer that has stepped back before its object with that object.
static struct cpu_temporary *object_id(struct cpu_translator *t, const struct ir_value *pointer) {
    struct cpu_temporary *half_step =
        translator_constant(t, IR_I64, UINT64_C(1) << (CPU_POINTER_OFFSET_BITS - 1));
    struct cpu_temporary *base = translator_value(t, ir_pointer_base(pointer));
    base = translator_compute(t, IR_ADD, IR_I64, base, half_step, NULL);
    return translator_compute(t, IR_SHIFT_RIGHT_UNSIGNED, IR_I64, base,
                              translator_constant(t, IR_I64, CPU_POINTER_OFFSET_BITS), NULL);
}

// ---- Addresses

struct address {
    struct cpu_temporary *pointer;
    struct cpu_temporary *index;
};

static const struct ir_value *skip_offsets(const struct ir_value *pointer, uint64_t *offset) {
    for (; ir_defined_by(pointer, IR_OFFSET); pointer = pointer->definition->operands[0]) {
        *offset += pointer->definition->immediate.bits;
    }
    return pointer;
}

// Succeeds if all that differs between the lanes is one 32-bit index.
static bool split_off_index(struct cpu_translator *t, const struct ir_value *pointer,
                            struct cpu_access_step *access, struct address *address) {
    const struct ir_instruction *uniform_steps[MOST_UNIFORM_INDICES];
    uint32_t uniform_count = 0;
    const struct ir_instruction *varying = NULL;
    uint64_t offset = 0;
    while (!is_uniform(translator_value(t, pointer))) {
        const struct ir_instruction *step = ir_defined_by(pointer, IR_INDEX);
        struct cpu_temporary *index = step ? translator_value(t, step->operands[1]) : NULL;
        if (index && is_uniform(index) && uniform_count < MOST_UNIFORM_INDICES) {
            uniform_steps[uniform_count++] = step;
        } else if (index && index->class == REGISTER_VARYING_32 && !varying) {
            varying = step;
        } else {
            return false;
        }
        pointer = skip_offsets(step->operands[0], &offset);
    }
    if (!varying || !varying->immediate.index.stride) {
        return false;
    }
    address->index = translator_value(t, varying->operands[1]);
    address->pointer = translator_value(t, pointer);
    while (uniform_count) {
        address->pointer = translator_index(t, uniform_steps[--uniform_count], address->pointer);
    }
    access->stride = varying->immediate.index.stride;
    access->index_flip = varying->immediate.index.is_signed ? 1U << 31 : 0;
    access->offset += offset - (uint64_t)access->index_flip * access->stride;
    return true;
}

static struct address split_pointer(struct cpu_translator *t, const struct ir_value *pointer,
                                    struct cpu_access_step *access) {
    pointer = skip_offsets(pointer, &access->offset);
    struct address address;
    if (!split_off_index(t, pointer, access, &address)) {
        address.pointer = address.index = translator_value(t, pointer);
    }
    return address;
}

// ---- Steps

static cpu_step_routine *routine_for(const struct cpu_memory_steps *steps,
                                     const struct ir_instruction *at, union cpu_access_shape shape,
                                     bool loads_uniform) {
    bool is_local = at->operands[0]->type == IR_THREAD_POINTER;
    int size = __builtin_ctz(shape.element_size);
    switch (at->opcode) {
    case IR_LOAD:
        return is_local        ? steps->load_local
               : loads_uniform ? steps->load_uniform[size]
                               : steps->load[size][shape.element_count - 1];
    case IR_STORE:
        return is_local ? steps->store_local : steps->store[size][shape.element_count - 1];
    case IR_ATOMIC:
        return steps->atomic;
    default:
        return at->opcode == IR_CHECK_RACE ? steps->check_race : steps->check_bounds;
    }
}

static uint32_t flags_of(const struct ir_instruction *at) {
    if (at->opcode != IR_LOAD || at->immediate.access.is_volatile) {
        return 0;
    }
    return at->operands[0]->type == IR_CONSTANT_POINTER ? DRAFT_PURE : DRAFT_REMOVABLE;
}

// Atomics and race checks always have the same list of registers, even if they do not use them all.
static void translate_for_object(struct cpu_translator *t, const struct ir_instruction *at,
                                 struct cpu_temporary *const keys[2],
                                 struct cpu_temporary **results) {
    struct cpu_access_step *access = ARENA_NEW(&t->bytecode->arena, struct cpu_access_step);
    access->shape = cpu_shape_of(at);
    access->shape.index_kind = CPU_INDEX_WIDE;
    access->shape.stride = 1;
    access->length = access->shape.element_size * access->shape.element_count;
    access->source_id = at->source_id;
    struct address address = split_pointer(t, at->operands[0], access);
    bool loads_uniform = at->opcode == IR_LOAD && at->operands[0]->type != IR_THREAD_POINTER &&
                         is_uniform(address.index);

    enum ir_type type = at->opcode == IR_CHECK_RACE ? IR_I32 : ir_accessed_type(at);
    struct cpu_temporary *registers[8];
    t->bytecode->meets_other_threadgroups |=
        at->opcode == IR_ATOMIC && at->operands[0]->type == IR_DEVICE_POINTER;
    uint32_t result_count = at->opcode == IR_ATOMIC ? 1 : at->result_count;
    uint32_t count = 0;
    for (; count < result_count; count++) {
        registers[count] = results[count] =
            translator_temporary_like(t, is_wide_type(type), loads_uniform);
    }
    registers[count++] = object_of(t, at, keys[0]);
    registers[count++] = address.pointer;
    registers[count++] = address.index;
    uint32_t value_count = at->opcode == IR_ATOMIC       ? 2
                           : at->opcode == IR_CHECK_RACE ? 1
                                                         : at->operand_count - 1;
    for (uint32_t i = 1; i <= value_count; i++) {
        registers[count++] =
            translator_varying(t, i < at->operand_count ? translator_value(t, at->operands[i])
                                                        : translator_constant(t, type, 0));
    }
    translator_define(t,
                      (struct draft){routine_for(t->memory_steps, at, access->shape, loads_uniform),
                                     {.access = access},
                                     flags_of(at),
                                     result_count,
                                     count,
                                     registers});
}

void translate_access(struct cpu_translator *t, const struct ir_instruction *at) {
    struct cpu_temporary *zero = translator_constant(t, IR_I64, 0);
    struct cpu_temporary *keys[] = {origin_of(t, at) ? zero : object_id(t, at->operands[0]), zero};
    translate_for_each_key(t, at, keys, translate_for_object);
}
