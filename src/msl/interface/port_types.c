// Checks that a port's type suits its attribute, its stage and the language version.
#include "msl/interface/ports.h"
#include <string.h>

const char *msl_placement_name(enum msl_placement placement) {
    switch (placement) {
    case MSL_PLACEMENT_VERTEX_INPUT:
        return "an input of a vertex function";
    case MSL_PLACEMENT_PATCH_INPUT:
        return "an input of a post-tessellation vertex function";
    case MSL_PLACEMENT_VERTEX_OUTPUT:
        return "an output of a vertex function";
    case MSL_PLACEMENT_OBJECT_INPUT:
        return "an input of an object function";
    case MSL_PLACEMENT_MESH_INPUT:
        return "an input of a mesh function";
    case MSL_PLACEMENT_PRIMITIVE_OUTPUT:
        return "a member of a mesh's primitive";
    case MSL_PLACEMENT_FRAGMENT_INPUT:
        return "an input of a fragment function";
    case MSL_PLACEMENT_FRAGMENT_OUTPUT:
        return "an output of a fragment function";
    default:
        return "an input of a kernel";
    }
}

const char *msl_port_type_name(const struct msl_port_context *context,
                               const struct msl_type *type) {
    return msl_type_name(context->interface->arena, type->unqualified);
}

void msl_find_port_element(struct msl_port *port) {
    const struct msl_type *type = port->type;
    uint64_t length = 0;
    for (;;) {
        enum msl_library_type kind = msl_library_type_of(type);
        if (kind == MSL_LIBRARY_ARRAY) {
            type = msl_wrapped_type(type);
        } else if (type->kind == MSL_TYPE_ARRAY) {
            length = MINIMUM(MAXIMUM(length, 1) * type->count, UINT16_MAX);
            type = type->element;
        } else {
            port->is_interpolant = kind == MSL_LIBRARY_INTERPOLANT;
            port->is_vertex_value = kind == MSL_LIBRARY_VERTEX_VALUE;
            break;
        }
    }
    port->element = port->is_interpolant || port->is_vertex_value ? msl_component_type(type) : type;
    port->array_length = (uint32_t)length;
}

const char *msl_resource_attribute(const struct msl_type *type) {
    if (msl_is_address(type)) {
        enum msl_address_space space = type->element->qualifiers.space;
        if (space == MSL_SPACE_DEVICE || space == MSL_SPACE_CONSTANT) {
            return "buffer";
        }
        return space == MSL_SPACE_THREADGROUP ? "threadgroup" : NULL;
    }
    enum msl_library_type kind = msl_library_type_of(type);
    if (kind == MSL_LIBRARY_TEXTURE) {
        return "texture";
    }
    const struct resource_kind *other = resource_kind_get(msl_resource_kind(type));
    if (other && other->can_be_bound) {
        return "buffer";
    }
    return kind == MSL_LIBRARY_SAMPLER ? "sampler" : NULL;
}

bool msl_check_resource_port(const struct msl_port_context *context, const struct msl_port *port) {
    const char *wanted = msl_resource_attribute(port->element);
    if (context->is_stage_in || !wanted || strcmp(wanted, port->rule->name) != 0) {
        const char *advice = "";
        if (context->is_stage_in) {
            advice = " in a [[stage_in]] struct";
        } else if (wanted) {
            advice = arena_format(context->interface->arena, "; use [[%s]]", wanted);
        } else if (msl_resource_kind(port->element)) {
            advice = ": only an argument buffer can hold one";
        } else if (port->rule->role == MSL_ROLE_BUFFER) {
            advice =
                ": it must be a pointer or a reference into the device or constant address space";
        }
        msl_interface_error(context->interface, port->location,
                            "'%s' is of type '%s', which is not valid for [[%s]]%s", port->name,
                            msl_port_type_name(context, port->type), port->rule->name, advice);
        return false;
    }
    if (port->array_length > 0 && msl_is_address(port->element)) {
        msl_interface_error(context->interface, port->location,
                            "'%s' is an array of pointers, which only an argument buffer can hold",
                            port->name);
        return false;
    }
    const struct msl_attribute *group = msl_find_attribute(port->attributes, "raster_order_group");
    bool is_tile_memory = port->rule->role == MSL_ROLE_THREADGROUP &&
                          context->placement == MSL_PLACEMENT_FRAGMENT_INPUT;
    if (group && port->rule->role != MSL_ROLE_TEXTURE && !is_tile_memory &&
        !(port->rule->role == MSL_ROLE_BUFFER && msl_is_address(port->element) &&
          port->element->element->qualifiers.space == MSL_SPACE_DEVICE)) {
        msl_interface_error(context->interface, group->location,
                            "[[raster_order_group]] is for textures and device buffers");
    }
    return true;
}

