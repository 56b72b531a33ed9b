// Emits the checks. Each is a few vector instructions and a branch that is not taken; what to say
// is worked out by routines, out of line.
#include "cpu/validation/checks.h"

#include "cpu/validation/nans.h"

void cpu_begin_checks(struct cpu_emitter *e) {
    struct cpu_builder *b = e->b;
    cpu_store(b, e->site->bindings, CPU_WORKER_MEMBER(e, bindings));
    e->traced = cpu_bool(b, true);
    for (int64_t axis = 0; axis < 3; axis++) {
        LLVMValueRef position = e->site->position[axis] ? e->site->position[axis] : cpu_i32(b, 0);
        cpu_store(b, cpu_widen(b, position),
                  cpu_at(b, CPU_WORKER_MEMBER(e, position), axis * CPU_LANES * 4));
        LLVMValueRef wanted =
            cpu_load(b, b->i32, cpu_at(b, CPU_WORKER_MEMBER(e, traced), axis * 4));
        e->traced = cpu_and(b, e->traced, cpu_compare(b, LLVMIntEQ, position, wanted));
    }
    if (e->validates) {
        e->nan_lines = cpu_find_nan_lines(b->arena, e->shader).number_of;
    }
}

static void report_lanes(struct cpu_emitter *e, const struct ir_instruction *at, enum cpu_rule rule,
                         LLVMValueRef lanes, const LLVMValueRef values[2]) {
    struct cpu_builder *b = e->b;
    struct cpu_if branch = cpu_begin_rare(e, cpu_any(b, lanes));
    uint64_t detail = rule;
    for (uint32_t i = 0; i < 2 && values[i]; i++) {
        bool is_wide = cpu_element_type(values[i]) == b->i64;
        LLVMValueRef value = is_wide ? values[i] : cpu_resize(b, values[i], b->i32, true);
        cpu_store(b, cpu_widen(b, value), cpu_scratch_values(e, i));
        detail |= is_wide ? CPU_REPORT_HAS_WIDE_VALUES : 0;
    }
    cpu_call_routine(e, CPU_ROUTINE_REPORT, at, lanes, detail);
    cpu_end_rare(e, &branch);
}

// Helpers run on made-up values, so what goes wrong in them is no fault of the shader's.
void cpu_report_if(struct cpu_emitter *e, const struct ir_instruction *at, enum cpu_rule rule,
                   LLVMValueRef condition, LLVMValueRef first, LLVMValueRef second) {
    if (!llvm.IsNull(condition)) {
        report_lanes(e, at, rule, cpu_and(e->b, cpu_writing_mask(e), condition),
                     (LLVMValueRef[]){first, second});
    }
}

// ---- Memory

static const enum cpu_rule bounds_rules[IR_TYPE_COUNT] = {
    [IR_DEVICE_POINTER] = CPU_RULE_BUFFER_BOUNDS,
    [IR_CONSTANT_POINTER] = CPU_RULE_BUFFER_BOUNDS,
    [IR_THREADGROUP_POINTER] = CPU_RULE_THREADGROUP_BOUNDS,
    [IR_THREAD_POINTER] = CPU_RULE_LOCAL_BOUNDS,
};

void cpu_emit_bounds_check(struct cpu_emitter *e, const struct cpu_address *address,
                           union cpu_access_shape shape) {
    shape.rule = bounds_rules[address->space];
    cpu_store(e->b, address->object.address, CPU_WORKER_MEMBER(e, scratch.access.address));
    cpu_store(e->b, address->object.origin, CPU_WORKER_MEMBER(e, scratch.access.origin));
    cpu_call_routine(e, CPU_ROUTINE_CHECK_BOUNDS, address->instruction, cpu_writing_mask(e),
                     shape.bits);
}

