// The CPU device, and the tables through which generated code follows pointers and resource IDs.
#pragma once

#include "backend/backend.h"
#include "cpu/device/pool.h"
#include "cpu/tier/tier.h"

// A device pointer is a buffer's ID above a byte offset. Every 64-bit value therefore indexes the
// table of allocations without a check, and no 32-bit index can carry into another buffer.
enum {
    CPU_POINTER_OFFSET_BITS = 64 - BACKEND_RESOURCE_ID_BITS
};

// This is well below half of the range of offsets, which is how far a pointer can stray and still
// name its buffer.
#define CPU_MAX_BUFFER_LENGTH (UINT64_C(1) << 40)

// A buffer made from the user's memory has no alignment and no padding, so never read past `size`.
struct cpu_allocation {
    uint8_t *base;
    uint64_t size;
};

struct cpu_texture;

struct cpu_device {
    pw_device_descriptor options; // Shader validation and tracing are set here.
    enum cpu_tier tier;
    bool has_one_processor; // The process is limited to one processor.
    struct cpu_pool *pool;
    struct cpu_rasterizer *rasterizer;
    struct cpu_device_checker *checker; // The race checker, under validation.
    atomic_bool
        is_executing; // If a child of a fork finds this set, it has a copy of half-done work.

    // Each has BACKEND_RESOURCE_ID_COUNT entries. While a command buffer runs they hold the
    // resources that it uses, and every other entry is zero. So a pointer or ID that is null,
    // stale, forged or not declared with `use_resource` reaches nothing.
    struct cpu_allocation *allocations;  // By pointer >> CPU_POINTER_OFFSET_BITS.
    const struct cpu_texture **textures; // By resource ID % BACKEND_RESOURCE_ID_COUNT.
};

// What a running command is given.
struct cpu_execution {
    struct cpu_device *device;
    struct backend_execution *shared; // The stop flag, counters, reports and log.
    // The command buffer uses a buffer of 2 GiB or more, so an offset that is in bounds may not fit
    // a signed 32-bit lane. Shaders then run as another variant, whose gathers are slower.
    bool has_large_buffer;
    const struct cpu_command_hazards *hazards; // Of the command, under validation.
    // The running command can reach undefined contents, or its own attachments. Its shaders then
    // run as another variant, which looks at the shadows of buffers and textures.
    bool follows_shadows;
};
