// Merges a model's triangles into buffers that have the layout of a vertex descriptor.
#include "base/error.h"
#include "base/formats/vertex_format.h"
#include "base/memory.h"
#include "base/system/host.h"
#include "scene/model/pose.h"

#include <string.h>

// Each semantic's four components, in the order of `pw_vertex_semantic`.
struct merged_vertex {
    vec4s values[PW_VERTEX_SEMANTIC_SECOND_TEXTURE_COORDINATE + 1];
};

struct merge {
    pw_mesh *result;
    const pw_mesh_descriptor *descriptor;
    void *const *vertex_bytes;
    uint32_t *indices;
    struct pose pose;
    struct model_box box;
};

pw_vertex_semantic pw_vertex_semantic_from_name(const char *name) {
    HOST_CALL();
    // A name gets the semantic of the first of these substrings that it contains.
    static const struct {
        const char *part;
        pw_vertex_semantic semantic;
    } parts[] = {
        {"bitan", PW_VERTEX_SEMANTIC_BITANGENT},
        {"binorm", PW_VERTEX_SEMANTIC_BITANGENT},
        {"tan", PW_VERTEX_SEMANTIC_TANGENT},
        {"norm", PW_VERTEX_SEMANTIC_NORMAL},
        {"uv", PW_VERTEX_SEMANTIC_TEXTURE_COORDINATE},
        {"coord", PW_VERTEX_SEMANTIC_TEXTURE_COORDINATE},
        {"pos", PW_VERTEX_SEMANTIC_POSITION},
        {"col", PW_VERTEX_SEMANTIC_COLOR},
    };
    for (size_t index = 0; index < COUNT_OF(parts); index++) {
        if (strcasestr(name, parts[index].part)) {
            return parts[index].semantic;
        }
    }
    return PW_VERTEX_SEMANTIC_DEFAULT;
}

static bool is_filled(const pw_vertex_descriptor *layout, const pw_vertex_attribute *attribute) {
    return attribute->format != PW_VERTEX_FORMAT_INVALID &&
           (attribute->buffer_index >= PW_MAX_BUFFERS ||
            layout->layouts[attribute->buffer_index].step_function ==
                PW_VERTEX_STEP_FUNCTION_PER_VERTEX);
}

static uint32_t semantic_of(const pw_mesh_descriptor *descriptor, uint32_t attribute) {
    return descriptor->semantics[attribute] ? descriptor->semantics[attribute] : attribute + 1;
}

static bool check_attribute(const pw_mesh_descriptor *descriptor, uint32_t index, pw_error *error) {
    const pw_vertex_attribute *attribute = &descriptor->vertex_descriptor->attributes[index];
    const struct vertex_format *format = vertex_format_get(attribute->format);
    if (format->size == 0 || attribute->buffer_index >= PW_MAX_BUFFERS ||
        (uint64_t)attribute->offset + format->size >
            descriptor->vertex_descriptor->layouts[attribute->buffer_index].stride) {
        return error_set(error, RULE_MESH_ATTRIBUTE_LAYOUT,
                         "attribute %u does not fit in the stride of the layout of buffer %u",
                         index, attribute->buffer_index);
    }
    if (semantic_of(descriptor, index) > PW_VERTEX_SEMANTIC_SECOND_TEXTURE_COORDINATE) {
        return error_set(error, RULE_MESH_ATTRIBUTE_SEMANTIC,
                         "attribute %u needs a semantic, to say what of the model it holds", index);
    }
    if (format->encoding == CHANNEL_SMALL_FLOAT || format->encoding == CHANNEL_SHARED_EXPONENT) {
        return error_set(error, RULE_MESH_ATTRIBUTE_FORMAT,
                         "attribute %u: a model cannot be loaded as %s", index, format->name);
    }
    return true;
}

static void store_vertex(const struct merge *merge, size_t vertex,
                         const struct merged_vertex *from) {
    const pw_vertex_descriptor *layout = merge->descriptor->vertex_descriptor;
    for (uint32_t index = 0; index < PW_MAX_VERTEX_ATTRIBUTES; index++) {
        const pw_vertex_attribute *attribute = &layout->attributes[index];
        if (is_filled(layout, attribute)) {
            uint8_t *bytes = merge->vertex_bytes[attribute->buffer_index];
            vertex_pack(vertex_format_get(attribute->format),
                        from->values[semantic_of(merge->descriptor, index)].raw,
                        bytes + vertex * layout->layouts[attribute->buffer_index].stride +
                            attribute->offset);
        }
    }
}

