// Adds the checks of validation, as ordinary instructions that end in a REPORT, or as one of the
// CHECK and NOTE instructions. They only watch: the values that the shader computes stay the same,
// apart from the payloads of NaNs. What to say is worked out at run time, in cpu/validation.
//
// As the first pass, this also makes the program's own copy of the code.
#include "cpu/lower/passes.h"

#include "cpu/validation/findings.h"
#include "cpu/validation/nans.h"
#include "ir/rewrite.h"

struct instrumenter {
    struct ir_rewriter rewriter;
    struct cpu_program *program;
    struct ir_lanes lanes;         // Only its ranges, of the old code.
    const uint32_t *nan_lines;     // By old value: the line to mark its NaNs with, or 0.
    struct ir_value *first_ballot; // In a fragment function, the lanes that it started with.
    // Products of matrices whose NaNs are not marked yet. A mark would break up a chain of them.
    ARRAY(const struct ir_instruction *) unmarked;
};

static struct ir_value *operand(struct instrumenter *in, const struct ir_instruction *old,
                                uint32_t index) {
    return ir_rewritten(&in->rewriter, old->operands[index]);
}

static struct ir_value *with_constant(struct ir_builder *builder, enum ir_opcode opcode,
                                      struct ir_value *value, uint64_t constant) {
    return ir_binary(builder, opcode, value, ir_constant(builder, value->type, constant));
}

static void emit_effect(struct ir_builder *builder, enum ir_opcode opcode,
                        union ir_immediate immediate, struct ir_value *first,
                        struct ir_value *second) {
    ir_emit(builder, opcode, immediate, (struct ir_value *[]){first, second}, !!first + !!second,
            IR_VOID, 0);
}

// The values are integers of one type, and may be NULL.
static void report_if(struct ir_builder *builder, enum cpu_rule rule, struct ir_value *condition,
                      struct ir_value *first, struct ir_value *second) {
    if (ir_is_constant(condition) && !condition->bits) {
        return;
    }
    struct ir_value *operands[] = {condition, first, second};
    uint32_t count = 1;
    for (; count < COUNT_OF(operands) && operands[count]; count++) {
        enum ir_type type = MAXIMUM(operands[count]->type, IR_I32);
        operands[count] = ir_convert(builder, operands[count], true, type, true);
    }
    ir_emit(builder, IR_REPORT, (union ir_immediate){rule}, operands, count, IR_VOID, 0);
}

// ---- Memory

// In a buffer this is only a warning, since the host may have made the array longer than declared.
static void check_index(struct instrumenter *in, const struct ir_instruction *old) {
    struct ir_builder *builder = &in->rewriter.builder;
    const struct ir_subscript *subscript = old->immediate.subscript;
    struct ir_range range = ir_range_of(&in->lanes, old->operands[0]);
    if (range.low >= 0 && (uint64_t)range.high < subscript->length) {
        return;
    }
    enum cpu_rule rule = cpu_bounds_rule(subscript->pointer_type);
    struct ir_value *index = operand(in, old, 0);
    struct ir_value *length = ir_constant(builder, index->type, subscript->length);
    report_if(builder, rule == CPU_RULE_BUFFER_BOUNDS ? CPU_RULE_INDEX_IN_BUFFER : rule,
              ir_binary(builder, IR_LESS_EQUAL_UNSIGNED, length, index), index, NULL);
}

// One value of up to 32 bits is its own digest, and zeros of any type have the digest 0.
static struct ir_value *digest_of_store(struct instrumenter *in, const struct ir_instruction *old) {
    struct ir_builder *builder = &in->rewriter.builder;
    uint32_t size = ir_type_size(old->operands[1]->type);
    struct ir_value *digest = ir_constant(builder, IR_I32, 0);
    for (uint32_t i = 1; i < old->operand_count; i++) {
        struct ir_value *bits =
            ir_reinterpret(builder, ir_integer_of_size(size), operand(in, old, i));
        for (uint32_t shift = 0; shift < 8 * size; shift += 32) {
            struct ir_value *word = with_constant(builder, IR_SHIFT_RIGHT_UNSIGNED, bits, shift);
            digest = ir_binary(builder, IR_ADD, digest,
                               with_constant(builder, IR_SHIFT_RIGHT_UNSIGNED, digest, 15));
            digest =
                ir_binary(builder, IR_ADD, with_constant(builder, IR_MULTIPLY, digest, 0x2c1b3c6d),
                          ir_convert(builder, word, false, IR_I32, false));
        }
    }
    return digest;
}

