// Small questions about lane IR that the passes and both engines ask.
#include "cpu/lower/passes.h"
#include "ir/analysis/accesses.h"

bool cpu_region_is_cheap(const struct ir_region *region) {
    int cost = 0;
    IR_FOR_EACH(at, region) {
        bool is_free = at->opcode == IR_SLICE || at->opcode == IR_RESTORE;
        if (!(is_free || ir_opcode_is(at->opcode, IR_PURE | IR_TERMINATOR)) ||
            ++cost > CPU_LONGEST_UNGUARDED_REGION) {
            return false;
        }
    }
    return true;
}

bool cpu_ends_thread(const struct ir_instruction *at) {
    while (at->opcode == IR_BREAK && at->target->opcode != IR_EACH_SIMDGROUP &&
           at->target->opcode != IR_FUNCTION) {
        at = at->target->next;
    }
    return at->opcode == IR_RETURN || at->opcode == IR_UNREACHABLE;
}

const struct ir_instruction *cpu_copied_load(const struct ir_instruction *store) {
    const struct ir_value *first = store->operands[1];
    const struct ir_instruction *load =
        ir_defined_by(first, store->opcode == IR_STORE ? IR_LOAD : IR_LOAD_SPAN);
    uint32_t count = ir_accessed_count(store);
    bool is_copy = load && load->result_count == count;
    for (uint32_t i = 0; is_copy && i < count; i++) {
        is_copy = store->operands[1 + i] == &load->results[i];
    }
    return is_copy ? load : NULL;
}

uint32_t cpu_length_of(const struct cpu_program *program, const struct ir_instruction *at) {
    const struct cpu_span *span = cpu_span_of(program, at);
    return span ? span->length : ir_accessed_size(at);
}

const struct ir_instruction *cpu_matrix_load(struct ir_value *const pair[2]) {
    const struct ir_value *sources[2];
    for (int i = 0; i < 2; i++) {
        const struct ir_instruction *conversion = ir_defined_by(pair[i], IR_FLOAT_CONVERT);
        sources[i] = conversion ? conversion->operands[0] : pair[i];
    }
    const struct ir_instruction *load = ir_defined_by(sources[0], IR_LOAD);
    bool is_whole = load && load->result_count == 2 && sources[0] == &load->results[0] &&
                    sources[1] == &load->results[1];
    return is_whole ? load : NULL;
}

int64_t cpu_constant_offset(const struct ir_value *pointer) {
    uint64_t sum = 0;
    for (const struct ir_value *base = ir_pointer_base(pointer); pointer != base;
         pointer = pointer->definition->operands[0]) {
        sum += pointer->definition->opcode == IR_OFFSET ? pointer->definition->immediate.offset : 0;
    }
    return (int64_t)sum;
}

const bool *cpu_find_used_values(struct arena *arena, const struct cpu_program *program) {
    bool *is_used = ARENA_ARRAY(arena, bool, program->shader->code->value_count);
    CPU_FOR_EACH_INSTRUCTION(at, program) {
        for (uint32_t i = 0; i < at->operand_count; i++) {
            if (at->operands[i]) {
                is_used[at->operands[i]->id] = true;
            }
        }
    }
    return is_used;
}

bool cpu_names_lanes(const struct cpu_program *program) {
    CPU_FOR_EACH_INSTRUCTION(at, program) {
        if (at->opcode == IR_LOG || at->opcode == IR_TRACE || at->opcode == IR_REPORT) {
            return true;
        }
    }
    return program->options.shader.validates;
}
