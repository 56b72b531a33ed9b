// The shadows of memory, which have a bit for each bit. A variable's is another variable, and a
// buffer's is reached through another ID.
#include "cpu/lower/unset/tracker.h"

#include "cpu/device/device.h"
#include "cpu/validation/shadows/shadows.h"
#include "ir/analysis/accesses.h"

enum {
    MOST_VALUES = 4
};

// Where an access finds its shadow.
struct shadow_place {
    struct ir_value *pointer;
    bool is_inverted; // Its ones are the bits that are set, so that zeros can stand for unset
                      // memory.
};

// Applies to `base` the offsets and indices that lead from an old pointer's own base to that
// pointer.
static struct ir_value *step_alike(struct unset_tracker *tracker, const struct ir_value *old,
                                   struct ir_value *base) {
    if (old == ir_pointer_base(old)) {
        return base;
    }
    const struct ir_instruction *step = old->definition;
    struct ir_value *operands[] = {
        step_alike(tracker, step->operands[0], base),
        ir_rewritten(&tracker->rewriter, step->operands[step->operand_count - 1])};
    return ir_compute(&tracker->rewriter.builder, step->opcode, base->type, step->immediate,
                      operands, step->operand_count);
}

static struct ir_value *base_address(struct unset_tracker *tracker, const struct ir_value *old) {
    return ir_reinterpret(&tracker->rewriter.builder, IR_I64,
                          ir_rewritten(&tracker->rewriter, ir_pointer_base(old)));
}

// ---- Variables

static struct ir_value *name_shadow(struct unset_tracker *tracker, struct unset_memory *memory) {
    const struct ir_instruction *declaration = memory->declaration;
    union ir_immediate immediate = declaration->immediate;
    if (declaration->opcode == IR_BINDING) {
        immediate.slot.location = 1;
    } else if (memory->shadow) {
        immediate.variable = memory->shadow;
    } else {
        struct ir_variable *shadow =
            arena_copy(&tracker->program->arena, immediate.variable, sizeof *shadow);
        shadow->name = arena_format(&tracker->program->arena, "%s.unset", shadow->name);
        shadow->shadowed = immediate.variable;
        immediate.variable = memory->shadow = shadow;
    }
    tracker->program->has_threadgroup_shadow |= declaration->opcode != IR_LOCAL;
    return ir_compute(&tracker->rewriter.builder, declaration->opcode, declaration->results->type,
                      immediate, NULL, 0);
}

static void clear(struct ir_builder *builder, struct ir_value *pointer, uint32_t size) {
    uint32_t word = (size | 4) & -(size | 4);
    struct ir_value *zero = ir_constant(builder, IR_I32, 0);
    struct ir_instruction *loop = ir_begin_loop(builder, &zero, 1, NULL, 0);
    struct ir_value *bits = ir_constant(builder, ir_integer_of_size(word), 0);
    ir_store(builder, ir_index(builder, pointer, loop->parameters, false, word),
             (struct ir_access){word}, &bits, 1);
    struct ir_value *next =
        ir_binary(builder, IR_ADD, loop->parameters, ir_constant(builder, IR_I32, 1));
    struct ir_instruction *test = ir_begin_if(
        builder,
        ir_binary(builder, IR_LESS_EQUAL_UNSIGNED, ir_constant(builder, IR_I32, size / word), next),
        NULL, 0);
    ir_break(builder, loop, NULL);
    ir_end(builder, test);
    ir_continue(builder, loop, &next);
    ir_end(builder, loop);
}

// Thread memory starts as zeros, so only a declaration that can run again has to clear its shadow.
static void declare(struct unset_tracker *tracker, const struct ir_instruction *old) {
    struct unset_memory *memory = unset_memory_named_by(tracker, old);
    if (!memory->sources.rules) {
        return;
    }
    memory->local_shadow = name_shadow(tracker, memory);
    if (old->immediate.variable->starts_unset && (ir_is_in_loop(old) || ir_function_of(old))) {
        clear(&tracker->rewriter.builder, memory->local_shadow, old->immediate.variable->size);
    }
}