// The sum of the triangles around each vertex, which stands in for a normal that the file lacks.
static vec3s *sum_face_normals(const struct model_mesh *mesh) {
    vec3s *sums = memory_allocate(mesh->vertex_count, sizeof *sums);
    for (uint32_t first = 0; sums && first < mesh->index_count; first += 3) {
        const uint32_t *corners = &mesh->indices[first];
        vec3s normal = model_face_normal(mesh, first);
        for (int corner = 0; corner < 3; corner++) {
            sums[corners[corner]] = glms_vec3_add(sums[corners[corner]], normal);
        }
    }
    return sums;
}

static bool append_instance(struct merge *merge, const struct model_mesh *mesh, mat4s world,
                            pw_error *error) {
    pw_mesh *result = merge->result;
    vec3s *face_normals = sum_face_normals(mesh);
    if (!face_normals) {
        return error_out_of_memory(error);
    }
    mat3s for_normals = normal_matrix(world);
    bool mirrors = is_mirrored(world);
    for (uint32_t vertex = 0; vertex < mesh->vertex_count; vertex++) {
        const struct vertex_frame *frame = &mesh->frames[vertex];
        const struct vertex_surface *surface = &mesh->surfaces[vertex];
        vec3s position = glms_mat4_mulv3(world, mesh->positions[vertex], 1);
        vec3s normal = glms_vec3_normalize(glms_mat3_mulv(
            for_normals, glms_vec3_eq(frame->normal, 0) ? face_normals[vertex] : frame->normal));
        vec3s tangent = glms_vec3_normalize(glms_mat4_mulv3(world, frame->tangent, 0));
        float handedness = mirrors ? -frame->handedness : frame->handedness;
        struct merged_vertex merged = {{
            [PW_VERTEX_SEMANTIC_POSITION] = glms_vec4(position, 1),
            [PW_VERTEX_SEMANTIC_NORMAL] = glms_vec4(normal, 1),
            [PW_VERTEX_SEMANTIC_TEXTURE_COORDINATE] = {{surface->uvs[0].x, surface->uvs[0].y, 0,
                                                        1}},
            [PW_VERTEX_SEMANTIC_TANGENT] = glms_vec4(tangent, handedness),
            [PW_VERTEX_SEMANTIC_BITANGENT] =
                glms_vec4(glms_vec3_scale(glms_vec3_cross(normal, tangent), handedness), 1),
            [PW_VERTEX_SEMANTIC_COLOR] = {{surface->color[0], surface->color[1], surface->color[2],
                                           surface->color[3]}},
            [PW_VERTEX_SEMANTIC_SECOND_TEXTURE_COORDINATE] = {{surface->uvs[1].x, surface->uvs[1].y,
                                                               0, 1}},
        }};
        store_vertex(merge, (size_t)result->vertex_count + vertex, &merged);
        box_add(&merge->box, position);
    }
    memory_free(face_normals);
    for (uint32_t index = 0; index < mesh->index_count; index++) {
        uint32_t corner = index % 3;
        merge->indices[result->index_count++] =
            result->vertex_count + mesh->indices[mirrors ? index - corner + 2 - corner : index];
    }
    result->vertex_count += mesh->vertex_count;
    return true;
}

