// The instructions of validation, logging and tracing. Each hands its operands to a routine, most
// of them behind a branch that is not taken.
#include "cpu/codegen/address.h"

#include "cpu/validation/findings.h"
#include "cpu/validation/races/races.h"
#include "cpu/validation/races/threadgroup.h"

void cpu_begin_checks(struct cpu_emitter *e, const LLVMValueRef positions[3]) {
    struct cpu_builder *b = e->b;
    cpu_store(b, e->invocation->bindings, CPU_WORKER_MEMBER(e, bindings));
    e->traced = cpu_bool(b, true);
    // The race checker knows where a kernel's threads are.
    const struct cpu_shader_options *options = &e->program->options.shader;
    bool keeps_positions = !e->invocation->kernel || !options->validates || options->traces;
    for (int64_t axis = 0; axis < 3 && keeps_positions; axis++) {
        LLVMValueRef position = positions[axis] ? positions[axis] : cpu_i32(b, 0);
        cpu_store(b, cpu_widen(b, position),
                  cpu_at(b, CPU_WORKER_MEMBER(e, position), axis * IR_LANE_COUNT * 4));
        LLVMValueRef wanted =
            cpu_load(b, b->i32, cpu_at(b, CPU_WORKER_MEMBER(e, traced), axis * 4));
        e->traced = cpu_and(b, e->traced, cpu_compare(b, LLVMIntEQ, position, wanted));
    }
}

// ---- The race checker's logs

static LLVMValueRef race_logs(struct cpu_emitter *e) {
    return cpu_load_invariant(e->b, e->b->pointer, CPU_WORKER_MEMBER(e, races));
}

#define LOGS_MEMBER(e, member) cpu_at((e)->b, race_logs(e), offsetof(struct cpu_race_logs, member))

void cpu_note_simdgroup(struct cpu_emitter *e, LLVMValueRef index) {
    if (e->program->options.shader.validates) {
        cpu_store(e->b, index, LOGS_MEMBER(e, simdgroup));
    }
}

static LLVMValueRef running_simdgroup(struct cpu_emitter *e) {
    return cpu_load(e->b, e->b->i32, LOGS_MEMBER(e, simdgroup));
}

static LLVMValueRef meeting_flags(struct cpu_emitter *e) {
    return cpu_offset(e->b, LOGS_MEMBER(e, have_lanes_met),
                      cpu_multiply(e->b, running_simdgroup(e), cpu_i32(e->b, 2)));
}

struct cpu_if cpu_begin_watched(struct cpu_emitter *e) {
    struct cpu_builder *b = e->b;
    if (e->invocation->kernel) {
        return cpu_if(b, cpu_bool(b, true), CPU_LIKELY);
    }
    return cpu_begin_rare(e, cpu_compare(b, LLVMIntNE, race_logs(e), llvm.ConstNull(b->pointer)));
}

// Stores the fields of a record as whole words. Fields are or-ed into `words`.
#define PUT_FIELD(b, words, member, value)                               \
    put_field(b, words, offsetof(struct cpu_threadgroup_record, member), \
              sizeof((struct cpu_threadgroup_record *)NULL)->member, value)

static void put_field(struct cpu_builder *b, LLVMValueRef *words, size_t offset, size_t size,
                      LLVMValueRef value) {
    value = cpu_resize(b, value, llvm.IntTypeInContext(b->context, 8 * size), false);
    value = cpu_binary(b, LLVMShl, cpu_resize(b, value, b->i64, false), cpu_i64(b, offset % 8 * 8));
    words[offset / 8] = words[offset / 8] ? cpu_binary(b, LLVMOr, words[offset / 8], value) : value;
}

enum {
    RECORD_WORDS = sizeof(struct cpu_threadgroup_record) / 8
};

// Advances a log's cursor. Returns whether it has passed the log's limit.
static LLVMValueRef advance_log(struct cpu_builder *b, LLVMValueRef log, LLVMValueRef cursor,
                                int64_t size) {
    LLVMValueRef limit = cpu_load(b, b->pointer, cpu_at(b, log, offsetof(struct cpu_log, limit)));
    cursor = cpu_at(b, cursor, size);
    cpu_store(b, cursor, cpu_at(b, log, offsetof(struct cpu_log, cursor)));
    return cpu_compare(b, LLVMIntUGT, cursor, limit);
}

