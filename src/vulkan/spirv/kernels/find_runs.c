// Finds the neighbouring accesses that are worth merging, and that nothing comes between.
#include "vulkan/spirv/kernels/runs.h"

#include "ir/analysis/accesses.h"
#include "ir/passes/rewrite.h"
#include "vulkan/spirv/kernels/scalars.h"
#include "vulkan/spirv/kernels/thread_values.h"
#include <stdlib.h>
#include <string.h>

enum {
    WIDEST_GAP = 7, // Between loads of one run.
    MOST_OPEN_GROUPS = 32,
    LARGEST_BATCH = 256,           // In bytes, which all wait in registers.
    WIDEST_GROUP = UINT16_MAX / 4, // Either way from its first member, for one test of its bounds.
};

struct finder {
    struct ir_shader *kernel;
    const struct spirv_options *options;
    const uint8_t *zero_bits;
    struct spirv_thread_values values;
    uint32_t
        *ready_from; // By value: the id after the last instruction that it needs and is not pure.
    uint32_t first_write; // No instruction with a lower id can follow a write to a buffer.
    const struct batch **batches;
    bool has_batches;
    struct group open[MOST_OPEN_GROUPS];
    uint32_t open_count;
    struct batch loads; // From buffers. Its groups are added as they are closed.
    uint32_t loaded_size;
};

static bool is_in_buffer(const struct ir_instruction *access) {
    enum ir_type type = access->operands[0]->type;
    return type == IR_DEVICE_POINTER || type == IR_CONSTANT_POINTER;
}

static bool loads_from_buffer(const struct ir_instruction *access) {
    return access->opcode == IR_LOAD && is_in_buffer(access);
}

// A constant that only fills the zero bits of an index cannot make it wrap.
static struct root split_pointer(const struct finder *finder, struct ir_value *pointer,
                                 int64_t *bytes) {
    struct ir_displacement place = ir_split_offset(pointer);
    *bytes = place.bytes;
    const struct ir_instruction *step = ir_defined_by(place.base, IR_INDEX);
    if (!step) {
        return (struct root){place.base};
    }
    struct root root = {step->operands[0], step->operands[1], step->immediate};
    const struct ir_instruction *sum = ir_defined_by(root.index, IR_ADD);
    if (sum && ir_is_constant(sum->operands[1]) &&
        sum->operands[1]->bits >> ir_zero_bits_of(finder->zero_bits, sum->operands[0]) == 0) {
        root.index = sum->operands[0];
        *bytes += (int64_t)sum->operands[1]->bits * root.scale.index.stride;
    }
    return root;
}

static uint32_t root_alignment(const struct finder *finder, struct root root) {
    uint32_t count = ir_zero_bits_of(finder->zero_bits, root.base);
    if (root.index) {
        count = MINIMUM(count, ir_zero_bits_of(finder->zero_bits, root.index) +
                                   ir_trailing_zeros(root.scale.index.stride));
    }
    return 1U << count;
}

static bool is_worth_merging(const struct run *run, bool has_exact_cover) {
    const struct ir_instruction *first = run->members->access;
    bool covers_words = has_exact_cover && (run->start | run->end) % WORD_SIZE == 0;
    if (first->opcode == IR_STORE && (is_shifted(run) || !covers_words)) {
        return false;
    }
    if (is_shifted(run) && !is_in_buffer(first)) {
        return false;
    }
    uint32_t pieces = 0;
    for (const struct member *member = run->members; member < run->members + run->count; member++) {
        uint32_t size = spirv_scalar_size(member->access);
        uint32_t promised = CLAMP(member->access->immediate.access.alignment, 1, WIDEST_ACCESS);
        if (size > WORD_SIZE || (member->start - first_byte(run)) % size != 0 ||
            (is_shifted(run) && promised >= WORD_SIZE)) {
            return false;
        }
        // Threadgroup memory moves vectors only of words.
        bool is_split = size < WORD_SIZE && first->operands[0]->type == IR_THREADGROUP_POINTER;
        if (member > run->members && is_repeat(member, member - 1)) {
            continue;
        }
        pieces += divide_rounding_up(member->end - member->start, is_split ? size : promised);
    }
    return count_pieces(run) < pieces;
}

static int compare_starts(const void *a, const void *b) {
    int64_t first = ((const struct member *)a)->start;
    int64_t second = ((const struct member *)b)->start;
    return (first > second) - (first < second);
}

