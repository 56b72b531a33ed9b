// The checks of loads, stores, atomics and subscripts.
#include "cpu/lower/instrument/instrumenter.h"

#include "ir/analysis/accesses.h"
#include <string.h>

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
    instrument_report_if(builder, rule == CPU_RULE_BUFFER_BOUNDS ? CPU_RULE_INDEX_IN_BUFFER : rule,
                         ir_binary(builder, IR_LESS_EQUAL_UNSIGNED, length, index), index, NULL);
}

// A digest of the stored values, by which the race checker compares two writes. One value of up to
// 32 bits is its own digest, and zeros of any type have the digest 0.
static struct ir_value *digest_of_store(struct instrumenter *in, const struct ir_instruction *old) {
    struct ir_builder *builder = &in->rewriter.builder;
    uint32_t size = ir_type_size(old->operands[1]->type);
    struct ir_value *digest = ir_constant(builder, IR_I32, 0);
    for (uint32_t i = 1; i < old->operand_count; i++) {
        struct ir_value *bits =
            ir_reinterpret(builder, ir_integer_of_size(size), operand(in, old, i));
        for (uint32_t shift = 0; shift < 8 * size; shift += 32) {
            struct ir_value *word = ir_with_constant(builder, IR_SHIFT_RIGHT_UNSIGNED, bits, shift);
            digest = ir_binary(builder, IR_ADD, digest,
                               ir_with_constant(builder, IR_SHIFT_RIGHT_UNSIGNED, digest, 15));
            digest = ir_binary(builder, IR_ADD,
                               ir_with_constant(builder, IR_MULTIPLY, digest, 0x2c1b3c6d),
                               ir_convert(builder, word, false, IR_I32, false));
        }
    }
    return digest;
}

// Outside kernels, which buffers others may write is known only when the shader runs.
static bool may_race(const struct instrumenter *in, const struct ir_value *pointer) {
    const struct ir_shader *shader = in->rewriter.shader;
    const struct ir_instruction *origin = in->origins.of_value[pointer->id];
    if (pointer->type == IR_THREADGROUP_POINTER) {
        return ir_has_threadgroups(shader);
    }
    if (pointer->type == IR_THREAD_POINTER || (origin && origin->opcode != IR_BINDING)) {
        return false;
    }
    uint32_t watched;
    memcpy(&watched, in->program->options.shader.kernel.watched_buffers, sizeof watched);
    return !ir_has_threadgroups(shader) ||
           (origin ? watched >> shader->bindings.items[origin->immediate.slot.index].index & 1
                   : watched);
}

static void check_access(struct instrumenter *in, const struct ir_instruction *old) {
    struct ir_builder *builder = &in->rewriter.builder;
    struct ir_value *pointer = operand(in, old, 0);
    union ir_immediate immediate = {.checked = ir_accessed_by(old)};
    if (may_race(in, old->operands[0])) {
        instrument_emit_effect(builder, IR_CHECK_RACE, immediate, pointer,
                               old->opcode == IR_STORE ? digest_of_store(in, old) : NULL);
    }
    instrument_emit_effect(builder, IR_CHECK_BOUNDS, immediate, pointer, NULL);
}

// Unrolled loops read one element many times over, and the checks would keep LLVM from merging
// those loads.
bool instrument_reuse_load(struct instrumenter *in, const struct ir_instruction *old) {
    if (ir_opcode_is(old->opcode, IR_HAS_EFFECT | IR_CROSS_LANE | IR_CONSTRUCT | IR_TERMINATOR) &&
        !ir_only_watches(old->opcode)) {
        in->loads = (struct map){0};
    }
    if (old->opcode != IR_LOAD || old->immediate.access.is_volatile) {
        return false;
    }
    uint64_t key[] = {old->operands[0]->id, old->results->type, old->result_count,
                      (uintptr_t)old->position};
    struct map_entry *entry =
        map_insert(&in->rewriter.shader->scratch, &in->loads, key, sizeof key);
    const struct ir_value *earlier = entry->value;
    for (uint32_t i = 0; earlier && i < old->result_count; i++) {
        in->rewriter.values[old->results[i].id] = in->rewriter.values[earlier[i].id];
    }
    entry->value = old->results;
    return earlier != NULL;
}

void instrument_memory(struct instrumenter *in, const struct ir_instruction *old) {
    if (ir_accesses_memory(old->opcode)) {
        check_access(in, old);
    } else if (old->opcode == IR_CHECK_INDEX) {
        check_index(in, old);
    }
}
