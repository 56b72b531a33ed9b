// Converts assimp's nodes, meshes, skins and animations.
#include "base/formats/srgb.h"
#include "scene/model/loader.h"

enum {
    MAXIMUM_NODE_DEPTH = 1024
};

static vec3s to_vector(struct aiVector3D vector) {
    return (vec3s){{vector.x, vector.y, vector.z}};
}

// assimp's matrices are row after row.
static mat4s to_matrix(const struct aiMatrix4x4 *rows) {
    mat4s matrix;
    memcpy(matrix.raw, rows, sizeof matrix.raw);
    return glms_mat4_transpose(matrix);
}

// The node's index, or -1.
static int32_t find_node(const struct loader *loader, const char *name) {
    return (int32_t)(uintptr_t)map_get(&loader->nodes_by_name, name, strlen(name)) - 1;
}

// The meshes of one node share its weights, which start as those of the first that has targets.
static void import_weights(pw_model *model, struct model_node *node, const struct aiMesh *mesh) {
    for (; node->weight_count < mesh->mNumAnimMeshes; node->weight_count++) {
        ARRAY_PUSH(&model->arena, &model->weights, mesh->mAnimMeshes[node->weight_count]->mWeight);
    }
}

static bool import_node(struct loader *loader, const struct aiNode *source, int32_t parent,
                        int depth) {
    pw_model *model = loader->model;
    if (depth > MAXIMUM_NODE_DEPTH) {
        return loader_fail(loader, "nodes are nested more than %d deep", MAXIMUM_NODE_DEPTH);
    }
    uint32_t index =
        model_add_node(model, parent, glms_vec3_zero(), glms_quat_identity(), glms_vec3_one());
    struct model_node *node = &model->nodes.items[index];
    node->local = to_matrix(&source->mTransformation);
    node->first_weight = model->weights.count;
    map_insert(&loader->scratch, &loader->nodes_by_name, source->mName.data,
               strlen(source->mName.data))
        ->value = (void *)(uintptr_t)(index + 1);
    for (unsigned slot = 0; slot < source->mNumMeshes; slot++) {
        const struct aiMesh *mesh = loader->scene->mMeshes[source->mMeshes[slot]];
        if (mesh->mNumVertices > 0) {
            ARRAY_PUSH(&model->arena, &model->instances, {index, source->mMeshes[slot]});
            import_weights(model, node, mesh);
        }
    }
    for (unsigned child = 0; child < source->mNumChildren; child++) {
        if (!import_node(loader, source->mChildren[child], (int32_t)index, depth + 1)) {
            return false;
        }
    }
    return true;
}

static void import_vertex(const struct aiMesh *source, unsigned vertex, struct model_mesh *mesh) {
    struct vertex_frame *frame = &mesh->frames[vertex];
    struct vertex_surface *surface = &mesh->surfaces[vertex];
    mesh->positions[vertex] = to_vector(source->mVertices[vertex]);
    if (source->mNormals && glms_vec3_isvalid(to_vector(source->mNormals[vertex]))) {
        frame->normal = glms_vec3_normalize(to_vector(source->mNormals[vertex]));
    }
    if (source->mTangents && source->mBitangents) {
        frame->tangent = to_vector(source->mTangents[vertex]);
        frame->handedness = glms_vec3_dot(glms_vec3_cross(frame->normal, frame->tangent),
                                          to_vector(source->mBitangents[vertex])) < 0
                                ? -1
                                : 1;
    }
    for (int set = 0; set < 2; set++) {
        if (source->mTextureCoords[set]) {
            // V is flipped here, because aiProcess_FlipUVs would miss the UVs that assimp's later
            // steps generate.
            struct aiVector3D from_bottom = source->mTextureCoords[set][vertex];
            surface->uvs[set] = (vec2s){{from_bottom.x, 1 - from_bottom.y}};
        }
    }
    if (source->mColors[0]) {
        memcpy(surface->color, &source->mColors[0][vertex], sizeof surface->color);
        for (int channel = 0; channel < 3; channel++) {
            surface->color[channel] = srgb_to_linear_float(surface->color[channel]);
        }
    }
}

