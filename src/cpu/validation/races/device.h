// Finds races on buffers and textures, within commands and between them.
//
// There is one checker for a device, and one worker at a time uses it. The workers' logs reach it
// in the order of their threadgroups, so what it finds does not depend on how many there are.
#pragma once

#include "cpu/validation/races/hazards.h"
#include "cpu/validation/races/history.h"
#include "cpu/validation/races/log.h"
#include "cpu/validation/writer.h"

// Neighbouring lanes of an access, whose addresses rise by the record's `stride`.
struct cpu_lane_run {
    int64_t offset : 52; // From the record's `memory`.
    uint64_t first_lane : 6;
    uint64_t count : 6;
};

// An access. The header's `detail` is its number of runs. For a plain write, a digest for each of
// the 32 lanes follows those.
struct cpu_device_record {
    struct cpu_record header;
    const uint8_t *memory;
    const struct cpu_texture *texture; // NULL for a buffer.
    int32_t origin;                    // The `source_id` of the buffer's binding, if that is known.
    uint32_t stride;                   // 0, or between the access's length and a line's size.
    struct cpu_lane_run runs[];
};

// A threadgroup of an object, mesh or tile function. Their numbers in a grid would not tell them
// apart.
struct cpu_draw_threadgroup {
    struct cpu_thread_block threads;
    uint32_t tile[2];
    uint32_t view;
    bool has_touches;
    struct cpu_hand_over hand_overs[2];
};

// Whatever makes accesses, and so can be one side of a race: a dispatch, one stage of a draw, or
// what a command does without a shader.
struct cpu_accessor {
    uint32_t command;
    uint32_t pass;
    const struct ir_shader *shader;
    const char *what;  // Without a shader: what it is, such as "a copy".
    bool was_reported; // Without a shader: its one report has been made.
    uint32_t draw;
    // For a stage of a draw that has threadgroups. A touch's `group` is an index into this list.
    ARRAY(struct cpu_draw_threadgroup) draw_threadgroups;
    uint8_t (*places)[2]; // A copy of the positions of a tile function's threads.
    bool may_hand_over;
    // Of a dispatch.
    uint32_t threadgroups[3];
    uint32_t threads[3];
    uint32_t full_size[3];
    bool packs_partial_threadgroups; // Their threads are numbered with no gaps.
    // What each threadgroup has handed over through atomics, with fences and without. NULL if the
    // kernel cannot hand anything over.
    struct cpu_hand_over (*hand_overs)[2];
};

// What orders the accesses of one threadgroup, as times of the checker's clock. Times left from
// earlier threadgroups do no harm, since they are older than all of its accesses.
struct cpu_threadgroup_order {
    uint32_t group;
    uint32_t reads_ordered_at;
    uint32_t writes_ordered_at[2]; // To buffers and to textures.
    uint32_t synchronized_at[CPU_MAX_SIMDGROUPS];
    uint32_t met_at[CPU_MAX_SIMDGROUPS];
    struct cpu_hand_over hand_over;
};

// Why nothing orders two accesses.
enum cpu_race_cause {
    CPU_CAUSE_NONE,
    CPU_CAUSE_LOCKSTEP,
    CPU_CAUSE_NO_FENCES,
    CPU_CAUSE_NO_BARRIER,
    CPU_CAUSE_BARRIER_FLAGS,
    CPU_CAUSE_THREADGROUPS,
    CPU_CAUSE_VERTICES,
    CPU_CAUSE_DRAWS,
    CPU_CAUSE_TILES,
    CPU_CAUSE_PIXELS,
    CPU_CAUSE_FRAGMENTS, // They are fragments of one pixel.
    CPU_CAUSE_CONCURRENT_DISPATCHES,
    CPU_CAUSE_UNTRACKED,
};

// The touches of a race, at one of its bytes.
struct cpu_race {
    enum cpu_race_cause cause;
    bool has_same_value;
    uintptr_t line; // Its address.
    uint32_t byte;  // In the line.
    uint32_t thread_count;
    const struct cpu_touch *earlier;
    const struct cpu_touch *later;
    const struct cpu_device_record *record; // The later access's, if a shader made it.
    uint32_t values[2];                     // The digests of the later write and of the earlier.
};

struct cpu_device_checker {
    struct cpu_history history;
    uint32_t clock;

    // For one run of commands.
    struct arena arena;
    const struct backend_command *commands;
    const struct cpu_command_hazards *hazards; // Of the running command.
    uint32_t command;
    ARRAY(struct cpu_accessor *) accessors;
    struct cpu_memory_range untracked; // The resource that was last found to be untracked.

    uint32_t accessor;                 // Whose accesses are being checked.
    uint32_t *draw_accessors;          // In a render pass: by a worker's `order`, plus 1, or 0.
    _Atomic uint64_t next_threadgroup; // The first threadgroup whose log has not been checked.
    atomic_bool is_abandoned; // A worker ran out of memory for its log, so no other waits for it.
    uint32_t calls[IR_FUNCTION_HEIGHT_LIMIT];
    struct cpu_shader_worker reporter; // It runs nothing, and only holds the findings.
};

// ---- commands.c

// NULL if memory runs out. Its memory is aligned as a worker's is.
struct cpu_device_checker *cpu_device_checker_create(void);
void cpu_device_checker_destroy(struct cpu_device_checker *checker);

// Call these around the commands that run between two events.
void cpu_device_checker_begin(struct cpu_device_checker *checker, struct cpu_execution *execution,
                              const struct backend_command *commands);
void cpu_device_checker_end(struct cpu_device_checker *checker);

// Call these around each of those commands. The second delivers the reports, and fails only if
// memory ran out.
void cpu_device_checker_begin_command(struct cpu_device_checker *checker, uint32_t index,
                                      const struct cpu_command_hazards *hazards);
bool cpu_device_checker_end_command(struct cpu_device_checker *checker);

// The accesses that follow are this accessor's. Its command and pass are filled in. With
// `hand_over_count`, it gets that many `hand_overs`. Returns false if memory runs out.
bool cpu_device_checker_add_accessor(struct cpu_device_checker *checker,
                                     struct cpu_accessor accessor, uint64_t hand_over_count);

// The same for the stage of a draw that the worker is running, which may have been added before.
bool cpu_device_checker_enter_draw(struct cpu_device_checker *checker,
                                   const struct cpu_shader_worker *worker);

// The same, before a threadgroup of that stage. Returns the accessor, whose last threadgroup it is,
// or NULL if memory runs out.
const struct cpu_accessor *
cpu_device_checker_enter_threadgroup(struct cpu_device_checker *checker,
                                     const struct cpu_shader_worker *worker,
                                     const struct cpu_draw_threadgroup *threadgroup);

// ---- replay.c and device.c

// Checks the next part of a kernel's log.
void cpu_device_checker_replay(struct cpu_device_checker *checker,
                               struct cpu_threadgroup_order *order, const struct cpu_log *log,
                               bool sorts);

// Checks an access by the vertices or fragments of a draw that the worker is running.
void cpu_device_checker_check_draw(struct cpu_device_checker *checker,
                                   const struct cpu_shader_worker *worker,
                                   const struct cpu_device_record *record);

void cpu_device_checker_check_range(struct cpu_device_checker *checker,
                                    struct cpu_memory_range range, bool is_write);

// ---- report.c

void cpu_report_race(struct cpu_device_checker *checker, const struct cpu_race *race);
void cpu_describe_device_race(struct writer *writer);
