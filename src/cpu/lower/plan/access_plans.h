// How compiled code carries out each access: what "plan-accesses" decides and the emitter obeys.
//
// An access has up to two fast paths, each behind one scalar test, and a method that is right for
// any addresses. All of them stay inside the object that the pointer came from.
#pragma once

#include "cpu/runtime/routines.h"
#include "ir/analysis/lanes.h"

struct cpu_read_pattern;

enum {
    CPU_MAX_RUNS = 8,
    CPU_MAX_RUN_ELEMENTS = 256, // In all runs together.
    CPU_MAX_PATHS = 2,
    CPU_MAX_LOAD_HISTORIES = 16,
    CPU_CACHE_LINE = 64,
};

// Lanes whose bytes lie close together, so that one vector can hold them all.
struct cpu_run {
    int first_lane; // The lane with the lowest address in the run's class.
    int64_t offset; // From that lane's address.
    uint32_t element_count;
};

struct cpu_runs {
    struct cpu_run runs[CPU_MAX_RUNS];
    uint32_t count;
    uint32_t vector_length;          // A power of two that holds the longest run.
    uint8_t run_of[IR_LANE_COUNT];   // For each lane.
    uint16_t element[IR_LANE_COUNT]; // Where its first value is in its run.
};

// A GPU hides the wait for memory behind other threadgroups. Here a load prefetches for the next
// threadgroup, assuming the same stride as from the last one. The members are offsets in the load's
// buffer.
struct cpu_load_history {
    int64_t latest;
    int64_t in_previous_threadgroup;
};

struct cpu_access_path {
    // How the lanes' addresses lie. NULL if each lane has an address of its own, and only the lanes
    // that are on are tested.
    const struct ir_lane_pattern *pattern;
    uint8_t first_lane[IR_MAX_LANE_CLASSES]; // Of each class: the one with the lowest address,
    uint8_t last_lane[IR_MAX_LANE_CLASSES];  // and the one with the highest.
    uint64_t extent; // How many bytes it touches, from a first lane's address.
    // One vector access for each run, and shuffles. If NULL, one access for each lane, transposed.
    const struct cpu_runs *runs;
    // With no pattern: the index is this uniform value XOR one that counts the lanes up from a
    // multiple of their number, as in a sorting network. The lanes then permute one block of
    // memory.
    const struct ir_value *flipped_bits;
    bool loads_whole_vectors; // Past the end of a run.
    bool is_masked;           // A store of runs uses the processor's masked store.
    bool needs_all_lanes;     // A store that cannot leave any lane out.
    // Lanes that are off may be outside the object: threadgroup memory is padded for that.
    bool tests_running_lanes;
    bool prefetches;  // What the next iteration of the loop will need, if it takes the same step.
    uint32_t history; // Its `struct cpu_load_history`, counted from 1, or 0.
};

// How many bytes a lane lies past the first of its class, on a path with a pattern.
static inline int64_t cpu_distance_in_class(const struct cpu_access_path *path, uint32_t lane) {
    const struct ir_lane_pattern *pattern = path->pattern;
    return (int64_t)((uint64_t)pattern->offset[lane] -
                     pattern->offset[path->first_lane[pattern->class_of[lane]]]);
}

enum cpu_access_method {
    CPU_ACCESS_LOCAL,   // Rows of thread memory.
    CPU_ACCESS_SCALAR,  // All lanes have one address.
    CPU_ACCESS_ELEMENT, // The same, for a load whose one index is compared with a count.
    CPU_ACCESS_GATHER,  // The processor's gather or scatter.
    // A plain access for every lane. Lanes that must have no effect use a dummy address.
    CPU_ACCESS_EACH_LANE,
    CPU_ACCESS_LANE_LOOP, // A loop over the lanes that are on.
    CPU_ACCESS_ROUTINE,   // A call.
    CPU_ACCESS_METHOD_COUNT,
};

// A test that a span's index is at least `below` and `above` from the ends of its type, so that it
// does not wrap within the span.
struct cpu_index_test {
    bool is_needed;
    bool takes_first_lane; // Only the first lane's index is tested.
    uint32_t below;
    uint32_t above;
};

struct cpu_access_plan {
    const struct cpu_span *span; // NULL unless accesses were merged.
    uint32_t length;             // Bytes, for one lane.
    uint32_t piece_size;   // In thread memory: this many bytes of a value are sure to share a word.
    uint32_t row_prefetch; // If not 0, each lane prefetches this many bytes past what it loads.
    bool is_in_loop;
    bool is_matrix;         // A load for a product, which wants the elements in the order of rows.
    bool is_always_inside;  // This holds in the lanes that are off too.
    bool has_small_offsets; // What differs between lanes fits in 31 bits.
    // These three are for a CHECK_RACE of a read of threadgroup memory. If it has a pattern,
    // compiled code logs it without a call.
    bool has_no_writer; // Nothing writes its variable between the same barriers.
    bool is_merged;     // The `read_pattern` of an earlier check covers it.
    const struct cpu_read_pattern *read_pattern;
    uint8_t record_flags; // For a CHECK_RACE of threadgroup memory: enum cpu_record_flags.
    struct cpu_index_test index_test;
    struct cpu_access_path paths[CPU_MAX_PATHS];
    uint32_t path_count;
    enum cpu_access_method method;
};
