// Builds the shape of a bounding volume hierarchy, from the top down.
#include "cpu/rays/hierarchy.h"

#include "base/memory.h"
#include "cpu/rays/boxes.h"
#include <string.h>

enum {
    BIN_COUNT = 16,
    // Below this many levels, ranges are split in half, which ends any tree within
    // RAY_TREE_HEIGHT_LIMIT.
    MOST_HEURISTIC_LEVELS = 28,
    // The subtrees at this height are shared among the workers.
    TASK_HEIGHT = 2,
    MOST_TASKS = RAY_NODE_WIDTH * RAY_NODE_WIDTH,
    FEWEST_ITEMS_TO_SHARE = 4096,
};

// A box with a fourth lane, so that the compiler vectorises its arithmetic.
struct extent {
    _Alignas(16) float least[4];
    float greatest[4];
};

struct range {
    uint32_t first, count;
    struct extent bounds;
    struct extent centers; // The bounds of twice each item's centre.
};

struct task {
    struct range range;
    uint32_t *link;
};

// A node is drafted at the index of the first item of its second child, which is no other node's.
// So workers need not agree on numbers.
struct builder {
    struct ray_item *items;
    uint32_t leaf_limit;
    uint32_t (*drafts)[RAY_NODE_WIDTH];
    struct task tasks[MOST_TASKS];
    uint32_t task_count;
};

static const struct extent empty = {{INFINITY, INFINITY, INFINITY, INFINITY},
                                    {-INFINITY, -INFINITY, -INFINITY, -INFINITY}};

static inline void grow(struct extent *restrict extent, const struct extent *restrict other) {
    for (int i = 0; i < 4; i++) {
        extent->least[i] = MINIMUM(extent->least[i], other->least[i]);
    }
    for (int i = 0; i < 4; i++) {
        extent->greatest[i] = MAXIMUM(extent->greatest[i], other->greatest[i]);
    }
}

static inline struct extent extent_of(const struct ray_item *item) {
    struct extent extent;
    memcpy(extent.least, &item->box, sizeof extent.least);
    memcpy(extent.greatest, (const char *)item + sizeof(float[3]), sizeof extent.greatest);
    return extent;
}

// The centre of an empty box is a NaN, which falls in the first bin and widens no extent.
static inline struct extent center_of(const struct extent *extent) {
    struct extent center;
    for (int i = 0; i < 4; i++) {
        center.least[i] = center.greatest[i] = extent->least[i] + extent->greatest[i];
    }
    return center;
}

static inline void include(struct range *range, const struct ray_item *item) {
    struct extent bounds = extent_of(item);
    struct extent center = center_of(&bounds);
    grow(&bounds, &range->bounds);
    grow(&center, &range->centers);
    range->bounds = bounds;
    range->centers = center;
}

static float half_area(const struct extent *extent) {
    float x = extent->greatest[0] - extent->least[0];
    float y = extent->greatest[1] - extent->least[1];
    float z = extent->greatest[2] - extent->least[2];
    return x >= 0 ? x * (y + z) + y * z : 0;
}

static struct range measure(const struct builder *builder, uint32_t first, uint32_t count) {
    struct range range = {first, count, empty, empty};
    for (uint32_t i = first; i < first + count; i++) {
        include(&range, &builder->items[i]);
    }
    return range;
}

// ---- Splitting a range in two

struct binning {
    float start[4];
    float scale[4];
    uint32_t bin_count;
};

struct bins {
    struct extent bounds[BIN_COUNT];
    uint32_t counts[BIN_COUNT];
};

struct plane {
    float cost;
    int axis;
    uint32_t bin; // The first bin that is beyond the plane.
};

static inline int32_t bin_of(const struct binning *binning, int axis, float center) {
    float place = (center - binning->start[axis]) * binning->scale[axis];
    place = place > 0 ? place : 0;
    return (int32_t)MINIMUM(place, (float)(binning->bin_count - 1));
}

