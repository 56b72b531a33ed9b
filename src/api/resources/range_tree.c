#include "api/resources/range_tree.h"

#include <xxhash.h>

static uint64_t priority_of(const struct api_range *range) {
    return XXH3_64bits(&range, sizeof(void *));
}

static bool is_before(const struct api_range *a, const struct api_range *b) {
    return a->offset != b->offset ? a->offset < b->offset : (uintptr_t)a < (uintptr_t)b;
}

static uint64_t gap_between(uint64_t end, uint64_t start) {
    return start - MINIMUM(start, end);
}

static struct api_range *summarize(struct api_range *range) {
    const struct api_range *left = range->left;
    const struct api_range *right = range->right;
    range->first = left ? left->first : range->offset;
    range->end = MAXIMUM(range->offset + range->size, left ? left->end : 0);
    range->widest_gap = left ? MAXIMUM(left->widest_gap, gap_between(left->end, range->offset)) : 0;
    if (right) {
        uint64_t gap = MAXIMUM(right->widest_gap, gap_between(range->end, right->first));
        range->widest_gap = MAXIMUM(range->widest_gap, gap);
        range->end = MAXIMUM(range->end, right->end);
    }
    return range;
}

// Into the ranges before `pivot`, and the rest.
static void split(struct api_range *root, const struct api_range *pivot, struct api_range **before,
                  struct api_range **rest) {
    if (!root) {
        *before = *rest = NULL;
    } else if (is_before(root, pivot)) {
        split(root->right, pivot, &root->right, rest);
        *before = summarize(root);
    } else {
        split(root->left, pivot, before, &root->left);
        *rest = summarize(root);
    }
}

static struct api_range *join(struct api_range *before, struct api_range *after) {
    if (!before || !after) {
        return before ? before : after;
    }
    if (priority_of(before) > priority_of(after)) {
        before->right = join(before->right, after);
        return summarize(before);
    }
    after->left = join(before, after->left);
    return summarize(after);
}

struct api_range *api_add_range(struct api_range *root, struct api_range *range) {
    struct api_range *before;
    struct api_range *after;
    split(root, range, &before, &after);
    range->left = range->right = NULL;
    return join(join(before, summarize(range)), after);
}

struct api_range *api_remove_range(struct api_range *root, const struct api_range *range) {
    if (root == range) {
        return join(root->left, root->right);
    }
    struct api_range **side = is_before(range, root) ? &root->left : &root->right;
    *side = api_remove_range(*side, range);
    return summarize(root);
}

struct search {
    uint64_t size; // Only gaps of at least this many bytes count.
    uint64_t alignment;
    uint64_t start;     // The first aligned offset after all the ranges that it has passed.
    bool wants_largest; // Each gap that it finds raises `size`, and it goes on.
};

static bool pass(struct search *search, uint64_t end) {
    search->start = MAXIMUM(search->start, align_up(end, search->alignment));
    return false;
}

static bool stops_before(struct search *search, uint64_t offset) {
    uint64_t gap = gap_between(search->start, offset);
    if (search->wants_largest) {
        search->size = MAXIMUM(search->size, gap + 1);
    }
    return gap >= search->size;
}

// Returns whether it stopped at a gap, which then begins at `search->start`.
static bool find_gap(const struct api_range *root, struct search *search) {
    if (!root) {
        return false;
    }
    if (root->widest_gap < search->size) {
        return stops_before(search, root->first) || pass(search, root->end);
    }
    return find_gap(root->left, search) || stops_before(search, root->offset) ||
           pass(search, root->offset + root->size) || find_gap(root->right, search);
}

uint64_t api_first_fit(const struct api_range *root, uint64_t size, uint64_t alignment) {
    struct search search = {size, alignment};
    find_gap(root, &search);
    return search.start;
}

uint64_t api_largest_fit(const struct api_range *root, uint64_t limit, uint64_t alignment) {
    struct search search = {1, alignment, .wants_largest = true};
    // The room after the last range is mostly the largest, and then nothing else need be visited.
    search.size += gap_between(root ? align_up(root->end, alignment) : 0, limit);
    find_gap(root, &search);
    return search.size - 1;
}

void api_visit_ranges(const struct api_range *root,
                      void (*visit)(const struct api_range *range, void *context), void *context) {
    if (root) {
        api_visit_ranges(root->left, visit, context);
        visit(root, context);
        api_visit_ranges(root->right, visit, context);
    }
}