// In a buffer this is only a warning, since the host may have made the array longer than declared.
void cpu_emit_index_check(struct cpu_emitter *e, const struct ir_instruction *at) {
    const struct ir_subscript *subscript = at->immediate.subscript;
    struct ir_range range = ir_range_of(&e->lanes, at->operands[0]);
    if (range.low >= 0 && (uint64_t)range.high < subscript->length) {
        return;
    }
    enum cpu_rule rule = bounds_rules[subscript->pointer_type];
    LLVMValueRef index = cpu_operand(e, at, 0);
    LLVMValueRef length = cpu_integer_like(index, (int64_t)subscript->length);
    cpu_report_if(e, at, rule == CPU_RULE_BUFFER_BOUNDS ? CPU_RULE_INDEX_IN_BUFFER : rule,
                  cpu_compare(e->b, LLVMIntUGE, index, length), index, NULL);
}

// One value of up to 32 bits is its own digest, and zeros of any type have the digest 0.
static LLVMValueRef digest_of_store(struct cpu_emitter *e, const struct cpu_address *address) {
    struct cpu_builder *b = e->b;
    uint32_t bits = 8 * ir_type_size(address->type);
    LLVMValueRef digest = cpu_i32(b, 0);
    for (uint32_t i = 0; i < address->count; i++) {
        LLVMValueRef value = cpu_cast(b, LLVMBitCast, cpu_stored_value(e, address, i),
                                      llvm.IntTypeInContext(b->context, bits));
        for (uint32_t shift = 0; shift < bits; shift += 32) {
            LLVMValueRef word = cpu_binary(b, LLVMLShr, value, cpu_integer_like(value, shift));
            digest = cpu_add(b, digest, cpu_binary(b, LLVMLShr, digest, cpu_i32(b, 15)));
            digest = cpu_add(b, cpu_multiply(b, digest, cpu_i32(b, 0x2c1b3c6d)),
                             cpu_resize(b, word, b->i32, false));
        }
    }
    return digest;
}

void cpu_emit_race_check(struct cpu_emitter *e, const struct cpu_address *address) {
    struct cpu_builder *b = e->b;
    if (!e->site->kernel) {
        return;
    }
    LLVMValueRef offsets = cpu_offsets(e, address, b->i32);
    LLVMValueRef inside = cpu_lanes_inside(e, address);

    cpu_store(b, cpu_widen(b, offsets), CPU_WORKER_MEMBER(e, scratch.access.index));
    if (address->instruction->opcode == IR_STORE) {
        cpu_store(b, cpu_widen(b, digest_of_store(e, address)),
                  CPU_WORKER_MEMBER(e, scratch.access.values));
    }
    int32_t previous[CPU_LANES] = {0};
    for (int lane = 1; lane < CPU_LANES; lane++) {
        previous[lane] = lane - 1;
    }
    LLVMValueRef steps =
        cpu_subtract(b, offsets, cpu_shuffle(b, offsets, NULL, previous, CPU_LANES));
    cpu_store(b, cpu_mask_to_bits(b, cpu_compare(b, LLVMIntEQ, steps, cpu_i32(b, address->length))),
              CPU_WORKER_MEMBER(e, scratch.access.adjoining));
    cpu_store(b, address->object.size, CPU_WORKER_MEMBER(e, scratch.access.size));
    cpu_store(b, address->object.place, CPU_WORKER_MEMBER(e, scratch.access.start));
    cpu_store(b, address->object.origin, CPU_WORKER_MEMBER(e, scratch.access.origin));
    cpu_call_routine(e, CPU_ROUTINE_CHECK_RACES, address->instruction,
                     cpu_and(b, address->mask, inside), cpu_shape_of(address).bits);
}

