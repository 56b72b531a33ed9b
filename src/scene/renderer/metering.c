// An incident-light meter. A model's lights may be of any strength, from a candle to the sun, while
// the studio and unlit materials are made for white at about 1.
//
// Exposing by the picture fails: it is mostly backdrop, which those lights do not reach. An average
// over the model fails too, for a lamp on a wide floor. So points of the model count by the light
// that falls on them.
#include "scene/renderer/renderer.h"

#include <stdlib.h>

enum {
    POINT_COUNT = 4096, // At each moment.
    MOMENT_COUNT = 4,
};

// The reading is the illuminance at or below which this share of the light falls.
#define METERED_SHARE 0.7F
// Suns that give this share of the light set the exposure, and lamps may burn out what is near
// them.
#define DAYLIGHT_SHARE 0.05F
// Readings between these are left as they are. The studio's own sun is about as bright.
#define DIMMEST_LUX 1.0F
#define BRIGHTEST_LUX 1.5F
#define HOLDER_SIZE 0.1F // Of the model. A part that is no larger, at a lamp, is taken to hold it.
// Lights may be this many times as strong as a panorama before one exposure cannot show both.
#define MOST_OVER_PANORAMA 4.0F

struct reading {
    float lux, lumens;
};

struct meter {
    pw_renderer *renderer;
    struct light_uniforms *lights;
    struct reading *readings;
    size_t count;
    struct reading daylight; // The most lux from directional lights, and all of their lumens.
};

// Either side of a surface may be the one that is seen.
static float illuminance(const struct light_uniforms *light, vec3s point, vec3s normal) {
    float strength = glms_vec3_max(to_vec3(light->color));
    vec3s direction = to_vec3(light->direction);
    if (!light->is_directional) {
        vec3s offset = glms_vec3_sub(point, to_vec3(light->position));
        float distance_squared = glms_vec3_norm2(offset);
        float used_range = distance_squared * light->inverse_range_squared;
        vec3s outwards = glms_vec3_divs(offset, sqrtf(distance_squared));
        float cone = glm_clamp_zo(glms_vec3_dot(direction, outwards) * light->cone_scale +
                                  light->cone_offset);
        strength *= fmaxf(1 - used_range * used_range, 0) * cone * cone / distance_squared;
        direction = outwards;
    }
    return strength * fabsf(glms_vec3_dot(direction, normal));
}

// The points are spread evenly over the triangles, and within each by the plastic number's
// sequence.
static void read_point(struct meter *meter, const struct model_instance *instance, uint32_t index,
                       uint32_t count) {
    const pw_model *model = meter->renderer->model;
    const struct model_mesh *mesh = &model->meshes.items[instance->mesh];
    uint64_t triangle_count = mesh->index_count / 3;
    const uint32_t *indices = &mesh->indices[3 * (triangle_count * index / count)];
    vec3s corners[3];
    for (int corner = 0; corner < 3; corner++) {
        corners[corner] =
            pose_place_vertex(&meter->renderer->pose, model, instance, indices[corner]);
    }
    float across = fmodf(0.5F + 0.7548777F * index, 1);
    float along = sqrtf(fmodf(0.5F + 0.5698403F * index, 1));
    vec3s point = glms_vec3_lerp(corners[0], glms_vec3_lerp(corners[1], corners[2], across), along);
    vec3s normal = glms_vec3_cross(glms_vec3_sub(corners[1], corners[0]),
                                   glms_vec3_sub(corners[2], corners[0]));
    float twice_area = glms_vec3_norm(normal);
    float lux = 0;
    float daylight = 0;
    for (uint32_t light = 0; light < model->lights.count; light++) {
        float part = illuminance(&meter->lights[light], point, glms_vec3_divs(normal, twice_area));
        lux += part;
        daylight += meter->lights[light].is_directional ? part : 0;
    }
    float area = twice_area / 2 * triangle_count / count;
    if (lux > 0 && isfinite(lux * area)) {
        meter->readings[meter->count++] = (struct reading){lux, lux * area};
        meter->daylight.lux = fmaxf(meter->daylight.lux, daylight);
        meter->daylight.lumens += daylight * area;
    }
}

// A socket, or a firefly's body, catches most of a lamp's light and is next to none of the picture.
static bool holds_a_lamp(const struct meter *meter, const struct model_instance *instance) {
    const pw_renderer *renderer = meter->renderer;
    struct model_box box = box_empty();
    pose_add_to_box(&renderer->pose, renderer->model, instance, &box);
    bool is_small = box_radius(&box) <= HOLDER_SIZE * box_radius(&renderer->box);
    for (uint32_t index = 0; is_small && index < renderer->model->lights.count; index++) {
        const struct light_uniforms *light = &meter->lights[index];
        float distance = glms_vec3_distance(to_vec3(light->position), box_centre(&box));
        if (!light->is_directional && distance < 2 * box_radius(&box)) {
            return true;
        }
    }
    return false;
}

