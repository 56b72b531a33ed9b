// What the two engines share of running a vertex or fragment shader over rows: which rows hold its
// inputs and take its outputs.
#pragma once

#include "cpu/raster/shaders/rows.h"
#include "cpu/tier/executable.h"

// Everything besides the shader that its code depends on.
struct raster_shader_key {
    struct cpu_shader_options options;
    bool uses_live_row;
    bool names_lanes;
    bool unused; // In place of padding.
    struct raster_varyings varyings;
};

// Finds or makes the executable of a vertex or a fragment shader. Returns NULL on failure.
struct cpu_executable *raster_executable(struct cpu_executables *list,
                                         const struct cpu_device *device, enum cpu_tier tier,
                                         const struct ir_shader *shader,
                                         const struct raster_varyings *varyings, uint32_t variant,
                                         pw_error *error);

// Where the 32-bit value of a BUILTIN or INPUT is; for an INPUT_AT, that at the pixel's centre.
// A bool is any value but zero.
struct raster_input {
    uint32_t row;    // RASTER_NO_ROW if all lanes share it.
    uint32_t offset; // Where a shared value is, in `struct raster_call`.
};

// In these, the request's `state` is a `struct raster_shader_key`.
struct raster_input raster_find_input(const struct cpu_code_request *request,
                                      const struct ir_instruction *at);

// A row that is filled after the shader has run.
struct raster_stored_row {
    uint32_t row;
    uint32_t output; // Or RASTER_NO_ROW.
    uint32_t component;
    uint32_t otherwise; // The bits for it if there is no such output, or the shader never sets it.
};

enum {
    RASTER_MAX_STORED_ROWS = MAXIMUM((int)VERTEX_ROW_COUNT, (int)FRAGMENT_ROW_COUNT)
};

// Lists every row that is filled but FRAGMENT_ROW_LIVE. Returns how many.
uint32_t raster_list_stored_rows(const struct cpu_code_request *request,
                                 struct raster_stored_row rows[RASTER_MAX_STORED_ROWS]);

// ---- generate.c

// Makes one `raster_function`.
bool raster_generate(struct cpu_code *code, struct cpu_code_request request, pw_error *error);

// ---- interpret.c

extern const struct cpu_stage_translator raster_translator;

// What the interpreter knows of a worker's progress through the pieces or the tiles of a flush.
struct raster_progress {
    uint32_t begun, left;     // By all workers.
    uint64_t uncounted_steps; // They carry over between calls and passes.
};

// Interprets the shader, in place of a `raster_function`. The executable had run `earlier_steps`
// when the pass began.
void raster_interpret(struct cpu_executable *executable, uint64_t earlier_steps,
                      struct raster_call *call, union raster_row *rows,
                      struct raster_progress *progress);
