// Makes a batch of one mesh. Flat varyings come from a primitive's first vertex, so where
// primitives have data of their own each gets a copy of that vertex, with the data in it.
#include "cpu/raster/geometry/meshes.h"
#include "cpu/raster/vectors.h"
#include "ir/interface/mesh.h"

struct assembly {
    uint32_t vertex_count;                 // One more than the highest index in use.
    uint16_t kept[PW_MAX_MESH_PRIMITIVES]; // The numbers of the batch's primitives in the mesh.
};

static uint32_t highest_of(const uint32_t *indices, uint32_t count) {
    uint32_t highest = 0;
    for (uint32_t i = 0; i < count; i++) {
        highest = MAXIMUM(highest, indices[i]);
    }
    return highest;
}

// Leaves out the primitives that are culled, or have an index that is no vertex.
static void assemble(struct raster_geometry *geometry, const uint32_t *words,
                     struct assembly *assembly) {
    const struct raster_pipeline *pipeline = geometry->draw.pipeline;
    const struct ir_mesh *shape = &pipeline->vertex_source->mesh;
    uint32_t corners = shape->corner_count;
    uint32_t count = MINIMUM(words[IR_MESH_PRIMITIVE_COUNT], shape->max_primitives);
    const uint32_t *indices = words + IR_MESH_INDICES;
    const uint32_t *is_culled =
        pipeline->mesh.culled_word ? words + pipeline->mesh.culled_word : NULL;
    uint32_t highest = highest_of(indices, count * corners);
    assembly->vertex_count = MINIMUM(highest + UINT64_C(1), shape->max_vertices);
    if (highest < shape->max_vertices && !is_culled && !pipeline->mesh.has_primitive_rows) {
        memcpy(geometry->slots, indices, (size_t)count * corners * sizeof *indices);
        geometry->primitive_count = count;
        return;
    }
    uint32_t kept = 0;
    uint32_t culled = 0;
    for (uint32_t i = 0; i < count; i++, indices += corners) {
        bool is_dropped = is_culled && is_culled[i];
        culled += is_dropped;
        for (uint32_t corner = 0; corner < corners; corner++) {
            geometry->slots[kept * corners + corner] = indices[corner];
            is_dropped |= indices[corner] >= shape->max_vertices;
        }
        assembly->kept[kept] = (uint16_t)i;
        kept += !is_dropped;
    }
    geometry->primitive_count = kept;
    geometry->worker->counters[PW_COUNTER_PRIMITIVES] += culled;
    geometry->worker->counters[PW_COUNTER_CULLED_PRIMITIVES] += culled;
}

static void store_shared_vertices(struct raster_geometry *geometry, const uint32_t *words,
                                  uint32_t count) {
    const struct raster_mesh *mesh = &geometry->draw.pipeline->mesh;
    for (const struct raster_mesh_row *row = mesh->rows; row < mesh->rows + mesh->row_count;
         row++) {
        int32_t *to = geometry->worker->rows[row->row].integers;
        bool is_given = row->word && !row->is_per_primitive;
        for (uint32_t lane = 0; lane < count; lane += SIMD_WIDTH) {
            simd_store(to + lane, is_given ? simd_load(words + row->word + lane) : simd_splat(0));
        }
    }
    for (uint32_t slot = 0; slot < count; slot++) {
        geometry->vertex_ids[slot] = slot;
    }
    CPU_SIMD_NAME(raster_store_vertices)(geometry, 0, count);
}

// For `count` primitives of the batch, from `first` on.
static void store_first_vertices(struct raster_geometry *geometry, const uint32_t *words,
                                 const struct assembly *assembly, uint32_t first, uint32_t count) {
    const struct raster_mesh *mesh = &geometry->draw.pipeline->mesh;
    uint32_t first_slot = assembly->vertex_count + first;
    uint32_t *vertices = &geometry->vertex_ids[first_slot];
    for (uint32_t i = 0; i < count; i++) {
        uint32_t *slot = &geometry->slots[(size_t)(first + i) * geometry->draw.corner_count];
        vertices[i] = *slot;
        *slot = first_slot + i;
    }
    for (const struct raster_mesh_row *row = mesh->rows; row < mesh->rows + mesh->row_count;
         row++) {
        int32_t *to = geometry->worker->rows[row->row].integers;
        const uint32_t *from = words + row->word;
        for (uint32_t i = 0; i < count; i++) {
            uint32_t element = row->is_per_primitive ? assembly->kept[first + i] : vertices[i];
            to[i] = row->word ? (int32_t)from[element] : 0;
        }
    }
    CPU_SIMD_NAME(raster_store_vertices)(geometry, first_slot, count);
}

bool CPU_SIMD_NAME(raster_add_mesh)(struct raster_geometry *geometry,
                                    const struct raster_piece *piece, const uint32_t *words) {
    const struct raster_pipeline *pipeline = geometry->draw.pipeline;
    struct assembly assembly;
    assemble(geometry, words, &assembly);
    uint32_t copies = pipeline->mesh.has_primitive_rows ? geometry->primitive_count : 0;
    geometry->slot_count = assembly.vertex_count + copies;
    if (geometry->primitive_count == 0) {
        return true;
    }
    if (!raster_reserve_vertices(geometry, geometry->slot_count)) {
        return false;
    }
    if (pipeline->rasterizes) {
        store_shared_vertices(geometry, words, assembly.vertex_count);
        for (uint32_t first = 0; first < copies; first += RASTER_LANES) {
            store_first_vertices(geometry, words, &assembly, first,
                                 MINIMUM(copies - first, (uint32_t)RASTER_LANES));
        }
    }
    return CPU_SIMD_NAME(raster_add_batch)(geometry, piece, 0);
}
