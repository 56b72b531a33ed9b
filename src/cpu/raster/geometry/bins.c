// Sorts a piece's triangles by bin. Workers share only the heads of the bins' lists, and touch
// each once for a piece.
#include "cpu/raster/geometry/geometry.h"

static union raster_place at_level(union raster_place place, uint32_t level) {
    place.first_column >>= level;
    place.first_row >>= level;
    place.last_column >>= level;
    place.last_row >>= level;
    return place;
}

static uint64_t count_entries(const struct raster_geometry *geometry, uint32_t level) {
    uint64_t count = 0;
    for (uint32_t i = 0; i < geometry->placed.count; i++) {
        union raster_place place = at_level(geometry->placed.items[i].place, level);
        count += (uint64_t)(place.last_column - place.first_column + 1) *
                 (place.last_row - place.first_row + 1);
    }
    return count;
}

// The first visit to a bin counts its runs, and the second stores them.
static void visit_bin(struct raster_geometry *geometry, uint32_t bin, struct raster_run run,
                      bool stores) {
    struct raster_store *store = geometry->store;
    uint32_t *known = &geometry->bin_segments.items[bin];
    if (*known == 0) {
        store->segments.items[store->segments.count] = (struct raster_segment){.bin = bin};
        *known = ++store->segments.count;
    }
    struct raster_segment *segment = &store->segments.items[*known - 1];
    if (stores) {
        store->runs.items[segment->first_run + segment->run_count] = run;
    }
    segment->run_count++;
}

static void visit_bins(struct raster_geometry *geometry, uint32_t level, bool stores) {
    const struct raster_pass *pass = geometry->worker->pass;
    for (uint32_t i = 0; i < geometry->placed.count; i++) {
        const struct raster_placed_run *placed = &geometry->placed.items[i];
        struct raster_run run = {placed[0].first, placed[1].first - placed[0].first};
        union raster_place place = at_level(placed->place, level);
        for (uint32_t row = place.first_row; row <= place.last_row; row++) {
            uint32_t first_bin = raster_bin_index(pass, level, place.layer, 0, row);
            for (uint32_t column = place.first_column; column <= place.last_column; column++) {
                visit_bin(geometry, first_bin + column, run, stores);
            }
        }
    }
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
    uint64_t entries = count_entries(geometry, level);
    while (entries > allowed) {
        entries = count_entries(geometry, ++level);
    }
    if (!RASTER_RESERVE(&store->runs, entries) || !RASTER_RESERVE(&store->segments, entries)) {
        return false;
    }

    uint32_t first_segment = store->segments.count;
    visit_bins(geometry, level, false);
    for (uint32_t i = first_segment; i < store->segments.count; i++) {
        struct raster_segment *segment = &store->segments.items[i];
        segment->first_run = store->runs.count;
        store->runs.count += segment->run_count;
        segment->run_count = 0;
    }
    visit_bins(geometry, level, true);

    struct raster_worker *worker = geometry->worker;
    for (uint32_t i = first_segment; i < store->segments.count; i++) {
        struct raster_segment *segment = &store->segments.items[i];
        geometry->bin_segments.items[segment->bin] = 0;
        segment->piece = piece;
        uint64_t name = (uint64_t)(worker->index + 1) << 32 | i;
        segment->next =
            atomic_exchange_explicit(&worker->pass->bins[segment->bin], name, memory_order_relaxed);
    }
    return true;
}