// Each mesh has one kind of primitive by now. One with no faces is a cloud of points.
static bool import_faces(struct loader *loader, const struct aiMesh *source,
                         struct model_mesh *mesh) {
    static const pw_primitive_type types[] = {
        [1] = PW_PRIMITIVE_TYPE_POINT, PW_PRIMITIVE_TYPE_LINE, PW_PRIMITIVE_TYPE_TRIANGLE};
    unsigned corners = source->mNumFaces ? source->mFaces[0].mNumIndices : 1;
    uint64_t index_count =
        source->mNumFaces ? (uint64_t)source->mNumFaces * corners : source->mNumVertices;
    if (corners < 1 || corners > 3 || index_count > UINT32_MAX) {
        return loader_fail(loader, "mesh \"%s\" has faces that cannot be made into triangles",
                           source->mName.data);
    }
    *mesh = model_new_mesh(loader->model, source->mNumVertices, (uint32_t)index_count);
    mesh->primitive_type = types[corners];
    for (uint32_t index = 0; index < index_count; index++) {
        const struct aiFace *face = source->mNumFaces ? &source->mFaces[index / corners] : NULL;
        if (face && (face->mNumIndices != corners ||
                     face->mIndices[index % corners] >= source->mNumVertices)) {
            return loader_fail(loader, "mesh \"%s\" has a face with a vertex that does not exist",
                               source->mName.data);
        }
        mesh->indices[index] = face ? face->mIndices[index % corners] : index;
    }
    return true;
}

// Keeps a vertex's four heaviest joints.
static void add_influence(struct vertex_skin *skin, uint32_t joint, float weight) {
    int lightest = 0;
    for (int slot = 1; slot < 4; slot++) {
        lightest = skin->weights[slot] < skin->weights[lightest] ? slot : lightest;
    }
    if (weight > skin->weights[lightest]) {
        skin->joints[lightest] = joint;
        skin->weights[lightest] = weight;
    }
}

static bool import_skin(struct loader *loader, const struct aiMesh *source,
                        struct model_mesh *mesh) {
    mesh->joint_count = source->mNumBones;
    mesh->skin_set_count = 1;
    mesh->joints = ARENA_ARRAY(&loader->model->arena, struct model_joint, mesh->joint_count);
    mesh->skin = ARENA_ARRAY(&loader->model->arena, struct vertex_skin, mesh->vertex_count);
    for (uint32_t joint = 0; joint < mesh->joint_count; joint++) {
        const struct aiBone *bone = source->mBones[joint];
        int32_t node = find_node(loader, bone->mName.data);
        if (node < 0) {
            return loader_fail(loader, "mesh \"%s\" has a joint that is not in the scene",
                               source->mName.data);
        }
        mesh->joints[joint] = (struct model_joint){to_matrix(&bone->mOffsetMatrix), .node = node};
        for (unsigned index = 0; index < bone->mNumWeights; index++) {
            if (bone->mWeights[index].mVertexId < mesh->vertex_count) {
                add_influence(&mesh->skin[bone->mWeights[index].mVertexId], joint,
                              bone->mWeights[index].mWeight);
            }
        }
    }
    model_normalize_weights(mesh);
    return true;
}

// assimp gives each target as a whole mesh.
static void import_targets(pw_model *model, const struct aiMesh *source, struct model_mesh *mesh) {
    mesh->target_count = source->mNumAnimMeshes;
    mesh->targets = ARENA_ARRAY(&model->arena, struct vertex_morph,
                                (size_t)mesh->target_count * mesh->vertex_count);
    for (size_t target = 0; target < mesh->target_count; target++) {
        const struct aiAnimMesh *whole = source->mAnimMeshes[target];
        for (uint32_t vertex = 0;
             whole->mNumVertices == mesh->vertex_count && vertex < mesh->vertex_count; vertex++) {
            struct vertex_morph *change = &mesh->targets[target * mesh->vertex_count + vertex];
            if (whole->mVertices) {
                change->position =
                    glms_vec3_sub(to_vector(whole->mVertices[vertex]), mesh->positions[vertex]);
            }
            if (whole->mNormals && source->mNormals) {
                change->normal = glms_vec3_sub(to_vector(whole->mNormals[vertex]),
                                               to_vector(source->mNormals[vertex]));
            }
        }
    }
}

// Normals may have been averaged over the corners of a box, or may face against the
// winding. If most are more than 45 degrees from their triangles, the mesh looks better flat.
static void drop_misleading_normals(struct model_mesh *mesh) {
    uint32_t misleading = 0;
    for (uint32_t index = 0; index < mesh->index_count; index++) {
        vec3s face = glms_vec3_normalize(model_face_normal(mesh, index - index % 3));
        misleading += glms_vec3_dot(face, mesh->frames[mesh->indices[index]].normal) < GLM_SQRT1_2;
    }
    for (uint32_t vertex = 0; misleading > mesh->index_count / 2 && vertex < mesh->vertex_count;
         vertex++) {
        mesh->frames[vertex].normal = glms_vec3_zero();
    }
}