// The API has checked the textures that are bound, but cannot see into argument buffers.
void cpu_emit_texture_check(struct cpu_emitter *e, const struct ir_instruction *at,
                            LLVMValueRef texture, LLVMValueRef is_null) {
    struct cpu_builder *b = e->b;
    if (at->opcode == IR_TEXTURE_QUERY ||
        ir_defined_by(at->operands[IR_OPERAND_TEXTURE], IR_BINDING)) {
        return;
    }
    struct ir_texture_type declared = at->immediate.texture.type;
    LLVMValueRef shape =
        cpu_load_invariant(b, b->i32, cpu_at(b, texture, offsetof(struct cpu_texture, shape)));
    LLVMValueRef kind =
        cpu_load_invariant(b, b->i32, cpu_at(b, texture, offsetof(struct cpu_texture, kind)));
    LLVMValueRef differs = cpu_or(b, cpu_compare(b, LLVMIntNE, shape, cpu_i32(b, declared.shape)),
                                  cpu_compare(b, LLVMIntNE, kind, cpu_i32(b, declared.texel)));
    cpu_report_if(e, at, CPU_RULE_TEXTURE_MISMATCH, cpu_and(b, differs, cpu_not(b, is_null)), shape,
                  kind);
}

// Whether a terminator ends the thread with nothing more to run, as `return` does in a function
// that the kernel calls last.
static bool is_early_return(const struct ir_instruction *at) {
    if (at->opcode == IR_RETURN) {
        return at->region->owner != NULL;
    }
    if (at->opcode != IR_BREAK || at->target->opcode != IR_BLOCK) {
        return false;
    }
    const struct ir_instruction *next = at->target->next;
    while (next->opcode == IR_BREAK) {
        next = next->target->next;
    }
    return next->opcode == IR_RETURN && at->region->owner != at->target;
}

// ---- Arithmetic

static void check_overflow(struct cpu_emitter *e, const struct ir_instruction *at) {
    struct cpu_builder *b = e->b;
    if (!at->immediate.arithmetic.is_signed || (at->position && at->position->is_library) ||
        !ir_can_overflow(&e->lanes, at)) {
        return;
    }
    const char *name = at->opcode == IR_ADD        ? "llvm.sadd.with.overflow"
                       : at->opcode == IR_SUBTRACT ? "llvm.ssub.with.overflow"
                                                   : "llvm.smul.with.overflow";
    LLVMValueRef x = cpu_operand(e, at, 0);
    LLVMValueRef y = cpu_operand(e, at, 1);
    LLVMValueRef overflows = NULL;
    if (at->opcode == IR_MULTIPLY && (cpu_is_vector(x) || cpu_is_vector(y))) {
        // Vectors have no overflow flag. A wrapped product is far from the one in floating point.
        LLVMValueRef exact =
            cpu_multiply(b, cpu_cast(b, LLVMSIToFP, x, b->f32), cpu_cast(b, LLVMSIToFP, y, b->f32));
        LLVMValueRef wrapped = cpu_cast(b, LLVMSIToFP, cpu_multiply(b, x, y), b->f32);
        LLVMValueRef error = cpu_math(b, "llvm.fabs", CPU_VALUES(cpu_subtract(b, exact, wrapped)));
        float half_range = (float)(ir_type_mask(at->results->type) >> 1);
        overflows = cpu_compare_floats(b, LLVMRealOGT, error, cpu_f32(b, half_range));
    } else {
        overflows = llvm.BuildExtractValue(b->ir, cpu_math(b, name, CPU_VALUES(x, y)), 1, "");
    }
    cpu_report_if(e, at, CPU_RULE_SIGNED_OVERFLOW, overflows, x, y);
}

static void check_division(struct cpu_emitter *e, const struct ir_instruction *at) {
    struct cpu_builder *b = e->b;
    LLVMValueRef x = cpu_operand(e, at, 0);
    LLVMValueRef y = cpu_operand(e, at, 1);
    cpu_report_if(e, at, CPU_RULE_DIVISION_BY_ZERO,
                  cpu_compare(b, LLVMIntEQ, y, cpu_integer_like(y, 0)), x, y);
    LLVMValueRef by_minus_one = cpu_compare(b, LLVMIntEQ, y, cpu_integer_like(y, -1));
    if (at->opcode == IR_DIVIDE_SIGNED && !llvm.IsNull(by_minus_one)) {
        int64_t lowest = (int64_t) ~(ir_type_mask(at->results->type) >> 1);
        LLVMValueRef is_lowest = cpu_compare(b, LLVMIntEQ, x, cpu_integer_like(x, lowest));
        cpu_report_if(e, at, CPU_RULE_SIGNED_OVERFLOW, cpu_and(b, by_minus_one, is_lowest), x, y);
    }
}

