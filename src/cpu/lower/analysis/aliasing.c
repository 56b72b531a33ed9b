// Which memory each instruction may read and write.
#include "cpu/lower/analysis/addresses.h"

#include "cpu/lower/passes.h"
#include "ir/analysis/accesses.h"

enum {
    BUFFER_BIT = 0,
    FIRST_THREADGROUP_BIT = 1,
    FIRST_THREAD_BIT = 32,
    BITS_PER_SPACE = 31, // Further variables share these bits.
};

struct cpu_variable *cpu_accessed_variable(const struct cpu_program *program,
                                           const struct ir_instruction *at) {
    const struct ir_instruction *origin = program->origins.of_value[at->operands[0]->id];
    return origin && cpu_names_variable(origin) ? cpu_find_variable(program, origin) : NULL;
}

bool cpu_is_plain_access(const struct cpu_program *program, const struct ir_instruction *at) {
    if ((at->opcode != IR_LOAD && at->opcode != IR_STORE) || at->immediate.access.is_volatile ||
        at->operands[0]->type == IR_THREAD_POINTER ||
        !program->origins.of_value[at->operands[0]->id]) {
        return false;
    }
    const struct cpu_variable *variable = cpu_accessed_variable(program, at);
    return !variable || !variable->record_size;
}

uint64_t cpu_memory_of(const struct cpu_program *program, const struct ir_instruction *at) {
    enum ir_type space = at->operands[0]->type;
    if (space == IR_CONSTANT_POINTER || space == IR_DEVICE_POINTER) {
        return (uint64_t)(space == IR_DEVICE_POINTER) << BUFFER_BIT;
    }
    const struct cpu_variable *variable = cpu_accessed_variable(program, at);
    uint64_t bits = variable ? UINT64_C(1) << variable->number % BITS_PER_SPACE
                             : (UINT64_C(1) << BITS_PER_SPACE) - 1;
    return bits << (space == IR_THREAD_POINTER ? FIRST_THREAD_BIT : FIRST_THREADGROUP_BIT);
}

static struct cpu_effects own_effects(const struct cpu_program *program,
                                      const struct ir_instruction *at) {
    const struct cpu_effects on_everything = {~CPU_PRIVATE_MEMORY, ~CPU_PRIVATE_MEMORY};
    bool is_texture = ir_takes_texture(at->opcode);
    switch (at->opcode) {
    case IR_LOAD:
    case IR_STORE:
        if (at->immediate.access.is_volatile) {
            return (struct cpu_effects){UINT64_MAX, UINT64_MAX};
        }
        __attribute__((fallthrough));
    case IR_LOAD_SPAN:
    case IR_STORE_SPAN:
        return at->result_count ? (struct cpu_effects){.reads = cpu_memory_of(program, at)}
                                : (struct cpu_effects){.writes = cpu_memory_of(program, at)};
    case IR_TEXTURE_WRITE: // A texture may be made from a buffer.
    case IR_TEXTURE_ATOMIC:
    case IR_ATOMIC:
    case IR_BARRIER:
    case IR_FENCE:
        return on_everything;
    case IR_CALL:
        return (struct cpu_effects){UINT64_MAX, UINT64_MAX};
    default:
        return (struct cpu_effects){.reads = (uint64_t)is_texture << BUFFER_BIT};
    }
}

static void add_region(const struct cpu_program *program, const struct ir_region *region,
                       struct cpu_effects *table, struct cpu_effects *sum) {
    IR_FOR_EACH(at, region) {
        struct cpu_effects *own = &table[at->id];
        *own = own_effects(program, at);
        if (at->body) {
            add_region(program, at->body, table, own);
        }
        if (at->otherwise) {
            add_region(program, at->otherwise, table, own);
        }
        sum->reads |= own->reads;
        sum->writes |= own->writes;
    }
}

struct cpu_effects *cpu_find_effects(const struct cpu_program *program) {
    struct cpu_effects *table = IR_TABLE_BY_INSTRUCTION(program->shader, struct cpu_effects);
    add_region(program, program->shader->code->body, table, &(struct cpu_effects){0});
    return table;
}
