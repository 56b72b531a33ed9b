// Decides whether a hit replaces the best one of its ray so far.
#include "cpu/rays/search.h"

// Orders a hit against another at the same distance.
static int compare(const struct ray_level *level, const struct ray_hit *hit,
                   const union cpu_ray_row *other, uint32_t lane) {
    int64_t difference = 0;
    for (uint32_t i = 0; i < level->depth && difference == 0; i++) {
        difference = (int64_t)level->search->instances[i] - other[IR_HIT_INSTANCES + i].words[lane];
    }
    if (difference == 0) {
        difference =
            (int64_t)(hit->geometry_word & RAY_GEOMETRY_MASK) - other[IR_HIT_GEOMETRY].words[lane];
    }
    if (difference == 0) {
        difference = (int64_t)hit->primitive - other[IR_HIT_PRIMITIVE].words[lane];
    }
    return (difference > 0) - (difference < 0);
}

static bool is_next(const struct ray_level *level, uint32_t lane, const struct ray_hit *hit) {
    const struct ray_search *search = level->search;
    if (hit->distance == search->previous[IR_HIT_DISTANCE].floats[lane] &&
        compare(level, hit, search->previous, lane) <= 0) {
        return false;
    }
    if (hit->distance == search->best[IR_HIT_DISTANCE].floats[lane]) {
        return search->best[IR_HIT_TYPE].words[lane] == IR_HIT_NONE ||
               compare(level, hit, search->best, lane) < 0;
    }
    return hit->distance < search->best[IR_HIT_DISTANCE].floats[lane];
}

void ray_consider_hit(const struct ray_level *level, uint32_t lane, const struct ray_hit *hit) {
    struct ray_search *search = level->search;
    bool is_opaque = ray_is_opaque(level->options, hit->geometry_word);
    if (!(search->running >> lane & 1) || ray_culls_opacity(level->options, is_opaque) ||
        !is_next(level, lane, hit)) {
        return;
    }
    union cpu_ray_row *best = search->best;
    best[IR_HIT_TYPE].words[lane] = hit->type;
    best[IR_HIT_DISTANCE].floats[lane] = hit->distance;
    best[IR_HIT_GEOMETRY].words[lane] = hit->geometry_word & RAY_GEOMETRY_MASK;
    best[IR_HIT_PRIMITIVE].words[lane] = hit->primitive;
    best[IR_HIT_U].floats[lane] = hit->u;
    best[IR_HIT_V].floats[lane] = hit->v;
    best[IR_HIT_FLAGS].words[lane] =
        (is_opaque ? IR_HIT_IS_OPAQUE : 0) | (hit->is_front_facing ? IR_HIT_IS_FRONT_FACING : 0);
    best[IR_HIT_INSTANCE_COUNT].words[lane] = level->depth;
    for (uint32_t i = 0; i < level->depth; i++) {
        best[IR_HIT_INSTANCES + i].words[lane] = search->instances[i];
    }
    if (level->options & IR_RAY_TAKES_ANY_HIT) {
        search->running &= ~(1U << lane);
    }
}