// The primitives of a leaf are tested at once, so a leaf that is not full costs as much.
static float cost_of(const struct builder *builder, const struct extent *bounds, uint32_t count) {
    uint32_t leaf_count = (count + builder->leaf_limit - 1) / builder->leaf_limit;
    return half_area(bounds) * (float)leaf_count;
}

static void sweep(const struct builder *builder, const struct bins *bins, uint32_t bin_count,
                  int axis, struct plane *best) {
    float costs_beyond[BIN_COUNT];
    struct extent bounds = empty;
    uint32_t total = 0;
    for (uint32_t bin = bin_count; bin-- > 0;) {
        grow(&bounds, &bins->bounds[bin]);
        total += bins->counts[bin];
        costs_beyond[bin] = cost_of(builder, &bounds, total);
    }
    bounds = empty;
    uint32_t count = 0;
    for (uint32_t bin = 1; bin < bin_count; bin++) {
        grow(&bounds, &bins->bounds[bin - 1]);
        count += bins->counts[bin - 1];
        float cost = cost_of(builder, &bounds, count) + costs_beyond[bin];
        if (count > 0 && count < total && cost < best->cost) {
            *best = (struct plane){cost, axis, bin};
        }
    }
}

static struct plane choose_plane(const struct builder *builder, const struct range *range,
                                 struct binning *binning) {
    binning->bin_count = MINIMUM(BIN_COUNT, 4 + range->count / 4);
    struct bins bins[3];
    for (int axis = 0; axis < 3; axis++) {
        float length = range->centers.greatest[axis] - range->centers.least[axis];
        binning->start[axis] = range->centers.least[axis];
        binning->scale[axis] = length > 0 ? (float)binning->bin_count / length : 0;
        for (uint32_t bin = 0; bin < binning->bin_count; bin++) {
            bins[axis].bounds[bin] = empty;
            bins[axis].counts[bin] = 0;
        }
    }
    for (uint32_t i = range->first; i < range->first + range->count; i++) {
        struct extent bounds = extent_of(&builder->items[i]);
        struct extent center = center_of(&bounds);
        int32_t chosen[4];
        for (int axis = 0; axis < 4; axis++) {
            chosen[axis] = bin_of(binning, axis, center.least[axis]);
        }
        for (int axis = 0; axis < 3; axis++) {
            grow(&bins[axis].bounds[chosen[axis]], &bounds);
            bins[axis].counts[chosen[axis]]++;
        }
    }
    struct plane best = {INFINITY};
    for (int axis = 0; axis < 3; axis++) {
        sweep(builder, &bins[axis], binning->bin_count, axis, &best);
    }
    return best;
}

// Every item is swapped, since a branch on its side could not be predicted.
static uint32_t partition(const struct builder *builder, const struct range *range,
                          const struct binning *binning, struct plane plane) {
    struct ray_item *items = builder->items + range->first;
    uint32_t before = 0;
    for (uint32_t i = 0; i < range->count; i++) {
        struct ray_item item = items[i];
        float center = item.box.corners[0][plane.axis] + item.box.corners[1][plane.axis];
        items[i] = items[before];
        items[before] = item;
        before += (uint32_t)bin_of(binning, plane.axis, center) < plane.bin;
    }
    return before;
}

static void split(const struct builder *builder, struct range *range, bool uses_heuristic,
                  struct range *second) {
    struct binning binning = {0};
    struct plane plane =
        uses_heuristic ? choose_plane(builder, range, &binning) : (struct plane){0};
    uint32_t before = plane.bin ? partition(builder, range, &binning, plane) : range->count / 2;
    *second = measure(builder, range->first + before, range->count - before);
    *range = measure(builder, range->first, before);
}

// ---- Nodes

