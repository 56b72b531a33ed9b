// Materials, as lists of properties.
#include "sdk/modelio/modelio.h"

#define NUMBERS(member) \
    offsetof(pw_material, member), sizeof((pw_material){0}.member) / sizeof(float)

static const struct known_property {
    const char *name;
    MDLMaterialSemantic semantic;
    int map;              // A pw_material_map, or -1.
    size_t offset, count; // Of its numbers in a pw_material.
} known_properties[] = {
    {"baseColor", MDLMaterialSemanticBaseColor, PW_MATERIAL_MAP_COLOR, NUMBERS(color)},
    {"emission", MDLMaterialSemanticEmission, PW_MATERIAL_MAP_EMISSIVE, NUMBERS(emissive)},
    {"specular", MDLMaterialSemanticSpecular, PW_MATERIAL_MAP_SPECULAR, NUMBERS(specular)},
    {"specularExponent", MDLMaterialSemanticSpecularExponent, -1, NUMBERS(shininess)},
    {"opacity", MDLMaterialSemanticOpacity, PW_MATERIAL_MAP_OPACITY, NUMBERS(opacity)},
    {"roughness", MDLMaterialSemanticRoughness, PW_MATERIAL_MAP_ROUGHNESS, NUMBERS(roughness)},
    {"metallic", MDLMaterialSemanticMetallic, PW_MATERIAL_MAP_METALLIC, NUMBERS(metallic)},
    {"normal", MDLMaterialSemanticTangentSpaceNormal, PW_MATERIAL_MAP_NORMAL},
    {"bump", MDLMaterialSemanticTangentSpaceNormal, PW_MATERIAL_MAP_BUMP},
    {"ao", MDLMaterialSemanticAmbientOcclusion, PW_MATERIAL_MAP_OCCLUSION},
};

void *MDLMaterialProperty_initWithName_semantic(struct MDLMaterialProperty *self,
                                                struct NSString *name,
                                                MDLMaterialSemantic semantic) {
    self->name = native_copy(name);
    self->semantic = semantic;
    return self;
}

void property_set_numbers(struct MDLMaterialProperty *property, MDLMaterialPropertyType type,
                          vector_float4 numbers) {
    property->type = type;
    property->numbers = numbers;
}

void MDLMaterial_setProperty(struct MDLMaterial *self, struct MDLMaterialProperty *property) {
    native_autorelease(native_retain(property));
    list_remove(self->properties, find_named(self->properties, property->name));
    list_add(&self->properties, property);
}

void *MDLMaterial_propertiesWithSemantic(struct MDLMaterial *self, MDLMaterialSemantic semantic) {
    void *found = ns_mutable_array();
    FOR_EACH_OBJECT(struct MDLMaterialProperty, property, self->properties) {
        if (property->semantic == semantic) {
            ns_array_add(found, property);
        }
    }
    return found;
}

static void set_texture(struct MDLMaterialProperty *property, struct MDLTexture *texture) {
    struct MDLTextureSampler *sampler = native_autorelease(NATIVE_NEW(MDLTextureSampler));
    sampler->texture = native_retain(texture);
    MDLMaterialProperty_setTextureSamplerValue(property, sampler);
}

// A map in a file of its own is a string, with a URL beside it, until the textures are loaded.
static void set_map(struct MDLMaterialProperty *property, const char *name, const pw_image *image,
                    void *model_url) {
    void *path = ns_string(name);
    if (name && name[0] != '/') {
        void *folder =
            SEND(void *, ns_string(ns_url_path(model_url)), "stringByDeletingLastPathComponent");
        path = SEND(void *, folder, "stringByAppendingPathComponent:", path);
    }
    if (name) {
        MDLMaterialProperty_setURLValue(property, ns_file_url(ns_string_text(path)));
        MDLMaterialProperty_setStringValue(property, ns_string(name));
    }
    if (image && (!name || access(ns_string_text(path), R_OK) != 0)) {
        set_texture(property, texture_from_image(image, property->name));
    }
}

struct MDLMaterial *material_create(const pw_material *stated, void *model_url) {
    struct MDLMaterial *material = native_autorelease(NATIVE_NEW(MDLMaterial));
    material->name = native_retain(ns_string(stated->name));
    for (size_t i = 0; i < COUNT_OF(known_properties); i++) {
        const struct known_property *known = &known_properties[i];
        struct MDLMaterialProperty *property =
            native_autorelease(MDLMaterialProperty_initWithName_semantic(
                NATIVE_NEW(MDLMaterialProperty), ns_string(known->name), known->semantic));
        const float *numbers = (const float *)((const char *)stated + known->offset);
        if (known->count == 1) {
            MDLMaterialProperty_setFloatValue(property, numbers[0]);
        } else if (known->count == 3) {
            MDLMaterialProperty_setFloat3Value(property,
                                               (vector_float3){numbers[0], numbers[1], numbers[2]});
        }
        if (known->map >= 0) {
            set_map(property, stated->map_names[known->map], stated->map_images[known->map],
                    model_url);
        }
        if (property->type != MDLMaterialPropertyTypeNone) {
            list_add(&material->properties, property);
        }
    }
    return material;
}

void material_load_textures(struct MDLMaterial *material) {
    FOR_EACH_OBJECT(struct MDLMaterialProperty, property, material->properties) {
        struct MDLTexture *texture =
            property->url && !property->sampler
                ? MDLURLTexture_initWithURL_name(NATIVE_NEW(MDLURLTexture), property->url,
                                                 property->string)
                : NULL;
        if (texture) {
            set_texture(property, native_autorelease(texture));
        }
    }
}