// ---- Quads

static bool needs_quad(const struct cpu_emitter *e, const struct ir_instruction *at) {
    bool is_implicit = at->opcode == IR_TEXTURE_SAMPLE && !at->operands[IR_OPERAND_LEVEL] &&
                       !at->operands[IR_OPERAND_GRADIENT_X];
    return e->shader->stage == IR_STAGE_FRAGMENT &&
           (is_implicit || at->opcode == IR_DERIVATIVE_X || at->opcode == IR_DERIVATIVE_Y ||
            at->opcode == IR_TEXTURE_LEVEL_OF_DETAIL);
}

static void check_quad(struct cpu_emitter *e, const struct ir_instruction *at) {
    struct cpu_builder *b = e->b;
    if (e->mask == e->site->mask) {
        return;
    }
    LLVMValueRef absent = cpu_mask_to_bits(b, cpu_and(b, e->site->mask, cpu_not(b, e->mask)));
    absent = cpu_or(b, absent, cpu_binary(b, LLVMLShr, absent, cpu_i32(b, 1)));
    absent = cpu_or(b, absent, cpu_binary(b, LLVMLShr, absent, cpu_i32(b, 2)));
    LLVMValueRef in_broken_quad =
        cpu_multiply(b, cpu_and(b, absent, cpu_i32(b, 0x11111111)), cpu_i32(b, 0xf));
    cpu_report_if(e, at, CPU_RULE_DIVERGENT_QUAD, cpu_bits_to_mask(b, in_broken_quad), NULL, NULL);
}

// ---- Outputs

static LLVMValueRef bits_of(struct cpu_builder *b, LLVMValueRef value) {
    return cpu_cast(b, LLVMBitCast, value, b->i32);
}

// A constant NaN is meant, and bits that are only copied or cast may not be a float at all.
static bool may_be_unwanted_nan(const struct ir_instruction *at, const struct ir_value *value) {
    if (!value || !ir_is_float(value->type) || ir_is_constant(value)) {
        return false;
    }
    const struct ir_instruction *load = ir_defined_by(value, IR_LOAD);
    const struct ir_instruction *cast = ir_defined_by(value, IR_REINTERPRET);
    bool is_copy = load && at->opcode == IR_STORE && load->operands[0]->type <= IR_CONSTANT_POINTER;
    return !is_copy && !(cast && !(cast->position && cast->position->is_library));
}

// Checks operands `first` onwards, together.
static void check_for_nans(struct cpu_emitter *e, const struct ir_instruction *at, uint32_t first) {
    struct cpu_builder *b = e->b;
    LLVMValueRef found = NULL;
    for (uint32_t i = at->operand_count; i-- > first;) {
        const struct ir_value *operand = at->operands[i];
        if (may_be_unwanted_nan(at, operand)) {
            LLVMValueRef value = cpu_to_float(b, cpu_value(e, operand), operand->type);
            LLVMValueRef is_nan = cpu_compare_floats(b, LLVMRealUNO, value, value);
            found = found ? cpu_select(b, is_nan, value, found) : value;
        }
    }
    if (found) {
        cpu_report_if(e, at, CPU_RULE_NAN_OUTPUT, cpu_compare_floats(b, LLVMRealUNO, found, found),
                      bits_of(b, found), NULL);
    }
}

static void check_output(struct cpu_emitter *e, const struct ir_instruction *at) {
    struct cpu_builder *b = e->b;
    check_for_nans(e, at, 0);
    enum ir_depth_promise promise = e->shader->depth_promise;
    if (e->shader->outputs.items[at->immediate.slot.index].semantic == IR_SEMANTIC_DEPTH &&
        promise != IR_DEPTH_ANY && e->site->depth) {
        LLVMValueRef depth = cpu_operand(e, at, 0);
        LLVMValueRef is_broken = cpu_compare_floats(
            b, promise == IR_DEPTH_GREATER ? LLVMRealOLT : LLVMRealOGT, depth, e->site->depth);
        cpu_report_if(e, at, CPU_RULE_DEPTH_PROMISE, is_broken, bits_of(b, depth),
                      bits_of(b, e->site->depth));
    }
}

