#include "msl/library_types.h"

#include <string.h>

static const char *const attribute_names[] = {
    [MSL_LIBRARY_TEXTURE] = "__pewter_texture",
    [MSL_LIBRARY_SAMPLER] = "__pewter_sampler",
    [MSL_LIBRARY_ATOMIC] = "__pewter_atomic",
    [MSL_LIBRARY_ARRAY] = "__pewter_array",
    [MSL_LIBRARY_INTERPOLANT] = "__pewter_interpolant",
    [MSL_LIBRARY_VERTEX_VALUE] = "__pewter_vertex_value",
    [MSL_LIBRARY_CONTROL_POINTS] = "__pewter_control_points",
    [MSL_LIBRARY_MESH] = "__pewter_mesh",
    [MSL_LIBRARY_MESH_GRID] = "__pewter_mesh_grid",
    [MSL_LIBRARY_IMAGEBLOCK] = "__pewter_imageblock",
    [MSL_LIBRARY_RESOURCE] = "__pewter_resource",
    [MSL_LIBRARY_UNSUPPORTED] = "__pewter_unsupported",
};

struct mark {
    enum msl_library_type kind;
    const struct msl_record *record;
    const struct msl_attribute *attribute;
};

// A derived struct counts only while it adds no data of its own.
static struct mark find_mark(const struct msl_type *type) {
    if (type->kind != MSL_TYPE_RECORD) {
        return (struct mark){0};
    }
    const struct msl_record *record = type->record;
    for (size_t kind = MSL_LIBRARY_TEXTURE; kind < COUNT_OF(attribute_names); kind++) {
        const struct msl_attribute *attribute =
            msl_find_attribute(record->attributes, attribute_names[kind]);
        if (attribute) {
            return (struct mark){(enum msl_library_type)kind, record, attribute};
        }
    }
    const struct msl_field *first = record->fields.count > 0 ? record->fields.items[0] : NULL;
    if (first && first->is_base && msl_size_of(first->type) == record->size) {
        return find_mark(first->type);
    }
    return (struct mark){0};
}

enum msl_library_type msl_library_type_of(const struct msl_type *type) {
    return find_mark(type).kind;
}

const struct msl_type *msl_wrapped_type(const struct msl_type *type) {
    return ARRAY_LAST(&find_mark(type).record->fields)->type;
}

const struct msl_type *msl_component_type(const struct msl_type *type) {
    return find_mark(type).record->arguments[0].type->unqualified;
}

enum ir_texel_kind msl_texel_kind(const struct msl_type *type) {
    if (msl_is_floating(msl_scalar_of(type))) {
        return IR_TEXEL_FLOAT;
    }
    return msl_is_signed(type) ? IR_TEXEL_SIGNED : IR_TEXEL_UNSIGNED;
}

struct ir_texture_type msl_texture_type(const struct msl_type *type) {
    struct mark mark = find_mark(type);
    return (struct ir_texture_type){
        .shape = (uint8_t)mark.attribute->arguments[0].integer,
        .texel = msl_texel_kind(mark.record->arguments[0].type),
        .access = (uint8_t)mark.record->arguments[1].value,
        .is_depth = mark.attribute->arguments[1].integer != 0,
    };
}

pw_type_kind msl_resource_kind(const struct msl_type *type) {
    struct mark mark = find_mark(type);
    bool is_resource = mark.kind == MSL_LIBRARY_RESOURCE && mark.attribute->argument_count == 1 &&
                       resource_kind_get((pw_type_kind)mark.attribute->arguments[0].integer);
    return is_resource ? (pw_type_kind)mark.attribute->arguments[0].integer : PW_TYPE_KIND_OPAQUE;
}

bool msl_is_perspective_interpolant(const struct msl_type *type) {
    const struct msl_type *mode = find_mark(type).record->arguments[1].type;
    return mode->kind == MSL_TYPE_RECORD && strcmp(mode->record->name, "perspective") == 0;
}

bool msl_is_implicit_imageblock(const struct msl_type *type) {
    return find_mark(type).attribute->arguments[0].integer != 0;
}

struct msl_mesh_type msl_mesh_type(const struct msl_type *type) {
    const struct msl_record *record = find_mark(type).record;
    return (struct msl_mesh_type){
        record->arguments[0].type->unqualified,
        record->arguments[1].type->unqualified,
        {(uint32_t)record->arguments[4].value + 1, (uint32_t)record->arguments[2].value,
         (uint32_t)record->arguments[3].value},
    };
}

const char *msl_unsupported_feature(const struct msl_type *type) {
    const struct msl_attribute *attribute = find_mark(type).attribute;
    bool is_named = attribute->argument_count > 0 && attribute->arguments[0].text;
    return is_named ? attribute->arguments[0].text : type->record->name;
}
