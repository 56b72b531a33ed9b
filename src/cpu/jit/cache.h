// The disk cache of machine code, under XDG_CACHE_HOME. PEWTER_CACHE=off turns it off.
// It only saves time, so none of its failures is reported.
#pragma once

#include "cpu/jit/image.h"
#include "cpu/target.h"

enum {
    CPU_CACHE_FOLDERS = 16,
    CPU_CACHE_FOLDER_BYTES = 16 << 20, // Beyond this, a folder loses its least recently used files.
};

struct cpu_cache_key {
    uint64_t words[2];
};

struct cpu_cache_key cpu_cache_key_of(const struct cpu_code_request *request,
                                      struct cpu_target target);

// False if the entry is absent or damaged, which leaves `code` zeroed.
bool cpu_cache_load(struct cpu_cache_key key, struct cpu_code *code);

void cpu_cache_store(struct cpu_cache_key key, const struct cpu_image_layout *layout,
                     const void *bytes);
