// Collects findings and printed lines while shaders run, and delivers them afterwards.
#include "cpu/validation/findings.h"

#include "base/memory.h"
#include "cpu/validation/counts.h"
#include "cpu/validation/lines.h"
#include "cpu/validation/races/races.h"
#include <stdlib.h>
#include <string.h>

struct cpu_findings {
    struct arena arena;
    struct map by_place;
    struct map instructions; // By shader and id.
    struct cpu_lines log;
    struct cpu_lines trace;
    struct cpu_counts counts;
    struct arena line_arena; // Emptied after each instruction that prints.
};

static bool make_findings(struct cpu_shader_worker *worker) {
    if (!worker->findings) {
        worker->findings = memory_allocate(1, sizeof *worker->findings);
    }
    return worker->findings != NULL;
}

// Runs `work` with the worker's findings in place, and notes it if memory runs out.
static void with_findings(struct cpu_shader_worker *worker, void (*work)(void *), void *context) {
    if (!make_findings(worker) || !memory_guard(work, context)) {
        worker->is_out_of_memory = true;
    }
}

// ---- Findings

static struct cpu_thread thread_in_lane(const struct cpu_shader_worker *worker, uint32_t lane) {
    struct cpu_thread thread = {
        worker->order,
        {worker->position[0][lane], worker->position[1][lane], worker->position[2][lane]},
    };
    // A validated kernel does not update `position`, since the race checker knows where its threads
    // are.
    if (worker->races && ir_has_threadgroups(worker->shader)) {
        cpu_races_locate_lane(worker->races, lane, thread.position);
    }
    return thread;
}

struct cpu_finding cpu_finding_for(const struct cpu_shader_worker *worker, enum cpu_rule rule,
                                   uint32_t source_id, uint32_t lanes, uint32_t *first_lane) {
    struct cpu_finding finding = {
        .rule = rule,
        .source_id = source_id,
        .shader = worker->shader,
        .origin = CPU_UNKNOWN_SOURCE,
        .other_source_id = CPU_UNKNOWN_SOURCE,
    };
    memcpy(finding.calls, worker->calls, sizeof finding.calls);
    CPU_FOR_EACH_LANE(lane, lanes) {
        struct cpu_thread thread = thread_in_lane(worker, lane);
        if (finding.count++ == 0 || cpu_compare_threads(&thread, &finding.thread) < 0) {
            finding.thread = thread;
            *first_lane = lane;
        }
    }
    return finding;
}

struct addition {
    struct cpu_shader_worker *worker;
    const struct cpu_finding *finding;
};

static void merge_finding(void *context) {
    const struct addition *addition = context;
    const struct cpu_finding *finding = addition->finding;
    struct cpu_findings *findings = addition->worker->findings;
    uint64_t place[] = {(uintptr_t)finding->shader, finding->source_id, finding->rule};
    struct map_entry *entry =
        map_insert(&findings->arena, &findings->by_place, place, sizeof place);
    struct cpu_finding *known = entry->value;
    if (!known) {
        entry->value = arena_copy(&findings->arena, finding, sizeof *finding);
        return;
    }
    uint64_t count = known->count + finding->count;
    if (cpu_compare_threads(&finding->thread, &known->thread) < 0) {
        *known = *finding;
    }
    known->count = count;
}

void cpu_add_finding(struct cpu_shader_worker *worker, const struct cpu_finding *finding) {
    with_findings(worker, merge_finding, &(struct addition){worker, finding});
}

// ---- Printed lines

struct printing {
    struct cpu_shader_worker *worker;
    uint32_t source_id;
    uint32_t lanes;
};

static const struct ir_instruction *printing_instruction(const struct printing *printing) {
    struct cpu_findings *findings = printing->worker->findings;
    uint64_t place[] = {(uintptr_t)printing->worker->shader, printing->source_id};
    struct map_entry *entry =
        map_insert(&findings->arena, &findings->instructions, place, sizeof place);
    if (!entry->value) {
        entry->value = (void *)cpu_instruction_at(printing->worker->shader, printing->source_id);
    }
    return entry->value;
}

static void print_lines(void *context) {
    const struct printing *printing = context;
    struct cpu_shader_worker *worker = printing->worker;
    struct cpu_findings *findings = worker->findings;
    const struct ir_instruction *at = printing_instruction(printing);
    struct cpu_lines *printed = at->opcode == IR_LOG ? &findings->log : &findings->trace;
    CPU_FOR_EACH_LANE(lane, printing->lanes) {
        struct cpu_thread thread = thread_in_lane(worker, lane);
        if (!cpu_has_room_for_line(printed, &thread)) {
            continue;
        }
        int64_t operands[CPU_MAX_PRINTED_VALUES];
        for (uint32_t i = 0; i < MINIMUM(at->operand_count, CPU_MAX_PRINTED_VALUES); i++) {
            operands[i] = worker->scratch.values[i].wide[lane];
        }
        struct text text = {.arena = &findings->line_arena};
        if (at->opcode == IR_LOG) {
            cpu_write_log_line(&text, at, operands);
        } else {
            cpu_write_trace_line(&text, worker->shader, &thread, at, operands);
        }
        cpu_keep_line(printed, thread, text_string(&text), text.length);
    }
    arena_release(&findings->line_arena);
}

