// Lays threadgroup memory out anew, so that halves which are always moved together share a word.
//
// A tile product wants two halves from neighbouring rows of its right factor, and kernels that
// transpose as they stage a tile store such pairs too. Where every access to a range is one of a
// pair whose offsets differ in the same bit, that bit of the offset changes places with bit 1. The
// pairs are then neighbours, which a later pass merges.
#include "vulkan/spirv/kernels/passes.h"

#include "ir/analysis/accesses.h"
#include "ir/passes/passes.h"
#include "vulkan/spirv/kernels/scalars.h"
#include "vulkan/spirv/kernels/staging.h"

enum {
    HALF_SIZE = 2,
    MOST_ACCESSES = 1024, // Partners are found by comparing each with all.
};

struct interleaving {
    uint32_t start, end;
    uint32_t distance; // Between the two of a pair: a power of two.
};

struct interleaver {
    struct ir_rewriter rewriter;
    struct spirv_thread_values values;
    const struct interleaving **interleavings; // By access, if it may reach the range.
    bool *is_paired;                           // By access.
};

static bool is_one_half(const struct staged_access *access) {
    return access->offsets && ir_accessed_count(access->at) == 1 &&
           spirv_scalar_size(access->at) == HALF_SIZE;
}

// The bits in which the constant part of its offset differs from a partner's, and that no thread's
// own part has.
static uint32_t partner_bits(struct interleaver *interleaver, const struct staged_object *object,
                             const struct ir_instruction *access) {
    struct ir_displacement own = ir_split_offset(access->operands[0]);
    uint32_t used = spirv_used_bits(&interleaver->values,
                                    spirv_offsets_by_thread(&interleaver->values, own.base));
    uint32_t bits = 0;
    ARRAY_FOR_EACH(other, &object->accesses) {
        struct ir_displacement place = ir_split_offset(other->at->operands[0]);
        if (place.base == own.base && other->at->opcode == access->opcode &&
            __builtin_popcountll(place.bytes ^ own.bytes) == 1) {
            bits |= place.bytes ^ own.bytes;
        }
    }
    return own.bytes < 0 || (own.bytes & used) ? 0 : bits & ~used;
}

static struct interleaving span_of(const struct interleaver *interleaver,
                                   const struct staged_access *access) {
    struct interleaving span = {UINT32_MAX};
    uint32_t size = ir_accessed_count(access->at) * spirv_scalar_size(access->at);
    for (uint32_t thread = 0; thread < interleaver->values.thread_count; thread++) {
        span.start = MINIMUM(span.start, access->offsets[thread]);
        span.end = MAXIMUM(span.end, MINIMUM(access->offsets[thread] + size, INT32_MAX));
    }
    return span;
}

// The range of all single halves in main loops. Its `distance` is 0 if they are not such pairs.
static struct interleaving find_range(struct interleaver *interleaver,
                                      const struct staged_object *object) {
    struct interleaving range = {UINT32_MAX};
    uint32_t bits = UINT16_MAX;
    ARRAY_FOR_EACH(access, &object->accesses) {
        if (bits && is_one_half(access)) {
            struct interleaving span = span_of(interleaver, access);
            range = (struct interleaving){MINIMUM(range.start, span.start),
                                          MAXIMUM(range.end, span.end)};
            bits &= partner_bits(interleaver, object, access->at);
        }
    }
    if (range.end == 0 || bits == 0 || (bits & HALF_SIZE)) {
        return (struct interleaving){0};
    }
    uint32_t distance = bits & -bits;
    return (struct interleaving){range.start & -(2 * distance), align_up(range.end, 2UL * distance),
                                 distance};
}

// Returns whether the object is to change.
static bool plan(struct interleaver *interleaver, const struct staged_object *object) {
    struct interleaving range = object->accesses.count <= MOST_ACCESSES
                                    ? find_range(interleaver, object)
                                    : (struct interleaving){0};
    if (range.distance == 0 || range.end > object->size) {
        return false;
    }
    ARRAY_FOR_EACH(access, &object->accesses) {
        bool is_other = access->offsets && !is_one_half(access);
        struct interleaving span =
            is_other ? span_of(interleaver, access) : (struct interleaving){0};
        if (spirv_scalar_size(access->at) > sizeof(uint32_t) ||
            (span.start < range.end && span.end > range.start)) {
            return false;
        }
    }
    const struct interleaving *kept =
        arena_copy(&interleaver->rewriter.shader->scratch, &range, sizeof range);
    ARRAY_FOR_EACH(access, &object->accesses) {
        interleaver->is_paired[access->at->id] = is_one_half(access);
        interleaver->interleavings[access->at->id] =
            !access->offsets || is_one_half(access) ? kept : NULL;
    }
    return true;
}

// Bit 1 of `offset`, moved to the place of `distance`.
static struct ir_value *raised_bit(struct ir_builder *builder, struct ir_value *offset,
                                   uint32_t distance) {
    return ir_with_constant(builder, IR_MULTIPLY,
                            ir_with_constant(builder, IR_AND, offset, HALF_SIZE),
                            distance / HALF_SIZE);
}

