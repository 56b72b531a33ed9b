// Tells the checker of device memory which command is running, and which accessor its next accesses
// belong to.
#include "cpu/validation/races/device.h"

#include "base/memory.h"
#include "cpu/lower/analysis/sharing.h"
#include <string.h>

struct cpu_device_checker *cpu_device_checker_create(void) {
    struct cpu_device_checker *checker = memory_allocate_aligned(64, sizeof *checker);
    return checker ? memset(checker, 0, sizeof *checker) : NULL;
}

void cpu_device_checker_destroy(struct cpu_device_checker *checker) {
    if (checker) {
        cpu_history_release(&checker->history);
        memory_free(checker);
    }
}

void cpu_device_checker_begin(struct cpu_device_checker *checker, struct cpu_execution *execution,
                              const struct backend_command *commands) {
    checker->commands = commands;
    checker->untracked = (struct cpu_memory_range){0};
    cpu_shader_workers_begin(&checker->reporter, 1, execution);
}

void cpu_device_checker_end(struct cpu_device_checker *checker) {
    if (checker->accessors.count) {
        cpu_history_clear(&checker->history);
    }
    arena_release(&checker->arena);
    memset(&checker->accessors, 0, sizeof checker->accessors);
    checker->clock = 0;
}

// ---- Accessors

struct addition {
    struct cpu_device_checker *checker;
    struct cpu_accessor accessor;
    uint64_t hand_over_count;
};

static void add_accessor(void *context) {
    struct addition *addition = context;
    struct cpu_device_checker *checker = addition->checker;
    struct cpu_accessor *accessor =
        arena_copy(&checker->arena, &addition->accessor, sizeof *accessor);
    accessor->command = checker->command;
    accessor->pass = checker->commands[checker->command].pass;
    if (addition->hand_over_count) {
        accessor->hand_overs = arena_allocate(&checker->arena, addition->hand_over_count,
                                              sizeof *accessor->hand_overs);
    }
    ARRAY_PUSH(&checker->arena, &checker->accessors, accessor);
    checker->accessor = checker->accessors.count - 1;
}

static bool guard(struct cpu_device_checker *checker, void (*work)(void *), void *context) {
    checker->reporter.is_out_of_memory |= !memory_guard(work, context);
    return !checker->reporter.is_out_of_memory;
}

bool cpu_device_checker_add_accessor(struct cpu_device_checker *checker,
                                     struct cpu_accessor accessor, uint64_t hand_over_count) {
    return guard(checker, add_accessor, &(struct addition){checker, accessor, hand_over_count});
}

static void make_room_for_draws(void *context) {
    struct cpu_device_checker *checker = context;
    const struct backend_render_pass *pass = checker->commands[checker->command].render;
    size_t draw_count = 0; // Empty draws have numbers too.
    for (uint32_t i = 0; i < pass->draw_count; i++) {
        draw_count = MAXIMUM(draw_count, (size_t)pass->draws[i].number + 1);
    }
    checker->draw_accessors =
        ARENA_ARRAY(&checker->arena, uint32_t, IR_RENDER_STAGE_COUNT * draw_count);
}

bool cpu_device_checker_enter_draw(struct cpu_device_checker *checker,
                                   const struct cpu_shader_worker *worker) {
    if (!checker->draw_accessors && !guard(checker, make_room_for_draws, checker)) {
        return false;
    }
    uint32_t *known = &checker->draw_accessors[worker->order];
    struct cpu_accessor accessor = {.shader = worker->shader,
                                    .draw = cpu_draw_of_order(worker->order)};
    // The draws of an indirect command buffer share a number.
    if (*known && checker->accessors.items[*known - 1]->shader != worker->shader) {
        *known = 0;
    }
    if (!*known && cpu_device_checker_add_accessor(checker, accessor, 0)) {
        *known = checker->accessor + 1;
    }
    checker->accessor = *known - 1;
    return *known != 0;
}

struct arrival {
    struct cpu_device_checker *checker;
    struct cpu_draw_threadgroup threadgroup;
};

static void add_threadgroup(void *context) {
    struct arrival *arrival = context;
    struct arena *arena = &arrival->checker->arena;
    struct cpu_accessor *accessor = arrival->checker->accessors.items[arrival->checker->accessor];
    struct cpu_thread_block *threads = &arrival->threadgroup.threads;
    uint32_t count = accessor->draw_threadgroups.count;
    if (count == 0) {
        accessor->may_hand_over = cpu_find_sharing(arena, accessor->shader).may_hand_over;
        accessor->places =
            threads->places ? arena_copy(arena, threads->places,
                                         PW_MAX_THREADS_PER_THREADGROUP * sizeof *threads->places)
                            : NULL;
    } else if (!accessor->draw_threadgroups.items[count - 1].has_touches) {
        accessor->draw_threadgroups.count--;
    }
    threads->places = accessor->places;
    ARRAY_PUSH(arena, &accessor->draw_threadgroups, arrival->threadgroup);
}

const struct cpu_accessor *
cpu_device_checker_enter_threadgroup(struct cpu_device_checker *checker,
                                     const struct cpu_shader_worker *worker,
                                     const struct cpu_draw_threadgroup *threadgroup) {
    return cpu_device_checker_enter_draw(checker, worker) &&
                   guard(checker, add_threadgroup, &(struct arrival){checker, *threadgroup})
               ? checker->accessors.items[checker->accessor]
               : NULL;
}

// ---- Commands

struct fixed_accesses {
    struct cpu_device_checker *checker;
    const char *what; // That of the current accessor.
};

static void check_fixed_access(void *context, const struct cpu_fixed_access *access) {
    struct fixed_accesses *accesses = context;
    struct cpu_device_checker *checker = accesses->checker;
    if (!access->is_write && !cpu_is_contested(checker->hazards, access->range)) {
        return;
    }
    if (accesses->what == access->what ||
        cpu_device_checker_add_accessor(checker, (struct cpu_accessor){.what = access->what}, 0)) {
        accesses->what = access->what;
        cpu_device_checker_check_range(checker, access->range, access->is_write);
    }
}

void cpu_device_checker_begin_command(struct cpu_device_checker *checker, uint32_t index,
                                      const struct cpu_command_hazards *hazards) {
    if (!hazards->needs_history) {
        cpu_device_checker_end(checker);
    }
    checker->command = index;
    checker->hazards = hazards;
    checker->draw_accessors = NULL;
    checker->next_threadgroup = 0;
    checker->is_abandoned = false;
    if (hazards->has_conflicts) {
        cpu_visit_fixed_accesses(&checker->commands[index], check_fixed_access,
                                 &(struct fixed_accesses){checker});
    }
}

bool cpu_device_checker_end_command(struct cpu_device_checker *checker) {
    return cpu_findings_deliver(&checker->reporter, 1);
}
