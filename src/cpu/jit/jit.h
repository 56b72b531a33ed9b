// Turns LLVM functions into machine code, or finds that code in the disk cache.
//
// Cached code runs in later processes, so it must hold no address: whatever it reads or calls
// comes through its arguments.
#pragma once

#include "base/error.h"

struct cpu_builder;
struct ir_shader;

enum {
    CPU_CODE_MAX_FUNCTIONS = 4,
    CPU_CODE_METADATA_COUNT = 4,
};

typedef void (*cpu_function)(void); // Cast it to the function's real type.

struct cpu_code {
    cpu_function functions[CPU_CODE_MAX_FUNCTIONS]; // In the order of `cpu_begin_function`.
    uint32_t metadata[CPU_CODE_METADATA_COUNT]; // What `build` left in the builder's `metadata`.
    void *memory;
    size_t memory_size;
};

// The cache key is the name, the shader, the state, the instruction set, and the builds of Pewter
// and of LLVM. `build` must depend on nothing else.
struct cpu_code_request {
    const char *name;               // What is built, such as "vertex".
    const struct ir_shader *shader; // May be NULL.
    bool uses_positions;            // The code depends on where in the source the shader is.
    const void *state;              // Plain bytes: no pointers, and zeroed padding.
    size_t state_size;
    // Not called if the cache has the code. Runs under a memory guard, with the builder's arena.
    void (*build)(struct cpu_builder *builder, void *context);
    void *context;
};

// Safe to call from several threads. With PEWTER_DUMP set to a folder, what is built is also
// written there as LLVM IR and as an object file.
bool cpu_code_create(struct cpu_code *code, const struct cpu_code_request *request,
                     pw_error *error);

// The same, but only from the disk cache. It needs neither `build` nor LLVM.
bool cpu_code_find(struct cpu_code *code, const struct cpu_code_request *request);

// Opens LLVM's library, which may be missing. Safe to call from several threads, and cheap after
// the first time.
bool cpu_can_compile(pw_error *error);

// Tells apart the versions and builds of that library, and loads nothing.
uint64_t cpu_llvm_identity(void);

// Leaves the struct zeroed. Releasing a zeroed struct does nothing.
void cpu_code_release(struct cpu_code *code);