static void check_access(struct instrumenter *in, const struct ir_instruction *old) {
    struct ir_builder *builder = &in->rewriter.builder;
    struct ir_value *pointer = operand(in, old, 0);
    union ir_immediate immediate = {.checked = cpu_accessed_by(old)};
    if (pointer->type == IR_THREADGROUP_POINTER && in->rewriter.shader->stage == IR_STAGE_KERNEL) {
        emit_effect(builder, IR_CHECK_RACE, immediate, pointer,
                    old->opcode == IR_STORE ? digest_of_store(in, old) : NULL);
    }
    emit_effect(builder, IR_CHECK_BOUNDS, immediate, pointer, NULL);
}

// ---- Textures and quads

static struct ir_value *is_null_texture(struct ir_builder *builder, struct ir_value *texture,
                                        struct ir_texture_type type) {
    struct ir_value *operands[IR_TEXTURE_OPERAND_COUNT] = {[IR_OPERAND_TEXTURE] = texture};
    union ir_immediate immediate = {.texture = {.type = type, .query = IR_QUERY_IS_NULL}};
    struct ir_value *answer =
        ir_compute(builder, IR_TEXTURE_QUERY, IR_I32, immediate, operands, COUNT_OF(operands));
    return with_constant(builder, IR_NOT_EQUAL, answer, 0);
}

// The API has checked the types of textures that are bound, but cannot see into argument buffers.
static void check_texture(struct instrumenter *in, const struct ir_instruction *old) {
    struct ir_builder *builder = &in->rewriter.builder;
    bool is_query = old->opcode == IR_TEXTURE_QUERY;
    if (is_query && old->immediate.texture.query == IR_QUERY_IS_NULL) {
        return;
    }
    struct ir_texture_type declared = old->immediate.texture.type;
    struct ir_value *texture = operand(in, old, IR_OPERAND_TEXTURE);
    struct ir_value *is_null = is_null_texture(builder, texture, declared);
    report_if(builder, CPU_RULE_NULL_TEXTURE, is_null, ir_reinterpret(builder, IR_I64, texture),
              NULL);
    if (is_query || ir_defined_by(texture, IR_BINDING)) {
        return;
    }
    struct ir_value *actual =
        ir_emit(builder, IR_TEXTURE_TYPE, (union ir_immediate){0}, &texture, 1, IR_I32, 2)->results;
    struct ir_value *differs =
        ir_binary(builder, IR_OR, with_constant(builder, IR_NOT_EQUAL, &actual[0], declared.shape),
                  with_constant(builder, IR_NOT_EQUAL, &actual[1], declared.texel));
    report_if(builder, CPU_RULE_TEXTURE_MISMATCH,
              ir_binary(builder, IR_AND, differs, ir_unary(builder, IR_NOT, is_null)), &actual[0],
              &actual[1]);
}

static bool needs_quad(const struct ir_instruction *at) {
    bool is_implicit = at->opcode == IR_TEXTURE_SAMPLE && !at->operands[IR_OPERAND_LEVEL] &&
                       !at->operands[IR_OPERAND_GRADIENT_X];
    return is_implicit || at->opcode == IR_DERIVATIVE_X || at->opcode == IR_DERIVATIVE_Y ||
           at->opcode == IR_TEXTURE_LEVEL_OF_DETAIL;
}

static struct ir_value *running_lanes(struct ir_builder *builder) {
    return ir_unary(builder, IR_SIMD_BALLOT, ir_constant(builder, IR_BOOL, true));
}

