// Reads the primitives of a glTF mesh: vertices, indices, joints and morph targets.
#include "scene/model/gltf/reader.h"

enum mode {
    MODE_POINTS,
    MODE_LINES,
    MODE_LINE_LOOP,
    MODE_LINE_STRIP,
    MODE_TRIANGLES,
    MODE_TRIANGLE_STRIP,
    MODE_TRIANGLE_FAN,
};

// Where a primitive's values are, or a morph target's.
struct attributes {
    struct gltf *gltf;
    struct gltf_value names;
    struct gltf_draco draco;
    uint32_t vertex_count; // 0 until the positions have been read.
    bool is_target;
};

// The result's `floats` are NULL if the primitive lacks the attribute.
static struct gltf_accessor read_attribute(const struct attributes *from, const char *name,
                                           uint32_t narrowest, uint32_t widest) {
    struct gltf *gltf = from->gltf;
    struct gltf_value reference = gltf_member(gltf, from->names, name);
    if (!reference.json) {
        return (struct gltf_accessor){0};
    }
    struct gltf_accessor accessor = gltf_find_accessor(gltf, reference, narrowest, widest);
    accessor.floats = map_get(&from->draco.attributes, name, strlen(name));
    accessor.count = accessor.floats ? from->draco.point_count : accessor.count;
    if (from->vertex_count > 0 && accessor.count != from->vertex_count) {
        if (from->is_target) {
            gltf_fail(gltf, reference, "has a count of %u, but the primitive has %u vertices",
                      accessor.count, from->vertex_count);
        }
        gltf_warn(gltf, reference, "has a count of %u for %u vertices, and is ignored",
                  accessor.count, from->vertex_count);
        return (struct gltf_accessor){0};
    }
    if (!accessor.floats) {
        gltf_read_floats(gltf, &accessor, gltf->transient);
    }
    return accessor;
}

// Copies up to `width` components of each element into a member of an array of structs.
static bool scatter(struct gltf_accessor from, uint32_t width, void *first, size_t stride) {
    for (size_t index = 0; from.floats && index < from.count; index++) {
        memcpy((char *)first + index * stride, from.floats + index * from.width,
               MINIMUM(width, from.width) * sizeof(float));
    }
    return from.floats != NULL;
}

static uint32_t corners_of(enum mode mode) {
    return mode == MODE_POINTS ? 1 : mode < MODE_TRIANGLES ? 2 : 3;
}

// How many separate points, lines or triangles `count` indices make.
static uint64_t count_shapes(enum mode mode, uint32_t count) {
    uint32_t corners = corners_of(mode);
    if (mode == MODE_POINTS || mode == MODE_LINES || mode == MODE_TRIANGLES || count < corners) {
        return count / corners;
    }
    return mode == MODE_LINE_LOOP ? count : count - corners + 1;
}

// Which of the `count` indices is a corner of a shape.
static uint32_t find_corner(enum mode mode, uint32_t count, uint32_t shape, uint32_t corner) {
    switch (mode) {
    case MODE_LINE_LOOP:
    case MODE_LINE_STRIP:
        return (shape + corner) % count;
    case MODE_TRIANGLE_STRIP:
        return shape + (shape % 2 && corner < 2 ? 1 - corner : corner);
    case MODE_TRIANGLE_FAN:
        return corner == 0 ? 0 : shape + corner;
    default:
        return shape * corners_of(mode) + corner;
    }
}

// With no indices in the file, the result has only a count.
static struct gltf_accessor read_indices(const struct attributes *from, struct gltf_value source) {
    struct gltf *gltf = from->gltf;
    struct gltf_value reference = gltf_member(gltf, source, "indices");
    struct gltf_accessor indices = {.count = from->draco.index_count,
                                    .integers = from->draco.indices};
    if (!indices.integers && !reference.json) {
        return (struct gltf_accessor){.count = from->vertex_count};
    }
    if (!indices.integers) {
        indices = gltf_find_accessor(gltf, reference, 1, 1);
        gltf_read_integers(gltf, &indices, gltf->transient);
    }
    for (uint32_t index = 0; index < indices.count; index++) {
        if (indices.integers[index] >= from->vertex_count) {
            gltf_fail(gltf, reference, "has the index %u at %u, but the primitive has %u vertices",
                      indices.integers[index], index, from->vertex_count);
        }
    }
    return indices;
}

