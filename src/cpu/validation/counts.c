// Counts runs, branches and memory traffic, by the model that docs/debugging.md describes.
#include "cpu/validation/counts.h"

#include "base/memory.h"
#include "ir/analysis/accesses.h"
#include <stdlib.h>
#include <string.h>

enum {
    SECTOR_SIZE = 32, // Bytes of a buffer that are fetched together.
    BANK_COUNT = 32,
    BANK_WIDTH = 4, // Bytes.
};

struct counter {
    const struct ir_instruction *at; // A COUNTER, or an access.
    pw_code_counts counts;
};

struct cpu_shader_counts {
    const struct ir_shader *shader;
    struct counter counters[]; // By instruction id.
};

// The bytes that the lanes of one access touch.
struct footprint {
    uint64_t starts[IR_LANE_COUNT]; // In ascending order.
    uint32_t count;
    uint32_t length; // In each lane.
};

static void add_start(struct footprint *footprint, uint64_t start) {
    uint32_t at = footprint->count++;
    for (; at > 0 && footprint->starts[at - 1] > start; at--) {
        footprint->starts[at] = footprint->starts[at - 1];
    }
    footprint->starts[at] = start;
}

// How many different aligned blocks of `size` bytes are touched. If `banks` is given, each block is
// also counted in its bank.
static uint32_t count_blocks(const struct footprint *footprint, uint32_t size,
                             uint32_t banks[BANK_COUNT]) {
    uint32_t count = 0;
    uint64_t next = 0;
    for (uint32_t i = 0; i < footprint->count; i++) {
        uint64_t start = MINIMUM(footprint->starts[i], UINT64_MAX - footprint->length);
        uint64_t first = MAXIMUM(next, start / size);
        next = (start + footprint->length - 1) / size + 1;
        count += (uint32_t)(next - first);
        for (uint64_t block = first; banks && block < next; block++) {
            banks[block % BANK_COUNT]++;
        }
    }
    return count;
}

// A run of consecutive bytes may start anywhere in a sector.
static bool is_uncoalesced(const struct footprint *footprint) {
    uint32_t bytes = count_blocks(footprint, 1, NULL);
    return count_blocks(footprint, SECTOR_SIZE, NULL) >
           divide_rounding_up(bytes - 1, SECTOR_SIZE) + 1;
}

// The cycles that the busiest bank takes, beyond those that so many words need at best.
static uint64_t count_bank_conflicts(const struct footprint *footprint) {
    uint32_t banks[BANK_COUNT] = {0};
    uint32_t words = count_blocks(footprint, BANK_WIDTH, banks);
    uint32_t busiest = 0;
    for (uint32_t bank = 0; bank < BANK_COUNT; bank++) {
        busiest = MAXIMUM(busiest, banks[bank]);
    }
    return busiest - divide_rounding_up(words, BANK_COUNT);
}

static void count_memory(struct counter *counter, const int64_t *addresses, uint32_t lanes) {
    struct ir_accessed accessed = ir_accessed_by(counter->at);
    struct footprint footprint = {.length = ir_accessed_size(counter->at)};
    CPU_FOR_EACH_LANE(lane, lanes) {
        add_start(&footprint, (uint64_t)addresses[lane]);
    }
    bool is_atomic = accessed.opcode == IR_ATOMIC;
    bool reads = is_atomic ? accessed.operation != IR_OPERATION_STORE : accessed.opcode == IR_LOAD;
    bool writes = is_atomic ? accessed.operation != IR_OPERATION_LOAD : accessed.opcode == IR_STORE;
    uint64_t bytes = (uint64_t)footprint.count * footprint.length;
    pw_code_counts *counts = &counter->counts;
    if (counter->at->operands[0]->type == IR_THREADGROUP_POINTER) {
        counts->threadgroup_bytes_read += reads * bytes;
        counts->threadgroup_bytes_written += writes * bytes;
        counts->bank_conflicts += count_bank_conflicts(&footprint);
    } else {
        counts->buffer_bytes_read += reads * bytes;
        counts->buffer_bytes_written += writes * bytes;
        counts->uncoalesced_accesses += is_uncoalesced(&footprint);
    }
}

static void count_branch(pw_code_counts *counts, const int64_t *conditions, uint32_t lanes) {
    uint32_t taken = 0;
    CPU_FOR_EACH_LANE(lane, lanes) {
        taken |= (uint32_t)(conditions[lane] != 0) << lane;
    }
    counts->taken += (uint32_t)__builtin_popcount(taken);
    counts->divergent += taken != 0 && taken != lanes;
}

struct selection {
    struct cpu_counts *counts;
    const struct ir_shader *shader;
};

static void select_shader(void *context) {
    const struct selection *selection = context;
    struct cpu_counts *counts = selection->counts;
    const struct ir_code *code = selection->shader->code;
    struct cpu_shader_counts *table = map_get_pointer(&counts->by_shader, selection->shader);
    if (!table) {
        table = arena_allocate(&counts->arena, 1,
                               sizeof *table + code->instruction_count * sizeof *table->counters);
        table->shader = selection->shader;
        for (const struct ir_instruction *at = code->body->first; at; at = ir_next_in_program(at)) {
            table->counters[at->id].at = at;
        }
        ARRAY_PUSH(&counts->arena, &counts->shaders, table);
        map_set_pointer(&counts->arena, &counts->by_shader, selection->shader, table);
    }
    counts->latest = table;
}

bool cpu_counts_add(struct cpu_counts *counts, const struct cpu_shader_worker *worker,
                    uint32_t source_id, uint32_t lanes) {
    if ((!counts->latest || counts->latest->shader != worker->shader) &&
        !memory_guard(select_shader, &(struct selection){counts, worker->shader})) {
        return false;
    }
    struct counter *counter = &counts->latest->counters[source_id];
    const int64_t *operands = worker->scratch.values[0].wide;
    uint32_t threads = (uint32_t)__builtin_popcount(lanes);
    counter->counts.runs += threads;
    counter->counts.simdgroup_runs++;
    if (ir_takes_texture(counter->at->opcode)) {
        counter->counts.texture_accesses += threads;
    } else if (counter->at->opcode != IR_COUNTER) {
        count_memory(counter, operands, lanes);
    } else if (counter->at->immediate.site.kind == PW_CODE_KIND_BRANCH) {
        count_branch(&counter->counts, operands, lanes);
    }
    return true;
}

void cpu_counts_list(struct arena *arena, const struct cpu_counts *counts, cpu_code_sites *sites) {
    ARRAY_FOR_EACH(table, &counts->shaders) {
        for (uint32_t id = 0; id < (*table)->shader->code->instruction_count; id++) {
            const struct counter *counter = &(*table)->counters[id];
            const struct ir_position *position =
                counter->counts.runs ? ir_user_position(counter->at->position) : NULL;
            if (!position) {
                continue;
            }
            pw_code_site site = {PW_CODE_KIND_ACCESS,
                                 position->file,
                                 position->line,
                                 position->column,
                                 .function = position->function,
                                 .counts = counter->counts};
            if (counter->at->opcode == IR_COUNTER) {
                site.kind = counter->at->immediate.site.kind;
                site.discriminator = counter->at->immediate.site.discriminator;
            }
            ARRAY_PUSH(arena, sites, site);
        }
    }
}

void cpu_deliver_code_sites(struct backend_execution *execution, cpu_code_sites *sites) {
    if (sites->count > 0) {
        qsort(sites->items, sites->count, sizeof *sites->items, code_sites_compare);
    }
    ARRAY_FOR_EACH(site, sites) {
        backend_add_site(execution, site);
    }
}
