// The ranges of a heap that are in use. They may overlap.
//
// A list would make filling a heap take quadratic time. So they form a treap by offset, in which
// each range knows the widest gap beneath it, and a search skips the subtrees that have no room.
#pragma once

#include "base/common.h"

struct api_range {
    uint64_t offset;
    uint64_t size;

    // The tree's own.
    struct api_range *left, *right;
    uint64_t first, end; // Of the subtree.
    uint64_t widest_gap; // In the subtree. Overlaps can make it too large, never too small.
};

// These return the new root. An empty tree is NULL.
struct api_range *api_add_range(struct api_range *root, struct api_range *range);
struct api_range *api_remove_range(struct api_range *root, const struct api_range *range);

// The lowest free offset for so many bytes, which may be after the last range.
uint64_t api_first_fit(const struct api_range *root, uint64_t size, uint64_t alignment);

// The most bytes that would fit below `limit`.
uint64_t api_largest_fit(const struct api_range *root, uint64_t limit, uint64_t alignment);

// In order of offset.
void api_visit_ranges(const struct api_range *root,
                      void (*visit)(const struct api_range *range, void *context), void *context);
