// Turns a thread's neighbouring loads, or stores, into a few of up to 16 bytes.
//
// A GPU spends about as long on a load of one byte as on one of 16, and its driver merges only what
// it can prove to be aligned. Where not even words are aligned, as in blocks of 18 bytes, the
// aligned pieces around the bytes are loaded, and shifted into place.
//
// With bounds, the loads between two effects share one branch. If all lie inside their buffers they
// are merged and not tested again. Otherwise each is done as the source wrote it.
#include "vulkan/spirv/kernels/runs.h"

#include "ir/analysis/accesses.h"
#include "ir/passes/passes.h"
#include "ir/passes/rewrite.h"
#include "vulkan/spirv/kernels/scalars.h"

enum {
    MOST_WORDS = (LONGEST_RUN + 2 * WIDEST_ACCESS) / WORD_SIZE
};

struct merger {
    struct ir_rewriter rewriter;
    bool checks_bounds;
    bool is_inside; // What is being emitted has passed the test of its batch.
    const struct batch **batches;
};

// Emits a pure value ahead of its place. The builder will find it again when the rewriter gets
// there.
static struct ir_value *made_early(struct ir_rewriter *rewriter, const struct ir_value *old) {
    if (!ir_rewritten(rewriter, old)) {
        for (uint32_t i = 0; i < old->definition->operand_count; i++) {
            if (old->definition->operands[i]) {
                made_early(rewriter, old->definition->operands[i]);
            }
        }
        ir_rewrite_copy(rewriter, old->definition);
    }
    return ir_rewritten(rewriter, old);
}

static struct ir_value *pointer_at(struct ir_rewriter *rewriter, struct root root, int64_t bytes) {
    struct ir_value *pointer = made_early(rewriter, root.base);
    if (root.index) {
        pointer = ir_index(&rewriter->builder, pointer, made_early(rewriter, root.index),
                           root.scale.index.is_signed, root.scale.index.stride);
    }
    return ir_offset(&rewriter->builder, pointer, bytes);
}

static struct ir_value *access_pointer(struct merger *merger, const struct run *run,
                                       int64_t bytes) {
    struct ir_builder *builder = &merger->rewriter.builder;
    struct ir_value *pointer = pointer_at(&merger->rewriter, run->root, 0);
    if (merger->is_inside) {
        pointer = ir_compute(builder, IR_ASSUME_INSIDE, pointer->type, (union ir_immediate){0},
                             &pointer, 1);
    }
    return ir_offset(builder, pointer, bytes);
}

static void move_aligned_words(struct merger *merger, const struct run *run,
                               struct ir_value **words) {
    for (int64_t at = first_byte(run); at < run->end;) {
        uint32_t count = piece_words(run, at);
        struct ir_value *pointer = access_pointer(merger, run, at);
        struct ir_access access = {count * WORD_SIZE};
        if (run->members->access->opcode == IR_LOAD) {
            ir_load(&merger->rewriter.builder, pointer, access, IR_I32, count, words);
        } else {
            ir_store(&merger->rewriter.builder, pointer, access, words, count);
        }
        at += access.alignment;
        words += count;
    }
}

static struct ir_value *round_down(struct ir_builder *builder, struct ir_value *pointer,
                                   uint32_t size) {
    struct ir_value *address = ir_binary(builder, IR_AND, ir_reinterpret(builder, IR_I64, pointer),
                                         ir_constant(builder, IR_I64, -(uint64_t)size));
    return ir_reinterpret(builder, pointer->type, address);
}

// The word that begins `bits` into `low`.
static struct ir_value *funnel_shift(struct ir_builder *builder, struct ir_value *low,
                                     struct ir_value *high, struct ir_value *bits) {
    struct ir_value *pair =
        ir_binary(builder, IR_SHIFT_LEFT, ir_convert(builder, high, false, IR_I64, false),
                  ir_constant(builder, IR_I64, 32));
    pair = ir_binary(builder, IR_OR, pair, ir_convert(builder, low, false, IR_I64, false));
    pair = ir_binary(builder, IR_SHIFT_RIGHT_UNSIGNED, pair,
                     ir_convert(builder, bits, false, IR_I64, false));
    return ir_convert(builder, pair, false, IR_I32, false);
}