// The thread's own part of the offset lacks the bit of `distance`, so the constant stays apart.
static struct ir_value *paired_pointer(struct ir_rewriter *rewriter, uint32_t distance,
                                       struct ir_displacement place) {
    struct ir_builder *builder = &rewriter->builder;
    struct ir_value *own = spirv_offset_in_object(rewriter, place.base);
    struct ir_value *raised = raised_bit(builder, own, distance);
    own = ir_binary(builder, IR_OR, ir_with_constant(builder, IR_AND, own, ~3U), raised);
    bool differ = !(place.bytes & HALF_SIZE) != !(place.bytes & distance);
    return spirv_pointer_in_object(rewriter, place.base, own,
                                   place.bytes ^ (differ ? HALF_SIZE | distance : 0));
}

// For any offset, in the range or not.
static struct ir_value *moved_pointer(struct ir_rewriter *rewriter,
                                      const struct interleaving *range,
                                      const struct ir_value *pointer, uint32_t bytes) {
    struct ir_builder *builder = &rewriter->builder;
    struct ir_value *offset =
        ir_with_constant(builder, IR_ADD, spirv_offset_in_object(rewriter, pointer), bytes);
    struct ir_value *raised = raised_bit(builder, offset, range->distance);
    struct ir_value *differ = ir_binary(builder, IR_NOT_EQUAL, raised,
                                        ir_with_constant(builder, IR_AND, offset, range->distance));
    struct ir_value *is_inside = ir_with_constant(
        builder, IR_LESS_UNSIGNED, ir_with_constant(builder, IR_SUBTRACT, offset, range->start),
        range->end - range->start);
    struct ir_value *moves = ir_binary(builder, IR_AND, differ, is_inside);
    offset =
        ir_select(builder, moves,
                  ir_with_constant(builder, IR_XOR, offset, HALF_SIZE | range->distance), offset);
    return spirv_pointer_in_object(rewriter, pointer, offset, 0);
}

// Moves one scalar of an access, at most two bytes at a time.
static void move_scalar(struct interleaver *interleaver, const struct ir_instruction *old,
                        uint32_t index) {
    struct ir_rewriter *rewriter = &interleaver->rewriter;
    struct ir_builder *builder = &rewriter->builder;
    const struct interleaving *range = interleaver->interleavings[old->id];
    uint32_t size = spirv_scalar_size(old);
    struct ir_access access = {MINIMUM(size, HALF_SIZE), old->immediate.access.is_volatile};
    enum ir_type type = ir_integer_of_size(access.alignment);
    struct ir_value *word =
        old->opcode == IR_LOAD
            ? ir_constant(builder, IR_I32, 0)
            : spirv_bits_of(builder, ir_rewritten(rewriter, old->operands[1 + index]));
    for (uint32_t byte = 0; byte < size; byte += HALF_SIZE) {
        struct ir_value *pointer =
            interleaver->is_paired[old->id]
                ? paired_pointer(rewriter, range->distance, ir_split_offset(old->operands[0]))
                : moved_pointer(rewriter, range, old->operands[0], index * size + byte);
        struct ir_value *piece;
        if (old->opcode == IR_LOAD) {
            ir_load(builder, pointer, access, type, 1, &piece);
            word = ir_binary(builder, IR_OR, word,
                             ir_with_constant(builder, IR_SHIFT_LEFT, spirv_bits_of(builder, piece),
                                              8ULL * byte));
        } else {
            piece = spirv_from_bits(
                builder, type,
                ir_with_constant(builder, IR_SHIFT_RIGHT_UNSIGNED, word, 8ULL * byte));
            ir_store(builder, pointer, access, &piece, 1);
        }
    }
    if (old->opcode == IR_LOAD) {
        rewriter->values[old->results[index].id] =
            spirv_from_bits(builder, old->results->type, word);
    }
}

static void visit(struct ir_rewriter *rewriter, const struct ir_instruction *old) {
    struct interleaver *interleaver = (struct interleaver *)rewriter;
    if (!interleaver->interleavings[old->id]) {
        ir_rewrite_copy(rewriter, old);
        return;
    }
    for (uint32_t i = 0; i < ir_accessed_count(old); i++) {
        move_scalar(interleaver, old, i);
    }
}

void spirv_interleave_rows(struct ir_shader *kernel, const struct spirv_options *options) {
    struct interleaver interleaver = {
        .rewriter = {.shader = kernel, .visit = visit},
        .values = spirv_begin_thread_values(kernel, options),
        .interleavings = IR_TABLE_BY_INSTRUCTION(kernel, const struct interleaving *),
        .is_paired = IR_TABLE_BY_INSTRUCTION(kernel, bool),
    };
    staged_objects objects = spirv_find_staged_objects(
        &interleaver.values, ir_find_zero_bits(&kernel->scratch, kernel, NULL));
    bool changes = false;
    ARRAY_FOR_EACH(object, &objects) {
        changes |= plan(&interleaver, *object);
    }
    if (changes) {
        ir_rewrite(&interleaver.rewriter);
        ir_remove_dead_code(kernel);
    }
}
