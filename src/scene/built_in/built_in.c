// The built-in scene: a colonnade on the sea at sunset, with a gold knot at its centre.
//
// It has something for each effect. There are creases for SSAO, lamps and a low sun for bloom,
// orbiting lights for motion blur, an alpha-tested lattice, glass, and thin edges to anti-alias.
#include "base/error.h"
#include "base/memory.h"
#include "base/system/host.h"
#include "scene/built_in/shapes.h"

#include <string.h>

#define LATHE(points, ...) (&(struct lathe){points, COUNT_OF(points), __VA_ARGS__})

enum {
    COLUMN_COUNT = 18,
    LOOP_SECONDS = 12,
};

static struct model_material finish(vec3s color, float metallic, float roughness) {
    struct model_material material = model_default_material();
    material.base_color = glms_vec4(color, 1);
    material.metallic = metallic;
    material.roughness = roughness;
    return material;
}

static uint32_t add_material(pw_model *model, struct model_material material) {
    ARRAY_PUSH(&model->arena, &model->materials, material);
    return model->materials.count - 1;
}

static uint32_t add_glow(pw_model *model, vec3s color, float strength) {
    struct model_material glow = finish(glms_vec3_zero(), 0, 1);
    glow.emissive = glms_vec3_scale(color, strength);
    glow.casts_no_shadow = true;
    return add_material(model, glow);
}

// At a distance from the parent's axis, some way round from +z, and facing outwards.
static uint32_t add_place(pw_model *model, int32_t parent, float radius, float turns, float height,
                          float size) {
    float angle = 2 * GLM_PIf * turns;
    vec3s position = {{radius * sinf(angle), height, radius * cosf(angle)}};
    return model_add_node(model, parent, position, glms_quat(angle, 0, 1, 0),
                          glms_vec3_broadcast(size));
}

static uint32_t put(pw_model *model, uint32_t mesh, uint32_t node) {
    ARRAY_PUSH(&model->arena, &model->instances, {node, mesh});
    return node;
}

static void put_at_centre(pw_model *model, uint32_t mesh) {
    put(model, mesh, add_place(model, MODEL_NO_PARENT, 0, 0, 0, 1));
}

static struct model_light *add_lamp(pw_model *model, uint32_t node, vec3s color, float intensity,
                                    float range) {
    ARRAY_PUSH(&model->arena, &model->lights, {node, color, intensity, range});
    return &ARRAY_LAST(&model->lights);
}

// Turns a node about its y axis, a whole number of times in each loop.
static void add_spin(pw_model *model, uint32_t node, int turns, float phase) {
    uint32_t key_count = 4 * abs(turns) + 1;
    float *times = ARENA_ARRAY(&model->arena, float, key_count);
    versors *rotations = ARENA_ARRAY(&model->arena, versors, key_count);
    for (uint32_t key = 0; key < key_count; key++) {
        float share = (float)key / (key_count - 1);
        times[key] = share * LOOP_SECONDS;
        rotations[key] = glms_quat(2 * GLM_PIf * (phase + share * turns), 0, 1, 0);
    }
    model_add_channel(model, &model->animations.items[0],
                      (struct model_channel){node, PATH_ROTATION, INTERPOLATION_LINEAR, key_count,
                                             4, times, rotations->raw});
}

// Tiles lie around a disc of black marble, which has rings of brass in it.
static void add_floor(pw_model *model, struct model_material black) {
    struct model_material tiles = finish(glms_vec3_one(), 0, 0.36F);
    pattern_tiles(model, &tiles);
    struct model_material brass = finish((vec3s){{0.9F, 0.62F, 0.27F}}, 1, 0.3F);
    const struct {
        float inner_radius;
        const struct model_material *material;
    } bands[] = {{3.62F, &tiles}, {3.55F, &brass}, {3.13F, &black}, {3.1F, &brass},
                 {1.73F, &black}, {1.7F, &brass},  {1, &black}};
    for (size_t band = 0; band < COUNT_OF(bands); band++) {
        const vec2s ring[] = {{{band ? bands[band - 1].inner_radius : 6.9F, 0}},
                              {{bands[band].inner_radius, 0}}};
        struct model_material material = *bands[band].material;
        material.casts_no_shadow = true;
        material.is_mirror = true;
        put_at_centre(model, shape_lathe(model, add_material(model, material), LATHE(ring, 96)));
    }
}

static void add_ground(pw_model *model, uint32_t stone) {
    static const vec2s sea[] = {{{3000, -0.5F}}, {{200, -0.5F}}, {{30, -0.5F}}, {{7, -0.5F}}};
    static const vec2s rim[] = {{{8.3F, -0.6F}},  {{8.3F, 0.11F}}, {{8.27F, 0.14F}},
                                {{6.83F, 0.14F}}, {{6.8F, 0.11F}}, {{6.8F, -0.1F}}};
    struct model_material water = finish((vec3s){{0.004F, 0.035F, 0.055F}}, 0, 0.13F);
    water.casts_no_shadow = true;
    pattern_waves(model, &water);
    put_at_centre(model, shape_lathe(model, add_material(model, water), LATHE(sea, 32)));
    put_at_centre(model, shape_lathe(model, stone, LATHE(rim, 128)));
}

