// Cuts draws into pieces. One thread does this, in a few steps for each piece.
#include "cpu/raster/plan.h"

#include "cpu/raster/geometry/meshes.h"
#include <stdarg.h>
#include <stdio.h>
#include <string.h>

enum {
    // The memory that a flush may need at worst, when no vertex is shared. Typical meshes take
    // about a third of it.
    FLUSH_BYTES = 192 << 20,
    FLUSH_LAUNCH_CELLS = (64 << 20) / sizeof(union raster_cell),
    // A draw is cut finely enough to occupy many cores, but vertices on a cut are shaded twice.
    PIECES_PER_DRAW = 64,
    SMALLEST_PIECE = 512,
    FIRST_PIECES = 128, // Cutting this many takes less time than waking a thread.
};

static pw_draw_indexed_indirect_arguments direct_counts_of(const struct backend_draw *draw) {
    return (pw_draw_indexed_indirect_arguments){draw->count, draw->instance_count, draw->first,
                                                draw->base_vertex, draw->base_instance};
}

pw_draw_indexed_indirect_arguments raster_counts_of(const struct backend_draw *draw) {
    pw_draw_indexed_indirect_arguments counts = direct_counts_of(draw);
    if (draw->indirect && draw->indices) {
        memcpy(&counts, draw->indirect->memory, sizeof counts);
    } else if (draw->indirect) {
        pw_draw_indirect_arguments plain;
        memcpy(&plain, draw->indirect->memory, sizeof plain);
        counts = (pw_draw_indexed_indirect_arguments){plain.vertex_count, plain.instance_count,
                                                      plain.vertex_start, 0, plain.base_instance};
    }
    return counts;
}

void raster_report_counts(const struct raster_planner *planner, const struct backend_draw *draw,
                          enum rule rule, const char *format, ...) {
    const struct raster_pipeline *pipeline = draw->pipeline->native;
    if (!draw->indirect || !pipeline->is_validated) {
        return;
    }
    const char *function = pipeline->vertex_source->name;
    char message[384];
    int length =
        snprintf(message, sizeof message, "error: an indirect draw of '%.100s' ", function);
    va_list values;
    va_start(values, format);
    vsnprintf(message + length, sizeof message - length, format, values);
    va_end(values);
    backend_add_report(
        planner->running->execution,
        &(pw_shader_report){true, rule_name(rule), message, .function = function, .count = 1});
}

// The piece that is all of a draw of primitives.
static inline __attribute__((always_inline)) struct raster_piece
whole_of(const struct backend_draw *draw, uint32_t index,
         pw_draw_indexed_indirect_arguments counts) {
    uint64_t held =
        draw->indices ? draw->indices->length / index_type_size(draw->index_type) : UINT32_MAX;
    uint32_t end = MINIMUM(held, UINT32_MAX);
    uint32_t element_count =
        counts.index_start < end ? MINIMUM(counts.index_count, end - counts.index_start) : 0;
    uint32_t corner_count = raster_corner_count(draw->primitive_type);
    uint32_t primitive_count = element_count < corner_count || counts.instance_count == 0 ? 0
                               : raster_is_strip(draw->primitive_type)
                                   ? element_count - corner_count + 1
                                   : element_count / corner_count;
    return (struct raster_piece){
        .draw = index,
        .first_element = counts.index_start,
        .primitive_count = primitive_count,
        .instance_count = counts.instance_count,
        .base_vertex = draw->indices ? (uint32_t)counts.base_vertex : counts.index_start,
        .base_instance = counts.base_instance,
        .instance_size = primitive_count,
    };
}

static inline uint32_t bytes_per_primitive(const struct backend_draw *draw) {
    const struct raster_pipeline *pipeline = draw->pipeline->native;
    uint32_t corner_count = raster_corner_count(draw->primitive_type);
    uint32_t triangles = corner_count == 3 ? 1 : 2;
    uint32_t vertices = corner_count == 3 ? 3 : corner_count + 4;
    if (corner_count == 3 && draw->state->fill_mode == PW_TRIANGLE_FILL_MODE_LINES) {
        triangles = 6;
        vertices = 15;
    }
    return vertices * pipeline->vertex_cells * (uint32_t)sizeof(union raster_cell) +
           triangles * (uint32_t)(sizeof(struct raster_triangle) + sizeof(struct raster_run));
}

