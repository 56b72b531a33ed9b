// Stores a threadgroup array of vectors or structs as one plane for each member.
//
// Lanes hold x, y, z and w apart, so every access to an array of float4 would transpose it: in a
// filter that is most of the work. If a kernel only ever indexes a variable by whole records, it
// cannot tell how the variable is laid out, and neighbouring threads can read plain vectors.
#include "cpu/lower/passes.h"

#include "cpu/runtime/routines.h"
#include "ir/analysis/accesses.h"

enum {
    MOST_PLANES = 16
};

static uint32_t greatest_common_divisor(uint32_t a, uint32_t b) {
    return b ? greatest_common_divisor(b, a % b) : a;
}

// The variable that `at` loads or stores, if planes are still possible for it.
static struct cpu_variable *candidate_of(struct cpu_program *program,
                                         const struct ir_instruction *at) {
    if (!ir_accesses_memory(at->opcode) || at->operands[0]->type != IR_THREADGROUP_POINTER) {
        return NULL;
    }
    const struct ir_instruction *origin = program->origins.of_value[at->operands[0]->id];
    struct cpu_variable *variable = origin ? cpu_find_variable(program, origin) : NULL;
    // In a render pass, the rasteriser reads and writes threadgroup arguments too.
    bool is_shared = variable && !variable->declared && program->shader->stage != IR_STAGE_KERNEL;
    return variable && !variable->escapes && !is_shared ? variable : NULL;
}

static void note_strides(struct cpu_variable *variable, const struct ir_instruction *at) {
    const struct ir_value *base = ir_pointer_base(at->operands[0]);
    for (const struct ir_value *pointer = at->operands[0]; pointer != base;
         pointer = pointer->definition->operands[0]) {
        if (pointer->definition->opcode == IR_INDEX) {
            variable->record_size = greatest_common_divisor(
                variable->record_size, pointer->definition->immediate.index.stride);
        }
    }
    variable->member_size = ir_type_size(ir_accessed_type(at));
}

uint32_t cpu_place_in_record(const struct cpu_variable *variable, int64_t offset) {
    int64_t record = variable->record_size;
    return (uint32_t)((offset % record + record) % record);
}

static bool suits_planes(const struct cpu_variable *variable, const struct ir_instruction *at) {
    uint32_t record = variable->record_size;
    uint32_t member = variable->member_size;
    // An argument's length is a multiple of 16.
    uint32_t size = variable->declared ? variable->declared->size : 16;
    if (at->opcode == IR_ATOMIC || ir_type_size(ir_accessed_type(at)) != member ||
        record <= member || record > MOST_PLANES * member || record % member != 0 ||
        size % record != 0) {
        return false;
    }
    uint32_t place = cpu_place_in_record(variable, cpu_constant_offset(at->operands[0]));
    return place % member == 0 && place + ir_accessed_count(at) * member <= record;
}

void cpu_choose_planes(struct cpu_program *program) {
    CPU_FOR_EACH_INSTRUCTION(at, program) {
        struct cpu_variable *variable = candidate_of(program, at);
        if (variable) {
            note_strides(variable, at);
        }
    }
    CPU_FOR_EACH_INSTRUCTION(at, program) {
        struct cpu_variable *variable = candidate_of(program, at);
        if (variable && !suits_planes(variable, at)) {
            variable->record_size = 0;
        }
    }
}
