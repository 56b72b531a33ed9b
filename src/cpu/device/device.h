// The CPU device, and the tables through which generated code follows pointers and resource IDs.
#pragma once

#include "backend/backend.h"
#include "cpu/device/pool.h"

// A device pointer is a buffer's ID above a byte offset. Every 64-bit value therefore indexes the
// table of allocations without a check, and no 32-bit index can carry into another buffer.
enum {
    CPU_POINTER_OFFSET_BITS = 64 - BACKEND_RESOURCE_ID_BITS
};

// Less than 2 GiB, so that an offset that has been bounded fits a signed 32-bit lane.
#define CPU_MAX_BUFFER_LENGTH (UINT64_C(0x7fffffff) & ~UINT64_C(0xfff))

// A buffer made from the user's memory has no alignment and no padding, so never read past `size`.
struct cpu_allocation {
    uint8_t *base;
    uint64_t size;
};

struct cpu_texture;

struct cpu_device {
    pw_device_descriptor options; // Shader validation and tracing are set here.
    struct cpu_pool *pool;
    struct cpu_rasterizer *rasterizer;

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
};
