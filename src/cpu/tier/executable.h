// A shader that is ready to run: as steps for the interpreter, as machine code, or first the one
// and then the other.
#pragma once

#include "cpu/interpreter/translate/translate.h"
#include "cpu/jit/jit.h"

// The forms of a shader that a command may need beside the usual one, as bits.
enum {
    CPU_VARIANT_LARGE_BUFFERS = 1,
    CPU_VARIANT_SHADOWS = 2,
    CPU_VARIANT_COUNT = 4,
};

static inline uint32_t cpu_variant_for(const struct cpu_execution *execution) {
    return (execution->has_large_buffer ? CPU_VARIANT_LARGE_BUFFERS : 0) |
           (execution->follows_shadows ? CPU_VARIANT_SHADOWS : 0);
}

static inline struct cpu_shader_options cpu_shader_options_of(const struct cpu_device *device,
                                                              uint32_t variant) {
    return (struct cpu_shader_options){
        .validates = device->options.shader_validation,
        .traces = device->options.traces,
        .reaches_large_buffers = variant & CPU_VARIANT_LARGE_BUFFERS,
        .follows_shadows = variant & CPU_VARIANT_SHADOWS,
        .counts_lines = device->options.counts_lines,
    };
}

// What differs between kernels, vertex functions and fragment functions.
struct cpu_stage {
    const char *name;
    // Adds `build` and `context` to the request, and calls `cpu_code_create`.
    bool (*compile)(struct cpu_code *code, struct cpu_code_request request, pw_error *error);
    const struct cpu_stage_translator *translator; // Its context is a `struct cpu_code_request`.
};

enum cpu_code_state {
    CPU_CODE_ABSENT,
    CPU_CODE_READY,
    CPU_CODE_UNAVAILABLE, // There will never be any machine code.
};

struct cpu_executable {
    const struct cpu_stage *stage;
    struct cpu_code_request request; // Its `state` is the key below.
    struct cpu_bytecode *bytecode;   // NULL if it has had machine code from the start.
    struct cpu_code code;
    _Atomic enum cpu_code_state state;
    _Atomic uint64_t steps_run;
    _Atomic uint32_t compiled_in; // The generation of the process that began to compile it, or 0.
    struct cpu_executable *next;
    _Alignas(8) uint8_t key[];
};

// The variants of one shader, which differ by their keys. A zeroed struct is an empty list.
struct cpu_executables {
    struct cpu_executable *_Atomic first;
};

struct cpu_executable_request {
    const struct cpu_stage *stage;
    const struct ir_shader *shader; // It must outlive the executable.
    struct cpu_lowering_options options;
    const void *key; // Plain bytes: all that the code depends on besides the shader.
    size_t key_size;
};

// Finds the executable with that key, or makes it as the tier says. Returns NULL on failure. Safe
// to call from several threads.
struct cpu_executable *cpu_executable_get(struct cpu_executables *list,
                                          const struct cpu_executable_request *request,
                                          enum cpu_tier tier, pw_error *error);

// Waits for any compilation that has begun, whose code then serves later runs from the disk cache.
void cpu_executables_release(struct cpu_executables *list);

// The machine code, or NULL while the shader has to be interpreted.
static inline const struct cpu_code *cpu_executable_code(const struct cpu_executable *executable) {
    return executable->state == CPU_CODE_READY ? &executable->code : NULL;
}

// Whether machine code may still arrive and replace the interpreter.
static inline bool cpu_executable_may_compile(const struct cpu_executable *executable) {
    return executable->state == CPU_CODE_ABSENT;
}

// Call about every CPU_STEPS_BETWEEN_PAUSES steps, and at the end of some work, with how many have
// run since the last call and how many the command is thought to have left. It starts the
// compilation once that pays.
void cpu_executable_count_steps(struct cpu_executable *executable, struct cpu_execution *execution,
                                uint64_t steps_run, uint64_t steps_ahead);

// Starts the compilation, and waits until it has ended or the execution is to stop.
void cpu_executable_wait_for_code(struct cpu_executable *executable,
                                  struct cpu_execution *execution);
