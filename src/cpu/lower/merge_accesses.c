// Joins the loads or stores that a thread makes to neighbouring bytes into spans of whole words.
//
// When each thread has its own row, struct or quantised block, every access alone costs a load for
// each lane. A span costs that once for 16 bytes, plus a transposition, and has one bounds check.
//
// Accesses form a family if their addresses differ by constants. Loads move up to the first of
// their span and stores move down to the last, so a family ends at whatever may touch its memory.
#include "cpu/lower/passes.h"

#include "cpu/lower/analysis/addresses.h"
#include "ir/analysis/accesses.h"
#include "ir/fold.h"
#include <stdlib.h>
#include <string.h>

enum {
    WORD = 4,
    LONGEST_SPAN = CPU_MAX_SPAN_WORDS * WORD,
    WIDEST_GAP = 8, // The most unused bytes that a span may load between two members.
    MOST_INDICES = 8,
    LARGEST_STEP = 1 << 12, // The most that the indices of a family may differ by.
    MOST_OPEN_FAMILIES = 64,
};

// What the addresses of a family have in common. It has no padding.
struct family_key {
    const struct ir_value *base;
    uint64_t opcode;
    struct {
        union ir_immediate immediate;
        uint64_t type;
        struct cpu_linear_form form; // With a constant of 0.
    } indices[MOST_INDICES];
};

struct member {
    const struct ir_instruction *access;
    const struct ir_instruction *indices[MOST_INDICES];
    int64_t constants[MOST_INDICES];
    int64_t place; // Bytes from some address of the family.
    uint32_t length;
    struct merged *merged;
};

struct family {
    struct family_key key;
    uint64_t memory;
    uint64_t longest; // The most bytes that one of its spans may have.
    ARRAY(struct member *) members;
};

struct merged {
    struct member **members; // By place.
    uint32_t count;
    const struct member *leader; // The first load or the last store: it gives the pointer.
    uint32_t length;
    int wrapping_index; // Which index differs between members and may wrap, or -1.
    struct ir_value *words;
};

struct merger {
    struct ir_rewriter rewriter;
    struct cpu_program *program;
    const struct cpu_effects *effects;
    const bool *is_data_dependent;
    const bool *is_matrix;
    struct member **member_of; // By instruction.
};

typedef ARRAY(struct family *) family_list;

// ---- Cutting a family into spans

static int compare_members(const void *left, const void *right) {
    const struct member *a = *(struct member *const *)left;
    const struct member *b = *(struct member *const *)right;
    return a->place != b->place ? (a->place > b->place) - (a->place < b->place)
                                : (int)(a->access->id - b->access->id);
}

static bool is_store(const struct member *member) {
    return member->access->opcode == IR_STORE;
}

static bool cannot_wrap(const struct merger *merger, const struct ir_instruction *index) {
    return index->operands[1]->type == IR_I64 ||
           cpu_is_small(merger->program, index->operands[1], index->immediate.index.is_signed);
}

// Notes which index may wrap between two members. Returns false if that makes more than one.
static bool note_wrapping(const struct merger *merger, const struct member *a,
                          const struct member *b, int *wrapping_index) {
    for (int i = 0; i < MOST_INDICES; i++) {
        if (a->constants[i] != b->constants[i] &&
            !(cannot_wrap(merger, a->indices[i]) && cannot_wrap(merger, b->indices[i]))) {
            if (*wrapping_index >= 0 && *wrapping_index != i) {
                return false;
            }
            *wrapping_index = i;
        }
    }
    return true;
}

static bool is_same_access(const struct member *a, const struct member *b) {
    return a->place == b->place && a->length == b->length &&
           memcmp(a->constants, b->constants, sizeof a->constants) == 0;
}

static bool try_to_add(const struct merger *merger, const struct family *family,
                       struct merged *merged, const struct member *next) {
    int64_t start = next->place - merged->members[0]->place;
    int64_t gap = start - merged->length;
    uint32_t size = MINIMUM(ir_type_size(ir_accessed_type(next->access)), WORD);
    bool repeats = !is_store(next) && is_same_access(next, merged->members[merged->count - 1]);
    bool follows = gap >= 0 && gap <= (is_store(next) ? 0 : WIDEST_GAP) && start % size == 0 &&
                   (uint64_t)start + next->length <= family->longest;
    int wrapping_index = merged->wrapping_index;
    if (!(repeats || follows) ||
        !note_wrapping(merger, merged->members[0], next, &wrapping_index)) {
        return false;
    }
    merged->wrapping_index = wrapping_index;
    merged->length = start + next->length;
    merged->count++;
    if ((next->access->id > merged->leader->access->id) == is_store(next)) {
        merged->leader = next;
    }
    return true;
}

