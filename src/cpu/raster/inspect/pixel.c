// Follows a triangle through the tile at the inspected pixel: the tests, the shader and the merge.
#include "base/numbers/float_text.h"
#include "base/numbers/floats.h"
#include "cpu/raster/inspect/inspection.h"
#include <stdio.h>
#include <string.h>

struct raster_event *raster_find_event(const struct raster_tile *tile,
                                       const struct raster_store *store, uint32_t triangle) {
    const struct raster_pass *pass = tile->worker->pass;
    const uint32_t key[2] = {(uint32_t)(store - pass->stores), triangle};
    return map_get(&pass->inspection->events_by_triangle, key, sizeof key);
}

static void read_pixel(const struct raster_tile *tile, struct raster_pixel_state *state) {
    const struct raster_pass *pass = tile->worker->pass;
    const pw_origin *at = &pass->inspection->asked->pixel;
    size_t word = raster_word_of_pixel(at->x - tile->origin[0], at->y - tile->origin[1]);
    *state = (struct raster_pixel_state){0};
    for (uint32_t sample = 0; sample < pass->sample_count; sample++) {
        for (uint32_t target = 0; target < RASTER_TARGET_COUNT; target++) {
            for (size_t i = 0; i < pass->targets[target].word_count; i++) {
                state->words[sample][target][i] =
                    raster_current_plane(tile, target, sample)[i * PLANE_WORDS + word];
            }
        }
    }
}

void raster_begin_event(struct raster_tile *tile, struct raster_event *event,
                        struct raster_pixel_state *before) {
    raster_catch_up(tile);
    read_pixel(tile, before);
    tile->watch->event = event;
}

void raster_watch_pixel(struct raster_tile *tile, uint32_t lane, uint32_t triangle,
                        uint32_t covered, uint32_t kept) {
    struct raster_event *event = raster_find_event(tile, tile->queue.store, triangle);
    if (!event) {
        return;
    }
    event->was_shaded |= !tile->watch->is_previewing;
    if (event != tile->watch->event) {
        return;
    }
    const struct raster_pipeline *pipeline = tile->queue.draw.pipeline;
    const union raster_row *rows = tile->worker->rows;
    struct raster_shaded_sample shaded = {
        .is_shaded = true,
        .depth = pipeline->writes_depth ? rows[FRAGMENT_ROW_DEPTH].floats[lane] : 0,
        .stencil = pipeline->writes_stencil ? rows[FRAGMENT_ROW_STENCIL].integers[lane] : 0,
        .has_discarded = pipeline->discards && !rows[FRAGMENT_ROW_LIVE].integers[lane],
    };
    struct raster_values values;
    values.count = 0;
    raster_list_varyings(&values, tile, lane);
    shaded.varyings = raster_keep_values(tile->worker->pass, &values);
    values.count = 0;
    raster_list_outputs(&values, tile, lane);
    shaded.outputs = raster_keep_values(tile->worker->pass, &values);
    CPU_FOR_EACH_LANE(sample, covered) {
        shaded.is_kept = kept >> sample & 1;
        tile->watch->samples[sample] = shaded;
    }
}

// One sample on its way through the tests.
struct verdict {
    pw_outcome outcome;
    char reason[RASTER_REASON_SIZE];
};

static bool passes(uint32_t outcomes, double value, double stored) {
    return outcomes & (value < stored    ? OUTCOME_LESS
                       : value == stored ? OUTCOME_EQUAL
                                         : OUTCOME_GREATER);
}

static const char *name_of(pw_compare_function function) {
    return pw_enum_name(PW_ENUM_COMPARE_FUNCTION, function);
}

static bool test_stencil(const struct raster_tile *tile, uint32_t sample, int32_t stored,
                         struct verdict *verdict) {
    const struct raster_draw *draw = &tile->draw;
    const struct raster_shaded_sample *shaded = &tile->watch->samples[sample];
    bool is_front = tile->watch->event->told.is_front_facing;
    const struct raster_stencil *stencil = &draw->stencil[!is_front];
    bool is_written = draw->pipeline->tests_late && draw->pipeline->writes_stencil;
    int32_t reference = (is_written ? shaded->stencil : stencil->reference) & stencil->read_mask;
    stored &= stencil->read_mask;
    if (!draw->uses_stencil || passes(stencil->outcomes, reference, stored)) {
        return true;
    }
    const pw_depth_stencil_descriptor *tests = &draw->state->depth_stencil;
    const pw_stencil_descriptor *face =
        is_front ? &tests->front_face_stencil : &tests->back_face_stencil;
    verdict->outcome = PW_OUTCOME_STENCIL_FAILED;
    snprintf(verdict->reason, sizeof verdict->reason,
             "the reference %d against the stored %d fails '%s', with the read mask 0x%02x",
             reference, stored, name_of(face->stencil_compare_function), stencil->read_mask);
    return false;
}

static float depth_of(const struct raster_tile *tile, uint32_t sample, const float *written) {
    return CPU_SIMD_SELECT(raster_depth_of_sample)(tile, tile->watch->event->triangle[1], sample,
                                                   written);
}