static void check_quad(struct instrumenter *in) {
    struct ir_builder *builder = &in->rewriter.builder;
    struct ir_value *absent = ir_binary(builder, IR_XOR, in->first_ballot, running_lanes(builder));
    struct ir_value *lane =
        ir_slot(builder, IR_BUILTIN, IR_I32, IR_BUILTIN_THREAD_INDEX_IN_SIMDGROUP, 0);
    struct ir_value *quad = ir_binary(builder, IR_SHIFT_LEFT, ir_constant(builder, IR_I32, 0xf),
                                      with_constant(builder, IR_AND, lane, -4));
    report_if(builder, CPU_RULE_DIVERGENT_QUAD,
              with_constant(builder, IR_NOT_EQUAL, ir_binary(builder, IR_AND, absent, quad), 0),
              NULL, NULL);
}

// ---- Arithmetic

// A wrapped product is far from the one in floating point.
static struct ir_value *product_overflows(struct ir_builder *builder, struct ir_value *x,
                                          struct ir_value *y, struct ir_value *product) {
    struct ir_value *exact =
        ir_binary(builder, IR_FLOAT_MULTIPLY, ir_convert(builder, x, true, IR_F32, true),
                  ir_convert(builder, y, true, IR_F32, true));
    struct ir_value *error = ir_binary(builder, IR_FLOAT_SUBTRACT, exact,
                                       ir_convert(builder, product, true, IR_F32, true));
    float half_range = (float)(ir_type_mask(x->type) >> 1);
    return ir_binary(builder, IR_FLOAT_LESS, ir_float(builder, IR_F32, half_range),
                     ir_unary(builder, IR_ABSOLUTE, error));
}

// Adding a negative number must give less, and adding any other must not.
static struct ir_value *sum_overflows(struct ir_builder *builder, struct ir_value *x,
                                      struct ir_value *y, struct ir_value *sum) {
    return ir_binary(builder, IR_XOR, ir_binary(builder, IR_LESS_SIGNED, sum, x),
                     with_constant(builder, IR_LESS_SIGNED, y, 0));
}

static void check_overflow(struct instrumenter *in, const struct ir_instruction *old) {
    struct ir_builder *builder = &in->rewriter.builder;
    if (!old->immediate.arithmetic.is_signed || (old->position && old->position->is_library) ||
        !ir_can_overflow(&in->lanes, old)) {
        return;
    }
    struct ir_value *x = operand(in, old, 0);
    struct ir_value *y = operand(in, old, 1);
    struct ir_value *result =
        ir_compute(builder, old->opcode, x->type, old->immediate, (struct ir_value *[]){x, y}, 2);
    struct ir_value *overflows = old->opcode == IR_ADD ? sum_overflows(builder, x, y, result)
                                 : old->opcode == IR_SUBTRACT
                                     ? sum_overflows(builder, result, y, x)
                                     : product_overflows(builder, x, y, result);
    report_if(builder, CPU_RULE_SIGNED_OVERFLOW, overflows, x, y);
}

static void check_division(struct instrumenter *in, const struct ir_instruction *old) {
    struct ir_builder *builder = &in->rewriter.builder;
    struct ir_value *x = operand(in, old, 0);
    struct ir_value *y = operand(in, old, 1);
    report_if(builder, CPU_RULE_DIVISION_BY_ZERO, with_constant(builder, IR_EQUAL, y, 0), x, y);
    if (old->opcode == IR_DIVIDE_SIGNED &&
        !(ir_is_constant(y) && y->bits != ir_type_mask(y->type))) {
        uint64_t lowest = ~(ir_type_mask(x->type) >> 1);
        report_if(builder, CPU_RULE_SIGNED_OVERFLOW,
                  ir_binary(builder, IR_AND, with_constant(builder, IR_EQUAL, x, lowest),
                            with_constant(builder, IR_EQUAL, y, UINT64_MAX)),
                  x, y);
    }
}

// ---- NaNs and outputs