// Strips, fans and loops become lists.
static struct model_mesh create_mesh(const struct attributes *from, struct gltf_value source) {
    static const pw_primitive_type types[] = {
        [1] = PW_PRIMITIVE_TYPE_POINT, PW_PRIMITIVE_TYPE_LINE, PW_PRIMITIVE_TYPE_TRIANGLE};
    struct gltf *gltf = from->gltf;
    uint32_t mode = gltf_size_or(gltf, source, "mode", MODE_TRIANGLES);
    if (mode > MODE_TRIANGLE_FAN) {
        gltf_fail(gltf, source, "has the unknown mode %u", mode);
    }
    mode = from->draco.indices && mode == MODE_TRIANGLE_STRIP ? MODE_TRIANGLES : mode;
    struct gltf_accessor indices = read_indices(from, source);
    uint32_t corners = corners_of(mode);
    uint64_t total = count_shapes(mode, indices.count) * corners;
    if (total > UINT32_MAX) {
        gltf_fail(gltf, source, "has too many triangles for 32-bit indices");
    }
    if (total < indices.count) {
        gltf_warn(gltf, source, "ends with a part of a line or a triangle, which is ignored");
    }
    struct model_mesh mesh = model_new_mesh(gltf->model, from->vertex_count, total);
    mesh.primitive_type = types[corners];
    for (uint32_t index = 0; index < total; index++) {
        uint32_t at = find_corner(mode, indices.count, index / corners, index % corners);
        mesh.indices[index] = indices.integers ? indices.integers[at] : at;
    }
    return mesh;
}

// Returns whether there are tangents, which count only with normals.
static bool read_frames(const struct attributes *from, struct model_mesh *mesh) {
    struct vertex_frame *frames = mesh->frames;
    if (!scatter(read_attribute(from, "NORMAL", 3, 3), 3, &frames->normal, sizeof *frames)) {
        return false;
    }
    struct gltf_accessor tangents = read_attribute(from, "TANGENT", 3, 4);
    for (size_t vertex = 0; vertex < mesh->vertex_count; vertex++) {
        vec3s normal = frames[vertex].normal;
        frames[vertex].normal =
            glms_vec3_isvalid(normal) ? glms_vec3_normalize(normal) : glms_vec3_zero();
        if (tangents.floats) {
            frames[vertex].handedness =
                tangents.width == 4 && tangents.floats[4 * vertex + 3] < 0 ? -1 : 1;
        }
    }
    return scatter(tangents, 3, &frames->tangent, sizeof *frames);
}

// What the file lacks, such as a colour's alpha, stays as it is.
static void read_surfaces(const struct attributes *from, struct vertex_surface *surfaces) {
    scatter(read_attribute(from, "TEXCOORD_0", 2, 3), 2, &surfaces->uvs[0], sizeof *surfaces);
    scatter(read_attribute(from, "TEXCOORD_1", 2, 3), 2, &surfaces->uvs[1], sizeof *surfaces);
    scatter(read_attribute(from, "COLOR_0", 3, 4), 4, surfaces->color, sizeof *surfaces);
}

static bool has(struct gltf_value names, const char *name) {
    return json_object_get(names.json, name) != NULL;
}

static void read_targets(struct gltf *gltf, struct gltf_value targets, struct model_mesh *mesh) {
    mesh->target_count = gltf_count(gltf, targets);
    size_t total = (size_t)mesh->target_count * mesh->vertex_count;
    mesh->targets = ARENA_ARRAY(&gltf->model->arena, struct vertex_morph, total);
    for (size_t index = 0; index < mesh->target_count; index++) {
        struct attributes from = {gltf, gltf_item(gltf, targets, index),
                                  .vertex_count = mesh->vertex_count, .is_target = true};
        struct vertex_morph *changes = mesh->targets + index * mesh->vertex_count;
        scatter(read_attribute(&from, "POSITION", 3, 3), 3, &changes->position, sizeof *changes);
        scatter(read_attribute(&from, "NORMAL", 3, 3), 3, &changes->normal, sizeof *changes);
        scatter(read_attribute(&from, "TANGENT", 3, 4), 3, &changes->tangent, sizeof *changes);
        if (has(from.names, "TEXCOORD_0") || has(from.names, "TEXCOORD_1") ||
            has(from.names, "COLOR_0")) {
            if (!mesh->surface_targets) {
                mesh->surface_targets =
                    ARENA_ARRAY(&gltf->model->arena, struct vertex_surface, total);
            }
            read_surfaces(&from, mesh->surface_targets + index * mesh->vertex_count);
        }
    }
    // A vertex with no normal is shaded flat, whatever its targets have.
    for (size_t index = 0; index < total; index++) {
        if (glms_vec3_eq(mesh->frames[index % mesh->vertex_count].normal, 0)) {
            mesh->targets[index].normal = glms_vec3_zero();
        }
    }
}

static const char *set_name(struct gltf *gltf, const char *kind, uint32_t set) {
    return arena_format(gltf->transient, "%s_%u", kind, set);
}

