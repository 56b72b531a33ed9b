// Gives each variable an address, and a place in thread or threadgroup memory.
//
// Variables get addresses like buffers do: a number above an offset. So a pointer of unknown origin
// still names one object, and is checked against that object alone.
#include "cpu/lower/passes.h"

#include "cpu/device/device.h"

enum {
    // Buffers stop short of this number, and constant variables count from it.
    FIRST_CONSTANT_ID = BACKEND_FIRST_RESERVED_ID,
    MAX_CONSTANTS = BACKEND_RESOURCE_ID_COUNT - FIRST_CONSTANT_ID,
};

// Several instructions can name one global or argument, and later passes may copy a LOCAL.
struct identity {
    uint64_t opcode;
    uint64_t which;
    uint64_t declaration;
};

static struct identity identity_of(const struct ir_instruction *origin) {
    bool is_local = origin->opcode == IR_LOCAL;
    return (struct identity){origin->opcode, origin->immediate.bits,
                             is_local ? origin->source_id : 0};
}

struct cpu_variable *cpu_find_variable(const struct cpu_program *program,
                                       const struct ir_instruction *origin) {
    struct identity identity = identity_of(origin);
    return map_get(&program->variables_by_identity, &identity, sizeof identity);
}

static uint32_t place_in_threadgroup(const struct ir_shader *shader,
                                     const struct ir_variable *wanted) {
    uint32_t end = 0;
    ARRAY_FOR_EACH(variable, &shader->summary.globals) {
        if ((*variable)->pointer_type == IR_THREADGROUP_POINTER) {
            end = align_up(end, (*variable)->alignment);
            if (*variable == wanted) {
                break;
            }
            end += (*variable)->size;
        }
    }
    return end;
}

static struct cpu_variable *place(struct cpu_program *program, const struct ir_instruction *origin,
                                  uint32_t *constant_count) {
    const struct ir_shader *shader = program->shader;
    struct cpu_variable *variable = ARENA_NEW(&program->arena, struct cpu_variable);
    variable->number = program->variables.count;
    variable->space = origin->results->type;
    variable->declared = origin->opcode == IR_BINDING ? NULL : origin->immediate.variable;
    variable->source_id = origin->source_id;
    // Only constant variables share their numbers with buffers.
    uint64_t id = variable->number + 1;
    if (!variable->declared) {
        variable->slot = backend_first_slot(shader, origin->immediate.slot.index);
        variable->start = align_up(shader->summary.threadgroup_size, 16) +
                          (origin->immediate.slot.location ? CPU_THREADGROUP_SHADOW_OFFSET : 0);
    } else if (variable->space == IR_THREAD_POINTER) {
        variable->start = program->thread_memory_size;
        program->thread_memory_size = MINIMUM(
            variable->start + align_up(variable->declared->size, 8), CPU_MAX_THREAD_MEMORY + 8);
    } else if (variable->space == IR_CONSTANT_POINTER) {
        id = FIRST_CONSTANT_ID + (*constant_count)++;
    } else if (variable->declared->shadowed) {
        variable->start = place_in_threadgroup(shader, variable->declared->shadowed) +
                          CPU_THREADGROUP_SHADOW_OFFSET;
    } else {
        variable->start = place_in_threadgroup(shader, variable->declared);
    }
    variable->address = id << CPU_POINTER_OFFSET_BITS;
    ARRAY_PUSH(&program->arena, &program->variables, variable);
    return variable;
}

static void check_space(struct cpu_program *program, const struct ir_instruction *at) {
    bool writes = at->opcode == IR_STORE || at->opcode == IR_ATOMIC;
    if ((writes && at->operands[0]->type == IR_CONSTANT_POINTER) ||
        (at->opcode == IR_ATOMIC && at->operands[0]->type == IR_THREAD_POINTER)) {
        cpu_refuse(program, RULE_ADDRESS_SPACE,
                   "'%s' writes to constant memory, or has an atomic in thread memory",
                   program->shader->name);
    }
}

void cpu_place_variables(struct cpu_program *program) {
    const struct ir_shader *shader = program->shader;
    program->origins = ir_find_origins(&program->analysis_arena, shader);
    uint32_t constant_count = 0;
    CPU_FOR_EACH_INSTRUCTION(at, program) {
        check_space(program, at);
        if (!cpu_names_variable(at)) {
            continue;
        }
        struct identity identity = identity_of(at);
        struct map_entry *entry = map_insert(&program->arena, &program->variables_by_identity,
                                             &identity, sizeof identity);
        if (!entry->value) {
            entry->value = place(program, at, &constant_count);
        }
        ((struct cpu_variable *)entry->value)->escapes |= program->origins.escapes[at->id];
    }
    if (program->thread_memory_size > CPU_MAX_THREAD_MEMORY) {
        cpu_refuse(program, RULE_LOCAL_ARRAYS_TOO_LARGE,
                   "'%s' needs more than %d bytes of local arrays for each thread; use a buffer",
                   shader->name, CPU_MAX_THREAD_MEMORY);
    }
    if (constant_count > MAX_CONSTANTS) {
        cpu_refuse(program, RULE_TOO_MANY_CONSTANT_ARRAYS,
                   "'%s' indexes more than %d constant variables; put some in a buffer",
                   shader->name, MAX_CONSTANTS);
    }
}
