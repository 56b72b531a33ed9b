// One kernel over one buffer, and a look at what runs it.
#pragma once

#include "cpu/tier/executable.h"
#include "kit/kit.h"

enum {
    WORD_COUNT = 4096
};

struct subject {
    pw_compute_pipeline *pipeline;
    pw_buffer *buffer;
    pw_texture *image;       // 4x4, of zeros.
    uint64_t reported_count; // By the latest run.
    uint32_t *words;         // They start as their indices.
};

// Opens the test device in the automatic tier, with an empty disk cache.
void open_automatic_device(pw_device_descriptor descriptor);

pw_function *compile_function(const char *source, const char *name);

// `body` sees the buffer as `words` and as `counters`, and the thread's position as `i`.
struct subject make_subject(const char *body);
void run_subject(struct subject *subject, uint32_t threads, uint32_t per_threadgroup);
const struct cpu_executable *executable_of(const struct subject *subject);
void release_subject(struct subject *subject);

// A step of a random number generator, which `mix` in a body also takes.
static inline uint32_t mix(uint32_t value) {
    return (value ^ value >> 13) * 1664525 + 1;
}
uint32_t mix_often(uint32_t value, uint32_t count);