// The last piece is the one with the run's last byte, so every piece holds a byte that the source
// reads, and none is on a page that may be absent. If it repeats the one before, it is not used.
static void load_shifted_words(struct merger *merger, const struct run *run,
                               struct ir_value **words) {
    struct ir_builder *builder = &merger->rewriter.builder;
    uint32_t size = shifted_piece_size(run);
    uint32_t per_piece = size / WORD_SIZE;
    struct ir_value *start = access_pointer(merger, run, run->start);
    uint32_t count = count_pieces(run) * per_piece;
    for (uint32_t i = 0; i < count; i += per_piece) {
        int64_t bytes = (int64_t)i * WORD_SIZE;
        struct ir_value *piece =
            run->start + bytes < run->end
                ? ir_offset(builder, round_down(builder, start, size), bytes)
                : round_down(builder, access_pointer(merger, run, run->end - 1), size);
        ir_load(builder, piece, (struct ir_access){size}, IR_I32, per_piece, words + i);
    }
    struct ir_value *address =
        ir_convert(builder, ir_reinterpret(builder, IR_I64, start), false, IR_I32, false);
    for (uint32_t step = per_piece / 2; step > 0; step /= 2) {
        struct ir_value *skips = ir_with_constant(
            builder, IR_NOT_EQUAL,
            ir_with_constant(builder, IR_AND, address, (uint64_t)step * WORD_SIZE), 0);
        for (uint32_t i = 0; i + step < count; i++) {
            words[i] = ir_select(builder, skips, words[i + step], words[i]);
        }
    }
    struct ir_value *bits = ir_with_constant(
        builder, IR_SHIFT_LEFT, ir_with_constant(builder, IR_AND, address, WORD_SIZE - 1), 3);
    for (uint32_t i = 0; i < count; i++) {
        words[i] = funnel_shift(builder, words[i], words[MINIMUM(i + 1, count - 1)], bits);
    }
}

static void load_member(struct merger *merger, const struct run *run, const struct member *member,
                        struct ir_value **values) {
    const struct ir_instruction *load = member->access;
    ir_load(&merger->rewriter.builder, access_pointer(merger, run, member->start),
            (struct ir_access){load->immediate.access.alignment}, load->results->type,
            load->result_count, values);
}

// Where scalar `index` of a member is, in bits from the start of the run's first word.
static uint32_t bit_of(const struct run *run, const struct member *member, uint32_t index) {
    return 8 *
           (member->start - first_byte(run) + (int64_t)index * spirv_scalar_size(member->access));
}

// How many values stand for the run: its words, or the scalars of a load that is not merged.
static uint32_t value_count(const struct run *run) {
    return run->is_merged ? divide_rounding_up(run->end - first_byte(run), WORD_SIZE)
                          : run->members->access->result_count;
}

// Makes the words from what the members store, or from what each loads by itself.
static void pack_members(struct merger *merger, const struct run *run, struct ir_value **words) {
    struct ir_builder *builder = &merger->rewriter.builder;
    for (uint32_t i = 0; i < value_count(run); i++) {
        words[i] = ir_constant(builder, IR_I32, 0);
    }
    for (const struct member *member = run->members; member < run->members + run->count; member++) {
        if (member > run->members && is_repeat(member, member - 1)) {
            continue;
        }
        struct ir_value *loaded[4];
        struct ir_value **scalars = loaded;
        if (member->access->opcode == IR_LOAD) {
            load_member(merger, run, member, loaded);
        } else {
            scalars = ir_rewritten_operands(&merger->rewriter, member->access) + 1;
        }
        for (uint32_t i = 0; i < ir_accessed_count(member->access); i++) {
            uint32_t bit = bit_of(run, member, i);
            struct ir_value *bits = ir_with_constant(builder, IR_SHIFT_LEFT,
                                                     spirv_bits_of(builder, scalars[i]), bit % 32);
            words[bit / 32] = ir_binary(builder, IR_OR, words[bit / 32], bits);
        }
    }
}

static void set_results(struct ir_rewriter *rewriter, const struct run *run,
                        struct ir_value *const *values) {
    struct ir_builder *builder = &rewriter->builder;
    for (const struct member *member = run->members; member < run->members + run->count; member++) {
        for (uint32_t i = 0; i < member->access->result_count; i++) {
            const struct ir_value *result = &member->access->results[i];
            uint32_t bit = bit_of(run, member, i);
            rewriter->values[result->id] =
                run->is_merged ? spirv_from_bits(builder, result->type,
                                                 ir_with_constant(builder, IR_SHIFT_RIGHT_UNSIGNED,
                                                                  values[bit / 32], bit % 32))
                               : values[i];
        }
    }
}