// If a function that writes depth has not run, the fragment was rejected by its [[depth(greater)]]
// or [[depth(less)]] qualifier.
static bool test_depth(const struct raster_tile *tile, uint32_t sample, float stored,
                       struct verdict *verdict) {
    const struct raster_draw *draw = &tile->draw;
    const struct raster_pass *pass = tile->worker->pass;
    const struct raster_shaded_sample *shaded = &tile->watch->samples[sample];
    bool is_written = draw->pipeline->tests_late && draw->pipeline->writes_depth;
    float depth = depth_of(tile, sample, is_written && shaded->is_shaded ? &shaded->depth : NULL);
    bool is_rejected = is_written && !shaded->is_shaded;
    if (!is_rejected && (!draw->uses_depth || passes(draw->depth_outcomes, depth, stored))) {
        return true;
    }
    verdict->outcome = PW_OUTCOME_DEPTH_FAILED;
    snprintf(verdict->reason, sizeof verdict->reason, "%s against the stored %s fails '%s'%s",
             float_text(raster_depth_from_tile(pass, depth)).digits,
             float_text(raster_depth_from_tile(pass, stored)).digits,
             name_of(draw->state->depth_stencil.depth_compare_function),
             is_rejected ? ", as any depth would that keeps the function's promise" : "");
    return false;
}

static bool survives_shader(const struct raster_tile *tile, uint32_t sample,
                            struct verdict *verdict) {
    const struct raster_shaded_sample *shaded = &tile->watch->samples[sample];
    if (!shaded->is_shaded || shaded->is_kept) {
        return true;
    }
    const struct raster_pipeline *pipeline = tile->draw.pipeline;
    verdict->outcome = PW_OUTCOME_DISCARDED;
    snprintf(verdict->reason, sizeof verdict->reason, "by %s",
             shaded->has_discarded              ? "discard_fragment"
             : !pipeline->has_alpha_to_coverage ? "its sample mask"
             : !pipeline->writes_sample_mask    ? "alpha to coverage"
                                                : "its sample mask or alpha to coverage");
    return false;
}

// A sample that fails an early test is not shaded, so this order serves early and late tests.
static struct verdict judge(const struct raster_tile *tile, uint32_t sample,
                            const int32_t before[RASTER_TARGET_COUNT][4]) {
    struct verdict verdict = {PW_OUTCOME_DRAWN};
    if (survives_shader(tile, sample, &verdict) &&
        test_stencil(tile, sample, before[RASTER_STENCIL_TARGET][0], &verdict)) {
        test_depth(tile, sample, float_from_bits((uint32_t)before[RASTER_DEPTH_TARGET][0]),
                   &verdict);
    }
    return verdict;
}

static pw_stage_values keep_attachments(struct raster_pass *pass,
                                        const int32_t words[RASTER_TARGET_COUNT][4]) {
    struct raster_values values;
    values.count = 0;
    raster_list_attachments(&values, pass, words);
    return raster_keep_values(pass, &values);
}

static void keep_values(struct raster_tile *tile, pw_pixel_event *told,
                        const struct raster_pixel_state *before) {
    struct raster_pass *pass = tile->worker->pass;
    const struct raster_shaded_sample *shaded = &tile->watch->samples[told->sample];
    struct raster_values inputs;
    inputs.count = 0;
    raster_add_depth(&inputs, raster_depth_from_tile(pass, depth_of(tile, told->sample, NULL)));
    for (uint32_t i = 0; i < shaded->varyings.count; i++) {
        inputs.items[inputs.count++] = shaded->varyings.items[i];
    }
    struct raster_pixel_state after;
    read_pixel(tile, &after);
    told->inputs = raster_keep_values(pass, &inputs);
    told->outputs = shaded->outputs;
    told->before = keep_attachments(pass, before->words[told->sample]);
    told->after = keep_attachments(pass, after.words[told->sample]);
}

// The event is that of the first sample among those that got furthest.
void raster_end_event(struct raster_tile *tile, const struct raster_pixel_state *before) {
    struct raster_event *event = tile->watch->event;
    pw_pixel_event *told = &event->told;
    raster_catch_up(tile);
    CPU_FOR_EACH_LANE(sample, told->covered_samples) {
        struct verdict verdict = judge(tile, sample, before->words[sample]);
        told->passed_samples |= (uint32_t)(verdict.outcome == PW_OUTCOME_DRAWN) << sample;
        if (verdict.outcome > told->outcome) {
            told->outcome = verdict.outcome;
            told->sample = sample;
            memcpy(event->reason, verdict.reason, sizeof event->reason);
        }
    }
    keep_values(tile, told, before);
    memset(tile->watch->samples, 0, sizeof tile->watch->samples);
    tile->watch->event = NULL;
}

void raster_watch_tile_function(struct raster_tile *tile, uint32_t draw) {
    struct raster_pass *pass = tile->worker->pass;
    struct raster_pixel_state states[2];
    if (tile->watch->has_pixel) {
        read_pixel(tile, &states[0]);
    }
    memcpy(tile->watch->preview, tile->planes, sizeof(int32_t[PLANE_WORDS]) * pass->plane_count);
    raster_show_changes(tile, pass->source->draws[draw].number);
    if (!tile->watch->has_pixel) {
        return;
    }
    read_pixel(tile, &states[1]);
    uint32_t samples = (1U << pass->sample_count) - 1;
    struct raster_event event = {
        .told = {.outcome = PW_OUTCOME_DRAWN,
                 .covered_samples = samples,
                 .passed_samples = samples},
        .draw = draw,
        .reason = "by a tile function",
    };
    event.told.before = keep_attachments(pass, states[0].words[0]);
    event.told.after = keep_attachments(pass, states[1].words[0]);
    raster_add_event(pass, &event);
}
