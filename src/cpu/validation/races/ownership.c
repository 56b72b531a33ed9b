// Proves, before a dispatch runs, that each byte that it writes belongs to one thread. Most kernels
// are like that, and their buffers then need neither a log nor shadow memory.
//
// It is a compiler's dependence test. Two accesses with the same factors overlap if some
// differences of their variables, times those factors, add up to the distance between them. When
// they are tried from the largest factor down, each difference has only a few values that the rest
// could make up for.
#include "cpu/validation/races/footprints.h"

#include "base/memory.h"
#include "cpu/lower/analysis/sharing.h"
#include <string.h>

enum {
    // A proof is tried only where it costs less than the checks that it saves.
    FEWEST_THREADS = 256,
    INSTRUCTIONS_PER_THREAD = 4,
    MOST_STEPS = 1 << 16,
    MOST_TERMS = 7 + 2 * CPU_DEEPEST_COUNTED_LOOP,
};

// `factor` times any number in `range`.
struct term {
    int64_t factor; // Positive.
    struct cpu_interval range;
    bool is_position;          // If the number is not 0, the threads differ.
    struct cpu_interval later; // What the terms after it can add up to.
};

struct equation {
    struct term terms[MOST_TERMS]; // By falling factor.
    uint32_t count;
    bool has_free_position;      // Threads can differ in a position that no address depends on.
    struct cpu_interval overlap; // The sums at which the accesses share a byte.
};

struct proof {
    struct arena arena;
    struct cpu_grid grid;
    const struct cpu_command_hazards *hazards;
    struct cpu_split split;
    int64_t steps_left;
    uint32_t shared_buffers;
};

static struct cpu_interval negated(struct cpu_interval range) {
    return (struct cpu_interval){-range.high, -range.low};
}

static struct cpu_interval sum_of(struct cpu_interval a, struct cpu_interval b) {
    return (struct cpu_interval){a.low + b.low, a.high + b.high};
}

static void add_term(struct equation *equation, int64_t factor, struct cpu_interval range,
                     bool is_position) {
    if (!factor || (!range.low && !range.high)) {
        equation->has_free_position |= is_position && (range.low || range.high);
        return;
    }
    struct term term = {factor < 0 ? -factor : factor, factor < 0 ? negated(range) : range,
                        is_position};
    struct term *at = equation->terms;
    for (; at < equation->terms + equation->count && at->factor >= term.factor; at++) {
        if (at->factor == term.factor && !at->is_position && !is_position) {
            at->range = sum_of(at->range, term.range);
            return;
        }
    }
    memmove(at + 1, at, (equation->terms + equation->count++ - at) * sizeof *at);
    *at = term;
}

static void add_difference(struct equation *equation, int64_t factor, const struct cpu_footprint *a,
                           const struct cpu_footprint *b, uint32_t variable) {
    add_term(equation, factor, sum_of(a->variables[variable], negated(b->variables[variable])),
             true);
}

static bool uses_split(const struct cpu_footprint *footprint) {
    return footprint->address.factors[CPU_QUOTIENT] || footprint->address.factors[CPU_REMAINDER];
}

static void add_position(const struct proof *proof, struct equation *equation, int64_t factor,
                         const struct cpu_footprint *a, const struct cpu_footprint *b,
                         uint32_t variable) {
    if (variable == proof->split.variable && uses_split(a)) {
        const int64_t *factors = a->address.factors;
        add_difference(equation, factors[CPU_QUOTIENT] + factor * proof->split.divisor, a, b,
                       CPU_QUOTIENT);
        add_difference(equation, factors[CPU_REMAINDER] + factor, a, b, CPU_REMAINDER);
    } else {
        add_difference(equation, factor, a, b, variable);
    }
}

// Whether it needs a thread's position along the axis as a threadgroup and a place in that.
static bool uses_threadgroups(const struct proof *proof, const struct cpu_footprint *footprint,
                              int axis) {
    return footprint->address.factors[CPU_POSITION_IN_THREADGROUP + axis] ||
           footprint->address.factors[CPU_THREADGROUP_POSITION + axis] ||
           (axis == 0 && uses_split(footprint) &&
            proof->split.variable == CPU_POSITION_IN_THREADGROUP);
}

