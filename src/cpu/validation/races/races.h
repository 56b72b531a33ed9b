// Logs what a worker's shaders do to the memory that threads share, and hands the logs to the
// checkers when it is time.
#pragma once

#include "cpu/runtime/worker.h"
#include "cpu/validation/races/log.h"

// A `struct cpu_races` starts with this, where compiled code finds it.
struct cpu_race_logs {
    struct cpu_log threadgroup;
    struct cpu_log digests; // Of its writes: a word for each lane.
    // By SIMD-group, for each of the two logs: its lanes have run a SIMD-group function since its
    // last record.
    bool have_lanes_met[CPU_MAX_SIMDGROUPS][2];
    uint32_t simdgroup; // The one that is running.
};

// How a dispatch runs.
struct cpu_race_setting {
    uint32_t threadgroup_bytes;
    bool runs_alone;    // No other worker runs meanwhile.
    bool takes_turns;   // Threadgroups interleave, and so do SIMD-groups between barriers.
    bool may_hand_over; // Atomics may order its accesses. It then runs alone.
    // For a tile, object or mesh function: the render pass's own, if it has one. The function then
    // runs alone.
    struct cpu_races *pass;
};

// Attaches a checker for the worker's shader, which is a kernel. If memory runs out, the worker
// `is_out_of_memory`.
void cpu_races_attach(struct cpu_shader_worker *worker, struct cpu_race_setting setting);
// For the one worker that runs a render pass.
void cpu_races_attach_to_pass(struct cpu_shader_worker *worker);
void cpu_races_destroy(struct cpu_races *races);

// Call these around consecutive threadgroups of one worker, with their numbers. The second waits
// until all earlier threadgroups have been checked.
void cpu_races_begin_batch(struct cpu_races *races, uint64_t first);
void cpu_races_end_batch(struct cpu_races *races, uint64_t end);

// Beginning a threadgroup again forgets its first attempt.
void cpu_races_begin_threadgroup(struct cpu_races *races, uint64_t number,
                                 const struct cpu_thread_block *threads);
// The same for a tile, object or mesh function. `position` is its threadgroup's in the grid.
void cpu_races_begin_draw_threadgroup(struct cpu_races *races,
                                      const struct cpu_thread_block *threads,
                                      const uint32_t position[3], uint32_t view);
void cpu_races_end_threadgroup(struct cpu_races *races);

// For whatever gives the SIMD-groups their turns. A round ends when each has reached a barrier.
void cpu_races_enter_simdgroup(struct cpu_races *races, uint32_t index, uint32_t lanes);
void cpu_races_end_round(struct cpu_races *races);
// Call before another threadgroup takes a turn.
void cpu_races_pause(struct cpu_races *races);

// The place in the grid of one of the running lanes.
void cpu_races_locate_lane(const struct cpu_races *races, uint32_t lane, uint32_t position[3]);

// The access's `index` holds each lane's offset: in threadgroup memory from the object's place,
// which is its `start`, and else from its `memory`. For a store, `values[0]` holds a digest of each
// lane's bytes.
cpu_routine cpu_check_races;
// Before a texture's routine runs: the detail is its operation, and `worker->texel_access` and the
// scratch memory have the rest.
cpu_routine cpu_check_texel_races;
// For a barrier or a fence. The detail is its immediate, with the flags of lower.h.
cpu_routine cpu_check_barrier;
// A kernel that runs a whole threadgroup has passed a barrier, with the same detail.
cpu_routine cpu_note_round;
// The lanes have returned early, so no barrier waits for them.
cpu_routine cpu_note_return;
// Compiled code has appended to the threadgroup's logs, and passed a limit.
cpu_routine cpu_make_room_in_log;

// ---- texels.c

// Finds, for some of `lanes`, a texel that the access is sure to touch, as bytes from the texture's
// `data`. Returns those lanes.
uint32_t cpu_find_touched_texels(const struct cpu_shader_worker *worker,
                                 union cpu_texture_operation operation, uint32_t lanes,
                                 int64_t offsets[IR_LANE_COUNT]);