static struct shadow_place place_in_variable(struct unset_tracker *tracker,
                                             const struct ir_instruction *old,
                                             struct unset_memory *memory) {
    struct ir_builder *builder = &tracker->rewriter.builder;
    const struct ir_instruction *declaration = memory->declaration;
    bool is_local = declaration->opcode == IR_LOCAL;
    struct ir_value *base = is_local ? memory->local_shadow : name_shadow(tracker, memory);
    const struct ir_value *old_base = ir_pointer_base(old->operands[0]);
    if (!ir_defined_by(old_base, declaration->opcode)) {
        // The low bits of a variable's address are zero, so those of a pointer into it are its
        // offset.
        struct ir_value *offset =
            ir_convert(builder, base_address(tracker, old_base), false, IR_I32, false);
        base = ir_index(builder, base, offset, true, 1);
    }
    return (struct shadow_place){step_alike(tracker, old->operands[0], base),
                                 is_local && declaration->immediate.variable->starts_unset};
}

// ---- Buffers

static struct ir_value *with_other_id(struct ir_builder *builder, struct ir_value *address,
                                      uint64_t flipped) {
    return ir_reinterpret(
        builder, IR_DEVICE_POINTER,
        ir_binary(builder, IR_XOR, address,
                  ir_constant(builder, IR_I64, flipped << CPU_POINTER_OFFSET_BITS)));
}

static struct ir_value *buffer_has_shadow(struct unset_tracker *tracker,
                                          const struct ir_instruction *old) {
    struct ir_builder *builder = &tracker->rewriter.builder;
    struct ir_value *start =
        ir_binary(builder, IR_AND, base_address(tracker, old->operands[0]),
                  ir_constant(builder, IR_I64, UINT64_MAX << CPU_POINTER_OFFSET_BITS));
    struct ir_value *has_shadow;
    ir_load(builder, with_other_id(builder, start, CPU_MARKER_ID_BIT), (struct ir_access){4},
            IR_I32, 1, &has_shadow);
    return ir_convert(builder, has_shadow, false, IR_BOOL, false);
}

static struct shadow_place place_in_buffer(struct unset_tracker *tracker,
                                           const struct ir_instruction *old) {
    struct ir_value *base = with_other_id(
        &tracker->rewriter.builder, base_address(tracker, old->operands[0]), CPU_SHADOW_ID_BIT);
    return (struct shadow_place){step_alike(tracker, old->operands[0], base), true};
}

// ---- Accesses

static enum ir_type stored_bits_type(const struct ir_instruction *old) {
    return ir_integer_of_size(ir_type_size(ir_accessed_type(old)));
}

static struct ir_access access_of(const struct ir_instruction *old) {
    return (struct ir_access){old->opcode == IR_ATOMIC ? ir_type_size(ir_accessed_type(old))
                                                       : old->immediate.access.alignment};
}

// Loads the shadow bits of the access's results, and then stores those of what it writes. An atomic
// that only modifies a value leaves it as unset as it was.
static void move_bits(struct unset_tracker *tracker, const struct ir_instruction *old,
                      struct shadow_place place, struct ir_value **loaded) {
    struct ir_builder *builder = &tracker->rewriter.builder;
    enum ir_type type = stored_bits_type(old);
    struct ir_value *flip = ir_constant(builder, type, place.is_inverted ? UINT64_MAX : 0);
    ir_load(builder, place.pointer, access_of(old), type, old->result_count, loaded);
    for (uint32_t i = 0; i < old->result_count; i++) {
        loaded[i] = ir_binary(builder, IR_XOR, loaded[i], flip);
    }
    struct ir_accessed accessed = ir_accessed_by(old);
    if (old->opcode != IR_STORE && accessed.operation != IR_OPERATION_STORE &&
        accessed.operation != IR_OPERATION_EXCHANGE) {
        return;
    }
    struct ir_value *stored[MOST_VALUES];
    for (uint32_t i = 0; i < accessed.count; i++) {
        struct unset_shadow shadow =
            unset_shadow_of(tracker, old->opcode == IR_STORE ? old->operands[1 + i] : NULL);
        bool is_output = place.pointer->type == IR_DEVICE_POINTER;
        struct ir_value *bits = is_output ? unset_bits_from_resource(builder, shadow) : shadow.bits;
        stored[i] = ir_binary(builder, IR_XOR, unset_as_type(builder, bits, type), flip);
    }
    ir_store(builder, place.pointer, access_of(old), stored, accessed.count);
}