// The longest run that begins with `members`.
static struct run find_run(const struct finder *finder, struct root root,
                           const struct member *members, uint32_t count) {
    struct run run = {root, members, 1, members->start, members->end, root_alignment(finder, root)};
    bool is_store = members->access->opcode == IR_STORE;
    bool has_exact_cover = true;
    bool has_overlap = false;
    for (; run.count < count; run.count++) {
        const struct member *next = &members[run.count];
        bool is_apart = next->start >= run.end;
        if (next->start > run.end + (is_store ? 0 : WIDEST_GAP) ||
            (is_apart && next->end - run.start > LONGEST_RUN)) {
            break;
        }
        has_exact_cover &= next->start == run.end;
        has_overlap |= !is_apart && !is_repeat(next, next - 1);
        run.end = MAXIMUM(run.end, next->end);
    }
    // Of two loads that share bytes, one may be inside its buffer while the other must give zeros.
    run.is_merged = !(has_overlap && finder->options->checks_bounds) &&
                    run.end - run.start <= LONGEST_RUN && is_worth_merging(&run, has_exact_cover);
    return run;
}

static void keep_batch(struct finder *finder, struct batch batch) {
    const struct batch *kept = arena_copy(&finder->kernel->scratch, &batch, sizeof batch);
    ARRAY_FOR_EACH(run, &batch.runs) {
        for (uint32_t i = 0; i < run->count; i++) {
            finder->batches[run->members[i].access->id] = kept;
        }
    }
    finder->has_batches = true;
}

// Makes a batch of one run, placed at its first load or its last store.
static void keep_alone(struct finder *finder, struct run run) {
    struct batch batch = {run.members->access};
    for (uint32_t i = 1; i < run.count; i++) {
        const struct ir_instruction *access = run.members[i].access;
        batch.place =
            (access->id > batch.place->id) == (access->opcode == IR_STORE) ? access : batch.place;
    }
    ARRAY_PUSH(&finder->kernel->scratch, &batch.runs, run);
    keep_batch(finder, batch);
}

static void add_to_loads(struct finder *finder, struct run run) {
    if (run.is_merged) {
        ARRAY_PUSH(&finder->kernel->scratch, &finder->loads.runs, run);
        return;
    }
    for (const struct member *member = run.members; member < run.members + run.count; member++) {
        if (member > run.members && is_repeat(member, member - 1) &&
            member->access->results->type == member[-1].access->results->type) {
            ARRAY_LAST(&finder->loads.runs).count++;
        } else {
            ARRAY_PUSH(&finder->kernel->scratch, &finder->loads.runs,
                       (struct run){run.root, member, 1, member->start, member->end});
        }
    }
}

static void close_group(struct finder *finder, uint32_t index) {
    struct group group = finder->open[index];
    finder->open_count--;
    memmove(&finder->open[index], &finder->open[index + 1],
            (finder->open_count - index) * sizeof group);
    qsort(group.members.items, group.members.count, sizeof *group.members.items, compare_starts);
    bool joins_loads = loads_from_buffer(group.members.items->access);
    if (joins_loads) {
        ARRAY_PUSH(&finder->kernel->scratch, &finder->loads.groups, group);
    }
    for (uint32_t i = 0; i < group.members.count;) {
        struct run run =
            find_run(finder, group.root, &group.members.items[i], group.members.count - i);
        if (joins_loads) {
            add_to_loads(finder, run);
        } else if (run.is_merged) {
            keep_alone(finder, run);
        }
        i += run.count;
    }
}

// Closes the groups of loads from buffers, or the others.
static void close_groups(struct finder *finder, bool of_loads) {
    for (uint32_t i = 0; i < finder->open_count;) {
        if (loads_from_buffer(finder->open[i].members.items->access) == of_loads) {
            close_group(finder, i);
        } else {
            i++;
        }
    }
}

// A batch pays if it merges something, or saves tests of bounds.
static void close_loads(struct finder *finder) {
    close_groups(finder, true);
    struct batch loads = finder->loads;
    bool pays = finder->options->checks_bounds && loads.runs.count >= loads.groups.count + 2;
    ARRAY_FOR_EACH(run, &loads.runs) {
        pays |= run->is_merged;
    }
    if (pays) {
        keep_batch(finder, loads);
    }
    finder->loads = (struct batch){0};
    finder->loaded_size = 0;
}

// With bounds checks, each access must still succeed or fail alone. A batch of loads has a second
// copy for that, which is worth its size only in a loop.
static bool can_join(struct finder *finder, const struct ir_instruction *access) {
    const struct spirv_options *options = finder->options;
    enum ir_type type =
        access->opcode == IR_LOAD ? access->results->type : access->operands[1]->type;
    if (access->operands[0]->type == IR_THREAD_POINTER || type > IR_F32) {
        return false;
    }
    if (is_in_buffer(access)) {
        return !options->checks_bounds || (access->opcode == IR_LOAD && ir_is_in_loop(access));
    }
    return options->aliases_threadgroup_memory &&
           (!options->checks_bounds || spirv_stays_inside(&finder->values, access));
}

static bool belongs_to(const struct group *group, struct root root, struct member member) {
    const struct member *first = group->members.items;
    return first->access->opcode == member.access->opcode &&
           memcmp(&group->root, &root, sizeof root) == 0 &&
           llabs(member.start - first->start) < WIDEST_GROUP;
}