void cpu_mark_new_nans(struct cpu_emitter *e, const struct ir_instruction *at) {
    struct cpu_builder *b = e->b;
    for (uint32_t i = 0; i < at->result_count; i++) {
        uint32_t id = at->results[i].id;
        if (e->nan_lines[id] && e->values[id]) {
            LLVMValueRef bits = bits_of(b, e->values[id]);
            LLVMValueRef is_new = cpu_compare(b, LLVMIntEQ, cpu_and(b, bits, cpu_i32(b, INT32_MAX)),
                                              cpu_i32(b, cpu_nan_with_line(0)));
            bits = cpu_select(b, is_new, cpu_i32(b, cpu_nan_with_line(e->nan_lines[id])), bits);
            e->values[id] = cpu_cast(b, LLVMBitCast, bits, b->f32);
        }
    }
}

void cpu_check_before(struct cpu_emitter *e, const struct ir_instruction *at) {
    bool has_barriers = e->site->kernel && e->shader->summary.has_threadgroup_barrier;
    if (at->opcode == IR_ADD || at->opcode == IR_SUBTRACT || at->opcode == IR_MULTIPLY) {
        check_overflow(e, at);
    } else if (at->opcode >= IR_DIVIDE_SIGNED && at->opcode <= IR_REMAINDER_UNSIGNED) {
        check_division(e, at);
    } else if (needs_quad(e, at)) {
        check_quad(e, at);
    } else if (at->opcode == IR_OUTPUT) {
        check_output(e, at);
    } else if (at->opcode == IR_STORE && at->operands[0]->type == IR_DEVICE_POINTER) {
        check_for_nans(e, at, 1);
    } else if (at->opcode == IR_TEXTURE_WRITE) {
        check_for_nans(e, at, IR_OPERAND_VALUE);
    } else if (at->opcode == IR_BARRIER && e->site->kernel) {
        cpu_call_routine(e, CPU_ROUTINE_CHECK_BARRIER, at, e->mask, at->immediate.bits);
    } else if (at->opcode >= IR_SIMD_SHUFFLE && at->opcode <= IR_MATRIX_MULTIPLY_ADD) {
        cpu_store(e->b, cpu_resize(e->b, cpu_bool(e->b, true), e->b->i8, false),
                  CPU_WORKER_MEMBER(e, have_lanes_met));
    } else if (has_barriers && is_early_return(at)) {
        cpu_call_routine(e, CPU_ROUTINE_NOTE_RETURN, at, e->mask, 0);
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
    return cpu_resize(b, value, b->i64, at->immediate.message->operand_kinds[index] == 'd');
}

void cpu_emit_print(struct cpu_emitter *e, const struct ir_instruction *at) {
    struct cpu_builder *b = e->b;
    if (at->opcode == IR_LOG && at->operand_count > CPU_MAX_PRINTED_VALUES) {
        cpu_fail(b, PW_STATUS_UNSUPPORTED, "log-too-long",
                 "'%s' logs more than %d numbers in one call; split the call", e->shader->name,
                 CPU_MAX_PRINTED_VALUES);
    }
    LLVMValueRef lanes = cpu_writing_mask(e);
    lanes = at->opcode == IR_TRACE ? cpu_and(b, lanes, e->traced) : lanes;
    struct cpu_if branch = cpu_begin_rare(e, cpu_any(b, lanes));
    for (uint32_t i = 0; i < MINIMUM(at->operand_count, CPU_MAX_PRINTED_VALUES); i++) {
        cpu_store(b, cpu_widen(b, printable(e, at, i)), cpu_scratch_values(e, i));
    }
    cpu_call_routine(e, CPU_ROUTINE_PRINT, at, lanes, 0);
    cpu_end_rare(e, &branch);
}