static void begin_vertices(struct raster_planner *planner, const struct backend_draw *draw) {
    struct raster_piece whole = whole_of(draw, planner->whole.draw, raster_counts_of(draw));
    planner->whole = whole;
    uint64_t share = (uint64_t)whole.primitive_count * whole.instance_count / PIECES_PER_DRAW;
    uint32_t size = (uint32_t)CLAMP(share, SMALLEST_PIECE, RASTER_PIECE_PRIMITIVES);
    planner->piece_size = MINIMUM(size, planner->primitive_limit);
}

// Moves `next` past `count` primitives. In an indexed strip, the winding and the number of the
// next one depend on the restarts on the way.
static void advance(struct raster_piece *next, const struct backend_draw *draw, uint32_t count) {
    uint32_t corner_count = raster_corner_count(draw->primitive_type);
    bool is_strip = raster_is_strip(draw->primitive_type);
    if (is_strip && draw->indices) {
        uint32_t overlap = corner_count - 1;
        uint32_t length = next->strip_length;
        for (uint32_t i = 0; i < count + overlap; i++) {
            if (i == count) {
                next->strip_length = length;
            }
            length =
                raster_strip_index(draw, next->first_element + i) == UINT32_MAX ? 0 : length + 1;
            next->first_primitive_id += i >= overlap && length > overlap;
        }
    } else {
        next->strip_length += count;
        next->first_primitive_id += count;
    }
    next->first_element += is_strip ? count : count * corner_count;
    next->primitive_count -= count;
}

// A large mesh is cut within an instance, and a small one between instances.
static struct raster_piece cut_piece(struct raster_planner *planner,
                                     const struct backend_draw *draw) {
    const struct raster_piece *whole = &planner->whole;
    struct raster_piece piece = planner->next;
    if (piece.primitive_count > planner->piece_size) {
        piece.primitive_count = planner->piece_size;
        piece.instance_count = 1;
        advance(&planner->next, draw, piece.primitive_count);
        return piece;
    }
    bool can_share = whole->instance_count > 1 && whole->primitive_count < planner->piece_size;
    uint32_t fitting = can_share ? planner->piece_size / whole->primitive_count : 1;
    piece.instance_count = MINIMUM(fitting, whole->instance_count - piece.first_instance);
    planner->next = *whole;
    planner->next.first_instance = piece.first_instance + piece.instance_count;
    if (planner->next.first_instance == whole->instance_count) {
        planner->next.primitive_count = 0;
    }
    return piece;
}

static uint64_t cut_vertices(struct raster_planner *planner, const struct backend_draw *draw,
                             struct raster_piece *piece) {
    *piece = cut_piece(planner, draw);
    return (uint64_t)piece->primitive_count * piece->instance_count;
}

static bool feed_vertices(struct raster_geometry *geometry, const struct raster_piece *piece) {
    return CPU_SIMD_SELECT(raster_feed_vertices)(geometry, piece);
}

const struct raster_feeder *raster_feeder_of(const struct backend_draw *draw) {
    static const struct raster_feeder vertex_feeder = {begin_vertices, cut_vertices, feed_vertices};
    static const struct raster_feeder *const feeders[] = {
        [BACKEND_DRAW_PRIMITIVES] = &vertex_feeder,
        [BACKEND_DRAW_PATCHES] = &raster_patch_feeder,
        [BACKEND_DRAW_MESHES] = &raster_mesh_feeder,
    };
    return feeders[draw->kind];
}

