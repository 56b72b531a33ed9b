// Collects the events of the inspected pixel, and delivers them in the order of their primitives.
#include "base/memory.h"
#include "cpu/raster/inspect/inspection.h"
#include "cpu/validation/findings.h"
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

struct addition {
    struct raster_inspection *inspection;
    struct raster_event *event;
};

static void add(void *context) {
    const struct addition *addition = context;
    struct raster_inspection *inspection = addition->inspection;
    struct raster_event *event = addition->event;
    event->sequence = inspection->events.count;
    ARRAY_PUSH(&inspection->arena, &inspection->events, event);
    if (event->reaches_tile) {
        map_insert(&inspection->arena, &inspection->events_by_triangle, event->triangle,
                   sizeof event->triangle)
            ->value = event;
    }
}

void raster_add_event(struct raster_pass *pass, const struct raster_event *event) {
    struct addition addition = {pass->inspection, raster_keep(pass, event, sizeof *event)};
    pthread_mutex_lock(&pass->inspection->lock);
    if (addition.event && !memory_guard(add, &addition)) {
        raster_out_of_memory(pass);
    }
    pthread_mutex_unlock(&pass->inspection->lock);
}

// A piece is the work of one worker, so its events were added in order.
static int compare_events(const void *left, const void *right) {
    const struct raster_event *a = *(struct raster_event *const *)left;
    const struct raster_event *b = *(struct raster_event *const *)right;
    int order = cpu_compare_numbers(a->draw, b->draw);
    order = order ? order : cpu_compare_numbers(a->piece, b->piece);
    return order ? order : cpu_compare_numbers(a->sequence, b->sequence);
}

static void tell(struct raster_pass *pass, struct raster_event *event) {
    const struct backend_draw *draw = &pass->source->draws[event->draw];
    const struct raster_pipeline *pipeline = draw->pipeline->native;
    pw_pixel_event *told = &event->told;
    told->pass = pass->execution->pass;
    told->draw = draw->number;
    told->amplification_id = draw->state->amplification_id;
    told->amplification_count = MAXIMUM(draw->state->amplification_count, 1U);
    told->reason = event->reason;
    if (told->outcome == PW_OUTCOME_DRAWN && pipeline->shaders[IR_STAGE_FRAGMENT].source &&
        !event->was_shaded) {
        told->outcome = PW_OUTCOME_HIDDEN;
        told->reason = "a later opaque fragment takes its place, so it is never shaded";
    }
    RASTER_CALL_HANDLER(pass, pixel_handler, told);
    pass->inspection->explained_count = event->draw + 1;
}

static void tell_miss(struct raster_pass *pass, uint32_t draw) {
    const struct raster_pipeline *pipeline = pass->source->draws[draw].pipeline->native;
    const _Atomic uint64_t *counters = pass->inspection->draw_counters[draw];
    uint64_t count = counters[PW_COUNTER_PRIMITIVES];
    uint64_t outside = counters[PW_COUNTER_CLIPPED_PRIMITIVES];
    struct raster_event event = {.draw = draw};
    char *reason = event.reason;
    if (count == 0 || !pipeline->rasterizes) {
        snprintf(reason, sizeof event.reason, "%s",
                 count ? "its pipeline rasterises nothing" : "it has no whole primitive");
    } else if (count == 1) {
        snprintf(reason, sizeof event.reason, "its one primitive %s",
                 outside ? "is outside the view" : "does not cover the pixel");
    } else {
        snprintf(reason, sizeof event.reason, "%s of its %" PRIu64 " primitives %s",
                 outside == count ? "all" : "none", count,
                 outside == count ? "are outside the view" : "covers the pixel");
    }
    tell(pass, &event);
}

static void tell_misses_before(struct raster_pass *pass, uint32_t draw) {
    while (pass->inspection->explained_count < draw) {
        tell_miss(pass, pass->inspection->explained_count);
    }
}

// A primitive that has no place on the screen is reported only if nothing else explains its draw.
static void tell_draw(struct raster_pass *pass, struct raster_event **events, uint32_t count) {
    tell_misses_before(pass, events[0]->draw);
    for (uint32_t i = 0; i < count; i++) {
        if (!events[i]->has_no_place) {
            tell(pass, events[i]);
        }
    }
    if (pass->inspection->explained_count == events[0]->draw) {
        tell(pass, events[0]);
    }
}

static void tell_all(struct raster_pass *pass) {
    struct raster_event **events = pass->inspection->events.items;
    uint32_t count = pass->inspection->events.count;
    if (count > 0) {
        qsort(events, count, sizeof(struct raster_event *), compare_events);
    }
    for (uint32_t first = 0, end = 0; first < count; first = end) {
        while (end < count && events[end]->draw == events[first]->draw) {
            end++;
        }
        tell_draw(pass, events + first, end - first);
    }
    if (pass->is_last_flush) {
        tell_misses_before(pass, pass->source->draw_count);
    }
}

void raster_tell_events(struct raster_pass *pass) {
    struct raster_inspection *inspection = pass->inspection;
    if (inspection->has_pixel && !raster_should_stop(pass)) {
        tell_all(pass);
    }
    arena_release(&inspection->arena);
    inspection->events = (__typeof__(inspection->events)){0};
    inspection->events_by_triangle = (struct map){0};
}
