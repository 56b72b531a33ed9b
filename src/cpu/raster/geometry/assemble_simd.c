// Primitive assembly: finds the corners of a piece's primitives, and the distinct vertices among
// them, so that each is shaded once.
#include "cpu/raster/geometry/geometry.h"
#include "cpu/raster/plan.h"
#include "cpu/raster/vectors.h"

typedef uint16_t short_indices __attribute__((vector_size(SIMD_WIDTH * 2)));

static void read_list(uint32_t *corners, const struct backend_draw *draw, uint32_t first,
                      uint32_t count) {
    const uint8_t *indices = draw->indices->memory;
    indices += (size_t)first * index_type_size(draw->index_type);
    if (draw->index_type == PW_INDEX_TYPE_UINT32) {
        memcpy(corners, indices, count * sizeof *corners);
        return;
    }
    uint32_t i = 0;
    for (; i + SIMD_WIDTH <= count; i += SIMD_WIDTH) {
        short_indices narrow;
        memcpy(&narrow, indices + (size_t)i * 2, sizeof narrow);
        simd_store(&corners[i], __builtin_convertvector(narrow, simd_int));
    }
    for (; i < count; i++) {
        uint16_t index;
        memcpy(&index, indices + (size_t)i * 2, sizeof index);
        corners[i] = index;
    }
}

// Every other triangle swaps its last two corners, which keeps the winding and the first vertex.
// Returns the number of primitives, which restarts make smaller.
static uint32_t read_strip(uint32_t *corners, const struct raster_draw *draw,
                           const struct raster_piece *piece) {
    uint32_t overlap = draw->corner_count - 1;
    uint32_t length = piece->strip_length;
    uint32_t recent[3] = {0};
    uint32_t count = 0;
    for (uint32_t i = 0; i < piece->primitive_count + overlap; i++) {
        recent[0] = recent[1];
        recent[1] = recent[2];
        recent[2] = raster_strip_index(draw->source, piece->first_element + i);
        length = recent[2] == UINT32_MAX ? 0 : length + 1;
        if (i < overlap || length <= overlap) {
            continue;
        }
        if (draw->corner_count == 3) {
            *corners++ = recent[0];
        }
        bool swaps = draw->corner_count == 3 && length % 2 == 0;
        *corners++ = recent[swaps ? 2 : 1];
        *corners++ = recent[swaps ? 1 : 2];
        count++;
    }
    return count;
}

static void count_up(uint32_t *to, uint32_t first, uint32_t count) {
    for (uint32_t i = 0; i < count; i += SIMD_WIDTH) {
        simd_store(&to[i], (simd_int)((simd_uint)SIMD_LANE_NUMBERS + (first + i)));
    }
}

// Subtracts the lowest index from all, and returns the highest result. Pads the list to whole
// vectors.
static uint32_t subtract_lowest(uint32_t *indices, uint32_t count, uint32_t *lowest) {
    simd_store(&indices[count], simd_splat((int32_t)indices[0]));
    // Flipping the top bit gives signed numbers in the same order.
    simd_int low = simd_splat(INT32_MAX);
    simd_int high = simd_splat(INT32_MIN);
    for (uint32_t i = 0; i < count; i += SIMD_WIDTH) {
        simd_int flipped = simd_load(&indices[i]) ^ INT32_MIN;
        low = simd_minimum(low, flipped);
        high = simd_maximum(high, flipped);
    }
    int32_t minimum = low[0];
    int32_t maximum = high[0];
    for (int lane = 1; lane < SIMD_WIDTH; lane++) {
        minimum = MINIMUM(minimum, low[lane]);
        maximum = MAXIMUM(maximum, high[lane]);
    }
    *lowest = (uint32_t)(minimum ^ INT32_MIN);
    for (uint32_t i = 0; i < count; i += SIMD_WIDTH) {
        simd_store(&indices[i], (simd_int)((simd_uint)simd_load(&indices[i]) - *lowest));
    }
    return (uint32_t)maximum - (uint32_t)minimum;
}

// For indices that lie close together: marks them in a table, with no branch that depends on them.
static void number_dense(struct raster_geometry *geometry, uint32_t count, uint32_t range,
                         uint32_t first_id) {
    uint32_t *slots = geometry->slots;
    uint16_t *table = geometry->slot_table;
    memset(table, 0, range * sizeof *table);
#pragma GCC unroll 4
    for (uint32_t i = 0; i < count; i++) {
        table[slots[i]] = UINT16_MAX;
    }
    if (!memchr(table, 0, range * sizeof *table)) {
        count_up(geometry->vertex_ids, first_id, range);
        geometry->slot_count = range;
        return;
    }
    uint32_t slot_count = 0;
    for (uint32_t index = 0; index < range; index++) {
        uint32_t is_used = table[index] & 1;
        table[index] = (uint16_t)slot_count;
        geometry->vertex_ids[slot_count] = first_id + index;
        slot_count += is_used;
    }
    for (uint32_t i = 0; i < count; i++) {
        slots[i] = table[slots[i]];
    }
    geometry->slot_count = slot_count;
}

// For scattered indices: a hash table that overwrites on a collision, which costs only shading a
// vertex twice.
static void number_sparse(struct raster_geometry *geometry, uint32_t count, uint32_t first_id) {
    uint32_t table_bits = MINIMUM(34 - (uint32_t)__builtin_clz(count), 16U);
    uint16_t *table = geometry->slot_table;
    memset(table, 0, sizeof *table << table_bits);
    uint32_t slot_count = 0;
    for (uint32_t i = 0; i < count; i++) {
        uint32_t id = first_id + geometry->slots[i];
        uint16_t *entry = &table[id * 0x9e3779b1U >> (32 - table_bits)];
        geometry->vertex_ids[slot_count] = id;
        uint32_t slot = geometry->vertex_ids[*entry] == id ? *entry : slot_count;
        slot_count += slot == slot_count;
        *entry = (uint16_t)slot;
        geometry->slots[i] = slot;
    }
    geometry->slot_count = slot_count;
}

static void number_vertices(struct raster_geometry *geometry, uint32_t count, uint32_t base) {
    if (count == 0) {
        geometry->slot_count = 0;
        return;
    }
    uint32_t lowest;
    uint32_t distance = subtract_lowest(geometry->slots, count, &lowest);
    if (distance < MINIMUM(4 * count, (uint32_t)RASTER_SLOT_TABLE_SIZE)) {
        number_dense(geometry, count, distance + 1, base + lowest);
    } else {
        number_sparse(geometry, count, base + lowest);
    }
}

void CPU_SIMD_NAME(raster_assemble)(struct raster_geometry *geometry,
                                    const struct raster_piece *piece) {
    const struct raster_draw *draw = &geometry->draw;
    const struct backend_draw *source = draw->source;
    bool is_strip = raster_is_strip(source->primitive_type);
    geometry->primitive_count =
        is_strip ? read_strip(geometry->slots, draw, piece) : piece->primitive_count;
    uint32_t count = geometry->primitive_count * draw->corner_count;
    if (is_strip || source->indices) {
        if (!is_strip) {
            read_list(geometry->slots, source, piece->first_element, count);
        }
        number_vertices(geometry, count, source->indices ? piece->base_vertex : 0);
    } else {
        count_up(geometry->slots, 0, count);
        count_up(geometry->vertex_ids, piece->first_element, count);
        geometry->slot_count = count;
    }
    // Lanes past the end then fetch a vertex that exists.
    simd_store(&geometry->vertex_ids[geometry->slot_count],
               simd_splat((int32_t)geometry->vertex_ids[0]));
}
