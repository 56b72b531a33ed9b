// The disk cache of compiled code, under XDG_CACHE_HOME. PEWTER_CACHE=off turns it off.
// It only saves time, so none of its failures is reported.
#pragma once

#include "base/common.h"

enum {
    DISK_CACHE_FOLDERS = 16, // For each kind of entry.
    DISK_CACHE_FOLDER_BYTES =
        16 << 20, // Beyond this, a folder loses its least recently used files.
};

struct disk_cache_key {
    const char *kind; // The name of a folder.
    uint64_t words[2];
};

// A head, whose size is the same for all of a kind and may be zero, and a body.
struct disk_cache_entry {
    void *head;
    size_t head_size;
    void *body;
    size_t body_size;
};

// Fills in the head, and allocates the body, which the caller frees. False if the entry is absent
// or damaged, which leaves `body` and `body_size` as they were.
bool disk_cache_load(struct disk_cache_key key, struct disk_cache_entry *entry);

void disk_cache_store(struct disk_cache_key key, const struct disk_cache_entry *entry);