void cpu_print_lanes(struct cpu_shader_worker *worker, uint32_t source_id, uint32_t lanes,
                     uint64_t detail) {
    if (detail != IR_COUNTER) {
        with_findings(worker, print_lines, &(struct printing){worker, source_id, lanes});
    } else if (!make_findings(worker) ||
               !cpu_counts_add(&worker->findings->counts, worker, source_id, lanes)) {
        worker->is_out_of_memory = true;
    }
}

// ---- Delivery

struct delivery {
    struct cpu_shader_worker *workers;
    uint32_t count;
    struct arena arena;
};

// The execution merges the findings of one place, and keeps the message of the first.
static int compare_findings(const void *left, const void *right) {
    const struct cpu_finding *a = left;
    const struct cpu_finding *b = right;
    int order = cpu_compare_numbers(a->thread.order, b->thread.order);
    order = order ? order : cpu_compare_numbers(a->source_id, b->source_id);
    order = order ? order : cpu_compare_numbers(a->rule, b->rule);
    return order ? order : cpu_compare_threads(&a->thread, &b->thread);
}

static void deliver_reports(struct delivery *delivery) {
    ARRAY(struct cpu_finding) all = {0};
    for (uint32_t i = 0; i < delivery->count; i++) {
        const struct cpu_findings *findings = delivery->workers[i].findings;
        for (uint32_t slot = 0; findings && slot < findings->by_place.capacity; slot++) {
            const struct cpu_finding *finding = findings->by_place.entries[slot].value;
            if (finding) {
                ARRAY_PUSH(&delivery->arena, &all, *finding);
            }
        }
    }
    if (all.count) {
        qsort(all.items, all.count, sizeof *all.items, compare_findings);
    }
    ARRAY_FOR_EACH(finding, &all) {
        pw_shader_report report = cpu_write_report(&delivery->arena, finding);
        backend_add_report(delivery->workers->execution->shared, &report);
    }
}

static void deliver_lines(struct delivery *delivery, bool is_trace) {
    struct cpu_line_list all = {0};
    for (uint32_t i = 0; i < delivery->count; i++) {
        struct cpu_findings *findings = delivery->workers[i].findings;
        if (findings) {
            ARRAY_FOR_EACH(line, &(is_trace ? &findings->trace : &findings->log)->list) {
                ARRAY_PUSH(&delivery->arena, &all, *line);
            }
        }
    }
    cpu_sort_lines(&all);
    ARRAY_FOR_EACH(line, &all) {
        (is_trace ? backend_add_trace : backend_add_log)(delivery->workers->execution->shared,
                                                         line->text, line->length);
    }
}

static void deliver_counts(struct delivery *delivery) {
    cpu_code_sites all = {0};
    for (uint32_t i = 0; i < delivery->count; i++) {
        if (delivery->workers[i].findings) {
            cpu_counts_list(&delivery->arena, &delivery->workers[i].findings->counts, &all);
        }
    }
    cpu_deliver_code_sites(delivery->workers->execution->shared, &all);
}

static void deliver(void *context) {
    deliver_counts(context);
    deliver_reports(context);
    deliver_lines(context, false);
    deliver_lines(context, true);
}

static void release(struct cpu_findings *findings) {
    cpu_release_lines(&findings->log);
    cpu_release_lines(&findings->trace);
    arena_release(&findings->counts.arena);
    arena_release(&findings->line_arena);
    arena_release(&findings->arena);
    memory_free(findings);
}

void cpu_findings_discard(struct cpu_shader_worker *worker) {
    if (worker->findings) {
        release(worker->findings);
        worker->findings = NULL;
    }
}

struct merging {
    struct cpu_shader_worker *worker;
    const struct cpu_findings *later;
};

static void merge_lines(struct cpu_lines *lines, const struct cpu_lines *later) {
    ARRAY_FOR_EACH(line, &later->list) {
        if (cpu_has_room_for_line(lines, &line->thread)) {
            cpu_keep_line(lines, line->thread, line->text, line->length);
        }
    }
}

static void merge_findings(void *context) {
    const struct merging *merging = context;
    const struct cpu_findings *later = merging->later;
    for (uint32_t slot = 0; slot < later->by_place.capacity; slot++) {
        const struct cpu_finding *finding = later->by_place.entries[slot].value;
        if (finding) {
            merge_finding(&(struct addition){merging->worker, finding});
        }
    }
    merge_lines(&merging->worker->findings->log, &later->log);
    merge_lines(&merging->worker->findings->trace, &later->trace);
}

void cpu_findings_restore(struct cpu_shader_worker *worker, struct cpu_findings *earlier) {
    struct cpu_findings *later = worker->findings;
    worker->findings = earlier ? earlier : later;
    if (earlier && later) {
        with_findings(worker, merge_findings, &(struct merging){worker, later});
        release(later);
    }
}

bool cpu_findings_deliver(struct cpu_shader_worker *workers, uint32_t count) {
    bool has_findings = false;
    bool is_complete = true;
    for (uint32_t i = 0; i < count; i++) {
        has_findings |= workers[i].findings != NULL;
        is_complete &= !workers[i].is_out_of_memory;
    }
    struct delivery delivery = {workers, count};
    if (has_findings && is_complete) {
        is_complete = memory_guard(deliver, &delivery);
    }
    arena_release(&delivery.arena);
    for (uint32_t i = 0; i < count; i++) {
        cpu_findings_discard(&workers[i]);
    }
    return is_complete;
}