static bool create_buffers(pw_mesh *result, pw_device *device, const pw_mesh_descriptor *descriptor,
                           pw_error *error) {
    uint64_t vertex_count = 0;
    uint64_t index_count = 0;
    ARRAY_FOR_EACH(instance, &descriptor->model->instances) {
        const struct model_mesh *mesh = &descriptor->model->meshes.items[instance->mesh];
        if (mesh->primitive_type == PW_PRIMITIVE_TYPE_TRIANGLE) {
            vertex_count += mesh->vertex_count;
            index_count += mesh->index_count;
        }
    }
    if (index_count == 0 || MAXIMUM(vertex_count, index_count) >= UINT32_MAX) {
        return error_set(error, RULE_MESH_SIZE,
                         index_count ? "the model has too many triangles for 32-bit indices"
                                     : "the model has no triangles");
    }
    const pw_vertex_descriptor *layout = descriptor->vertex_descriptor;
    for (uint32_t index = 0; index < PW_MAX_VERTEX_ATTRIBUTES; index++) {
        uint32_t buffer = layout->attributes[index].buffer_index;
        if (!is_filled(layout, &layout->attributes[index])) {
            continue;
        }
        if (!check_attribute(descriptor, index, error)) {
            return false;
        }
        if (!result->vertex_buffers[buffer]) {
            result->vertex_buffers[buffer] = pw_buffer_create(
                device,
                &(pw_buffer_descriptor){"mesh vertices",
                                        vertex_count * layout->layouts[buffer].stride},
                error);
        }
        if (!result->vertex_buffers[buffer]) {
            return false;
        }
    }
    result->index_buffer = pw_buffer_create(
        device, &(pw_buffer_descriptor){"mesh indices", index_count * sizeof(uint32_t)}, error);
    return result->index_buffer != NULL;
}

static bool merge_instances(struct merge *merge, pw_error *error) {
    const pw_model *model = merge->descriptor->model;
    merge->box = box_empty();
    bool succeeded = pose_create(&merge->pose, model, error);
    if (succeeded) {
        pose_evaluate(&merge->pose, model, NULL, 0);
    }
    for (uint32_t index = 0; succeeded && index < model->instances.count; index++) {
        const struct model_instance *instance = &model->instances.items[index];
        const struct model_mesh *part = &model->meshes.items[instance->mesh];
        if (part->primitive_type == PW_PRIMITIVE_TYPE_TRIANGLE) {
            // A skinned mesh keeps the pose in which it was bound.
            mat4s world = part->skin ? pose_joint_matrix(&merge->pose, &part->joints[0])
                                     : merge->pose.world[instance->node];
            succeeded = append_instance(merge, part, world, error);
        }
    }
    pose_release(&merge->pose);
    return succeeded;
}

bool pw_mesh_fill(const pw_mesh_descriptor *descriptor, void *const *vertex_bytes,
                  uint32_t *indices, pw_error *error) {
    HOST_CALL();
    const pw_vertex_descriptor *layout = descriptor->vertex_descriptor;
    for (uint32_t index = 0; index < PW_MAX_VERTEX_ATTRIBUTES; index++) {
        if (is_filled(layout, &layout->attributes[index]) &&
            !check_attribute(descriptor, index, error)) {
            return false;
        }
    }
    pw_mesh counts = {0};
    return merge_instances(&(struct merge){&counts, descriptor, vertex_bytes, .indices = indices},
                           error);
}

bool pw_mesh_create(pw_mesh *mesh, pw_device *device, const pw_mesh_descriptor *descriptor,
                    pw_error *error) {
    HOST_CALL();
    *mesh = (pw_mesh){0};
    if (!create_buffers(mesh, device, descriptor, error)) {
        pw_mesh_release(mesh);
        return false;
    }
    void *vertex_bytes[PW_MAX_BUFFERS];
    for (int index = 0; index < PW_MAX_BUFFERS; index++) {
        vertex_bytes[index] =
            mesh->vertex_buffers[index] ? pw_buffer_contents(mesh->vertex_buffers[index]) : NULL;
    }
    struct merge merge = {mesh, descriptor, vertex_bytes, pw_buffer_contents(mesh->index_buffer)};
    if (!merge_instances(&merge, error)) {
        pw_mesh_release(mesh);
        return false;
    }
    memcpy(mesh->minimum, merge.box.minimum.raw, sizeof mesh->minimum);
    memcpy(mesh->maximum, merge.box.maximum.raw, sizeof mesh->maximum);
    return true;
}

void pw_mesh_release(pw_mesh *mesh) {
    for (int index = 0; index < PW_MAX_BUFFERS; index++) {
        pw_release(mesh->vertex_buffers[index]);
    }
    pw_release(mesh->index_buffer);
    *mesh = (pw_mesh){0};
}