// Even a single access of small elements gains, since they are unpacked more cheaply from words.
static bool is_worth_merging(const struct merged *merged) {
    const struct member *first = merged->members[0];
    return merged->length > first->length ||
           (ir_type_size(ir_accessed_type(first->access)) < WORD && first->length % WORD == 0);
}

static bool has_overlaps(const struct family *family) {
    for (uint32_t i = 1; i < family->members.count; i++) {
        const struct member *previous = family->members.items[i - 1];
        if (previous->place + previous->length > family->members.items[i]->place) {
            return true;
        }
    }
    return false;
}

static void cut_into_spans(struct merger *merger, struct family *family) {
    struct member **members = family->members.items;
    uint32_t count = family->members.count;
    qsort(members, count, sizeof *members, compare_members);
    if (is_store(members[0]) && has_overlaps(family)) {
        return; // Overlapping stores must keep their order.
    }
    for (uint32_t first = 0; first < count;) {
        struct merged *merged = ARENA_NEW(&merger->rewriter.shader->scratch, struct merged);
        *merged = (struct merged){members + first, 1, members[first], members[first]->length, -1};
        while (first + merged->count < count &&
               try_to_add(merger, family, merged, members[first + merged->count])) {
        }
        for (uint32_t i = 0; i < merged->count && is_worth_merging(merged); i++) {
            merged->members[i]->merged = merged;
        }
        first += merged->count;
    }
}

// ---- Finding families

static bool describe(const struct merger *merger, struct member *member, struct family_key *key) {
    const struct ir_value *pointer = member->access->operands[0];
    *key = (struct family_key){ir_pointer_base(pointer), member->access->opcode};
    member->place = cpu_constant_offset(pointer);
    for (int count = 0; pointer != key->base; pointer = pointer->definition->operands[0]) {
        const struct ir_instruction *index = ir_defined_by(pointer, IR_INDEX);
        if (!index) {
            continue;
        }
        if (count == MOST_INDICES) {
            return false;
        }
        enum ir_type type = index->operands[1]->type;
        struct cpu_linear_form form = cpu_linear_form_of(merger->program, index->operands[1]);
        // Only the low bits of the constant move the address within a family.
        int64_t constant = ir_bits_to_signed(type, form.constant & ir_type_mask(type));
        int64_t near = constant % LARGEST_STEP;
        form.constant = constant - near;
        member->indices[count] = index;
        member->constants[count] = near;
        member->place = (int64_t)((uint64_t)member->place + near * index->immediate.index.stride);
        key->indices[count].immediate = index->immediate;
        key->indices[count].type = type;
        key->indices[count++].form = form;
    }
    return member->place >= -INT32_MAX && member->place <= INT32_MAX;
}

// A span must not reach into the next lane's bytes. Accesses that close are each a plain vector
// access already.
static uint64_t longest_span_for(const struct merger *merger, const struct ir_value *pointer) {
    const struct ir_lane_pattern *pattern = merger->program->lanes.patterns[pointer->id];
    if (pattern) {
        return cpu_gains_from_spans(merger->program, pattern, WORD)
                   ? cpu_least_lane_step(pattern, IR_LANE_COUNT)
                   : 0;
    }
    uint64_t step = cpu_guess_lane_step(merger->program, merger->is_data_dependent, pointer);
    return step ? step : UINT64_MAX;
}

static void end_families(struct merger *merger, family_list *open, struct cpu_effects effects,
                         const struct family *except) {
    uint32_t kept = 0;
    ARRAY_FOR_EACH(family, open) {
        uint64_t touched = effects.writes | ((*family)->key.opcode == IR_STORE ? effects.reads : 0);
        if (*family != except && (effects.writes == UINT64_MAX || (touched & (*family)->memory))) {
            cut_into_spans(merger, *family);
        } else {
            open->items[kept++] = *family;
        }
    }
    open->count = kept;
}

// Returns the family that the access has joined, or NULL.
static struct family *join_family(struct merger *merger, family_list *open,
                                  const struct ir_instruction *at) {
    struct arena *scratch = &merger->rewriter.shader->scratch;
    struct member member = {at, .length = cpu_length_of(merger->program, at)};
    struct family_key key;
    if (ir_is_uniform(&merger->program->lanes, at->operands[0]) ||
        !describe(merger, &member, &key)) {
        return NULL;
    }
    struct family *family = NULL;
    ARRAY_FOR_EACH(other, open) {
        family = memcmp(&(*other)->key, &key, sizeof key) == 0 ? *other : family;
    }
    if (!family) {
        uint64_t longest = MINIMUM(longest_span_for(merger, at->operands[0]), LONGEST_SPAN);
        if (longest == 0) {
            return NULL;
        }
        if (open->count == MOST_OPEN_FAMILIES) {
            cut_into_spans(merger, open->items[0]);
            memmove(open->items, open->items + 1, --open->count * sizeof *open->items);
        }
        struct cpu_effects effects = merger->effects[at->id];
        family = ARENA_NEW(scratch, struct family);
        *family = (struct family){key, effects.reads | effects.writes, longest};
        ARRAY_PUSH(scratch, open, family);
    }
    merger->member_of[at->id] = arena_copy(scratch, &member, sizeof member);
    ARRAY_PUSH(scratch, &family->members, merger->member_of[at->id]);
    return family;
}