static struct ir_value *is_nan(struct ir_builder *builder, struct ir_value *value) {
    return ir_binary(builder, IR_FLOAT_NOT_EQUAL, value, value);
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
static void check_for_nans(struct instrumenter *in, const struct ir_instruction *old,
                           uint32_t first) {
    struct ir_builder *builder = &in->rewriter.builder;
    struct ir_value *found = NULL;
    for (uint32_t i = old->operand_count; i-- > first;) {
        if (may_be_unwanted_nan(old, old->operands[i])) {
            struct ir_value *value = ir_convert(builder, operand(in, old, i), true, IR_F32, true);
            found = found ? ir_select(builder, is_nan(builder, value), value, found) : value;
        }
    }
    if (found) {
        report_if(builder, CPU_RULE_NAN_OUTPUT, is_nan(builder, found),
                  ir_reinterpret(builder, IR_I32, found), NULL);
    }
}

static void check_depth(struct instrumenter *in, const struct ir_instruction *old) {
    struct ir_builder *builder = &in->rewriter.builder;
    const struct ir_shader *shader = in->rewriter.shader;
    if (shader->outputs.items[old->immediate.slot.index].semantic != IR_SEMANTIC_DEPTH ||
        shader->depth_promise == IR_DEPTH_ANY) {
        return;
    }
    struct ir_value *given = operand(in, old, 0);
    struct ir_value *rasterized = ir_slot(builder, IR_BUILTIN, IR_F32, IR_BUILTIN_POSITION, 2);
    struct ir_value *is_broken = shader->depth_promise == IR_DEPTH_GREATER
                                     ? ir_binary(builder, IR_FLOAT_LESS, given, rasterized)
                                     : ir_binary(builder, IR_FLOAT_LESS, rasterized, given);
    report_if(builder, CPU_RULE_DEPTH_PROMISE, is_broken, ir_reinterpret(builder, IR_I32, given),
              ir_reinterpret(builder, IR_I32, rasterized));
}

// Writes the instruction's line into the NaNs among its results that do not have one.
static void mark_new_nans(struct instrumenter *in, const struct ir_instruction *old) {
    struct ir_builder *builder = &in->rewriter.builder;
    for (uint32_t i = 0; i < old->result_count; i++) {
        uint32_t line = in->nan_lines[old->results[i].id];
        struct ir_value **value = &in->rewriter.values[old->results[i].id];
        if (!line || !*value) {
            continue;
        }
        struct ir_value *magnitude =
            with_constant(builder, IR_AND, ir_reinterpret(builder, IR_I32, *value), INT32_MAX);
        struct ir_value *is_new = with_constant(builder, IR_EQUAL, magnitude, cpu_nan_with_line(0));
        *value = ir_select(builder, is_new, ir_constant(builder, IR_F32, cpu_nan_with_line(line)),
                           *value);
    }
}

static bool interrupts_products(const struct ir_instruction *at) {
    bool uses_product = false;
    for (uint32_t i = 0; i < at->operand_count && at->opcode != IR_MATRIX_MULTIPLY_ADD; i++) {
        uses_product |= at->operands[i] && ir_defined_by(at->operands[i], IR_MATRIX_MULTIPLY_ADD);
    }
    return uses_product || ir_opcode_is(at->opcode, IR_CONSTRUCT | IR_TERMINATOR);
}

// ---- By opcode

// Whether a terminator ends the thread with nothing more to run, as `return` does in a function
// that the kernel calls last.
static bool is_early_return(const struct ir_instruction *at) {
    if (at->opcode == IR_RETURN) {
        return at->region->owner != NULL;
    }
    return at->opcode == IR_BREAK && at->target->opcode == IR_BLOCK &&
           at->region->owner != at->target && cpu_ends_thread(at);
}

// Tells the race checker how the threads of a kernel meet.
static void note_synchronization(struct instrumenter *in, const struct ir_instruction *old) {
    struct ir_builder *builder = &in->rewriter.builder;
    if (old->opcode == IR_BARRIER) {
        emit_effect(builder, IR_CHECK_BARRIER, old->immediate, NULL, NULL);
    } else if (old->opcode >= IR_SIMD_SHUFFLE && old->opcode <= IR_MATRIX_MULTIPLY_ADD) {
        emit_effect(builder, IR_NOTE_LANES_MET, (union ir_immediate){0}, NULL, NULL);
    } else if (in->rewriter.shader->summary.has_threadgroup_barrier && is_early_return(old)) {
        emit_effect(builder, IR_NOTE_RETURN, (union ir_immediate){0}, NULL, NULL);
    }
}

static void check_before(struct instrumenter *in, const struct ir_instruction *old) {
    enum ir_opcode opcode = old->opcode;
    if (in->first_ballot && old->region->owner && needs_quad(old)) {
        check_quad(in);
    }
    if (opcode == IR_OUTPUT || opcode == IR_TEXTURE_WRITE ||
        (opcode == IR_STORE && old->operands[0]->type == IR_DEVICE_POINTER)) {
        check_for_nans(in, old, opcode == IR_TEXTURE_WRITE ? IR_OPERAND_VALUE : opcode == IR_STORE);
    }
    if (opcode == IR_ADD || opcode == IR_SUBTRACT || opcode == IR_MULTIPLY) {
        check_overflow(in, old);
    } else if (opcode >= IR_DIVIDE_SIGNED && opcode <= IR_REMAINDER_UNSIGNED) {
        check_division(in, old);
    } else if (opcode == IR_LOAD || opcode == IR_STORE || opcode == IR_ATOMIC) {
        check_access(in, old);
    } else if (opcode == IR_CHECK_INDEX) {
        check_index(in, old);
    } else if (opcode == IR_OUTPUT) {
        check_depth(in, old);
    } else if (ir_opcodes[opcode].operand_count == IR_TEXTURE_OPERAND_COUNT) {
        check_texture(in, old);
    } else if (in->rewriter.shader->stage == IR_STAGE_KERNEL) {
        note_synchronization(in, old);
    }
}

static void copy(struct ir_rewriter *rewriter, const struct ir_instruction *old) {
    if (old->opcode == IR_LOG && old->operand_count > CPU_MAX_PRINTED_VALUES) {
        cpu_refuse(((struct instrumenter *)rewriter)->program, "log-too-long",
                   "'%s' logs more than %d numbers in one call; split the call",
                   rewriter->shader->name, CPU_MAX_PRINTED_VALUES);
    }
    if (old->opcode != IR_CHECK_INDEX) {
        ir_rewrite_copy(rewriter, old);
    }
}

static void copy_with_checks(struct ir_rewriter *rewriter, const struct ir_instruction *old) {
    struct instrumenter *in = (struct instrumenter *)rewriter;
    const struct ir_shader *shader = rewriter->shader;
    if (shader->stage == IR_STAGE_FRAGMENT && shader->summary.uses_quads && !in->first_ballot) {
        in->first_ballot = running_lanes(&rewriter->builder);
    }
    if (in->unmarked.count && interrupts_products(old)) {
        ARRAY_FOR_EACH(product, &in->unmarked) {
            mark_new_nans(in, *product);
        }
        in->unmarked.count = 0;
    }
    check_before(in, old);
    copy(rewriter, old);
    if (old->opcode == IR_MATRIX_MULTIPLY_ADD) {
        ARRAY_PUSH(&rewriter->shader->scratch, &in->unmarked, old);
    } else {
        mark_new_nans(in, old);
    }
}

void cpu_instrument(struct cpu_program *program) {
    struct ir_shader *shader = program->shader;
    struct instrumenter in = {{.shader = shader, .visit = copy}, program};
    if (program->options.shader.validates) {
        in.rewriter.visit = copy_with_checks;
        ir_find_ranges(&shader->scratch, shader, program->options.layout, &in.lanes);
        in.nan_lines = cpu_find_nan_lines(&shader->scratch, shader).number_of;
    }
    ir_rewrite(&in.rewriter);
}