// Without `memory`, the access is to a buffer. Where the condition fails, the bits are zeros.
static void move_bits_if(struct unset_tracker *tracker, const struct ir_instruction *old,
                         struct ir_value *condition, struct unset_memory *memory,
                         struct ir_value **loaded) {
    struct ir_builder *builder = &tracker->rewriter.builder;
    enum ir_type type = stored_bits_type(old);
    struct ir_instruction *branch = ir_begin_if(
        builder, condition, (enum ir_type[MOST_VALUES]){type, type, type, type}, old->result_count);
    move_bits(tracker, old,
              memory ? place_in_variable(tracker, old, memory) : place_in_buffer(tracker, old),
              loaded);
    ir_break(builder, branch, loaded);
    ir_end(builder, branch);
    for (uint32_t i = 0; i < old->result_count; i++) {
        loaded[i] = &branch->results[i];
    }
}

static struct ir_value *leads_to(struct unset_tracker *tracker, const struct ir_value *old,
                                 const struct unset_memory *memory) {
    struct ir_builder *builder = &tracker->rewriter.builder;
    struct ir_value *distance = ir_binary(builder, IR_SUBTRACT, base_address(tracker, old),
                                          base_address(tracker, memory->declaration->results));
    return ir_binary(builder, IR_LESS_UNSIGNED,
                     ir_binary(builder, IR_ADD, distance, ir_constant(builder, IR_I64, INT32_MAX)),
                     ir_constant(builder, IR_I64, UINT32_MAX));
}

static void move_bits_of_candidates(struct unset_tracker *tracker, const struct ir_instruction *old,
                                    struct ir_value **loaded) {
    ARRAY_FOR_EACH(candidate, &tracker->candidates) {
        if (!(*candidate)->sources.rules || !unset_may_reach(tracker, old, *candidate)) {
            continue;
        }
        struct ir_value *bits[MOST_VALUES] = {0};
        move_bits_if(tracker, old, leads_to(tracker, old->operands[0], *candidate), *candidate,
                     bits);
        for (uint32_t i = 0; i < old->result_count; i++) {
            loaded[i] = loaded[i] ? ir_binary(&tracker->rewriter.builder, IR_OR, loaded[i], bits[i])
                                  : bits[i];
        }
    }
}

// The standard library indexes its own tables with whatever it is given, and the result may go
// unused, so those addresses are not checked.
static void check_address(struct unset_tracker *tracker, const struct ir_instruction *old) {
    enum ir_type space = old->operands[0]->type;
    if (space == IR_DEVICE_POINTER || space == IR_THREADGROUP_POINTER ||
        !(old->position && old->position->is_library)) {
        struct unset_use use = unset_use_of(tracker, old, 0, 1);
        use.detail = ir_constant(&tracker->rewriter.builder, IR_I32, CPU_UNSET_IN_ADDRESS);
        unset_report(tracker, use);
    }
}

void unset_follow_memory(struct unset_tracker *tracker, const struct ir_instruction *old) {
    struct ir_builder *builder = &tracker->rewriter.builder;
    if (old->opcode == IR_LOCAL) {
        declare(tracker, old);
        return;
    }
    check_address(tracker, old);
    struct unset_memory *memory = unset_memory_of(tracker, old);
    struct ir_value *loaded[MOST_VALUES] = {0};
    struct ir_value *is_copied = ir_constant(builder, IR_BOOL, false);
    if (memory && memory->sources.rules) {
        move_bits(tracker, old, place_in_variable(tracker, old, memory), loaded);
    } else if (unset_reaches_resource(tracker, old)) {
        struct ir_value *has_shadow = buffer_has_shadow(tracker, old);
        move_bits_if(tracker, old, has_shadow, NULL, loaded);
        is_copied = old->opcode == IR_STORE ? has_shadow : is_copied;
    } else {
        move_bits_of_candidates(tracker, old, loaded);
    }
    if (old->opcode == IR_ATOMIC || old->operands[0]->type == IR_DEVICE_POINTER) {
        unset_report_unless_copied(tracker, unset_use_of(tracker, old, 1, old->operand_count),
                                   is_copied);
    }
    for (uint32_t i = 0; i < old->result_count && loaded[i]; i++) {
        unset_give_shadow(tracker, &old->results[i], (struct unset_shadow){loaded[i], NULL});
    }
}