// No shader of a pipeline has run in the pass before the planner first meets it.
static void note_steps_before_pass(struct raster_planner *planner,
                                   const pw_render_pipeline *source) {
    const struct raster_pass *pass = planner->running;
    struct raster_pipeline *pipeline = source->native;
    planner->last_pipeline = source;
    if (pipeline->last_pass == pass->number) {
        return;
    }
    pipeline->last_pass = pass->number;
    BACKEND_FOR_EACH_STAGE(stage, source) {
        struct raster_shader *shader = &pipeline->shaders[stage];
        const struct cpu_executable *executable = shader->executables[pass->variant];
        shader->steps_before_pass = executable ? executable->steps_run : 0;
    }
}

static bool is_plain(const struct backend_draw *draw) {
    return draw->kind == BACKEND_DRAW_PRIMITIVES && !draw->indirect;
}

static void count_piece(struct raster_planner *planner, uint64_t primitives, uint32_t bytes_each) {
    planner->size.piece_count++;
    planner->size.primitives += primitives;
    planner->size.bytes += primitives * bytes_each;
}

// Most draws are one piece, and need no cutting.
static bool add_whole(struct raster_planner *planner, const struct backend_draw *draw,
                      uint32_t index) {
    struct raster_piece whole = whole_of(draw, index, direct_counts_of(draw));
    uint64_t primitives = (uint64_t)whole.primitive_count * whole.instance_count;
    if (primitives == 0 || primitives > MINIMUM(planner->primitive_limit, SMALLEST_PIECE)) {
        return false;
    }
    planner->pieces[planner->size.piece_count] = whole;
    count_piece(planner, primitives, bytes_per_primitive(draw));
    return true;
}

static void begin_draw(struct raster_planner *planner, const struct backend_draw *draw) {
    uint32_t index = planner->next_draw++;
    if (draw->pipeline != planner->last_pipeline) {
        note_steps_before_pass(planner, draw->pipeline);
    }
    if (is_plain(draw) && add_whole(planner, draw, index)) {
        return;
    }
    planner->whole = (struct raster_piece){.draw = index};
    if (draw->kind != BACKEND_DRAW_TILES) { // A tile function has no geometry.
        raster_feeder_of(draw)->begin(planner, draw);
    }
    planner->next = planner->whole;
    planner->bytes_per_primitive = bytes_per_primitive(draw);
}

static const struct backend_draw *draw_in_hand(const struct raster_planner *planner) {
    return &planner->pass->draws[planner->next_draw - (planner->next.primitive_count > 0)];
}

static void take_step(struct raster_planner *planner) {
    const struct backend_draw *draw = draw_in_hand(planner);
    if (planner->next.primitive_count == 0) {
        begin_draw(planner, draw);
        return;
    }
    struct raster_piece *piece = &planner->pieces[planner->size.piece_count];
    count_piece(planner, raster_feeder_of(draw)->cut(planner, draw, piece),
                planner->bytes_per_primitive);
}

void raster_begin_flush(struct raster_planner *planner) {
    planner->size = (struct raster_flush_size){0};
    raster_forget_launches(planner);
}

bool raster_flush_has_room(const struct raster_planner *planner) {
    return planner->launches.count < FLUSH_LAUNCH_CELLS && !raster_plan_is_done(planner) &&
           planner->size.piece_count < RASTER_FLUSH_PIECES && planner->size.bytes < FLUSH_BYTES &&
           planner->size.primitives < planner->primitive_limit;
}

void raster_plan_first_pieces(struct raster_planner *planner) {
    uint32_t end = planner->size.piece_count + FIRST_PIECES;
    while (raster_flush_has_room(planner) &&
           (planner->size.piece_count < end || !is_plain(draw_in_hand(planner)))) {
        take_step(planner);
    }
}

bool raster_plan_plain_pieces(struct raster_planner *planner, uint32_t count) {
    uint32_t end = planner->size.piece_count + count;
    while (raster_flush_has_room(planner) && is_plain(draw_in_hand(planner))) {
        if (planner->size.piece_count == end) {
            return true;
        }
        take_step(planner);
    }
    return false;
}
