// One run of a command buffer: when to stop, and where its results go.
#pragma once

#include "backend/commands.h"
#include "base/containers/array.h"
#include "base/containers/text.h"
#include "base/source/code_sites.h"
#include "base/system/clock.h"
#include "base/system/host.h"
#include <pthread.h>

struct ir_position;

// Log and trace text past this many bytes is dropped, with a line that says so.
enum {
    BACKEND_TEXT_LIMIT = 16 << 20
};

struct backend_execution {
    // Zero, until another thread sets it to PW_STATUS_TIMEOUT or PW_STATUS_CANCELLED. Poll it. A
    // back end that sees it returns true as soon as it can, and the API reports the failure.
    atomic_uint stop;
    uint32_t pass;                  // That of the running command. The back end keeps it current.
    pw_pass_statistics *statistics; // By pass, to add to. NULL unless they were asked for.
    // When the first command began, if the back end knows that it was later than `submit` did.
    double start_time;
    void *submission; // The back end's, while commands that it has started are not finished.
    // Everything that the command buffer retains, which is all that its shaders may reach.
    struct backend_object *const *objects;
    uint32_t object_count;
    pw_texture *const *declared_textures;       // They may repeat.
    const struct backend_fence_use *fence_uses; // In the order of their passes.
    uint32_t fence_use_count;
    pw_inspection inspection;         // All zero unless it was asked for.
    struct host_mode inspection_mode; // For its handlers.

    // The rest is for the functions below.
    atomic_bool is_compiling;
    _Atomic double compiling_seconds;
    _Atomic double compiling_noted_at;
    pthread_mutex_t lock;
    struct arena arena;
    ARRAY(pw_shader_report) reports;
    struct text log;
    struct text trace;
    struct code_sites sites;
    const char *stopped_at;
    bool is_out_of_memory;
};

void backend_execution_initialize(struct backend_execution *execution);
void backend_execution_release(struct backend_execution *execution);

// These may be called from any thread and need no memory guard. They copy their strings.

// A report with the rule, place and function of an earlier one only adds to its count. `pass` is
// filled in. If any report is an error, the API fails the command buffer once it has run. The rule
// is not copied: like an error's, it must live as long as the program.
void backend_add_report(struct backend_execution *execution, const pw_shader_report *report);

// Append whole lines, in the order in which they are to be read.
void backend_add_log(struct backend_execution *execution, const char *text, size_t length);
void backend_add_trace(struct backend_execution *execution, const char *text, size_t length);

// Adds to the counts of the site's place.
void backend_add_site(struct backend_execution *execution, const pw_code_site *site);

// Names the loop that was running when `stop` was seen. The first call counts.
void backend_set_stopped_at(struct backend_execution *execution, const char *function,
                            const char *file, uint32_t line);

// Time between these two is spent on code generation, and does not count towards the timeout. A
// fork waits for it. The second takes what the first returned.
double backend_begin_compiling(struct backend_execution *execution);
void backend_end_compiling(struct backend_execution *execution, double start);

// For code that is generated on another thread: the time between two calls does not count either,
// if they are less than this many seconds apart.
#define BACKEND_COMPILING_GAP 0.1
void backend_note_compiling(struct backend_execution *execution);

static inline bool backend_should_stop(struct backend_execution *execution) {
    return atomic_load_explicit(&execution->stop, memory_order_relaxed) != 0;
}

// The running pass's counters, by pw_counter, or NULL if nobody asked. Not for several threads.
static inline uint64_t *backend_counters(struct backend_execution *execution) {
    return execution->statistics ? execution->statistics[execution->pass].counters : NULL;
}

// A time of `monotonic_seconds`, which may be infinite, as the waiting functions take it.
struct timespec backend_timespec(double seconds);
