// The instructions of validation, logging and tracing. Each hands its operands to a routine, most
// of them behind a branch that is not taken.
#include "cpu/codegen/address.h"

#include "cpu/validation/findings.h"
#include "cpu/validation/races.h"

void cpu_begin_checks(struct cpu_emitter *e, const LLVMValueRef positions[3]) {
    struct cpu_builder *b = e->b;
    cpu_store(b, e->invocation->bindings, CPU_WORKER_MEMBER(e, bindings));
    e->traced = cpu_bool(b, true);
    for (int64_t axis = 0; axis < 3; axis++) {
        LLVMValueRef position = positions[axis] ? positions[axis] : cpu_i32(b, 0);
        cpu_store(b, cpu_widen(b, position),
                  cpu_at(b, CPU_WORKER_MEMBER(e, position), axis * IR_LANE_COUNT * 4));
        LLVMValueRef wanted =
            cpu_load(b, b->i32, cpu_at(b, CPU_WORKER_MEMBER(e, traced), axis * 4));
        e->traced = cpu_and(b, e->traced, cpu_compare(b, LLVMIntEQ, position, wanted));
    }
}

// Helpers run on made-up values, so what goes wrong in them is no fault of the shader's.
static void emit_report(struct cpu_emitter *e, const struct ir_instruction *at) {
    struct cpu_builder *b = e->b;
    LLVMValueRef lanes = cpu_and(b, cpu_writing_mask(e), cpu_operand(e, at, 0));
    struct cpu_if branch = cpu_begin_rare(e, cpu_any(b, lanes));
    uint64_t detail = at->immediate.bits;
    for (uint32_t i = 1; i < at->operand_count; i++) {
        cpu_store_lanes_in(e, cpu_operand(e, at, i), cpu_scratch_values(e, i - 1));
        detail |= at->operands[i]->type == IR_I64 ? CPU_REPORT_HAS_WIDE_VALUES : 0;
    }
    cpu_call_routine(e, CPU_ROUTINE_REPORT, at, lanes, detail);
    cpu_end_rare(e, &branch);
}

void cpu_emit_check(struct cpu_emitter *e, const struct ir_instruction *at) {
    struct cpu_builder *b = e->b;
    if (at->opcode == IR_REPORT) {
        emit_report(e, at);
    } else if (at->opcode == IR_NOTE_LANES_MET) {
        cpu_store(b, llvm.ConstInt(b->i8, true, false), CPU_WORKER_MEMBER(e, have_lanes_met));
    } else {
        bool is_barrier = at->opcode == IR_CHECK_BARRIER;
        cpu_call_routine(e, is_barrier ? CPU_ROUTINE_CHECK_BARRIER : CPU_ROUTINE_NOTE_RETURN, at,
                         e->mask, at->immediate.bits);
    }
}

// ---- Memory

static void check_bounds(struct cpu_emitter *e, const struct cpu_address *address) {
    if (address->plan->is_always_inside) {
        return;
    }
    struct cpu_if branch =
        cpu_begin_rare(e, cpu_not(e->b, cpu_path_is_usable(e, address, address->plan->paths)));
    union cpu_access_shape shape = cpu_describe_access(e, address);
    cpu_store(e->b, address->object.address, CPU_WORKER_MEMBER(e, scratch.access.address));
    cpu_store(e->b, address->object.origin, CPU_WORKER_MEMBER(e, scratch.access.origin));
    cpu_call_routine(e, CPU_ROUTINE_CHECK_BOUNDS, address->instruction, cpu_writing_mask(e),
                     shape.bits);
    cpu_end_rare(e, &branch);
}

static void check_race(struct cpu_emitter *e, const struct cpu_address *address) {
    struct cpu_builder *b = e->b;
    const struct ir_instruction *at = address->instruction;
    cpu_store(b, cpu_widen(b, cpu_offsets(e, address, b->i32)),
              CPU_WORKER_MEMBER(e, scratch.access.index));
    if (at->operand_count > 1) {
        cpu_store(b, cpu_widen(b, cpu_operand(e, at, 1)),
                  CPU_WORKER_MEMBER(e, scratch.access.values));
    }
    cpu_store(b, address->object.size, CPU_WORKER_MEMBER(e, scratch.access.size));
    cpu_store(b, address->object.place, CPU_WORKER_MEMBER(e, scratch.access.start));
    cpu_store(b, address->object.origin, CPU_WORKER_MEMBER(e, scratch.access.origin));
    cpu_call_routine(e, CPU_ROUTINE_CHECK_RACES, at,
                     cpu_and(b, address->mask, cpu_lanes_inside(e, address)),
                     cpu_shape_of(at).bits);
}

static LLVMValueRef is_unsettled(struct cpu_emitter *e, const struct cpu_object *object) {
    struct cpu_builder *b = e->b;
    LLVMValueRef races = cpu_load_invariant(b, b->pointer, CPU_WORKER_MEMBER(e, races));
    LLVMValueRef ends = CPU_LOAD_MEMBER(b, llvm.VectorType(b->i32, CPU_SETTLED_OBJECTS), races,
                                        struct cpu_settled_objects, ends);
    LLVMValueRef end = cpu_resize(b, cpu_add(b, object->place, object->size), b->i32, false);
    return cpu_all(b, cpu_compare(b, LLVMIntNE, ends, end));
}

void cpu_emit_access_check(struct cpu_emitter *e, const struct cpu_address *address) {
    if (address->instruction->opcode == IR_CHECK_BOUNDS) {
        check_bounds(e, address);
    } else if (address->plan->has_no_rival) {
        struct cpu_if branch = cpu_if(e->b, is_unsettled(e, &address->object), CPU_EVEN);
        check_race(e, address);
        cpu_end_if(e->b, &branch);
    } else {
        check_race(e, address);
    }
}

// ---- Printing

static LLVMValueRef printable(struct cpu_emitter *e, const struct ir_instruction *at,
                              uint32_t index) {
    struct cpu_builder *b = e->b;
    LLVMValueRef value = cpu_operand(e, at, index);
    enum ir_type type = at->operands[index]->type;
    if (ir_is_float(type)) {
        return cpu_cast(b, LLVMFPExt, cpu_to_float(b, value, type), b->f64);
    }
    return cpu_resize(b, value, b->i64, cpu_prints_as_signed(at, index));
}

void cpu_emit_print(struct cpu_emitter *e, const struct ir_instruction *at) {
    struct cpu_builder *b = e->b;
    LLVMValueRef lanes = cpu_writing_mask(e);
    lanes = at->opcode == IR_TRACE ? cpu_and(b, lanes, e->traced) : lanes;
    struct cpu_if branch = cpu_begin_rare(e, cpu_any(b, lanes));
    for (uint32_t i = 0; i < MINIMUM(at->operand_count, CPU_MAX_PRINTED_VALUES); i++) {
        cpu_store(b, cpu_widen(b, printable(e, at, i)), cpu_scratch_values(e, i));
    }
    cpu_call_routine(e, CPU_ROUTINE_PRINT, at, lanes, at->opcode);
    cpu_end_rare(e, &branch);
}
