// Meshes made of patches, each a grid over a function of two parameters.
#include "scene/built_in/shapes.h"

// Seen from outside, u runs to the right and v upwards, both from 0 to 1.
struct patch {
    vec3s (*point)(const struct patch *patch, float u, float v);
    uint32_t columns, rows;
    vec2s uv_repeats;
    const struct lathe *lathe;
    uint32_t segment;
};

static uint32_t vertex_count(const struct patch *patch) {
    return (patch->columns + 1) * (patch->rows + 1);
}

static uint32_t index_count(const struct patch *patch) {
    return 6 * patch->columns * patch->rows;
}

// From differences. They are taken a little inside the patch, since it may close to a point.
static vec3s normal_at(const struct patch *patch, float u, float v) {
    const float step = 0.25F / patch->columns;
    const float margin = 0.1F / patch->rows;
    v = glm_clamp(v, margin, 1 - margin);
    vec3s across =
        glms_vec3_sub(patch->point(patch, u + step, v), patch->point(patch, u - step, v));
    vec3s along =
        glms_vec3_sub(patch->point(patch, u, v + margin), patch->point(patch, u, v - margin));
    return glms_vec3_crossn(glms_vec3_normalize(across), glms_vec3_normalize(along));
}

static vec2s uv_at(const struct patch *patch, vec2s at, vec3s position) {
    const float metres_per_image = 2.4F;
    if (patch->uv_repeats.x > 0) {
        return glms_vec2_mul(at, patch->uv_repeats);
    }
    const vec2s *ends = &patch->lathe->profile[patch->segment];
    if (fabsf(ends[1].y - ends[0].y) < 0.3F * fabsf(ends[1].x - ends[0].x)) {
        return glms_vec2_divs((vec2s){{position.x, position.z}}, metres_per_image);
    }
    float repeats = ceilf(2 * GLM_PIf * patch->lathe->profile[0].x / metres_per_image);
    return (vec2s){{at.x * repeats, position.y / metres_per_image}};
}

static void fill_patch(struct model_mesh *mesh, const struct patch *patch, uint32_t number) {
    uint32_t vertex = number * vertex_count(patch);
    uint32_t *indices = mesh->indices + (size_t)number * index_count(patch);
    for (uint32_t row = 0; row <= patch->rows; row++) {
        for (uint32_t column = 0; column <= patch->columns; column++, vertex++) {
            vec2s at = {{(float)column / patch->columns, (float)row / patch->rows}};
            vec3s position = patch->point(patch, at.x, at.y);
            mesh->positions[vertex] = position;
            mesh->frames[vertex].normal = normal_at(patch, at.x, at.y);
            mesh->surfaces[vertex].uvs[0] = uv_at(patch, at, position);
            if (row < patch->rows && column < patch->columns) {
                uint32_t above = vertex + patch->columns + 1;
                const uint32_t corners[6] = {vertex, vertex + 1, above + 1,
                                             vertex, above + 1,  above};
                for (int corner = 0; corner < 6; corner++) {
                    *indices++ = corners[corner];
                }
            }
        }
    }
}

static uint32_t add_patches(pw_model *model, uint32_t material, struct patch patch,
                            uint32_t count) {
    struct model_mesh mesh =
        model_new_mesh(model, count * vertex_count(&patch), count * index_count(&patch));
    mesh.material = material;
    for (patch.segment = 0; patch.segment < count; patch.segment++) {
        fill_patch(&mesh, &patch, patch.segment);
    }
    model_finish_mesh(&mesh, false, 0);
    ARRAY_PUSH(&model->arena, &model->meshes, mesh);
    return model->meshes.count - 1;
}

static vec3s around_axis(float radius, float height, float turns) {
    return (vec3s){
        {radius * sinf(2 * GLM_PIf * turns), height, radius * cosf(2 * GLM_PIf * turns)}};
}

static vec3s lathe_point(const struct patch *patch, float u, float v) {
    const struct lathe *lathe = patch->lathe;
    vec2s point =
        glms_vec2_lerp(lathe->profile[patch->segment], lathe->profile[patch->segment + 1], v);
    float groove = 0.07F * fabsf(sinf(GLM_PIf * u * lathe->flutes));
    return around_axis(point.x * (1 - groove), point.y, u * (lathe->turns > 0 ? lathe->turns : 1));
}

uint32_t shape_lathe(pw_model *model, uint32_t material, const struct lathe *lathe) {
    return add_patches(model, material,
                       (struct patch){lathe_point, lathe->sides, 1, lathe->uv_repeats, lathe},
                       lathe->point_count - 1);
}

static vec3s sphere_point(const struct patch *patch, float u, float v) {
    (void)patch;
    return around_axis(sinf(GLM_PIf * v), -cosf(GLM_PIf * v), u);
}

uint32_t shape_sphere(pw_model *model, uint32_t material) {
    return add_patches(model, material, (struct patch){sphere_point, 64, 32, {{2, 1}}}, 1);
}

// A trefoil that faces +z.
static vec3s knot_centre(float turns) {
    float angle = 2 * GLM_PIf * turns;
    return (vec3s){{0.3F * (sinf(angle) + 2 * sinf(2 * angle)),
                    0.3F * (2 * cosf(2 * angle) - cosf(angle)), 0.34F * sinf(3 * angle)}};
}

static vec3s knot_point(const struct patch *patch, float u, float v) {
    (void)patch;
    vec3s ahead =
        glms_vec3_normalize(glms_vec3_sub(knot_centre(v + 0.002F), knot_centre(v - 0.002F)));
    vec3s side = glms_vec3_crossn(ahead, (vec3s){{0, 0, 1}});
    vec3s offset = around_axis(0.16F, 0, u);
    return glms_vec3_add(knot_centre(v),
                         glms_vec3_add(glms_vec3_scale(side, offset.z),
                                       glms_vec3_scale(glms_vec3_cross(ahead, side), offset.x)));
}

uint32_t shape_knot(pw_model *model, uint32_t material) {
    return add_patches(model, material, (struct patch){knot_point, 32, 240, {{1, 8}}}, 1);
}
