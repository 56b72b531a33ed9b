// The steps of validation, logging and tracing. Each hands its operands to a run-time routine.
#include "cpu/interpreter/steps/steps.h"

#include "cpu/validation/findings.h"
#include "cpu/validation/races/races.h"
#include "ir/fold.h"
#include <string.h>

void cpu_report_registers(struct cpu_frame *frame, const struct ir_instruction *at,
                          const struct cpu_register *values, uint32_t lanes) {
    for (uint32_t i = 0; i < 2; i++) {
        CPU_FOR_EACH_LANE(lane, lanes) {
            frame->worker->scratch.values[i].wide[lane] =
                i + 1 < at->operand_count ? ir_bits_to_signed(at->operands[i + 1]->type,
                                                              cpu_read_lane(frame, values[i], lane))
                                          : 0;
        }
    }
    cpu_report_lanes(frame->worker, at->source_id, lanes,
                     at->immediate.bits | CPU_REPORT_HAS_WIDE_VALUES);
}

const struct cpu_step *cpu_step_note(const struct cpu_step *step, struct cpu_frame *frame) {
    const struct ir_instruction *at = step->immediate.instruction;
    if (at->opcode == IR_NOTE_LANES_MET) {
        struct cpu_race_logs *logs = (struct cpu_race_logs *)frame->worker->races;
        memset(logs->have_lanes_met[logs->simdgroup], true, sizeof *logs->have_lanes_met);
    } else {
        cpu_routine *routine = at->opcode == IR_CHECK_BARRIER ? cpu_check_barrier : cpu_note_return;
        routine(frame->worker, at->source_id, frame->mask, at->immediate.bits);
    }
    return cpu_step_after(step, 0);
}

static int64_t printable(const struct ir_instruction *at, uint32_t operand, uint64_t bits) {
    enum ir_type type = at->operands[operand]->type;
    if (ir_is_float(type)) {
        double number = ir_bits_to_float(type, bits);
        memcpy(&bits, &number, sizeof bits);
    }
    return cpu_prints_as_signed(at, operand) ? ir_bits_to_signed(type, bits) : (int64_t)bits;
}

static uint32_t traced_lanes(const struct cpu_shader_worker *worker) {
    uint32_t lanes = 0;
    for (uint32_t lane = 0; lane < IR_LANE_COUNT; lane++) {
        bool is_traced = worker->position[0][lane] == worker->traced[0] &&
                         worker->position[1][lane] == worker->traced[1] &&
                         worker->position[2][lane] == worker->traced[2];
        lanes |= (uint32_t)is_traced << lane;
    }
    return lanes;
}

const struct cpu_step *cpu_step_print(const struct cpu_step *step, struct cpu_frame *frame) {
    const struct ir_instruction *at = step->immediate.instruction;
    struct cpu_shader_worker *worker = frame->worker;
    uint32_t lanes = frame->mask & frame->live;
    lanes &= at->opcode == IR_TRACE ? traced_lanes(worker) : CPU_ALL_LANES;
    for (uint32_t i = 0; i < MINIMUM(at->operand_count, CPU_MAX_PRINTED_VALUES); i++) {
        CPU_FOR_EACH_LANE(lane, lanes) {
            worker->scratch.values[i].wide[lane] =
                printable(at, i, cpu_read_lane(frame, step->registers[i], lane));
        }
    }
    if (lanes) {
        cpu_print_lanes(worker, at->source_id, lanes, at->opcode);
    }
    return cpu_step_after(step, at->operand_count);
}
