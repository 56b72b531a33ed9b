// Builds up a model, for the loaders and the built-in scene, and answers questions about it.
#include "scene/model/model.h"

#include "base/memory.h"
#include <string.h>

struct model_material model_default_material(void) {
    struct model_material material = {.base_color = {{1, 1, 1, 1}},
                                      .emissive_strength = 1,
                                      .roughness = 1,
                                      .normal_scale = 1,
                                      .occlusion_strength = 1,
                                      .alpha_cutoff = 0.5F,
                                      .layers = model_default_layers};
    for (int kind = 0; kind < MAP_COUNT; kind++) {
        material.maps[kind].scale = (vec2s){{1, 1}};
        material.maps[kind].sampler = (pw_sampler_descriptor){
            .min_filter = PW_SAMPLER_FILTER_LINEAR,
            .mag_filter = PW_SAMPLER_FILTER_LINEAR,
            .mip_filter = PW_SAMPLER_MIP_FILTER_LINEAR,
            .s_address_mode = PW_SAMPLER_ADDRESS_MODE_REPEAT,
            .t_address_mode = PW_SAMPLER_ADDRESS_MODE_REPEAT,
        };
    }
    return material;
}

struct model_image *model_add_image(pw_model *model, const char *name) {
    struct model_image *image = ARENA_NEW(&model->arena, struct model_image);
    image->index = model->images.count;
    image->name = arena_format(&model->arena, "%s", name);
    ARRAY_PUSH(&model->arena, &model->images, image);
    return image;
}

uint32_t model_add_node(pw_model *model, int32_t parent, vec3s translation, versors rotation,
                        vec3s scale) {
    mat4s local = glms_scale(glms_quat_rotate(glms_translate_make(translation), rotation), scale);
    ARRAY_PUSH(&model->arena, &model->nodes, {local, rotation, translation, scale, parent});
    return model->nodes.count - 1;
}

void model_add_channel(pw_model *model, struct model_animation *animation,
                       struct model_channel channel) {
    if (channel.key_count > 0) {
        animation->seconds = fmaxf(animation->seconds, channel.times[channel.key_count - 1]);
        ARRAY_PUSH(&model->arena, &animation->channels, channel);
    }
}

struct model_mesh model_new_mesh(pw_model *model, uint32_t vertex_count, uint32_t index_count) {
    struct model_mesh mesh = {
        .vertex_count = vertex_count,
        .index_count = index_count,
        .positions = ARENA_ARRAY(&model->arena, vec3s, vertex_count),
        .frames = ARENA_ARRAY(&model->arena, struct vertex_frame, vertex_count),
        .surfaces = ARENA_ARRAY(&model->arena, struct vertex_surface, vertex_count),
        .indices = ARENA_ARRAY(&model->arena, uint32_t, index_count),
    };
    for (uint32_t vertex = 0; vertex < vertex_count; vertex++) {
        mesh.surfaces[vertex] = (struct vertex_surface){.color = {1, 1, 1, 1}};
    }
    return mesh;
}

vec3s model_face_normal(const struct model_mesh *mesh, uint32_t first) {
    const uint32_t *corners = &mesh->indices[first];
    vec3s origin = mesh->positions[corners[0]];
    return glms_vec3_cross(glms_vec3_sub(mesh->positions[corners[1]], origin),
                           glms_vec3_sub(mesh->positions[corners[2]], origin));
}

// A tangent points along +u. The bitangent points up the image, which is along -v.
static void add_triangle_tangent(struct model_mesh *mesh, const uint32_t corners[3],
                                 uint32_t uv_set) {
    vec3s edges[2];
    vec2s steps[2];
    for (int edge = 0; edge < 2; edge++) {
        edges[edge] =
            glms_vec3_sub(mesh->positions[corners[edge + 1]], mesh->positions[corners[0]]);
        steps[edge] = glms_vec2_sub(mesh->surfaces[corners[edge + 1]].uvs[uv_set],
                                    mesh->surfaces[corners[0]].uvs[uv_set]);
    }
    float side = glm_signf(glms_vec2_cross(steps[0], steps[1]));
    vec3s tangent = glms_vec3_scale_as(
        glms_vec3_sub(glms_vec3_scale(edges[0], steps[1].y), glms_vec3_scale(edges[1], steps[0].y)),
        side);
    for (int corner = 0; corner < 3; corner++) {
        struct vertex_frame *frame = &mesh->frames[corners[corner]];
        frame->tangent = glms_vec3_add(frame->tangent, tangent);
        frame->handedness -= side;
    }
}

// Where the UVs give no direction, any that lies across the normal will do.
static void replace_missing_tangent(struct vertex_frame *frame, vec3s face_normal) {
    if (glms_vec3_norm2(frame->tangent) > 0.5F) {
        return;
    }
    vec3s normal =
        glms_vec3_eq(frame->normal, 0) ? glms_vec3_normalize(face_normal) : frame->normal;
    normal = glms_vec3_isvalid(normal) ? normal : glms_vec3_zero();
    vec3s axis = fabsf(normal.x) < 0.9F ? (vec3s){{1, 0, 0}} : (vec3s){{0, 1, 0}};
    frame->tangent =
        glms_vec3_normalize(glms_vec3_muladds(normal, -glms_vec3_dot(normal, axis), axis));
}