static void find_families(struct merger *merger, const struct ir_region *region) {
    family_list open = {0};
    IR_FOR_EACH(at, region) {
        if (at->body) {
            find_families(merger, at->body);
        }
        if (at->otherwise) {
            find_families(merger, at->otherwise);
        }
        struct cpu_effects effects = merger->effects[at->id];
        // A store must not move past a change in which lanes store.
        if (!at->next || at->opcode == IR_DISCARD ||
            (at->body && (merger->program->lanes.constructs[at->id].is_escaped ||
                          merger->rewriter.shader->summary.discards))) {
            effects.writes = UINT64_MAX;
        }
        bool is_plain = cpu_is_plain_access(merger->program, at) && !merger->is_matrix[at->id];
        const struct family *own = is_plain ? join_family(merger, &open, at) : NULL;
        if (effects.reads | effects.writes) {
            end_families(merger, &open, effects, own);
        }
    }
}

// ---- Rewriting

static uint32_t start_of(const struct member *member) {
    return member->place - member->merged->members[0]->place;
}

// Adds the span to the program, and returns the immediate that names it. `*index` gets the index
// that may wrap, or else a constant.
static union ir_immediate declare_span(struct merger *merger, const struct merged *merged,
                                       struct ir_value **index) {
    struct cpu_program *program = merger->program;
    struct cpu_span *span = ARENA_NEW(&program->arena, struct cpu_span);
    span->displacement = -(int32_t)start_of(merged->leader);
    span->length = merged->length;
    int wrapping = merged->wrapping_index;
    *index = ir_constant(&merger->rewriter.builder, IR_I32, 0);
    if (wrapping >= 0) {
        const struct ir_instruction *step = merged->leader->indices[wrapping];
        span->index_stride = step->immediate.index.stride;
        span->is_index_signed = step->immediate.index.is_signed;
        *index = ir_rewritten(&merger->rewriter, step->operands[1]);
    }
    for (uint32_t i = 0; i < merged->count; i++) {
        const struct member *member = merged->members[i];
        if (i == 0 || member->place != merged->members[i - 1]->place) {
            int64_t step = wrapping < 0
                               ? 0
                               : member->constants[wrapping] - merged->leader->constants[wrapping];
            span->least_index_step = MINIMUM(span->least_index_step, step);
            span->greatest_index_step = MAXIMUM(span->greatest_index_step, step);
            span->members[span->member_count++] =
                (struct cpu_span_member){start_of(member), member->length, (int16_t)step};
        }
    }
    ARRAY_PUSH(&program->arena, &program->spans, span);
    return (union ir_immediate){program->spans.count - 1};
}

static struct ir_value *shifted(struct ir_builder *builder, enum ir_opcode opcode,
                                struct ir_value *value, uint32_t bytes) {
    return ir_binary(builder, opcode, value,
                     ir_constant(builder, value->type, UINT64_C(8) * bytes));
}

static struct ir_value *resized(struct ir_builder *builder, struct ir_value *value, uint32_t size) {
    return ir_convert(builder, value, false, ir_integer_of_size(size), false);
}

static struct ir_value *extract(struct ir_builder *builder, struct ir_value *words, uint32_t byte,
                                enum ir_type type) {
    uint32_t size = ir_type_size(type);
    struct ir_value *word = &words[byte / WORD];
    struct ir_value *bits =
        resized(builder, shifted(builder, IR_SHIFT_RIGHT_UNSIGNED, word, byte % WORD), size);
    if (size > WORD) {
        bits = ir_binary(builder, IR_OR, bits,
                         shifted(builder, IR_SHIFT_LEFT, resized(builder, word + 1, size), WORD));
    }
    return ir_reinterpret(builder, type, bits);
}

static void insert(struct ir_builder *builder, struct ir_value **words, uint32_t byte,
                   struct ir_value *value) {
    uint32_t size = ir_type_size(value->type);
    struct ir_value *bits = ir_reinterpret(builder, ir_integer_of_size(size), value);
    for (uint32_t done = 0; done < size; done += WORD) {
        struct ir_value *part =
            resized(builder, shifted(builder, IR_SHIFT_RIGHT_UNSIGNED, bits, done), WORD);
        part = shifted(builder, IR_SHIFT_LEFT, part, byte % WORD);
        struct ir_value **word = &words[(byte + done) / WORD];
        *word = *word ? ir_binary(builder, IR_OR, *word, part) : part;
    }
}

