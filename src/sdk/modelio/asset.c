// Files, through the model kit. A file becomes one mesh, with a submesh for each of its parts.
#include "sdk/modelio/modelio.h"

BOOL MDLAsset_class_canImportFileExtension(Class self, struct NSString *extension) {
    static const char *const known[] = {"obj", "ply", "stl", "off", "gltf",
                                        "glb", "fbx", "dae", "3ds"};
    (void)self;
    for (size_t i = 0; extension && i < COUNT_OF(known); i++) {
        if (strcasecmp(known[i], ns_string_text(extension)) == 0) {
            return YES;
        }
    }
    return NO;
}

static pw_model_part sum_parts(const pw_model *model, const char *path) {
    pw_model_part total = {0};
    pw_model_part part;
    for (size_t i = 0; pw_model_get_part(model, i, &part); i++) {
        if (part.index_count == 0) {
            metal_print("warning: %s: its points and lines are left out", path);
        }
        if (__builtin_add_overflow(total.vertex_count, part.vertex_count, &total.vertex_count) ||
            __builtin_add_overflow(total.index_count, part.index_count, &total.index_count)) {
            sdk_unsupported("a model with too many triangles for 32-bit indices");
        }
        total.has_texture_coordinates |= part.has_texture_coordinates;
        total.has_colors |= part.has_colors;
    }
    return total;
}

static bool fill(const pw_model *model, struct MDLMesh *mesh, uint32_t *indices, pw_error *error) {
    pw_vertex_descriptor layout = {.layouts[0].stride = saturate(stride_of(mesh->layout, 0))};
    pw_mesh_descriptor descriptor = {model, &layout};
    for (size_t i = 0; i < PW_MAX_VERTEX_ATTRIBUTES; i++) {
        const struct MDLVertexAttribute *attribute = ns_array_at(mesh->layout->attributes, i);
        layout.attributes[i].format = format_to_core(attribute->format);
        layout.attributes[i].offset = saturate(attribute->offset);
        descriptor.semantics[i] = pw_vertex_semantic_from_name(ns_string_text(attribute->name));
    }
    return pw_mesh_fill(&descriptor, (void *[]){buffer_bytes(ns_array_at(mesh->vertexBuffers, 0))},
                        indices, error);
}

static struct MDLMesh *create_mesh(const struct MDLAsset *asset, const pw_model *model,
                                   pw_error *error) {
    pw_model_part total = sum_parts(model, ns_url_path(asset->URL));
    struct MDLVertexDescriptor *layout =
        standard_layout(total.has_texture_coordinates, total.has_colors);
    void *buffer =
        buffer_create(asset->bufferAllocator, NULL, total.vertex_count * stride_of(layout, 0),
                      MDLMeshBufferTypeVertex);
    struct MDLMesh *mesh =
        native_autorelease(MDLMesh_initWithVertexBuffer_vertexCount_descriptor_submeshes(
            NATIVE_NEW(MDLMesh), buffer, total.vertex_count, layout, NULL));
    uint32_t *indices = scratch(total.index_count, sizeof *indices);
    if (!fill(model, mesh, indices, error)) {
        return NULL;
    }
    // Model I/O has v = 0 at the bottom of an image, as an OBJ file has.
    if (total.has_texture_coordinates) {
        MDLMesh_flipTextureCoordinatesInAttributeNamed(mesh, MDLVertexAttributeTextureCoordinate);
    }
    pw_model_part part;
    for (size_t i = 0; pw_model_get_part(model, i, &part); i++, indices += part.index_count) {
        if (part.index_count > 0) {
            struct MDLSubmesh *submesh = mesh_add_submesh(
                mesh, indices, part.index_count, MDLIndexBitDepthUInt32, MDLGeometryTypeTriangles);
            MDLSubmesh_setName(submesh, ns_string(part.name));
            MDLSubmesh_setMaterial(submesh, material_create(part.material, asset->URL));
        }
    }
    MDLObject_setName(&mesh->base, SEND(void *, SEND(void *, asset->URL, "lastPathComponent"),
                                        "stringByDeletingPathExtension"));
    return mesh;
}

static bool load(struct MDLAsset *asset, struct NSURL *url, struct MDLVertexDescriptor *descriptor,
                 void *allocator, pw_error *error) {
    asset->URL = native_retain(url);
    asset->vertexDescriptor = native_copy(descriptor);
    asset->bufferAllocator = native_retain(allocator);
    pw_model *model = pw_model_load_with_options(ns_url_path(url) ?: "(nil)",
                                                 &(pw_model_options){.keeps_normals = true}, error);
    struct MDLMesh *mesh = model ? create_mesh(asset, model, error) : NULL;
    pw_model_destroy(model);
    if (!mesh) {
        return false;
    }
    if (descriptor) {
        MDLMesh_setVertexDescriptor(mesh, descriptor);
    }
    MDLObjectContainer_addObject(&asset->base, &mesh->base);
    return true;
}

// A file that cannot be read gives an empty asset, as on a Mac.
void *MDLAsset_initWithURL_vertexDescriptor_bufferAllocator(struct MDLAsset *self,
                                                            struct NSURL *url,
                                                            struct MDLVertexDescriptor *descriptor,
                                                            void *allocator) {
    pw_error failure;
    if (!load(self, url, descriptor, allocator, &failure)) {
        metal_print("error: %s [%s]", failure.message, failure.rule);
    }
    return self;
}

void *MDLAsset_initWithURL_vertexDescriptor_bufferAllocator_preserveTopology_error(
    struct MDLAsset *self, struct NSURL *url, struct MDLVertexDescriptor *descriptor,
    void *allocator, BOOL preserves, struct NSError **error) {
    pw_error failure;
    if (preserves) {
        report_unsupported(error, "an MDLAsset that preserves its topology");
    } else if (load(self, url, descriptor, allocator, &failure)) {
        return self;
    } else {
        metal_set_error(error, NATIVE_STRING("MDLErrorDomain"), 0, &failure);
    }
    return fail_init(self);
}

static void collect(void *found, const struct MDLObjectContainer *container, Class kind) {
    FOR_EACH_OBJECT(struct MDLObject, object, container ? container->members : NULL) {
        if (native_is_kind(object, kind)) {
            ns_array_add(found, object);
        }
        collect(found, object->container, kind);
    }
}

void *MDLAsset_childObjectsOfClass(struct MDLAsset *self, Class kind) {
    void *found = ns_mutable_array();
    collect(found, &self->base, kind);
    return found;
}

MDLAxisAlignedBoundingBox MDLAsset_boundingBox(struct MDLAsset *self) {
    MDLAxisAlignedBoundingBox box = EMPTY_BOX;
    FOR_EACH_OBJECT(struct MDLMesh, mesh,
                    MDLAsset_childObjectsOfClass(self, NATIVE_CLASS_OF(MDLMesh))) {
        if (mesh->vertexCount > 0) {
            MDLAxisAlignedBoundingBox part = MDLMesh_boundingBox(mesh);
            box_include(&box, part.minBounds);
            box_include(&box, part.maxBounds);
        }
    }
    return box;
}

void MDLAsset_loadTextures(struct MDLAsset *self) {
    FOR_EACH_OBJECT(struct MDLMesh, mesh,
                    MDLAsset_childObjectsOfClass(self, NATIVE_CLASS_OF(MDLMesh))) {
        FOR_EACH_OBJECT(struct MDLSubmesh, submesh, mesh->submeshes) {
            if (submesh->material) {
                material_load_textures(submesh->material);
            }
        }
    }
}