// Closes the groups whose accesses cannot pass this one. Returns its own, if that is open.
static struct group *pass_groups(struct finder *finder, struct root root, struct member member,
                                 bool joins) {
    const struct ir_instruction *access = member.access;
    struct group *own = NULL;
    for (uint32_t i = 0; i < finder->open_count;) {
        const struct ir_instruction *other = finder->open[i].members.items->access;
        if (joins && belongs_to(&finder->open[i], root, member)) {
            own = &finder->open[i++];
        } else if (other->operands[0]->type == access->operands[0]->type &&
                   (other->opcode == IR_STORE || access->opcode == IR_STORE)) {
            close_group(finder, i);
        } else {
            i++;
        }
    }
    return own;
}

static void add_access(struct finder *finder, const struct ir_instruction *access) {
    struct member member = {access};
    struct root root = split_pointer(finder, access->operands[0], &member.start);
    bool joins = member.start == (int32_t)member.start && can_join(finder, access);
    member.start = joins ? member.start : 0;
    member.end = member.start + (int64_t)ir_accessed_count(access) * spirv_scalar_size(access);
    bool is_full = finder->open_count == MOST_OPEN_GROUPS;
    bool is_too_late = joins && finder->loads.place &&
                       (finder->ready_from[access->operands[0]->id] > finder->loads.place->id ||
                        finder->loaded_size >= LARGEST_BATCH);
    if (is_full || (is_in_buffer(access) && (access->opcode == IR_STORE || is_too_late))) {
        close_loads(finder);
    }
    if (is_full) {
        close_groups(finder, false);
    }
    struct group *own = pass_groups(finder, root, member, joins);
    if (!joins) {
        return;
    }
    if (!own) {
        own = &finder->open[finder->open_count++];
        *own = (struct group){root};
    }
    bool is_new = true;
    for (uint32_t i = 0; i < own->members.count && i < LARGEST_BATCH; i++) {
        is_new &= !is_repeat(&member, &own->members.items[i]);
    }
    ARRAY_PUSH(&finder->kernel->scratch, &own->members, member);
    if (is_new && loads_from_buffer(access)) {
        finder->loads.place = finder->loads.place ? finder->loads.place : access;
        finder->loaded_size += member.end - member.start;
    }
}

static uint32_t find_first_write(const struct ir_shader *kernel) {
    const struct ir_instruction *at = kernel->code->body->first;
    while (at && !(ir_opcode_is(at->opcode, IR_HAS_EFFECT) && at->opcode != IR_BARRIER &&
                   (at->opcode != IR_STORE || is_in_buffer(at)))) {
        at = ir_next_in_program(at);
    }
    while (at && ir_is_in_loop(at->region->owner)) {
        at = at->region->owner;
    }
    return at ? at->id : UINT32_MAX;
}

static void note_readiness(struct finder *finder, const struct ir_instruction *at) {
    uint32_t ready = ir_opcode_is(at->opcode, IR_PURE) ? 0 : at->id + 1;
    for (uint32_t i = 0; i < at->operand_count; i++) {
        ready = MAXIMUM(ready, at->operands[i] ? finder->ready_from[at->operands[i]->id] : 0);
    }
    for (uint32_t i = 0; i < at->result_count; i++) {
        finder->ready_from[at->results[i].id] = ready;
    }
}

// Until the kernel has written to a buffer, a load from one may move past barriers and shuffles.
static bool lets_loads_pass(const struct finder *finder, const struct ir_instruction *at) {
    bool is_barrier =
        at->opcode == IR_BARRIER && !(at->immediate.barrier.memory & IR_MEMORY_DEVICE);
    return (is_barrier || at->opcode == IR_SIMD_SHUFFLE) && at->id < finder->first_write;
}

// Constructs and terminators are not pure, so a batch stays in one region.
const struct batch **spirv_find_runs(struct ir_shader *kernel,
                                     const struct spirv_options *options) {
    struct finder finder = {
        .kernel = kernel,
        .options = options,
        .zero_bits = ir_find_zero_bits(&kernel->scratch, kernel, NULL),
        .values = spirv_begin_thread_values(kernel, options),
        .ready_from = IR_TABLE_BY_VALUE(kernel, uint32_t),
        .first_write = find_first_write(kernel),
        .batches = IR_TABLE_BY_INSTRUCTION(kernel, const struct batch *),
    };
    for (const struct ir_instruction *at = kernel->code->body->first; at;
         at = ir_next_in_program(at)) {
        note_readiness(&finder, at);
        if ((at->opcode == IR_LOAD || at->opcode == IR_STORE) &&
            !at->immediate.access.is_volatile) {
            add_access(&finder, at);
        } else if (!ir_opcode_is(at->opcode, IR_PURE)) {
            close_groups(&finder, false);
            if (!lets_loads_pass(&finder, at)) {
                close_loads(&finder);
            }
        }
    }
    return finder.has_batches ? finder.batches : NULL;
}
