// Cuts a draw of patches into pieces of about the same number of triangles.
//
// The `first_element` and `primitive_count` of its pieces count patches, and `first_primitive_id`
// is a bound on the triangles before them.
#include "base/numbers/floats.h"
#include "cpu/raster/geometry/feeder.h"
#include <string.h>

enum {
    PIECE_TRIANGLES = 2048,
    HALF_INFINITY = 0x7c00,
};

// Patches whose indices or factors are past the end of their buffer are left out.
static void begin(struct raster_planner *planner, const struct backend_draw *draw) {
    const struct backend_patches *patches = draw->patches;
    pw_draw_indexed_indirect_arguments counts = raster_counts_of(draw);
    uint64_t end = MINIMUM((uint64_t)counts.index_start + counts.index_count, UINT32_MAX);
    if (patches->patch_indices) {
        end = MINIMUM(end, patches->patch_indices->length / sizeof(uint32_t));
    }
    if (draw->pipeline->descriptor.tessellation.factor_step_function &
        PW_TESSELLATION_FACTOR_STEP_FUNCTION_PER_PATCH) {
        end = MINIMUM(end, patches->factors->length / backend_factors_size(draw->pipeline));
    }
    bool has_work =
        counts.instance_count > 0 && end > counts.index_start && patches->factor_scale > 0;
    planner->whole.first_element = counts.index_start;
    planner->whole.primitive_count = has_work ? (uint32_t)(end - counts.index_start) : 0;
    planner->whole.instance_count = counts.instance_count;
    planner->whole.base_instance = counts.base_instance;
    uint64_t last_instance = (uint64_t)counts.base_instance + counts.instance_count - 1;
    if (counts.index_count > 0 && counts.instance_count > 0 &&
        (end < (uint64_t)counts.index_start + counts.index_count ||
         !raster_factors_of(draw, (uint32_t)end - 1,
                            (uint32_t)MINIMUM(last_instance, UINT32_MAX)))) {
        raster_report_counts(
            planner, draw, RULE_BUFFER_OUT_OF_BOUNDS,
            "has %u patches from %u, in %u instances from %u. Those whose factors or "
            "patch indices are past the end of their buffer are left out",
            counts.index_count, counts.index_start, counts.instance_count, counts.base_instance);
    }
}

// Positive 16-bit floats compare as their bits do. Any others count as infinite, which is on the
// safe side.
static uint32_t most_triangles(const struct backend_draw *draw, uint32_t patch,
                               uint32_t instance_id) {
    const uint8_t *factors = raster_factors_of(draw, patch, instance_id);
    uint16_t highest = 0;
    for (uint32_t offset = 0; factors && offset < backend_factors_size(draw->pipeline);
         offset += sizeof highest) {
        uint16_t bits;
        memcpy(&bits, factors + offset, sizeof bits);
        highest = MAXIMUM(highest, bits);
    }
    float factor = half_to_float(MINIMUM(highest, (uint16_t)HALF_INFINITY));
    return raster_most_patch_triangles(&draw->pipeline->descriptor.tessellation,
                                       factor * draw->patches->factor_scale);
}

static uint64_t cut(struct raster_planner *planner, const struct backend_draw *draw,
                    struct raster_piece *piece) {
    struct raster_piece *next = &planner->next;
    uint32_t limit = MINIMUM((uint32_t)PIECE_TRIANGLES, planner->primitive_limit);
    uint32_t count = 0;
    uint32_t triangles = 0;
    for (; count < next->primitive_count && triangles < limit; count++) {
        triangles += most_triangles(draw, next->first_element + count,
                                    next->base_instance + next->first_instance);
    }
    *piece = *next;
    piece->primitive_count = count;
    piece->instance_count = 1;
    next->first_element += count;
    next->primitive_count -= count;
    next->first_primitive_id += MINIMUM(triangles, UINT32_MAX - next->first_primitive_id);
    if (next->primitive_count == 0 && ++next->first_instance < next->instance_count) {
        next->first_element = planner->whole.first_element;
        next->primitive_count = planner->whole.primitive_count;
    }
    return triangles;
}

static bool feed(struct raster_geometry *geometry, const struct raster_piece *piece) {
    return CPU_SIMD_SELECT(raster_feed_patches)(geometry, piece);
}

const struct raster_feeder raster_patch_feeder = {begin, cut, feed};