static void add_colonnade(pw_model *model, uint32_t stone) {
    static const vec2s base[] = {{{0.46F, 0}},     {{0.46F, 0.12F}}, {{0.39F, 0.13F}},
                                 {{0.42F, 0.18F}}, {{0.39F, 0.24F}}, {{0.34F, 0.25F}},
                                 {{0.35F, 0.31F}}, {{0.2F, 0.35F}}};
    static const vec2s shaft[] = {{{0.31F, 0.3F}}, {{0.255F, 3.6F}}};
    static const vec2s capital[] = {{{0.2F, 3.54F}},  {{0.29F, 3.56F}}, {{0.27F, 3.63F}},
                                    {{0.39F, 3.76F}}, {{0.43F, 3.77F}}, {{0.43F, 3.9F}}};
    static const vec2s ring[] = {{{7.1F, 4.04F}}, {{8.0F, 4.04F}}, {{8.0F, 4.45F}}, {{8.2F, 4.7F}},
                                 {{6.88F, 4.7F}}, {{6.88F, 4.6F}}, {{7.03F, 4.5F}}, {{7.03F, 4.3F}},
                                 {{7.1F, 4.28F}}, {{7.1F, 4.04F}}};
    const uint32_t parts[] = {shape_lathe(model, stone, LATHE(base, 40)),
                              shape_lathe(model, stone, LATHE(shaft, 96, .flutes = 16)),
                              shape_lathe(model, stone, LATHE(capital, 40))};
    for (int column = 0; column < COLUMN_COUNT; column++) {
        uint32_t node =
            add_place(model, MODEL_NO_PARENT, 7.55F, (column + 0.5F) / COLUMN_COUNT, 0.14F, 1);
        for (size_t part = 0; part < COUNT_OF(parts); part++) {
            put(model, parts[part], node);
        }
    }
    put_at_centre(model, shape_lathe(model, stone, LATHE(ring, 144)));
}

static void add_centrepiece(pw_model *model, uint32_t stone) {
    static const vec2s pedestal[] = {
        {{1.45F, 0}},     {{1.45F, 0.11F}}, {{1.43F, 0.13F}}, {{1.1F, 0.13F}}, {{1.1F, 0.24F}},
        {{1.08F, 0.26F}}, {{0.66F, 0.26F}}, {{0.6F, 0.34F}},  {{0.6F, 0.5F}},  {{0.74F, 0.56F}},
        {{0.74F, 0.63F}}, {{0.72F, 0.65F}}, {{0, 0.65F}}};
    static const vec2s band[] = {{{0.615F, 0.4F}}, {{0.615F, 0.44F}}};
    static const vec3s orb_colors[] = {{{0.04F, 0.4F, 1}}, {{1, 0.04F, 0.14F}}, {{1, 0.4F, 0.06F}}};
    put_at_centre(model, shape_lathe(model, stone, LATHE(pedestal, 96)));
    put_at_centre(model, shape_lathe(model, add_glow(model, orb_colors[0], 16), LATHE(band, 96)));
    uint32_t gold = add_material(model, finish((vec3s){{1, 0.77F, 0.34F}}, 1, 0.21F));
    add_spin(model,
             put(model, shape_knot(model, gold), add_place(model, MODEL_NO_PARENT, 0, 0, 1.7F, 1)),
             1, -0.04F);

    for (size_t orb = 0; orb < COUNT_OF(orb_colors); orb++) {
        versors lean = glms_quat(0.06F * (orb - 1.0F), 0.3F, 0, 1);
        uint32_t orbit =
            model_add_node(model, MODEL_NO_PARENT, (vec3s){{0, 0.5F, 0}}, lean, glms_vec3_one());
        uint32_t arm = add_place(model, (int32_t)orbit, 0, 0, 0, 1);
        add_spin(model, arm, 15, 0.87F + 0.3F * orb);
        uint32_t mesh = shape_sphere(model, add_glow(model, orb_colors[orb], 24));
        uint32_t node = put(model, mesh, add_place(model, (int32_t)arm, 1.3F, 0, 0, 0.035F));
        add_lamp(model, node, orb_colors[orb], 0.9F, 2.4F)->casts_no_shadow = true;
    }
}

// The sun is behind the knot, so a warm spot lights its front.
static void add_spot(pw_model *model) {
    const vec3s position = {{3.0F, 5.2F, 3.4F}};
    versors aim = glms_quat_from_vecs(
        (vec3s){{0, 0, 1}}, glms_vec3_normalize(glms_vec3_sub(position, (vec3s){{0, 1.3F, 0}})));
    uint32_t node = model_add_node(model, MODEL_NO_PARENT, position, aim, glms_vec3_one());
    ARRAY_PUSH(&model->arena, &model->lights,
               {node, {{170, 136, 100}}, 1, 12, acosf(0.98F), acosf(0.88F), .is_spot = true});
}