static bool import_mesh(struct loader *loader, const struct aiMesh *source) {
    pw_model *model = loader->model;
    struct model_mesh mesh = {0};
    if (source->mNumVertices > 0 && !source->mVertices) {
        return loader_fail(loader, "mesh \"%s\" has no positions", source->mName.data);
    }
    if (!import_faces(loader, source, &mesh) ||
        (source->mNumBones > 0 && !import_skin(loader, source, &mesh))) {
        return false;
    }
    for (unsigned vertex = 0; vertex < source->mNumVertices; vertex++) {
        import_vertex(source, vertex, &mesh);
    }
    if (!loader->keeps_normals && mesh.primitive_type == PW_PRIMITIVE_TYPE_TRIANGLE) {
        drop_misleading_normals(&mesh);
    }
    import_targets(model, source, &mesh);
    mesh.name = arena_format(&model->arena, "%s", source->mName.data);
    mesh.has_uvs = source->mTextureCoords[0] != NULL;
    mesh.has_colors = source->mColors[0] != NULL;
    mesh.material = MINIMUM(source->mMaterialIndex, model->materials.count - 1);
    model_finish_mesh(&mesh, source->mTangents && source->mBitangents,
                      model->materials.items[mesh.material].maps[MAP_NORMAL].uv_set);
    ARRAY_PUSH(&model->arena, &model->meshes, mesh);
    return true;
}

// `keys` are assimp's keys for vectors, or for a rotation its keys for quaternions.
static void import_channel(pw_model *model, struct model_animation *animation,
                           struct model_channel channel, const void *keys,
                           double ticks_per_second) {
    channel.width = channel.path == PATH_ROTATION ? 4 : 3;
    float *times = ARENA_ARRAY(&model->arena, float, channel.key_count);
    float *values = ARENA_ARRAY(&model->arena, float, (size_t)channel.key_count *channel.width);
    for (size_t index = 0; index < channel.key_count; index++) {
        if (channel.path == PATH_ROTATION) {
            const struct aiQuatKey *key = (const struct aiQuatKey *)keys + index;
            times[index] = key->mTime / ticks_per_second;
            memcpy(&values[4 * index],
                   (float[]){key->mValue.x, key->mValue.y, key->mValue.z, key->mValue.w},
                   4 * sizeof(float));
        } else {
            const struct aiVectorKey *key = (const struct aiVectorKey *)keys + index;
            times[index] = key->mTime / ticks_per_second;
            memcpy(&values[3 * index], &key->mValue, 3 * sizeof(float));
        }
    }
    channel.times = times;
    channel.values = values;
    model_add_channel(model, animation, channel);
}

static void import_animation(struct loader *loader, const struct aiAnimation *source) {
    pw_model *model = loader->model;
    struct model_animation animation = {arena_format(&model->arena, "%s", source->mName.data)};
    double rate = source->mTicksPerSecond > 0 ? source->mTicksPerSecond : 25;
    for (unsigned index = 0; index < source->mNumChannels; index++) {
        const struct aiNodeAnim *track = source->mChannels[index];
        int32_t node = find_node(loader, track->mNodeName.data);
        if (node >= 0) {
            import_channel(model, &animation,
                           (struct model_channel){node, PATH_TRANSLATION,
                                                  .key_count = track->mNumPositionKeys},
                           track->mPositionKeys, rate);
            import_channel(
                model, &animation,
                (struct model_channel){node, PATH_ROTATION, .key_count = track->mNumRotationKeys},
                track->mRotationKeys, rate);
            import_channel(
                model, &animation,
                (struct model_channel){node, PATH_SCALE, .key_count = track->mNumScalingKeys},
                track->mScalingKeys, rate);
        }
    }
    if (source->mNumMorphMeshChannels > 0) {
        model_warn(model, "animation \"%s\" changes morph targets, which is played only for glTF",
                   animation.name);
    }
    ARRAY_PUSH(&model->arena, &model->animations, animation);
}

bool import_scene(struct loader *loader) {
    const struct aiScene *scene = loader->scene;
    pw_model *model = loader->model;
    if (!scene->mRootNode || scene->mNumMeshes == 0) {
        return loader_fail(loader, "the model has nothing to draw");
    }
    if (!import_node(loader, scene->mRootNode, MODEL_NO_PARENT, 0)) {
        return false;
    }
    for (unsigned index = 0; index < scene->mNumMaterials; index++) {
        struct model_material material = import_material(loader, scene->mMaterials[index]);
        material.stated = material.stated ?: model_state_material(model, &material);
        ARRAY_PUSH(&model->arena, &model->materials, material);
    }
    ARRAY_PUSH(&model->arena, &model->materials, model_default_material());
    for (unsigned index = 0; index < scene->mNumMeshes; index++) {
        if (!import_mesh(loader, scene->mMeshes[index])) {
            return false;
        }
    }
    for (unsigned index = 0; index < scene->mNumAnimations; index++) {
        import_animation(loader, scene->mAnimations[index]);
    }
    return true;
}
