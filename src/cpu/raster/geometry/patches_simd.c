// Tessellates the patches of a piece. Their points share batches, so that small patches fill the
// lanes of the vertex function too.
#include "base/numbers/floats.h"
#include "cpu/raster/geometry/feeder.h"
#include "cpu/raster/vectors.h"

_Static_assert((int)RASTER_PATCH_TRIANGLES <= (int)RASTER_PIECE_PRIMITIVES, "a patch fits a batch");

// Returns false if the patch is discarded.
static bool tessellate(const struct backend_draw *draw, const uint8_t *halves,
                       struct raster_patch_pattern *pattern) {
    float factors[6];
    for (size_t i = 0; i < backend_factors_size(draw->pipeline) / sizeof(uint16_t); i++) {
        uint16_t bits;
        memcpy(&bits, halves + i * sizeof bits, sizeof bits);
        factors[i] = half_to_float(bits) * draw->patches->factor_scale;
    }
    struct raster_patch_levels levels;
    if (!raster_find_patch_levels(&draw->pipeline->descriptor.tessellation,
                                  draw->pipeline->shaders[IR_STAGE_VERTEX]->patch.type, factors,
                                  &levels)) {
        return false;
    }
    raster_tessellate(&levels, pattern);
    return true;
}

static uint32_t patch_id_of(const struct backend_patches *patches, uint32_t patch) {
    if (patches->patch_indices) {
        memcpy(&patch, (const uint8_t *)patches->patch_indices->memory + patch * sizeof patch,
               sizeof patch);
    }
    return patch;
}

static void append_pattern(struct raster_geometry *geometry, uint32_t patch_id) {
    const struct raster_patch_pattern *pattern = &geometry->pattern;
    uint32_t first = geometry->slot_count;
    for (uint32_t i = 0; i < pattern->point_count; i += SIMD_WIDTH) {
        simd_store(&geometry->vertex_ids[first + i], simd_splat((int32_t)patch_id));
        simd_store(&geometry->domain[0][first + i], simd_load(&pattern->u[i]));
        simd_store(&geometry->domain[1][first + i], simd_load(&pattern->v[i]));
    }
    uint32_t *slots = &geometry->slots[(size_t)3 * geometry->primitive_count];
    for (uint32_t i = 0; i < 3 * pattern->triangle_count; i += SIMD_WIDTH) {
        simd_store(&slots[i], (simd_int)((simd_uint)simd_load(&pattern->corners[i]) + first));
    }
    geometry->slot_count += pattern->point_count;
    geometry->primitive_count += pattern->triangle_count;
}

static bool end_batch(struct raster_geometry *geometry, const struct raster_piece *piece) {
    geometry->has_attributes = false;
    bool succeeded =
        geometry->primitive_count == 0 ||
        (CPU_SIMD_NAME(raster_shade_vertices)(geometry, piece, piece->first_instance, 1) &&
         CPU_SIMD_NAME(raster_add_batch)(geometry, piece, piece->first_instance));
    geometry->slot_count = geometry->primitive_count = 0;
    return succeeded;
}

// The factors are read again, so nothing here depends on what the planner saw.
bool CPU_SIMD_NAME(raster_feed_patches)(struct raster_geometry *geometry,
                                        const struct raster_piece *piece) {
    const struct backend_draw *draw = geometry->draw.source;
    raster_select_shader(geometry->worker, draw, IR_STAGE_VERTEX);
    geometry->slot_count = geometry->primitive_count = 0;
    for (uint32_t i = 0; i < piece->primitive_count; i++) {
        uint32_t patch = piece->first_element + i;
        const uint8_t *factors =
            raster_factors_of(draw, patch, piece->base_instance + piece->first_instance);
        if (!factors || !tessellate(draw, factors, &geometry->pattern)) {
            continue;
        }
        if (geometry->primitive_count + geometry->pattern.triangle_count >
                RASTER_PIECE_PRIMITIVES &&
            !end_batch(geometry, piece)) {
            return false;
        }
        append_pattern(geometry, patch_id_of(draw->patches, patch));
    }
    return end_batch(geometry, piece);
}