// The child to split next, or `count` if all are leaves.
static uint32_t choose_child(const struct builder *builder, const struct range *children,
                             uint32_t count, bool uses_heuristic) {
    uint32_t chosen = count;
    float greatest = -1;
    for (uint32_t i = 0; i < count; i++) {
        float size = uses_heuristic ? half_area(&children[i].bounds) : (float)children[i].count;
        if (children[i].count > builder->leaf_limit && (chosen == count || size > greatest)) {
            chosen = i;
            greatest = size;
        }
    }
    return chosen;
}

static void draft_subtree(struct builder *builder, const struct range *range, uint32_t height,
                          bool defers, uint32_t *link) {
    if (range->count <= builder->leaf_limit) {
        *link = ray_leaf_link(range->first, range->count);
        return;
    }
    if (defers && height == TASK_HEIGHT) {
        builder->tasks[builder->task_count++] = (struct task){*range, link};
        return;
    }
    bool uses_heuristic = height < MOST_HEURISTIC_LEVELS;
    struct range children[RAY_NODE_WIDTH];
    children[0] = *range;
    uint32_t count = 1;
    for (; count < RAY_NODE_WIDTH; count++) {
        uint32_t chosen = choose_child(builder, children, count, uses_heuristic);
        if (chosen == count) {
            break;
        }
        split(builder, &children[chosen], uses_heuristic, &children[count]);
    }
    *link = children[1].first;
    for (uint32_t i = 0; i < RAY_NODE_WIDTH; i++) {
        builder->drafts[*link][i] = RAY_NO_LINK;
        if (i < count) {
            draft_subtree(builder, &children[i], height + 1, defers, &builder->drafts[*link][i]);
        }
    }
}

static void run_task(void *context, uint32_t index, uint32_t worker) {
    (void)worker;
    struct builder *builder = context;
    draft_subtree(builder, &builder->tasks[index].range, TASK_HEIGHT, false,
                  builder->tasks[index].link);
}

// Siblings get neighbouring numbers.
static void number_nodes(const struct builder *builder, uint32_t draft, struct ray_node *nodes,
                         uint32_t index, uint32_t *count) {
    const uint32_t *links = builder->drafts[draft];
    uint32_t next_child = *count;
    for (int i = 0; i < RAY_NODE_WIDTH; i++) {
        nodes[index].links[i] = links[i] & RAY_LINK_IS_LEAF ? links[i] : (*count)++;
    }
    for (int i = 0; i < RAY_NODE_WIDTH; i++) {
        if (!(links[i] & RAY_LINK_IS_LEAF)) {
            number_nodes(builder, links[i], nodes, next_child++, count);
        }
    }
}

// A node whose children are all leaves has more items than one leaf holds, and any other node is
// full. So there is at most one node of the first kind for each `leaf_limit + 1` items, and each of
// the second kind adds seven branches to the tree.
uint32_t ray_most_nodes(uint32_t item_count, uint32_t leaf_limit) {
    return item_count ? item_count / (leaf_limit + 1) + item_count / (RAY_NODE_WIDTH - 1) + 1 : 0;
}

uint32_t ray_build_hierarchy(struct cpu_pool *pool, struct ray_item *items, uint32_t count,
                             uint32_t leaf_limit, struct ray_node *nodes) {
    struct builder builder = {items, leaf_limit, memory_allocate(count, sizeof *builder.drafts)};
    if (!builder.drafts) {
        return 0;
    }
    struct range whole = measure(&builder, 0, count);
    uint32_t root = 0;
    draft_subtree(&builder, &whole, 0, count >= FEWEST_ITEMS_TO_SHARE, &root);
    if (builder.task_count > 0) {
        cpu_pool_for_each(pool, builder.task_count, run_task, &builder);
    }
    if (root & RAY_LINK_IS_LEAF) {
        memset(builder.drafts[0], 0xff, sizeof *builder.drafts);
        builder.drafts[0][0] = root;
        root = 0;
    }
    uint32_t node_count = 1;
    number_nodes(&builder, root, nodes, 0, &node_count);
    memory_free(builder.drafts);
    return node_count;
}
