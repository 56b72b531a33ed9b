// Orders the triangles of an alpha-tested range so that the near ones reject the far ones.
//
// The order only saves work: rejection.h gives the same picture for any. So one pass of a counting
// sort is enough, by the sum of the depths of each triangle's corners.
#include "cpu/raster/inspect/inspection.h"
#include <math.h>
#include <string.h>

enum {
    MOST_BUCKETS = 256,
    BUCKETS_PER_TRIANGLE = 4,
};

// Returns how many triangles there are. Depths are negated if need be, so that the least is the
// nearest.
static uint32_t list_triangles(struct raster_tile *tile, const struct raster_fragments *fragments,
                               uint32_t count) {
    const struct raster_store *store = tile->queue.store;
    float direction = tile->queue.draw.depth_outcomes & OUTCOME_LESS ? 1 : -1;
    uint32_t triangle_count = 0;
    for (uint32_t first = 0, end = 0; first < count; first = end) {
        while (end < count && fragments[end].triangle == fragments[first].triangle) {
            end++;
        }
        const uint32_t *corners = raster_triangle_at(store, fragments[first].triangle)->corners;
        float depth = 0;
        for (int i = 0; i < 3; i++) {
            depth += raster_cell_at(store->cells.items, corners[i])->z;
        }
        tile->sorter.triangles[triangle_count++] =
            (struct raster_sorted_triangle){first, end - first, depth * direction};
    }
    return triangle_count;
}

struct buckets {
    float nearest, scale;
    uint32_t count;
};

static struct buckets choose_buckets(const struct raster_sorted_triangle *triangles,
                                     uint32_t count) {
    float nearest = INFINITY;
    float farthest = -INFINITY;
    for (uint32_t i = 0; i < count; i++) {
        nearest = MINIMUM(nearest, triangles[i].depth);
        farthest = MAXIMUM(farthest, triangles[i].depth);
    }
    uint32_t bucket_count = MINIMUM(BUCKETS_PER_TRIANGLE * count, (uint32_t)MOST_BUCKETS);
    return (struct buckets){nearest, (float)bucket_count / (farthest - nearest), bucket_count};
}

// NaN, as from equal or infinite depths, goes to the last bucket.
static uint32_t bucket_of(struct buckets buckets, float depth) {
    float place = (depth - buckets.nearest) * buckets.scale;
    return place >= 0 && place < (float)buckets.count ? (uint32_t)place : buckets.count - 1;
}

// The triangles of a range are stored in the order in which they were drawn.
static void assign_ranks(struct raster_tile *tile, uint32_t first_triangle,
                         uint32_t last_triangle) {
    struct raster_late_depths *late = &tile->late;
    int32_t first = (int32_t)(first_triangle / sizeof(struct raster_triangle));
    int32_t count = (int32_t)(last_triangle / sizeof(struct raster_triangle)) - first + 1;
    if (late->last_rank > INT32_MAX - count) {
        memset(late->ranks, 0, sizeof late->ranks);
        late->last_rank = 0;
    }
    tile->queue.first_rank = late->last_rank - first + 1;
    late->last_rank += count;
}

const struct raster_fragments *raster_sort_fragments(struct raster_tile *tile,
                                                     const struct raster_fragments *fragments,
                                                     uint32_t count) {
    struct raster_queue *queue = &tile->queue;
    queue->is_sorted = queue->draw.keeps_nearest && tile->worker->pass->removes_hidden_surfaces &&
                       !(tile->watch && tile->watch->is_previewing) &&
                       fragments[0].triangle != fragments[count - 1].triangle;
    if (!queue->is_sorted) {
        return fragments;
    }
    assign_ranks(tile, fragments[0].triangle, fragments[count - 1].triangle);
    const struct raster_sorted_triangle *triangles = tile->sorter.triangles;
    uint32_t triangle_count = list_triangles(tile, fragments, count);
    struct buckets buckets = choose_buckets(triangles, triangle_count);
    uint32_t starts[MOST_BUCKETS + 1];
    memset(starts, 0, (buckets.count + 1) * sizeof *starts);
    for (uint32_t i = 0; i < triangle_count; i++) {
        starts[bucket_of(buckets, triangles[i].depth) + 1] += triangles[i].count;
    }
    for (uint32_t i = 1; i < buckets.count; i++) {
        starts[i] += starts[i - 1];
    }
    for (uint32_t i = 0; i < triangle_count; i++) {
        uint32_t *start = &starts[bucket_of(buckets, triangles[i].depth)];
        memcpy(&tile->sorter.fragments[*start], &fragments[triangles[i].first],
               triangles[i].count * sizeof *fragments);
        *start += triangles[i].count;
    }
    return tile->sorter.fragments;
}