// For the address of `a` less that of `b`, whose positions have the same factors.
static void write_equation(const struct proof *proof, const struct cpu_footprint *a,
                           const struct cpu_footprint *b, struct equation *equation) {
    for (int axis = 0; axis < 3; axis++) {
        int64_t in_grid = a->address.factors[CPU_POSITION_IN_GRID + axis];
        int64_t in_group = a->address.factors[CPU_POSITION_IN_THREADGROUP + axis];
        int64_t of_group = a->address.factors[CPU_THREADGROUP_POSITION + axis];
        if (uses_threadgroups(proof, a, axis)) {
            int64_t size = proof->grid.dispatch->threads_per_threadgroup[axis];
            add_position(proof, equation, in_group + in_grid, a, b,
                         CPU_POSITION_IN_THREADGROUP + axis);
            add_position(proof, equation, of_group + in_grid * size, a, b,
                         CPU_THREADGROUP_POSITION + axis);
        } else {
            add_position(proof, equation, in_grid, a, b, CPU_POSITION_IN_GRID + axis);
        }
    }
    for (int iteration = CPU_LOOP_ITERATION; iteration < CPU_AFFINE_VARIABLES; iteration++) {
        if (a->address.factors[iteration]) {
            add_term(equation, a->address.factors[iteration], a->variables[iteration], false);
        }
        if (b->address.factors[iteration]) {
            add_term(equation, -b->address.factors[iteration], b->variables[iteration], false);
        }
    }
    struct cpu_interval later = {0};
    for (struct term *term = equation->terms + equation->count; term > equation->terms;) {
        term--;
        term->later = later;
        later.low += term->factor * term->range.low;
        later.high += term->factor * term->range.high;
    }
    equation->overlap = (struct cpu_interval){1 - (int64_t)a->length, (int64_t)b->length - 1};
}

static int64_t divide_rounding_down(int64_t dividend, int64_t divisor) {
    return dividend / divisor - (dividend % divisor < 0);
}

// Whether the terms from `index` on can bring `sum` to an overlap of two threads. If it runs out of
// steps, it assumes that they can.
static bool may_solve(struct proof *proof, const struct equation *equation, uint32_t index,
                      int64_t sum, bool threads_differ) {
    if (index == equation->count) {
        return threads_differ && sum >= equation->overlap.low && sum <= equation->overlap.high;
    }
    const struct term *term = &equation->terms[index];
    int64_t least =
        -divide_rounding_down(sum + term->later.high - equation->overlap.low, term->factor);
    int64_t most =
        divide_rounding_down(equation->overlap.high - sum - term->later.low, term->factor);
    for (int64_t n = MAXIMUM(least, term->range.low); n <= MINIMUM(most, term->range.high); n++) {
        if (--proof->steps_left < 0 || may_solve(proof, equation, index + 1, sum + n * term->factor,
                                                 threads_differ || (term->is_position && n))) {
            return true;
        }
    }
    return false;
}

static bool may_race(struct proof *proof, const struct cpu_footprint *a,
                     const struct cpu_footprint *b) {
    if (!(a->is_write || b->is_write) || !cpu_ranges_overlap(a->range, b->range)) {
        return false;
    }
    bool splits_twice = uses_split(a) && proof->split.variable == CPU_POSITION_IN_GRID &&
                        uses_threadgroups(proof, a, 0);
    if (!a->is_affine || !b->is_affine || splits_twice ||
        memcmp(a->address.factors, b->address.factors, sizeof(int64_t[CPU_LOOP_ITERATION])) != 0) {
        return true;
    }
    struct equation equation = {0};
    write_equation(proof, a, b, &equation);
    return may_solve(proof, &equation, 0, a->address.constant - b->address.constant,
                     equation.has_free_position);
}

static void find_shared_buffers(void *context) {
    struct proof *proof = context;
    struct cpu_footprints found = {0};
    if (!cpu_find_footprints(&proof->arena, proof->grid, proof->hazards, &found)) {
        return;
    }
    proof->split = found.split;
    uint32_t shared = 0;
    ARRAY_FOR_EACH(a, &found.list) {
        for (const struct cpu_footprint *b = found.list.items; b <= a; b++) {
            uint32_t both = 1U << a->buffer | 1U << b->buffer;
            if (--proof->steps_left < 0) {
                return;
            }
            shared |= (both & ~shared) && may_race(proof, a, b) ? both : 0;
        }
    }
    proof->shared_buffers = shared;
}

void cpu_unwatch_owned_buffers(struct cpu_grid grid, struct cpu_command_hazards *hazards) {
    uint64_t threads = (uint64_t)grid.threads[0] * grid.threads[1] * grid.threads[2];
    uint32_t size = grid.dispatch->pipeline->kernel->code->instruction_count;
    if (!hazards->watched_buffers || (hazards->watched_buffers & CPU_UNKNOWN_BUFFER) ||
        hazards->has_conflicts || hazards->watches_textures ||
        threads < MAXIMUM(FEWEST_THREADS, size / INSTRUCTIONS_PER_THREAD)) {
        return;
    }
    struct proof proof = {.grid = grid,
                          .hazards = hazards,
                          .steps_left = (int64_t)MINIMUM(threads, MOST_STEPS),
                          .shared_buffers = hazards->watched_buffers};
    if (memory_guard(find_shared_buffers, &proof)) {
        hazards->watched_buffers = proof.shared_buffers;
        hazards->is_watched = proof.shared_buffers != 0;
    }
    arena_release(&proof.arena);
}
