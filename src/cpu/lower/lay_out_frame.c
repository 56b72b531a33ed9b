// Lays out a SIMD-group's frame: its thread memory, its slots, and which lanes have not returned.
#include "cpu/lower/passes.h"

// Whether some threads may return while others go on to a later stretch.
static bool returns_early(const struct cpu_program *program, const struct ir_instruction *at) {
    return at->opcode == IR_EACH_SIMDGROUP && program->lanes.constructs[at->id].is_escaped &&
           !cpu_ends_thread(at->next);
}

void cpu_lay_out_frame(struct cpu_program *program) {
    program->slot_offsets =
        ARENA_ARRAY(&program->arena, uint32_t, program->shader->code->instruction_count);
    uint32_t size = program->thread_memory_size * IR_LANE_COUNT;
    program->spare_row_offset = size;
    size += size ? sizeof(uint32_t[IR_LANE_COUNT]) : 0;
    CPU_FOR_EACH_INSTRUCTION(at, program) {
        program->tracks_returns |= returns_early(program, at);
        if (at->opcode == IR_SLOT && !ir_is_uniform(&program->lanes, at->results)) {
            program->slot_offsets[at->id] = size;
            size +=
                align_up((uint64_t)IR_LANE_COUNT * ir_type_size(cpu_stored_type(at->results->type)),
                         CPU_CACHE_LINE);
        }
    }
    CPU_FOR_EACH_INSTRUCTION(at, program) {
        if (at->opcode == IR_SLOT && ir_is_uniform(&program->lanes, at->results)) {
            program->slot_offsets[at->id] = size;
            size += sizeof(uint64_t);
        }
    }
    program->history_offset = size;
    size += program->history_count * sizeof(struct cpu_load_history);
    program->mask_offset = size;
    program->frame_size =
        align_up(size + (program->tracks_returns ? sizeof(uint32_t) : 0), CPU_CACHE_LINE);
}