bool msl_check_value_port(const struct msl_port_context *context, const struct msl_port *port) {
    const struct msl_type_rule *types = port->rule->types;
    const struct msl_type *type = port->element;
    bool takes_array = types->most_components > 4;
    uint32_t count = takes_array ? MAXIMUM(port->array_length, 1) : msl_component_count(type);
    bool has_shape = takes_array ? msl_is_arithmetic(type)
                                 : port->array_length == 0 && type->kind != MSL_TYPE_MATRIX &&
                                       type->kind != MSL_TYPE_PACKED_VECTOR;
    bool is_varying_input = context->placement == MSL_PLACEMENT_FRAGMENT_INPUT &&
                            msl_has_semantic(port, IR_SEMANTIC_VARYING);
    bool may_interpolate = is_varying_input && msl_is_floating(msl_scalar_of(type));
    if (has_shape && (types->scalars >> msl_scalar_of(type)->kind & 1) &&
        count >= types->fewest_components && count <= types->most_components &&
        (!port->is_interpolant || may_interpolate) &&
        (!port->is_vertex_value || is_varying_input)) {
        return true;
    }
    const char *role = msl_has_semantic(port, IR_SEMANTIC_VARYING)
                           ? msl_placement_name(context->placement)
                           : arena_format(context->interface->arena, "[[%s]]", port->rule->name);
    msl_interface_error(context->interface, port->location,
                        "'%s' is of type '%s', which is not valid for %s: it must be %s",
                        port->name, msl_port_type_name(context, port->type), role,
                        types->description);
    return false;
}

// The [[id(n)]] of an argument buffer must rise, and leave room for arrays.
static void check_argument_indices(const struct msl_port_context *context,
                                   const struct msl_type *type) {
    if (type->kind != MSL_TYPE_RECORD) {
        return;
    }
    int64_t next = 0;
    ARRAY_FOR_EACH(field, &type->record->fields) {
        const struct msl_attribute *id = msl_find_attribute((*field)->attributes, "id");
        if (!msl_has_integer_argument(id)) {
            continue;
        }
        if (id->arguments->integer < next) {
            msl_interface_error(context->interface, id->location,
                                "the [[id]] of '%s' must be at least %lld", (*field)->name,
                                (long long)next);
        }
        struct msl_port member = {.type = (*field)->type};
        msl_find_port_element(&member);
        next = MINIMUM(id->arguments->integer, UINT32_MAX) + MAXIMUM(member.array_length, 1);
    }
}

static bool is_long(const struct msl_type *type) {
    return msl_scalar_of(type)->kind == MSL_TYPE_LONG ||
           msl_scalar_of(type)->kind == MSL_TYPE_ULONG;
}

static bool is_resource(const struct msl_type *type) {
    return msl_resource_attribute(type) != NULL;
}

static bool is_private_address(const struct msl_type *type) {
    return msl_is_address(type) && (type->element->qualifiers.space == MSL_SPACE_THREAD ||
                                    type->element->qualifiers.space == MSL_SPACE_THREADGROUP);
}

// Whether a type, or a member of it, passes a test. Those of the library's own types do not count.
static bool holds(struct arena *arena, struct map *seen, const struct msl_type *type,
                  bool (*test)(const struct msl_type *)) {
    type = msl_innermost_element(type);
    if (msl_is_ordinary_record(type) && map_add_pointer(arena, seen, type->record)) {
        ARRAY_FOR_EACH(field, &type->record->fields) {
            if (holds(arena, seen, (*field)->type, test)) {
                return true;
            }
        }
    }
    return test(type);
}

void msl_check_port_pointee(const struct msl_port_context *context, const struct msl_port *port) {
    if (holds(context->interface->arena, &(struct map){0}, port->element->element,
              is_private_address)) {
        msl_interface_error(
            context->interface, port->location,
            "the buffer '%s' cannot hold a pointer into thread or threadgroup memory", port->name);
    }
    check_argument_indices(context, port->element->element);
}

void msl_check_port_version(const struct msl_port_context *context, const struct msl_port *port) {
    struct msl_dialect *dialect = msl_checker_dialect(port->checker);
    bool is_allowed = true;
    if (context->placement == MSL_PLACEMENT_FRAGMENT_INPUT) {
        is_allowed &= msl_require_feature(dialect, MSL_FEATURE_FRAGMENT_ATTRIBUTE, port->rule->name,
                                          port->location);
    }
    if (port->variable && port->variable->storage == MSL_STORAGE_GLOBAL) {
        is_allowed &= msl_require_feature(
            dialect, MSL_FEATURE_CONSTRUCT,
            msl_is_resource(port) ? MSL_GLOBAL_BINDING : MSL_GLOBAL_BUILTIN, port->location);
    }
    if (msl_is_resource(port) && port->array_length > 0) {
        is_allowed &=
            msl_require_feature(dialect, MSL_FEATURE_CONSTRUCT, MSL_RESOURCE_ARRAY, port->location);
    }
    static const struct {
        const char *construct;
        bool (*test)(const struct msl_type *);
    } contents[] = {{MSL_LONG_BUFFER, is_long}, {MSL_ARGUMENT_BUFFER, is_resource}};
    bool is_buffer = port->rule->role == MSL_ROLE_BUFFER && msl_is_address(port->element);
    for (size_t i = 0; is_buffer && i < COUNT_OF(contents); i++) {
        if (msl_lacks_feature(dialect, MSL_FEATURE_CONSTRUCT, contents[i].construct) &&
            holds(context->interface->arena, &(struct map){0}, port->element->element,
                  contents[i].test)) {
            is_allowed &= msl_require_feature(dialect, MSL_FEATURE_CONSTRUCT, contents[i].construct,
                                              port->location);
        }
    }
    context->interface->has_failed |= !is_allowed;
}