// Appends what `log_threadgroup_access` would. `words` has the fields that depend on the kind of
// access, and `offsets` is NULL if it has a pattern.
static void append_record(struct cpu_emitter *e, const struct cpu_address *address,
                          LLVMValueRef words[RECORD_WORDS], LLVMValueRef offsets,
                          LLVMValueRef are_digests_full) {
    struct cpu_builder *b = e->b;
    int64_t header_size = sizeof(struct cpu_threadgroup_record);
    int64_t size = header_size + (offsets ? (int64_t)sizeof(uint16_t[IR_LANE_COUNT]) : 0);
    PUT_FIELD(b, words, header.size, cpu_i32(b, size));
    PUT_FIELD(b, words, header.detail, address->object.size);
    PUT_FIELD(b, words, header.length, cpu_i32(b, address->length));
    PUT_FIELD(b, words, header.simdgroup, running_simdgroup(e));
    PUT_FIELD(b, words, header.flags, cpu_i32(b, address->plan->record_flags));
    PUT_FIELD(b, words, place, address->object.place);
    PUT_FIELD(b, words, origin, address->object.origin);
    // A read that has no writer does not record that the lanes have synchronised. It leaves the
    // flag for the next access.
    const struct ir_summary *summary = &e->shader->summary;
    if (!address->plan->has_no_writer && (summary->uses_simdgroups || summary->uses_quads)) {
        LLVMValueRef flag = meeting_flags(e);
        PUT_FIELD(b, words, header.flags, cpu_load(b, b->i8, flag));
        cpu_store(b, llvm.ConstNull(b->i8), flag);
    }
    LLVMValueRef cursor = cpu_load(b, b->pointer, LOGS_MEMBER(e, threadgroup.cursor));
    for (int64_t i = 0; i < RECORD_WORDS; i++) {
        cpu_store(b, words[i] ? words[i] : cpu_i64(b, 0), cpu_at(b, cursor, i * 8));
    }
    if (offsets) {
        cpu_store(b, offsets, cpu_at(b, cursor, header_size));
    }
    LLVMValueRef is_full = advance_log(b, LOGS_MEMBER(e, threadgroup), cursor, size);
    struct cpu_if branch = cpu_begin_rare(e, cpu_or(b, is_full, are_digests_full));
    cpu_call_routine(e, CPU_ROUTINE_MAKE_ROOM_IN_LOG, address->instruction, cpu_bool(b, true), 0);
    cpu_end_rare(e, &branch);
}

static void log_patterned_read(struct cpu_emitter *e, const struct cpu_address *address) {
    struct cpu_builder *b = e->b;
    const struct cpu_read_pattern *pattern = address->plan->read_pattern;
    LLVMValueRef start = cpu_add(b, address->start, address->object.place);
    start = address->terms.count ? cpu_add(b, start, cpu_terms_in_lane(e, address, 0)) : start;
    LLVMValueRef words[RECORD_WORDS] = {0};
    PUT_FIELD(b, words, header.lanes, cpu_mask_to_bits(b, address->mask));
    PUT_FIELD(b, words, header.kind, cpu_i32(b, CPU_RECORD_READ));
    PUT_FIELD(b, words, start, start);
    words[offsetof(struct cpu_threadgroup_record, pattern) / 8] =
        cpu_embed(b, pattern, sizeof *pattern + pattern->count * sizeof *pattern->members);
    append_record(e, address, words, NULL, cpu_bool(b, false));
}

