// A pixel's history and the counters of draws, as text.
#include "base/numbers/float_text.h"
#include "job/inspect/inspect.h"
#include <inttypes.h>
#include <string.h>

void job_append_number(struct text *text, pw_scalar_type type, double number) {
    if (type == PW_SCALAR_TYPE_FLOAT) {
        text_append(text, float_text((float)number).digits);
    } else {
        text_format(text, "%.0f", number);
    }
}

static void append_values(struct text *text, const char *heading, pw_stage_values values) {
    for (uint32_t i = 0; i < values.count; i++) {
        const pw_stage_value *value = &values.items[i];
        text_format(text, i ? ", " : "    %s: ", heading);
        text_format(text, value->component_count > 1 ? "%s = (" : "%s = ", value->name);
        for (uint32_t component = 0; component < value->component_count; component++) {
            text_append(text, component ? ", " : "");
            job_append_number(text, value->type, value->components[component]);
        }
        text_append(text, value->component_count > 1 ? ")" : "");
    }
    text_append(text, values.count ? "\n" : "");
}

static void append_primitive(struct text *text, const pw_pixel_event *event, uint32_t line) {
    const pw_primitive *primitive = event->primitive;
    text_format(text, "    line %u, primitive %u of instance %u", line, primitive->id,
                primitive->instance);
    if (primitive->vertex_count == 3 && event->covered_samples) {
        text_append(text, event->is_front_facing ? ", front face" : ", back face");
    }
    if (event->covered_samples > 1) {
        text_format(text, "; samples covered 0x%x, passed 0x%x; values of sample %u",
                    event->covered_samples, event->passed_samples, event->sample);
    }
    text_append(text, "\n");
    for (uint32_t i = 0; i < primitive->vertex_count; i++) {
        append_values(text, arena_format(text->arena, "vertex %u", primitive->vertex_ids[i]),
                      primitive->vertices[i]);
    }
}

void job_append_event(struct text *text, const pw_pixel_event *event,
                      const struct job_node *place) {
    text_format(text, "draw %u", event->draw);
    if (event->amplification_count > 1) {
        text_format(text, ", view %u", event->amplification_id);
    }
    text_format(text, ": %s%s%s\n", pw_outcome_name(event->outcome), *event->reason ? ": " : "",
                event->reason);
    if (event->primitive) {
        append_primitive(text, event, place->line);
    }
    append_values(text, "fragment", event->inputs);
    append_values(text, "returned", event->outputs);
    append_values(text, "before", event->before);
    append_values(text, "after", event->after);
}

void job_append_history(struct text *text, const struct job_inspected_step *inspected) {
    for (uint32_t i = 0; i < inspected->draws.count; i++) {
        const struct job_inspected_draw *draw = &inspected->draws.items[i];
        if (draw->history.length == 0 && !draw->vertex_function) {
            job_append_event(
                text, &(pw_pixel_event){.draw = i, .reason = "it has no vertices or no instances"},
                draw->place);
        }
        text_append(text, text_string(&draw->history));
    }
}

const pw_counter job_draw_counters[JOB_DRAW_COUNTER_COUNT] = {
    PW_COUNTER_VERTEX_INVOCATIONS,
    PW_COUNTER_PRIMITIVES,
    PW_COUNTER_CULLED_PRIMITIVES,
    PW_COUNTER_CLIPPED_PRIMITIVES,
    PW_COUNTER_EARLY_DEPTH_REJECTED,
    PW_COUNTER_HIDDEN_SURFACE_REMOVED,
    PW_COUNTER_QUADS,
    PW_COUNTER_FRAGMENT_INVOCATIONS,
    PW_COUNTER_HELPER_INVOCATIONS,
};

void job_append_counters(struct text *text, const struct job_inspected_step *inspected) {
    text_append(text, " draw");
    for (size_t i = 0; i < JOB_DRAW_COUNTER_COUNT; i++) {
        text_format(text, " %8s", pw_enum_name(PW_ENUM_COUNTER, job_draw_counters[i]));
    }
    for (uint32_t draw = 0; draw < inspected->draws.count; draw++) {
        text_format(text, "\n%5u", draw);
        for (size_t i = 0; i < JOB_DRAW_COUNTER_COUNT; i++) {
            int width = (int)strlen(pw_enum_name(PW_ENUM_COUNTER, job_draw_counters[i]));
            text_format(text, " %*" PRIu64, MAXIMUM(width, 8),
                        inspected->draws.items[draw].counters[job_draw_counters[i]]);
        }
    }
    text_append(text, "\n");
}