static void add_spheres(pw_model *model) {
    static const struct {
        vec3s color;
        float metallic, roughness;
    } spheres[] = {
        {{{0.42F, 0.01F, 0.012F}}, 0, 0.08F}, {{{0.96F, 0.56F, 0.4F}}, 1, 0.3F},
        {{{0.01F, 0.22F, 0.16F}}, 0, 0.14F},  {{{0.8F, 0.8F, 0.78F}}, 0, 0.8F},
        {{{0.6F, 0.62F, 0.66F}}, 1, 0.5F},    {{{0.8F, 0.76F, 0.68F}}, 0, 0.2F},
        {{{0.05F, 0.16F, 0.6F}}, 1, 0.24F},   {{{0.93F, 0.94F, 0.96F}}, 1, 0.06F},
    };
    for (size_t index = 0; index < COUNT_OF(spheres); index++) {
        uint32_t material = add_material(
            model, finish(spheres[index].color, spheres[index].metallic, spheres[index].roughness));
        put(model, shape_sphere(model, material),
            add_place(model, MODEL_NO_PARENT, 2.3F, (index + 0.75F) / 8.5F, 0.33F, 0.33F));
    }
}

static void add_lanterns(pw_model *model) {
    static const vec2s cage[] = {{{0.26F, 0.1F}}, {{0.26F, 0.95F}}};
    static const vec2s foot[] = {{{0.32F, 0}}, {{0.32F, 0.06F}}, {{0.27F, 0.12F}}, {{0, 0.12F}}};
    static const vec2s cap[] = {
        {{0, 0.93F}}, {{0.33F, 0.93F}}, {{0.33F, 0.97F}}, {{0.06F, 1.12F}}, {{0, 1.24F}}};
    const vec3s flame = {{1, 0.45F, 0.12F}};
    struct model_material bronze = finish((vec3s){{0.3F, 0.2F, 0.11F}}, 1, 0.42F);
    uint32_t solid = add_material(model, bronze);
    bronze.alpha_mode = ALPHA_MASK;
    bronze.is_double_sided = true;
    pattern_lattice(model, &bronze);
    const uint32_t parts[] = {
        shape_lathe(model, add_material(model, bronze), LATHE(cage, 32, .uv_repeats = {{10, 4}})),
        shape_lathe(model, solid, LATHE(foot, 32)), shape_lathe(model, solid, LATHE(cap, 32))};
    uint32_t core = shape_sphere(model, add_glow(model, flame, 40));
    for (int lantern = 0; lantern < 4; lantern++) {
        uint32_t node = add_place(model, MODEL_NO_PARENT, 4.5F, (lantern + 0.5F) / 4, 0, 1);
        for (size_t part = 0; part < COUNT_OF(parts); part++) {
            put(model, parts[part], node);
        }
        add_lamp(model, put(model, core, add_place(model, (int32_t)node, 0, 0, 0.5F, 0.12F)), flame,
                 8, 2.9F);
    }
}

static void add_glass(pw_model *model) {
    static const vec2s pane[] = {{{6.95F, 0.14F}}, {{6.95F, 1.0F}}};
    static const vec2s rail[] = {
        {{6.92F, 1.0F}}, {{6.98F, 1.0F}}, {{6.98F, 1.04F}}, {{6.92F, 1.04F}}, {{6.92F, 1.0F}}};
    const float turns = 0.8F / COLUMN_COUNT;
    struct model_material glass = finish((vec3s){{0.03F, 0.55F, 0.6F}}, 0, 0.08F);
    glass.base_color.w = 0.42F;
    glass.alpha_mode = ALPHA_BLEND;
    glass.is_double_sided = true;
    uint32_t pane_mesh = shape_lathe(model, add_material(model, glass), LATHE(pane, 8, turns));
    for (int index = 0; index < COLUMN_COUNT; index++) {
        put(model, pane_mesh,
            add_place(model, MODEL_NO_PARENT, 0, (float)index / COLUMN_COUNT - turns / 2, 0, 1));
    }
    uint32_t brass = add_material(model, finish((vec3s){{0.9F, 0.68F, 0.35F}}, 1, 0.3F));
    put_at_centre(model, shape_lathe(model, brass, LATHE(rail, 144)));
}

static void build(void *context) {
    pw_model *model = context;
    model->is_built_in = true;
    ARRAY_PUSH(&model->arena, &model->animations, {"orbit"});
    struct model_material white = finish(glms_vec3_one(), 0, 0.42F);
    struct model_material black = finish(glms_vec3_one(), 0, 0.11F);
    pattern_white_marble(model, &white);
    pattern_black_marble(model, &black);
    uint32_t stone = add_material(model, white);
    add_floor(model, black);
    add_ground(model, stone);
    add_colonnade(model, stone);
    add_centrepiece(model, stone);
    add_spot(model);
    add_spheres(model);
    add_lanterns(model);
    add_glass(model);
}

pw_model *pw_model_create_built_in(pw_error *error) {
    HOST_CALL();
    pw_model *model = memory_allocate(1, sizeof *model);
    if (!model || !memory_guard(build, model)) {
        pw_model_destroy(model);
        error_out_of_memory(error);
        return NULL;
    }
    return model;
}
