// Machine code in the disk cache.
#pragma once

#include "base/system/disk_cache.h"
#include "cpu/jit/image.h"
#include "cpu/target.h"

struct disk_cache_key cpu_cache_key_of(const struct cpu_code_request *request,
                                       struct cpu_target target);

// False if the entry is absent or damaged, which leaves `code` zeroed.
bool cpu_cache_load(struct disk_cache_key key, struct cpu_code *code);

void cpu_cache_store(struct disk_cache_key key, const struct cpu_image_layout *layout,
                     const void *bytes);