static void compute_tangents(struct model_mesh *mesh, uint32_t uv_set) {
    for (uint32_t first = 0; first + 3 <= mesh->index_count; first += 3) {
        add_triangle_tangent(mesh, &mesh->indices[first], uv_set);
    }
    for (uint32_t vertex = 0; vertex < mesh->vertex_count; vertex++) {
        struct vertex_frame *frame = &mesh->frames[vertex];
        vec3s along_normal =
            glms_vec3_scale(frame->normal, glms_vec3_dot(frame->normal, frame->tangent));
        frame->tangent = glms_vec3_normalize(glms_vec3_sub(frame->tangent, along_normal));
        frame->handedness = frame->handedness < 0 ? -1 : 1;
    }
    for (uint32_t index = 0; index < mesh->index_count; index++) {
        replace_missing_tangent(&mesh->frames[mesh->indices[index]],
                                model_face_normal(mesh, index - index % 3));
    }
    // Vertices that no triangle uses still have no tangent.
    for (uint32_t vertex = 0; vertex < mesh->vertex_count; vertex++) {
        replace_missing_tangent(&mesh->frames[vertex], glms_vec3_zero());
    }
}

void model_normalize_weights(struct model_mesh *mesh) {
    for (uint32_t vertex = 0; vertex < mesh->vertex_count; vertex++) {
        float total = 0;
        for (uint32_t slot = 0; slot < 4 * mesh->skin_set_count; slot++) {
            total += model_skin_set(mesh, slot / 4, vertex)->weights[slot % 4];
        }
        for (uint32_t slot = 0; slot < 4 * mesh->skin_set_count; slot++) {
            float *weight = &model_skin_set(mesh, slot / 4, vertex)->weights[slot % 4];
            *weight = total > 0 ? *weight / total : slot == 0;
        }
    }
}

// Grows the box to hold the vertex at rest, and where each morph target alone would put it.
static void box_add_vertex(struct model_box *box, const struct model_mesh *mesh, uint32_t vertex) {
    box_add(box, mesh->positions[vertex]);
    for (size_t target = 0; target < mesh->target_count; target++) {
        box_add(box, glms_vec3_add(mesh->positions[vertex],
                                   mesh->targets[target * mesh->vertex_count + vertex].position));
    }
}

void model_finish_mesh(struct model_mesh *mesh, bool has_tangents, uint32_t uv_set) {
    if (!has_tangents && mesh->primitive_type == PW_PRIMITIVE_TYPE_TRIANGLE) {
        compute_tangents(mesh, uv_set);
    }
    mesh->box = box_empty();
    for (uint32_t joint = 0; joint < mesh->joint_count; joint++) {
        mesh->joints[joint].box = box_empty();
    }
    for (uint32_t index = 0; index < mesh->index_count; index++) {
        uint32_t vertex = mesh->indices[index];
        box_add_vertex(&mesh->box, mesh, vertex);
        for (uint32_t slot = 0; slot < 4 * mesh->skin_set_count; slot++) {
            const struct vertex_skin *skin = model_skin_set(mesh, slot / 4, vertex);
            if (skin->weights[slot % 4] > 0) {
                box_add_vertex(&mesh->joints[skin->joints[slot % 4]].box, mesh, vertex);
            }
        }
    }
}

void model_warn(pw_model *model, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    const char *warning = arena_format_list(&model->arena, format, arguments);
    va_end(arguments);
    if (model->warnings.count == 0 || strcmp(ARRAY_LAST(&model->warnings), warning) != 0) {
        ARRAY_PUSH(&model->arena, &model->warnings, warning);
    }
}

struct model_box box_empty(void) {
    return (struct model_box){glms_vec3_broadcast(INFINITY), glms_vec3_broadcast(-INFINITY)};
}

void box_add(struct model_box *box, vec3s point) {
    if (glms_vec3_isvalid(point)) {
        box->minimum = glms_vec3_minv(box->minimum, point);
        box->maximum = glms_vec3_maxv(box->maximum, point);
    }
}

vec3s box_corner(const struct model_box *box, int index) {
    return (vec3s){{index & 1 ? box->maximum.x : box->minimum.x,
                    index & 2 ? box->maximum.y : box->minimum.y,
                    index & 4 ? box->maximum.z : box->minimum.z}};
}

void box_add_moved(struct model_box *box, const struct model_box *other, mat4s transform) {
    for (int corner = 0; corner < 8; corner++) {
        box_add(box, glms_mat4_mulv3(transform, box_corner(other, corner), 1));
    }
}

void pw_model_destroy(pw_model *model) {
    if (model) {
        ARRAY_FOR_EACH(image, &model->images) {
            pw_image_release(&(*image)->pixels);
        }
        arena_release(&model->arena);
        memory_free(model);
    }
}

const char *pw_model_warning(const pw_model *model, size_t index) {
    return index < model->warnings.count ? model->warnings.items[index] : NULL;
}

const char *pw_model_file(const pw_model *model, size_t index) {
    return index < model->files.count ? model->files.items[index] : NULL;
}

const char *pw_model_animation_name(const pw_model *model, size_t index) {
    return index < model->animations.count ? model->animations.items[index].name : NULL;
}

float pw_model_animation_seconds(const pw_model *model, size_t index) {
    return index < model->animations.count ? model->animations.items[index].seconds : 0;
}

const char *pw_model_camera_name(const pw_model *model, size_t index) {
    return index < model->cameras.count ? model->cameras.items[index].name : NULL;
}

const char *pw_model_variant_name(const pw_model *model, size_t index) {
    return index < model->variants.count ? model->variants.items[index] : NULL;
}

size_t pw_model_light_count(const pw_model *model) {
    return model->lights.count;
}
