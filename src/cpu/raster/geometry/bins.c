// Sorts a piece's triangles by bin. Each worker has bins of its own, so it shares nothing.
//
// It is a counting sort. Scattered primitives make every branch on a bin unpredictable, so the
// loops write first and count afterwards.
#include "cpu/raster/geometry/geometry.h"
#include <string.h>

// A rectangle of bins.
struct extent {
    uint32_t column, row;
    uint32_t more_columns, more_rows;
};

static struct extent extent_at(union raster_place place, uint32_t level) {
    uint32_t column = place.first_column >> level;
    uint32_t row = place.first_row >> level;
    return (struct extent){column, row, (place.last_column >> level) - column,
                           (place.last_row >> level) - row};
}

static inline uint64_t count_entries(const struct raster_geometry *geometry, uint32_t level) {
    uint64_t count = 0;
    for (uint32_t i = 0; i < geometry->placed.count; i++) {
        struct extent extent = extent_at(geometry->placed.items[i].place, level);
        count += (uint64_t)(extent.more_columns + 1) * (extent.more_rows + 1);
    }
    return count;
}

// It may write one entry past the end of the list.
static inline void list_entries(struct raster_geometry *geometry, uint32_t level) {
    const struct raster_bin_level bins = geometry->worker->pass->levels[level];
    const struct raster_placed_run *placed = geometry->placed.items;
    struct raster_bin_entry *next = geometry->entries.items;
    for (uint32_t i = 0, count = geometry->placed.count; i < count; i++) {
        struct extent extent = extent_at(placed[i].place, level);
        uint32_t bin = raster_bin_index(&bins, placed[i].place.layer, extent.column, extent.row);
        if ((extent.more_columns | extent.more_rows) <= 1) {
            next[0] = (struct raster_bin_entry){bin, i};
            next[1] = (struct raster_bin_entry){bin + 1, i};
            next += 1 + extent.more_columns;
            next[0] = (struct raster_bin_entry){bin + bins.columns, i};
            next[extent.more_rows] = (struct raster_bin_entry){bin + bins.columns + 1, i};
            next += extent.more_rows << extent.more_columns;
            continue;
        }
        for (uint32_t row = 0; row <= extent.more_rows; row++, bin += bins.columns) {
            for (uint32_t column = 0; column <= extent.more_columns; column++) {
                *next++ = (struct raster_bin_entry){bin + column, i};
            }
        }
    }
}

// Starts a segment for each bin that has entries, and leaves their numbers in `bin_runs`.
static void count_runs(struct raster_geometry *geometry, uint32_t entry_count) {
    struct raster_store *store = geometry->store;
    uint32_t *counts = geometry->bin_runs.items;
    struct raster_segment *next = &store->segments.items[store->segments.count];
    for (const struct raster_bin_entry *entry = geometry->entries.items, *end = entry + entry_count;
         entry < end; entry++) {
        uint32_t count = counts[entry->bin]++;
        next->bin = entry->bin;
        next += count == 0;
    }
    store->segments.count = (uint32_t)(next - store->segments.items);
}

// Leaves the place of each segment's first run in `bin_runs`.
static void link_segments(struct raster_geometry *geometry, uint32_t first, uint32_t piece) {
    struct raster_store *store = geometry->store;
    uint32_t draw = geometry->worker->pass->pieces[piece].draw;
    uint32_t first_run = store->runs.count;
    for (uint32_t i = first, end = store->segments.count; i < end; i++) {
        uint32_t bin = store->segments.items[i].bin;
        uint32_t run_count = geometry->bin_runs.items[bin];
        store->segments.items[i] =
            (struct raster_segment){store->bins.items[bin], piece, draw, bin, first_run, run_count};
        store->bins.items[bin] = i + 1;
        geometry->bin_runs.items[bin] = first_run;
        first_run += run_count;
    }
    store->runs.count = first_run;
}

static void store_runs(struct raster_geometry *geometry, uint32_t entry_count) {
    struct raster_run *runs = geometry->store->runs.items;
    uint32_t *places = geometry->bin_runs.items;
    for (const struct raster_bin_entry *entry = geometry->entries.items, *end = entry + entry_count;
         entry < end; entry++) {
        const struct raster_placed_run *placed = &geometry->placed.items[entry->placed];
        runs[places[entry->bin]++] =
            (struct raster_run){placed[0].first, placed[1].first - placed[0].first};
    }
}

// A worker that gets no triangles in a flush never touches its bins.
static bool empty_bins(struct raster_geometry *geometry) {
    struct raster_store *store = geometry->store;
    uint32_t count = geometry->worker->pass->bin_count;
    if (!RASTER_RESERVE(&store->bins, count) || !RASTER_RESERVE(&geometry->bin_runs, count)) {
        return false;
    }
    memset(store->bins.items, 0, count * sizeof *store->bins.items);
    memset(geometry->bin_runs.items, 0, count * sizeof *geometry->bin_runs.items);
    return true;
}

bool raster_bin_piece(struct raster_geometry *geometry, uint32_t piece) {
    struct raster_store *store = geometry->store;
    if (geometry->placed.count == 0) {
        return true;
    }
    geometry->placed.items[geometry->placed.count].first = store->triangles.count;
    // Large triangles go into coarser bins, which keeps memory in proportion to their number.
    uint64_t allowed =
        4 * (uint64_t)(store->triangles.count - geometry->placed.items[0].first) + 16;
    uint32_t level = 0;
    uint64_t entries = count_entries(geometry, 0);
    while (entries > allowed) {
        entries = count_entries(geometry, ++level);
    }
    if ((store->used_levels == 0 && !empty_bins(geometry)) ||
        !RASTER_RESERVE(&geometry->entries, entries + 1) ||
        !RASTER_RESERVE(&store->runs, entries) || !RASTER_RESERVE(&store->segments, entries + 1)) {
        return false;
    }
    store->used_levels |= 1U << level;
    uint32_t first_segment = store->segments.count;
    list_entries(geometry, level);
    count_runs(geometry, (uint32_t)entries);
    link_segments(geometry, first_segment, piece);
    store_runs(geometry, (uint32_t)entries);
    for (uint32_t i = first_segment; i < store->segments.count; i++) {
        geometry->bin_runs.items[store->segments.items[i].bin] = 0;
    }
    return true;
}