static void read_skin_set(const struct attributes *from, uint32_t set,
                          struct gltf_primitive *primitive) {
    struct gltf *gltf = from->gltf;
    struct gltf_accessor joints = read_attribute(from, set_name(gltf, "JOINTS", set), 4, 4);
    struct gltf_accessor weights = read_attribute(from, set_name(gltf, "WEIGHTS", set), 4, 4);
    if (!joints.floats || !weights.floats) {
        gltf_fail(gltf, from->names, "needs JOINTS_%u and WEIGHTS_%u for every vertex", set, set);
    }
    struct vertex_skin *skin = primitive->mesh.skin + (size_t)set * from->vertex_count;
    for (size_t index = 0; index < 4 * (size_t)from->vertex_count; index++) {
        float joint = joints.floats[index];
        // A slot with no weight may hold any joint.
        if (weights.floats[index] > 0) {
            if (!(joint >= 0 && joint <= UINT16_MAX)) {
                gltf_fail(gltf, joints.source, "has %g, which is not the index of a joint", joint);
            }
            skin[index / 4].joints[index % 4] = (uint32_t)joint;
            skin[index / 4].weights[index % 4] = weights.floats[index];
            primitive->joints_needed = MAXIMUM(primitive->joints_needed, (uint32_t)joint + 1);
        }
    }
}

static void read_skin(const struct attributes *from, struct gltf_primitive *primitive) {
    struct gltf *gltf = from->gltf;
    struct model_mesh *mesh = &primitive->mesh;
    while (has(from->names, set_name(gltf, "JOINTS", mesh->skin_set_count)) &&
           has(from->names, set_name(gltf, "WEIGHTS", mesh->skin_set_count))) {
        mesh->skin_set_count++;
    }
    if (mesh->skin_set_count == 0) {
        return;
    }
    mesh->skin = ARENA_ARRAY(&gltf->model->arena, struct vertex_skin,
                             (size_t)mesh->skin_set_count * mesh->vertex_count);
    for (uint32_t set = 0; set < mesh->skin_set_count; set++) {
        read_skin_set(from, set, primitive);
    }
    model_normalize_weights(mesh);
}

// The set of UVs of the first map that is in tangent space.
static uint32_t tangent_uv_set(const struct model_material *material) {
    const struct model_map *maps = material->maps;
    return maps[MAP_NORMAL].image             ? maps[MAP_NORMAL].uv_set
           : maps[MAP_CLEARCOAT_NORMAL].image ? maps[MAP_CLEARCOAT_NORMAL].uv_set
                                              : maps[MAP_ANISOTROPY].uv_set;
}

// A primitive with no positions has no indices either, and so is skipped as the specification asks.
static struct gltf_primitive read_primitive(struct gltf *gltf, struct gltf_value source) {
    struct attributes from = {gltf, gltf_member(gltf, source, "attributes")};
    if (!json_is_object(from.names.json)) {
        gltf_fail(gltf, from.names, "is missing, or is not an object");
    }
    if (!gltf_member(gltf, from.names, "POSITION").json) {
        return (struct gltf_primitive){0};
    }
    if (gltf_extension(gltf, source, GLTF_DRACO).json) {
        from.draco = gltf_decode_draco(gltf, source);
    }
    struct gltf_accessor positions = read_attribute(&from, "POSITION", 3, 3);
    from.vertex_count = positions.count;
    struct gltf_primitive primitive = {create_mesh(&from, source)};
    struct model_mesh *mesh = &primitive.mesh;
    scatter(positions, 3, mesh->positions, sizeof *mesh->positions);
    bool has_tangents = read_frames(&from, mesh);
    read_surfaces(&from, mesh->surfaces);
    mesh->has_uvs = has(from.names, "TEXCOORD_0");
    mesh->has_lit_vertices = !glms_vec3_eq(mesh->frames[0].normal, 0);
    mesh->has_colors = has(from.names, "COLOR_0");
    read_targets(gltf, gltf_member(gltf, source, "targets"), mesh);
    mesh->material = gltf_read_material(gltf, gltf_choose_material(gltf, source));
    model_finish_mesh(mesh, has_tangents,
                      tangent_uv_set(&gltf->model->materials.items[mesh->material]));
    // The skin is read after the bounding boxes are made, since the boxes of joints can be computed
    // only when a node supplies the skeleton.
    read_skin(&from, &primitive);
    return primitive;
}

const struct gltf_mesh *gltf_read_mesh(struct gltf *gltf, struct gltf_value source) {
    struct gltf_mesh *mesh = &gltf->meshes[source.index];
    if (mesh->is_read) {
        return mesh;
    }
    mesh->is_read = true;
    struct gltf_value primitives = gltf_member(gltf, source, "primitives");
    const char *name = gltf_string(gltf, source, "name", "");
    name = name[0] ? name : source.place;
    uint32_t count = gltf_count(gltf, primitives);
    for (uint32_t index = 0; index < count; index++) {
        struct gltf_primitive primitive = read_primitive(gltf, gltf_item(gltf, primitives, index));
        arena_release(gltf->transient);
        if (primitive.mesh.index_count > 0) {
            struct arena *arena = &gltf->model->arena;
            primitive.mesh.name = count > 1 ? arena_format(arena, "%s-%u", name, index)
                                            : arena_format(arena, "%s", name);
            mesh->target_count = MAXIMUM(mesh->target_count, primitive.mesh.target_count);
            ARRAY_PUSH(gltf->scratch, &mesh->primitives, primitive);
        }
    }
    return mesh;
}