// A bulb or a glass shade is very near its lamp, but does not show the light that falls on it.
static bool shows_light(const struct meter *meter, const struct model_instance *instance) {
    const pw_renderer *renderer = meter->renderer;
    const struct model_mesh *mesh = &renderer->model->meshes.items[instance->mesh];
    const struct model_material *material = &renderer->pose.materials[mesh->material];
    bool is_bulb = !glms_vec3_eq(material->emissive, 0) && !material->maps[MAP_EMISSIVE].image;
    return !renderer->pose.nodes[instance->node].is_hidden && !material->is_unlit && !is_bulb &&
           material->layers.transmission == 0 && !holds_a_lamp(meter, instance);
}

static void read_moment(struct meter *meter, float seconds, uint32_t points_on_each,
                        bool reads_all) {
    pw_renderer *renderer = meter->renderer;
    pose_evaluate(&renderer->pose, renderer->model, renderer->animation, seconds);
    for (uint32_t light = 0; light < renderer->model->lights.count; light++) {
        meter->lights[light] = describe_light(renderer, light);
    }
    ARRAY_FOR_EACH(instance, &renderer->model->instances) {
        const struct model_mesh *mesh = &renderer->model->meshes.items[instance->mesh];
        bool is_read = mesh->primitive_type == PW_PRIMITIVE_TYPE_TRIANGLE &&
                       mesh->index_count >= 3 && (reads_all || shows_light(meter, instance));
        for (uint32_t index = 0; is_read && index < points_on_each; index++) {
            read_point(meter, instance, index, points_on_each);
        }
    }
}

static int compare_readings(const void *left, const void *right) {
    const struct reading *a = left;
    const struct reading *b = right;
    return (a->lux > b->lux) - (a->lux < b->lux);
}

static float metered_lux(struct meter *meter) {
    qsort(meter->readings, meter->count, sizeof *meter->readings, compare_readings);
    double total = 0;
    for (size_t index = 0; index < meter->count; index++) {
        total += meter->readings[index].lumens;
    }
    size_t index = 0;
    for (double dimmer = meter->readings[0].lumens; dimmer < METERED_SHARE * total;) {
        dimmer += meter->readings[++index].lumens;
    }
    float lux = meter->readings[index].lux;
    if (meter->daylight.lumens > DAYLIGHT_SHARE * total) {
        lux = fminf(lux, 1.5F * meter->daylight.lux);
    }
    return fmaxf(lux, 1e-9F);
}

// A panorama has no unit, so lights that would burn out beside it are dimmed. Faint ones stay
// faint, as a candle does by day, and a black panorama sets no limit.
static float choose_gain(const struct environment *environment, float lux) {
    if (!environment->is_given) {
        return glm_clamp(lux, DIMMEST_LUX, BRIGHTEST_LUX) / lux;
    }
    return environment->mean_lux > 0 ? fminf(MOST_OVER_PANORAMA * environment->mean_lux / lux, 1)
                                     : 1;
}

bool meter_lights(pw_renderer *renderer, pw_error *error) {
    const pw_model *model = renderer->model;
    uint32_t points_on_each = MAXIMUM(POINT_COUNT / model->instances.count, 1U);
    int moment_count = renderer->animation ? MOMENT_COUNT : 1;
    struct meter meter = {
        renderer, memory_allocate(model->lights.count, sizeof *meter.lights),
        memory_allocate((size_t)model->instances.count * points_on_each * moment_count,
                        sizeof *meter.readings)};
    bool succeeded = (meter.lights && meter.readings) || error_out_of_memory(error);
    // The second round also meters glass and emissive surfaces, for a model that has no others.
    for (int round = 0; succeeded && round < 2 && meter.count == 0; round++) {
        for (int moment = 0; moment < moment_count; moment++) {
            float seconds =
                renderer->animation ? renderer->animation->seconds * moment / moment_count : 0;
            read_moment(&meter, seconds, points_on_each, round == 1);
        }
    }
    renderer->light_gain =
        meter.count > 0 ? choose_gain(&renderer->environment, metered_lux(&meter)) : 1;
    memory_free(meter.lights);
    memory_free(meter.readings);
    return succeeded;
}
