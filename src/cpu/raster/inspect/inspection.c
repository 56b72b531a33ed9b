// Begins and ends a pass's inspection, and keeps the counters of its draws.
#include "cpu/raster/inspect/inspection.h"

#include "base/memory.h"
#include "cpu/validation/findings.h"

void raster_begin_inspection(struct raster_pass *pass, struct cpu_execution *execution) {
    const pw_inspection *asked = &pass->execution->inspection;
    if (!asked->draw_handler && !asked->pixel_handler && !asked->primitive_handler &&
        !asked->patch_handler) {
        return;
    }
    struct raster_inspection *inspection = memory_allocate(1, sizeof *inspection);
    void *counters =
        memory_allocate(pass->source->draw_count + 1, sizeof *inspection->draw_counters);
    if (!inspection || !counters) {
        memory_free(inspection);
        memory_free(counters);
        raster_out_of_memory(pass);
        return;
    }
    inspection->asked = asked;
    inspection->execution = execution;
    inspection->draw_counters = counters;
    inspection->has_pixel = asked->pixel_handler &&
                            asked->pixel.x < pass->descriptor->render_target_width &&
                            asked->pixel.y < pass->descriptor->render_target_height &&
                            asked->pixel.z < pass->layer_count;
    pthread_mutex_init(&inspection->lock, NULL);
    pass->inspection = inspection;
    pass->counts = true;
}

static void tell_draw(struct raster_pass *pass, uint32_t index) {
    const struct backend_draw *draw = &pass->source->draws[index];
    _Atomic uint64_t(*counters)[PW_MAX_COUNTERS] = pass->inspection->draw_counters + index;
    // The views of an amplified draw are reported together, after the last.
    if (draw->state->amplification_id + 1 < draw->state->amplification_count &&
        draw->kind != BACKEND_DRAW_TILES) {
        for (uint32_t counter = 0; counter < PW_MAX_COUNTERS; counter++) {
            counters[1][counter] += counters[0][counter];
        }
        return;
    }
    const struct ir_shader *fragment = draw->pipeline->shaders[IR_STAGE_FRAGMENT];
    const struct ir_shader *source = backend_vertex_source(draw->pipeline);
    pw_draw_statistics statistics = {
        pass->execution->pass, draw->number,
        (source ? source : draw->pipeline->shaders[IR_STAGE_TILE])->name,
        fragment ? fragment->name : ""};
    for (uint32_t counter = 0; counter < PW_MAX_COUNTERS; counter++) {
        statistics.counters[counter] = counters[0][counter];
    }
    RASTER_CALL_HANDLER(pass, draw_handler, &statistics);
}

void raster_end_inspection(struct raster_pass *pass) {
    struct raster_inspection *inspection = pass->inspection;
    bool tells = inspection->asked->draw_handler && !raster_should_stop(pass);
    for (uint32_t i = 0; tells && i < pass->source->draw_count; i++) {
        tell_draw(pass, i);
    }
    for (uint32_t i = 0; i < CPU_MAX_WORKERS; i++) {
        struct raster_watch *watch = inspection->watches[i];
        if (watch) {
            cpu_findings_discard(&watch->preview_worker);
            if (!cpu_shader_workers_end(&watch->preview_worker, 1, NULL)) {
                raster_out_of_memory(pass);
            }
            memory_free(watch);
        }
    }
    pthread_mutex_destroy(&inspection->lock);
    memory_free(inspection->draw_counters);
    memory_free(inspection);
}

void raster_charge_draw(struct raster_worker *worker, uint32_t draw, enum raster_charge counters) {
    for (uint32_t left = counters; left; left &= left - 1) {
        int counter = __builtin_ctz(left);
        worker->pass->inspection->draw_counters[draw][counter] +=
            worker->counters[counter] - worker->charged[counter];
        worker->charged[counter] = worker->counters[counter];
    }
}

void raster_charge_hidden(const struct raster_tile *tile, int sign) {
    struct raster_inspection *inspection = tile->worker->pass->inspection;
    uint32_t at = tile->fragment_count;
    for (uint32_t range = tile->range_count; inspection && range-- > 0;) {
        int64_t lanes = 0;
        for (; at > tile->ranges[range].first; at--) {
            lanes += raster_count_lanes(tile->fragments[at - 1].coverage);
        }
        inspection->draw_counters[tile->ranges[range].draw][PW_COUNTER_HIDDEN_SURFACE_REMOVED] +=
            (uint64_t)(sign * lanes);
    }
}

struct copying {
    struct arena *arena;
    const void *bytes;
    size_t size;
    void *copy;
};

static void copy(void *context) {
    struct copying *copying = context;
    copying->copy = arena_copy(copying->arena, copying->bytes, copying->size);
}

void *raster_keep(struct raster_pass *pass, const void *bytes, size_t size) {
    struct copying copying = {&pass->inspection->arena, bytes, size};
    pthread_mutex_lock(&pass->inspection->lock);
    if (!memory_guard(copy, &copying)) {
        raster_out_of_memory(pass);
    }
    pthread_mutex_unlock(&pass->inspection->lock);
    return copying.copy;
}