static void rewrite_load(struct merger *merger, const struct member *member) {
    struct ir_rewriter *rewriter = &merger->rewriter;
    struct merged *merged = member->merged;
    const struct ir_instruction *old = member->access;
    if (member == merged->leader) {
        struct ir_value *operands[2] = {ir_rewritten(rewriter, old->operands[0])};
        union ir_immediate immediate = declare_span(merger, merged, &operands[1]);
        merged->words = ir_emit(&rewriter->builder, IR_LOAD_SPAN, immediate, operands, 2, IR_I32,
                                divide_rounding_up(merged->length, WORD))
                            ->results;
    }
    for (uint32_t i = 0; i < old->result_count; i++) {
        enum ir_type type = old->results->type;
        rewriter->values[old->results[i].id] = extract(
            &rewriter->builder, merged->words, start_of(member) + i * ir_type_size(type), type);
    }
}

static void rewrite_stores(struct merger *merger, const struct merged *merged) {
    struct ir_rewriter *rewriter = &merger->rewriter;
    struct ir_value *operands[CPU_MAX_SPAN_WORDS + 2] = {
        ir_rewritten(rewriter, merged->leader->access->operands[0])};
    for (uint32_t i = 0; i < merged->count; i++) {
        const struct ir_instruction *old = merged->members[i]->access;
        for (uint32_t k = 1; k < old->operand_count; k++) {
            uint32_t byte = (k - 1) * ir_type_size(old->operands[k]->type);
            insert(&rewriter->builder, operands + 1, start_of(merged->members[i]) + byte,
                   ir_rewritten(rewriter, old->operands[k]));
        }
    }
    uint32_t count = 1 + divide_rounding_up(merged->length, WORD);
    union ir_immediate immediate = declare_span(merger, merged, &operands[count]);
    ir_emit(&rewriter->builder, IR_STORE_SPAN, immediate, operands, count + 1, IR_VOID, 0);
}

// Extends a part of a word with shifts or a mask, so that it is never packed into narrower lanes.
static bool extend_in_place(struct ir_rewriter *rewriter, const struct ir_instruction *old) {
    struct ir_builder *builder = &rewriter->builder;
    bool is_signed = old->opcode == IR_EXTEND_SIGNED;
    const struct ir_instruction *part =
        is_signed || old->opcode == IR_EXTEND_UNSIGNED
            ? ir_defined_by(ir_rewritten(rewriter, old->operands[0]), IR_TRUNCATE)
            : NULL;
    if (!part || part->operands[0]->type != IR_I32 || old->results->type != IR_I32 ||
        ((struct merger *)rewriter)->program->lanes.patterns[old->results->id]) {
        return false;
    }
    struct ir_value *word = part->operands[0];
    uint32_t spare = WORD - ir_type_size(part->results->type);
    rewriter->values[old->results->id] =
        is_signed ? shifted(builder, IR_SHIFT_RIGHT_SIGNED,
                            shifted(builder, IR_SHIFT_LEFT, word, spare), spare)
                  : ir_binary(builder, IR_AND, word,
                              ir_constant(builder, IR_I32, UINT32_MAX >> 8 * spare));
    return true;
}

static void visit(struct ir_rewriter *rewriter, const struct ir_instruction *old) {
    struct merger *merger = (struct merger *)rewriter;
    const struct member *member = merger->member_of[old->id];
    if (extend_in_place(rewriter, old)) {
        return;
    }
    if (!member || !member->merged) {
        ir_rewrite_copy(rewriter, old);
    } else if (old->opcode == IR_LOAD) {
        rewrite_load(merger, member);
    } else if (member == member->merged->leader) {
        rewrite_stores(merger, member->merged);
    }
}

void cpu_merge_accesses(struct cpu_program *program) {
    struct merger merger = {
        .rewriter = {.shader = program->shader, .visit = visit},
        .program = program,
        .effects = cpu_find_effects(program),
        .is_data_dependent = cpu_find_data_dependent(program),
        .is_matrix = cpu_find_matrix_loads(program),
        .member_of = IR_TABLE_BY_INSTRUCTION(program->shader, struct member *),
    };
    find_families(&merger, program->shader->code->body);
    CPU_FOR_EACH_INSTRUCTION(at, program) {
        if (merger.member_of[at->id] && merger.member_of[at->id]->merged) {
            cpu_rewrite(program, &merger.rewriter);
            return;
        }
    }
}