// Fills in the values of each run in turn.
static void load_runs(struct merger *merger, const struct batch *batch, bool merges,
                      struct ir_value **values) {
    ARRAY_FOR_EACH(run, &batch->runs) {
        struct ir_value *loaded[MOST_WORDS] = {0};
        if (!run->is_merged) {
            load_member(merger, run, run->members, loaded);
        } else if (!merges) {
            pack_members(merger, run, loaded);
        } else {
            (is_shifted(run) ? load_shifted_words : move_aligned_words)(merger, run, loaded);
        }
        for (uint32_t i = 0; i < value_count(run); i++) {
            *values++ = loaded[i];
        }
    }
}

static struct ir_value *test_bounds(struct ir_rewriter *rewriter, const struct batch *batch) {
    struct ir_builder *builder = &rewriter->builder;
    struct ir_value *are_inside = ir_constant(builder, IR_BOOL, true);
    ARRAY_FOR_EACH(group, &batch->groups) {
        int64_t start = group->members.items->start;
        int64_t end = start;
        ARRAY_FOR_EACH(member, &group->members) {
            end = MAXIMUM(end, member->end);
        }
        struct ir_value *pointer = pointer_at(rewriter, group->root, start);
        union ir_immediate bytes = {.checked = {IR_LOAD, .type = IR_I8, .count = end - start}};
        are_inside = ir_binary(builder, IR_AND, are_inside,
                               ir_compute(builder, IR_ALL_INSIDE, IR_BOOL, bytes, &pointer, 1));
    }
    return are_inside;
}

static void load_within_bounds(struct merger *merger, const struct batch *batch,
                               struct ir_value **values, const enum ir_type *types,
                               uint32_t count) {
    struct ir_builder *builder = &merger->rewriter.builder;
    struct ir_instruction *branch =
        ir_begin_if(builder, test_bounds(&merger->rewriter, batch), types, count);
    merger->is_inside = true;
    load_runs(merger, batch, true, values);
    merger->is_inside = false;
    ir_break(builder, branch, values);
    ir_begin_else(builder, branch);
    load_runs(merger, batch, false, values);
    ir_break(builder, branch, values);
    ir_end(builder, branch);
    for (uint32_t i = 0; i < count; i++) {
        values[i] = &branch->results[i];
    }
}

static void load_batch(struct merger *merger, const struct batch *batch) {
    struct arena *arena = &merger->rewriter.shader->scratch;
    ARRAY(enum ir_type) types = {0};
    ARRAY_FOR_EACH(run, &batch->runs) {
        for (uint32_t i = 0; i < value_count(run); i++) {
            ARRAY_PUSH(arena, &types,
                       run->is_merged ? IR_I32 : run->members->access->results->type);
        }
    }
    struct ir_value **values = ARENA_ARRAY(arena, struct ir_value *, types.count);
    if (merger->checks_bounds && batch->groups.count > 0) {
        load_within_bounds(merger, batch, values, types.items, types.count);
    } else {
        load_runs(merger, batch, true, values);
    }
    ARRAY_FOR_EACH(run, &batch->runs) {
        set_results(&merger->rewriter, run, values);
        values += value_count(run);
    }
}

static void visit(struct ir_rewriter *rewriter, const struct ir_instruction *old) {
    struct merger *merger = (struct merger *)rewriter;
    const struct batch *batch = merger->batches[old->id];
    if (!batch) {
        ir_rewrite_copy(rewriter, old);
    } else if (batch->place == old && old->opcode == IR_LOAD) {
        load_batch(merger, batch);
    } else if (batch->place == old) {
        struct ir_value *words[MOST_WORDS] = {0};
        pack_members(merger, batch->runs.items, words);
        move_aligned_words(merger, batch->runs.items, words);
    }
}

void spirv_merge_accesses(struct ir_shader *kernel, const struct spirv_options *options) {
    struct merger merger = {.rewriter = {.shader = kernel, .visit = visit},
                            .checks_bounds = options->checks_bounds,
                            .batches = spirv_find_runs(kernel, options)};
    if (merger.batches) {
        ir_rewrite(&merger.rewriter);
        ir_remove_dead_code(kernel);
    }
}