static void log_each_lane(struct cpu_emitter *e, const struct cpu_address *address) {
    struct cpu_builder *b = e->b;
    const struct ir_instruction *at = address->instruction;
    bool is_write = at->immediate.checked.opcode == IR_STORE;
    LLVMValueRef lanes =
        cpu_mask_to_bits(b, cpu_and(b, address->mask, cpu_lanes_inside(e, address)));
    LLVMValueRef offsets = cpu_widen(b, cpu_offsets(e, address, b->i32));
    LLVMValueRef digests = is_write ? cpu_widen(b, cpu_operand(e, at, 1)) : NULL;
    struct cpu_if branch = cpu_if(b, cpu_compare(b, LLVMIntNE, lanes, cpu_i32(b, 0)), CPU_LIKELY);
    LLVMValueRef words[RECORD_WORDS] = {0};
    PUT_FIELD(b, words, header.source_id, cpu_i32(b, at->source_id));
    PUT_FIELD(b, words, header.lanes, lanes);
    PUT_FIELD(b, words, header.kind, cpu_i32(b, is_write ? CPU_RECORD_WRITE : CPU_RECORD_READ));
    PUT_FIELD(b, words, start, address->object.place);
    LLVMValueRef are_digests_full = cpu_bool(b, false);
    if (is_write) {
        LLVMValueRef cursor = cpu_load(b, b->pointer, LOGS_MEMBER(e, digests.cursor));
        PUT_FIELD(b, words, digests_at,
                  cpu_subtract(b, cpu_load(b, b->i64, LOGS_MEMBER(e, digests.cursor)),
                               cpu_load(b, b->i64, LOGS_MEMBER(e, digests.start))));
        cpu_store(b, digests, cursor);
        are_digests_full =
            advance_log(b, LOGS_MEMBER(e, digests), cursor, sizeof(uint32_t[IR_LANE_COUNT]));
    }
    append_record(e, address, words, cpu_resize(b, offsets, cpu_type_of(b, IR_I16), false),
                  are_digests_full);
    cpu_end_if(b, &branch);
}

// ---- Reports

// Helper lanes run on made-up values, so what goes wrong in them is not reported.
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
        cpu_store(b, cpu_constant(b, IR_I16, 0x0101), meeting_flags(e));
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
    bool is_threadgroup = address->space == IR_THREADGROUP_POINTER;
    // The routine also logs the calls that led to an access, and what an atomic may hand over.
    if (is_threadgroup && at->immediate.checked.opcode != IR_ATOMIC &&
        !ir_has_functions(e->shader->code) && (!e->is_rare || address->plan->record_flags)) {
        log_each_lane(e, address);
        return;
    }
    bool is_wide = !is_threadgroup && e->program->options.shader.reaches_large_buffers;
    union cpu_access_shape shape = cpu_shape_of(at);
    shape.index_kind = is_wide ? CPU_INDEX_WIDE : CPU_INDEX_SIGNED;
    cpu_store(b, cpu_widen(b, cpu_offsets(e, address, is_wide ? b->i64 : b->i32)),
              CPU_WORKER_MEMBER(e, scratch.access.index));
    if (at->operand_count > 1) {
        cpu_store(b, cpu_widen(b, cpu_operand(e, at, 1)),
                  CPU_WORKER_MEMBER(e, scratch.access.values));
    }
    if (is_threadgroup) {
        cpu_store(b, address->object.place, CPU_WORKER_MEMBER(e, scratch.access.start));
    } else {
        cpu_store(b, address->object.memory, CPU_WORKER_MEMBER(e, scratch.access.memory));
        cpu_store(b, address->object.before, CPU_WORKER_MEMBER(e, scratch.access.before));
    }
    cpu_store(b, address->object.size, CPU_WORKER_MEMBER(e, scratch.access.size));
    cpu_store(b, address->object.origin, CPU_WORKER_MEMBER(e, scratch.access.origin));
    cpu_call_routine(e, CPU_ROUTINE_CHECK_RACES, at,
                     cpu_and(b, cpu_writing_mask(e), cpu_lanes_inside(e, address)), shape.bits);
}

void cpu_emit_access_check(struct cpu_emitter *e, const struct cpu_address *address) {
    const struct cpu_access_plan *plan = address->plan;
    if (address->instruction->opcode == IR_CHECK_BOUNDS) {
        check_bounds(e, address);
    } else if (plan->read_pattern) {
        struct cpu_if branch =
            cpu_if(e->b, cpu_path_is_usable(e, address, plan->paths), CPU_LIKELY);
        log_patterned_read(e, address);
        cpu_else(e->b, &branch);
        e->is_rare = true;
        check_race(e, address);
        cpu_end_rare(e, &branch);
    } else if (!plan->is_merged) {
        struct cpu_if branch = cpu_begin_watched(e);
        check_race(e, address);
        cpu_end_rare(e, &branch);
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
