// The IR's tables, a shader's lifetime, and ways to find things in it.
#include "ir/ir.h"

#include "base/memory.h"
#include "ir/builder/emit.h"
#include <string.h>

#define IR_OPCODE_INFO(identifier, name, operand_count, signature, flags) \
    {name, operand_count, IR_SIGNATURE_##signature, flags},
const struct ir_opcode_info ir_opcodes[IR_OPCODE_COUNT] = {IR_OPCODES(IR_OPCODE_INFO)};

const struct ir_type_info ir_types[IR_TYPE_COUNT] = {
    [IR_VOID] = {"void", 0},
    [IR_BOOL] = {"bool", 1},
    [IR_I8] = {"i8", 8},
    [IR_I16] = {"i16", 16},
    [IR_I32] = {"i32", 32},
    [IR_I64] = {"i64", 64},
    [IR_F16] = {"f16", 16},
    [IR_BF16] = {"bf16", 16},
    [IR_F32] = {"f32", 32},
    [IR_DEVICE_POINTER] = {"device*", 64},
    [IR_CONSTANT_POINTER] = {"constant*", 64},
    [IR_THREADGROUP_POINTER] = {"threadgroup*", 64},
    [IR_THREAD_POINTER] = {"thread*", 64},
    [IR_TEXTURE] = {"texture", 64},
    [IR_SAMPLER] = {"sampler", 64},
};

void ir_code_create(struct ir_code **code) {
    *code = memory_allocate(1, sizeof **code);
    if (!*code) {
        memory_exhausted();
    }
    (*code)->body = ARENA_NEW(&(*code)->arena, struct ir_region);
}

void ir_code_destroy(struct ir_code *code) {
    if (code) {
        arena_release(&code->arena);
        memory_free(code);
    }
}

static void fill_new_shader(void *context) {
    struct ir_shader *shader = context;
    shader->name = arena_copy_string(&shader->arena, shader->name, strlen(shader->name));
    ir_code_create(&shader->code);
}

struct ir_shader *ir_shader_create(enum ir_stage stage, const char *name) {
    struct ir_shader *shader = memory_allocate(1, sizeof *shader);
    if (!shader) {
        return NULL;
    }
    shader->stage = stage;
    shader->name = name;
    if (!memory_guard(fill_new_shader, shader)) {
        ir_shader_destroy(shader);
        return NULL;
    }
    return shader;
}

struct ir_shader *ir_shader_fork(const struct ir_shader *source) {
    struct ir_shader *fork = memory_allocate(1, sizeof *fork);
    if (fork) {
        *fork = *source;
        fork->arena = fork->scratch = (struct arena){0};
        fork->borrows_code = true;
    }
    return fork;
}

void ir_shader_destroy(struct ir_shader *shader) {
    if (!shader) {
        return;
    }
    ir_code_destroy(shader->borrows_code ? NULL : shader->code);
    ir_code_destroy(shader->code_in_progress);
    arena_release(&shader->scratch);
    arena_release(&shader->arena);
    memory_free(shader);
}

struct ir_instruction *ir_next_outside(const struct ir_instruction *instruction) {
    while (!instruction->next) {
        const struct ir_instruction *owner = instruction->region->owner;
        if (!owner) {
            return NULL;
        }
        if (instruction->region == owner->body && owner->otherwise && owner->otherwise->first) {
            return owner->otherwise->first;
        }
        instruction = owner;
    }
    return instruction->next;
}

struct ir_instruction *ir_next_in_program(const struct ir_instruction *instruction) {
    if (instruction->body && instruction->body->first) {
        return instruction->body->first;
    }
    return ir_next_outside(instruction);
}

struct ir_instruction *ir_entry_of(const struct ir_code *code) {
    struct ir_instruction *at = code->body->first;
    while (at->opcode == IR_FUNCTION) {
        at = at->next;
    }
    return at;
}

const struct ir_instruction *ir_function_of(const struct ir_instruction *instruction) {
    do {
        instruction = instruction->region->owner;
    } while (instruction && instruction->opcode != IR_FUNCTION);
    return instruction;
}

bool ir_may_be_in_function(const struct ir_instruction *instruction) {
    enum ir_opcode opcode = instruction->opcode;
    bool meets_pipeline = opcode >= IR_BUILTIN && opcode <= IR_DERIVATIVE_Y;
    return !meets_pipeline && opcode != IR_BARRIER && opcode != IR_RETURN && opcode != IR_LOG &&
           opcode != IR_TRACE && ir_opcodes[opcode].operand_count != IR_TEXTURE_OPERAND_COUNT;
}

static void count_calls_in(const struct ir_instruction *at, const struct ir_instruction *end,
                           uint32_t *counts) {
    for (; at != end; at = ir_next_in_program(at)) {
        if (at->opcode == IR_CALL) {
            counts[at->callee->id]++;
        }
    }
}

const uint32_t *ir_count_calls(struct arena *arena, const struct ir_code *code) {
    const struct ir_instruction *entry = ir_entry_of(code);
    uint32_t *counts = ARENA_ARRAY(arena, uint32_t, entry->id);
    count_calls_in(entry, NULL, counts);
    for (const struct ir_instruction *at = entry->previous; at; at = at->previous) {
        counts[at->id] += ir_is_callee(at);
        if (counts[at->id] > 0) {
            count_calls_in(at, at->next, counts);
        }
    }
    return counts;
}

const struct ir_value *ir_pointer_base(const struct ir_value *pointer) {
    while (ir_defined_by(pointer, IR_OFFSET) || ir_defined_by(pointer, IR_INDEX)) {
        pointer = pointer->definition->operands[0];
    }
    return pointer;
}

const struct ir_position *ir_user_position(const struct ir_position *position) {
    while (position && position->is_library && position->caller) {
        position = position->caller;
    }
    return position;
}

const struct ir_binding *ir_find_supplied(const struct ir_shader *shader, enum ir_supply supply) {
    ARRAY_FOR_EACH(binding, &shader->bindings) {
        if (binding->supply == supply) {
            return binding;
        }
    }
    return NULL;
}
