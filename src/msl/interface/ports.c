// Takes the parameters and the result of an entry point apart into ports, and checks each.
#include "msl/interface/imageblocks.h"
#include "msl/library_types.h"
#include "msl/scalars.h"
#include <string.h>

enum {
    MEMBER_LIMIT = 4096 // Of the structs that are passed by value or returned, at any depth.
};

// What a member takes from the declarations around it.
struct context {
    struct msl_interface *interface;
    enum msl_placement placement;
    bool is_stage_in;
    bool is_member;
};

static bool is_output(const struct context *context) {
    return context->placement == MSL_PLACEMENT_VERTEX_OUTPUT ||
           context->placement == MSL_PLACEMENT_PRIMITIVE_OUTPUT ||
           context->placement == MSL_PLACEMENT_FRAGMENT_OUTPUT;
}

static const char *placement_name(enum msl_placement placement) {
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

static const char *type_name(const struct context *context, const struct msl_type *type) {
    return msl_type_name(context->interface->arena, type->unqualified);
}

enum knowledge {
    KNOWN,
    NEEDS_CONSTANTS,
    NOT_AN_INTEGER,
};

static enum knowledge evaluate_argument(const struct context *context, const struct msl_port *port,
                                        const struct msl_attribute *attribute, int64_t *value) {
    const struct msl_attribute_argument *argument = attribute->arguments;
    if (msl_has_integer_argument(attribute)) {
        *value = argument->integer;
        return KNOWN;
    }
    const struct msl_expression *expression =
        attribute->argument_count == 1 ? argument->expression : NULL;
    if (expression && msl_is_integer_or_enum(expression->type)) {
        struct msl_evaluation evaluation = {.arena = context->interface->arena,
                                            .checker = port->checker,
                                            .environment = context->interface->environment};
        if (msl_evaluate(&evaluation, expression)) {
            *value = (int64_t)msl_constant_from_bytes(expression->type, evaluation.bytes).integer;
            return KNOWN;
        }
        if (evaluation.fault == MSL_FAULT_UNKNOWN_CONSTANT) {
            return NEEDS_CONSTANTS;
        }
        msl_interface_error(context->interface, attribute->location,
                            "the argument of [[%s]] is not a constant: %s", attribute->name,
                            evaluation.failure.reason);
        return NOT_AN_INTEGER;
    }
    msl_interface_error(context->interface, attribute->location,
                        "[[%s]] takes one integer constant or function constant", attribute->name);
    return NOT_AN_INTEGER;
}

// A condition that needs a function constant which was given no value counts as false.
static void read_condition(const struct context *context, struct msl_port *port) {
    const struct msl_attribute *attribute =
        msl_find_attribute(port->attributes, "function_constant");
    if (!attribute) {
        return;
    }
    int64_t value = 0;
    enum knowledge knowledge = evaluate_argument(context, port, attribute, &value);
    port->is_optional = true;
    port->is_absent |=
        knowledge == KNOWN ? value == 0 : msl_has_constant_values(context->interface->environment);
}

static void read_interpolation(const struct context *context, struct msl_port *port) {
    for (const struct msl_attribute *at = port->attributes; at; at = at->next) {
        enum ir_interpolation interpolation;
        enum ir_location sampling;
        if (!msl_find_interpolation(at->name, &interpolation, &sampling)) {
            continue;
        }
        if (port->has_interpolation &&
            (interpolation != port->interpolation || sampling != port->sampling)) {
            msl_interface_error(context->interface, at->location,
                                "'%s' already has another interpolation attribute", port->name);
        }
        port->has_interpolation = true;
        port->interpolation = interpolation;
        port->sampling = sampling;
    }
}

static void read_index(const struct context *context, struct msl_port *port,
                       const struct msl_attribute *attribute) {
    int64_t value = 0;
    enum knowledge knowledge = evaluate_argument(context, port, attribute, &value);
    int64_t last = (int64_t)port->rule->index_count - MAXIMUM(port->array_length, 1);
    port->has_computed_index = attribute->argument_count == 1 && !attribute->arguments->is_integer;
    if (port->is_absent && port->has_computed_index) {
        return;
    }
    if (knowledge == NEEDS_CONSTANTS && msl_has_constant_values(context->interface->environment)) {
        msl_interface_error(context->interface, attribute->location,
                            "the index of '%s' needs a function constant that has no value",
                            port->name);
    } else if (knowledge == KNOWN && (value < 0 || value > last)) {
        msl_interface_error(context->interface, attribute->location,
                            "[[%s(%lld)]] is out of range for '%s': there are %u, from 0",
                            attribute->name, (long long)value, port->name, port->rule->index_count);
    } else if (knowledge == KNOWN) {
        port->index = (uint32_t)value;
        port->has_index = true;
    }
}

// These are accepted where they mean nothing: generated code puts [[user]] on resources, and one
// struct often serves as the input and the output of a vertex function.
static bool is_tolerated(const struct context *context, const char *name) {
    enum ir_interpolation interpolation;
    enum ir_location sampling;
    return strcmp(name, "user") == 0 || (context->is_member && strcmp(name, "attribute") == 0) ||
           msl_is_qualifying_attribute(name) ||
           msl_find_interpolation(name, &interpolation, &sampling);
}

// The attribute that says what the port is, which also sets its rule; or NULL.
static const struct msl_attribute *find_role(const struct context *context, struct msl_port *port) {
    const struct msl_attribute *found = NULL;
    for (const struct msl_attribute *at = port->attributes; at; at = at->next) {
        const struct msl_attribute_rule *rule =
            strcmp(at->name, "user") == 0 ? NULL
                                          : msl_find_attribute_rule(at->name, context->placement);
        if (rule && found) {
            msl_interface_error(context->interface, at->location,
                                "'%s' cannot have both [[%s]] and [[%s]]", port->name, found->name,
                                at->name);
        } else if (rule) {
            found = at;
            port->rule = rule;
        } else if (is_tolerated(context, at->name)) {
            continue;
        } else if (msl_find_attribute_rule(at->name, UINT32_MAX)) {
            msl_interface_error(context->interface, at->location, "[[%s]] is not valid on %s",
                                at->name, placement_name(context->placement));
        } else if (!context->interface->environment) {
            msl_warn(msl_checker_dialect(port->checker), MSL_WARNING_UNKNOWN_ATTRIBUTE,
                     at->location, "unknown attribute '%s' ignored", at->name);
        }
    }
    return found;
}

static void find_element(struct msl_port *port) {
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

// The attribute that a resource of this type takes, or NULL if it is none.
static const char *resource_attribute(const struct msl_type *type) {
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

static bool check_resource(const struct context *context, const struct msl_port *port) {
    const char *wanted = resource_attribute(port->element);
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
                            type_name(context, port->type), port->rule->name, advice);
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

static bool check_value(const struct context *context, const struct msl_port *port) {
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
                           ? placement_name(context->placement)
                           : arena_format(context->interface->arena, "[[%s]]", port->rule->name);
    msl_interface_error(context->interface, port->location,
                        "'%s' is of type '%s', which is not valid for %s: it must be %s",
                        port->name, type_name(context, port->type), role, types->description);
    return false;
}

static void settle_varying(const struct context *context, struct msl_port *port) {
    const struct msl_attribute *user = msl_find_attribute(port->attributes, "user");
    port->user_name = port->name;
    if (user && !msl_text_argument(user)) {
        msl_interface_error(context->interface, user->location, "[[user]] takes one name");
    } else if (user) {
        port->user_name = user->arguments->text;
    }
    if (port->is_vertex_value) {
        port->interpolation = IR_INTERPOLATE_FLAT;
        port->sampling = IR_AT_CENTER;
    } else if (port->is_interpolant) {
        bool is_perspective = msl_is_perspective_interpolant(port->type);
        port->interpolation = is_perspective ? IR_INTERPOLATE_PERSPECTIVE : IR_INTERPOLATE_LINEAR;
    } else if (!msl_is_floating(msl_scalar_of(port->element))) {
        if (port->has_interpolation && port->interpolation != IR_INTERPOLATE_FLAT) {
            msl_interface_error(context->interface, port->location,
                                "'%s' is an integer, so it can only be [[flat]]", port->name);
        }
        port->interpolation = IR_INTERPOLATE_FLAT;
    }
}

static void read_blend_source(const struct context *context, struct msl_port *port) {
    const struct msl_attribute *attribute = msl_find_attribute(port->attributes, "index");
    int64_t value = 0;
    if (attribute && evaluate_argument(context, port, attribute, &value) == KNOWN &&
        (value < 0 || value > 1 || (value == 1 && port->index != 0))) {
        msl_interface_error(context->interface, attribute->location,
                            "[[index]] is 0, or 1 for the second source of [[color(0)]]");
    }
    port->blend_source = value == 1;
}

// The rule that applies to a declaration with no attribute of its own, or NULL.
static const struct msl_attribute_rule *implied_rule(const struct context *context,
                                                     const struct msl_port *port) {
    const char *name = resource_attribute(port->element);
    if (msl_library_type_of(port->element) == MSL_LIBRARY_IMAGEBLOCK) {
        name = msl_is_implicit_imageblock(port->element) ? "imageblock_layout_implicit"
                                                         : "imageblock_layout_explicit";
    } else if (msl_library_type_of(port->element) == MSL_LIBRARY_MESH) {
        name = "mesh_output";
    } else if (msl_library_type_of(port->element) == MSL_LIBRARY_MESH_GRID) {
        name = "mesh_grid_properties";
    } else if (context->placement == MSL_PLACEMENT_PRIMITIVE_OUTPUT) {
        name = context->is_member ? "user" : NULL;
    } else if (context->placement == MSL_PLACEMENT_VERTEX_OUTPUT) {
        name = context->is_member ? "user" : "position";
    } else if (context->placement == MSL_PLACEMENT_FRAGMENT_OUTPUT) {
        name = "color";
    } else if (context->is_stage_in || (!name && msl_find_attribute(port->attributes, "user"))) {
        name = "user";
    }
    return name ? msl_find_attribute_rule(name, context->placement) : NULL;
}

static void report_no_role(const struct context *context, const struct msl_port *port) {
    const char *advice = "it must be a buffer, a texture or a sampler, or have an attribute such "
                         "as [[stage_in]]";
    if (context->is_stage_in && !context->is_member) {
        advice = "a [[stage_in]] argument is a struct, passed by value";
    } else if (context->is_stage_in) {
        advice = "a member of a [[stage_in]] struct needs [[attribute(n)]]";
    } else if (msl_is_address(port->element)) {
        advice = context->placement == MSL_PLACEMENT_KERNEL_INPUT
                     ? "it must point into the device, constant or threadgroup address space"
                     : "it must point into the device or constant address space";
    }
    msl_interface_error(context->interface, port->location, "'%s' of type '%s' cannot be %s: %s",
                        port->name, type_name(context, port->type),
                        placement_name(context->placement), advice);
}

// The [[id(n)]] of an argument buffer must rise, and leave room for arrays.
static void check_argument_indices(const struct context *context, const struct msl_type *type) {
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
        find_element(&member);
        next = MINIMUM(id->arguments->integer, UINT32_MAX) + MAXIMUM(member.array_length, 1);
    }
}

static bool is_long(const struct msl_type *type) {
    return msl_scalar_of(type)->kind == MSL_TYPE_LONG ||
           msl_scalar_of(type)->kind == MSL_TYPE_ULONG;
}

static bool is_resource(const struct msl_type *type) {
    return resource_attribute(type) != NULL;
}

static bool is_private_address(const struct msl_type *type) {
    return msl_is_address(type) && (type->element->qualifiers.space == MSL_SPACE_THREAD ||
                                    type->element->qualifiers.space == MSL_SPACE_THREADGROUP);
}

// Whether a type, or a member of it, passes a test. Those of the library's own types do not count.
static bool holds(struct arena *arena, struct map *seen, const struct msl_type *type,
                  bool (*test)(const struct msl_type *)) {
    type = msl_innermost_element(type);
    if (msl_is_ordinary_record(type) && !map_get_pointer(seen, type->record)) {
        map_set_pointer(arena, seen, type->record, type->record);
        ARRAY_FOR_EACH(field, &type->record->fields) {
            if (holds(arena, seen, (*field)->type, test)) {
                return true;
            }
        }
    }
    return test(type);
}

static void check_pointee(const struct context *context, const struct msl_port *port) {
    if (holds(context->interface->arena, &(struct map){0}, port->element->element,
              is_private_address)) {
        msl_interface_error(
            context->interface, port->location,
            "the buffer '%s' cannot hold a pointer into thread or threadgroup memory", port->name);
    }
    check_argument_indices(context, port->element->element);
}

// Reports what an older language version does not allow of a port.
static void check_version(const struct context *context, const struct msl_port *port) {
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

static void add_leaf(const struct context *context, struct msl_port port,
                     const struct msl_attribute *attribute) {
    struct msl_interface *interface = context->interface;
    if (!(msl_is_resource(&port) ? check_resource(context, &port) : check_value(context, &port))) {
        return;
    }
    if (msl_has_semantic(&port, IR_SEMANTIC_ATTRIBUTE) && !context->is_stage_in) {
        msl_interface_error(interface, port.location,
                            "'%s' has [[%s]], so it must be in a [[stage_in]] argument", port.name,
                            port.rule->name);
    }
    if (port.is_per_control_point && !msl_has_semantic(&port, IR_SEMANTIC_ATTRIBUTE)) {
        msl_interface_error(interface, port.location,
                            "'%s' is part of a control point, so it needs [[attribute(n)]]",
                            port.name);
    }
    if (attribute && port.rule->index_count > 0) {
        read_index(context, &port, attribute);
    }
    if (msl_has_semantic(&port, IR_SEMANTIC_VARYING)) {
        settle_varying(context, &port);
    } else if (msl_has_semantic(&port, IR_SEMANTIC_COLOR)) {
        read_blend_source(context, &port);
    }
    if (msl_is_resource(&port) && msl_is_address(port.element)) {
        msl_complete_type(port.checker, port.element->element);
        check_pointee(context, &port);
    }
    check_version(context, &port);
    msl_ports *ports = is_output(context) ? &interface->outputs : &interface->inputs;
    ARRAY_PUSH(interface->arena, ports, port);
}

bool msl_check_color_member(struct msl_interface *interface, struct msl_port *member) {
    struct context context = {interface, MSL_PLACEMENT_FRAGMENT_INPUT, .is_member = true};
    member->rule = msl_find_attribute_rule("color", context.placement);
    find_element(member);
    if (!check_value(&context, member)) {
        return false;
    }
    read_index(&context, member, msl_find_attribute(member->attributes, "color"));
    return member->has_index || member->has_computed_index;
}

static void add_imageblock(const struct context *context, struct msl_port port) {
    struct msl_interface *interface = context->interface;
    bool is_for_kernel = context->placement == MSL_PLACEMENT_KERNEL_INPUT;
    if (is_for_kernel && msl_library_type_of(port.element) != MSL_LIBRARY_IMAGEBLOCK) {
        report_no_role(context, &port);
        return;
    }
    port.imageblock = msl_describe_imageblock(interface, &port);
    if (port.imageblock) {
        msl_ports *ports = is_output(context) ? &interface->outputs : &interface->inputs;
        ARRAY_PUSH(interface->arena, ports, port);
    }
}

static void add_port(struct context context, struct msl_port port);

static void add_members(struct context context, const struct msl_port *whole) {
    const struct msl_record *record = whole->type->record;
    if (msl_is_opaque_record(whole->type)) {
        msl_interface_error(context.interface, whole->location,
                            "'%s' is a union or has bit-fields, so it cannot be %s",
                            type_name(&context, whole->type), placement_name(context.placement));
        return;
    }
    context.is_member = true;
    struct msl_port member = *whole;
    ARRAY_FOR_EACH(field, &record->fields) {
        if (++context.interface->member_count > MEMBER_LIMIT) {
            return;
        }
        member.name = (*field)->name;
        member.path =
            whole->path ? arena_format(context.interface->arena, "%s.%s", whole->path, member.name)
                        : member.name;
        member.location = (*field)->location;
        member.type = (*field)->type;
        member.attributes = (*field)->attributes;
        add_port(context, member);
        member.first_scalar += msl_scalar_count(member.type);
    }
}

static void add_control_points(struct context context, struct msl_port port) {
    struct msl_interface *interface = context.interface;
    const struct msl_type *point = msl_component_type(port.type);
    if (context.placement != MSL_PLACEMENT_PATCH_INPUT || !context.is_stage_in ||
        interface->control_point_type || point->kind != MSL_TYPE_RECORD ||
        !msl_complete_type(port.checker, point)) {
        msl_interface_error(
            interface, port.location,
            "'%s' cannot be of type '%s': only the [[stage_in]] of a post-tessellation vertex "
            "function has one patch_control_point, of a struct",
            port.name, type_name(&context, port.type));
        return;
    }
    interface->control_point_type = port.type = point;
    port.first_scalar = 0;
    port.is_per_control_point = true;
    add_members(context, &port);
}

// The members of a mesh's vertices and primitives are the function's outputs.
static void add_supplied(struct context context, struct msl_port port) {
    struct msl_interface *interface = context.interface;
    if (port.is_absent || !msl_check_supplied(interface, &port)) {
        return;
    }
    ARRAY_PUSH(interface->arena, &interface->inputs, port);
    for (int i = 0; port.rule->source == IR_SUPPLY_MESH && i < 2; i++) {
        struct msl_port output = {.name = i ? "primitive" : "vertex",
                                  .location = port.location,
                                  .type = i ? interface->mesh.primitive : interface->mesh.vertex,
                                  .checker = port.checker,
                                  .is_per_primitive = i};
        if ((i == 0 || output.type->kind != MSL_TYPE_VOID) &&
            msl_complete_type(port.checker, output.type)) {
            add_port((struct context){interface, i ? MSL_PLACEMENT_PRIMITIVE_OUTPUT
                                                   : MSL_PLACEMENT_VERTEX_OUTPUT},
                     output);
        }
    }
}

static void add_port(struct context context, struct msl_port port) {
    if (port.type->kind == MSL_TYPE_ERROR) {
        context.interface->has_failed = true;
        return;
    }
    read_condition(&context, &port);
    if (msl_library_type_of(port.type) == MSL_LIBRARY_CONTROL_POINTS) {
        add_control_points(context, port);
        return;
    }
    read_interpolation(&context, &port);
    find_element(&port);
    uint32_t errors = context.interface->program->diagnostics->error_count;
    const struct msl_attribute *attribute = find_role(&context, &port);
    if (context.interface->program->diagnostics->error_count > errors) {
        return;
    }
    bool is_struct = msl_is_ordinary_record(port.type);
    if (!attribute && !is_struct) {
        port.rule = implied_rule(&context, &port);
    }
    if (msl_library_type_of(port.element) == MSL_LIBRARY_UNSUPPORTED) {
        msl_interface_unsupported(context.interface, port.location,
                                  msl_unsupported_feature(port.element));
    } else if (port.rule && port.rule->role == MSL_ROLE_IMAGEBLOCK) {
        add_imageblock(&context, port);
    } else if (port.rule && port.rule->role == MSL_ROLE_SUPPLIED) {
        add_supplied(context, port);
    } else if (port.rule) {
        add_leaf(&context, port, attribute);
    } else if (is_struct) {
        add_members(context, &port);
    } else {
        report_no_role(&context, &port);
    }
}

static void add_variable(struct context context, struct msl_checker *checker,
                         const struct msl_variable *variable) {
    add_port(context, (struct msl_port){.name = variable->name,
                                        .location = variable->location,
                                        .type = variable->type,
                                        .attributes = variable->attributes,
                                        .checker = checker,
                                        .variable = variable});
}

static void add_parameters(struct context context) {
    const struct msl_program_entry *entry = context.interface->entry;
    bool has_stage_in = false;
    for (uint32_t i = 0; i < entry->function->parameter_count; i++) {
        const struct msl_variable *parameter = entry->function->parameters[i];
        const struct msl_attribute *stage_in =
            msl_find_attribute(parameter->attributes, "stage_in");
        if (stage_in && has_stage_in) {
            msl_interface_error(context.interface, stage_in->location,
                                "only one argument can have [[stage_in]]");
        }
        context.is_stage_in = stage_in != NULL;
        has_stage_in |= context.is_stage_in;
        add_variable(context, entry->checker, parameter);
    }
}

void msl_collect_parameter_ports(struct msl_interface *interface,
                                 const struct msl_variable *parameter) {
    add_variable((struct context){interface, MSL_PLACEMENT_KERNEL_INPUT}, interface->entry->checker,
                 parameter);
}

static enum msl_placement input_placement(const struct msl_interface *interface,
                                          enum msl_stage stage) {
    return interface->patch.type ? MSL_PLACEMENT_PATCH_INPUT : msl_stages[stage].input;
}

void msl_collect_global_ports(struct msl_interface *interface, enum msl_stage stage) {
    struct context context = {interface, input_placement(interface, stage)};
    ARRAY_FOR_EACH(global, &interface->program->bound) {
        // What only another stage has is an error only if this one uses it.
        const char *name = msl_find_pipeline_attribute(global->variable->attributes)->name;
        if (msl_find_attribute_rule(name, context.placement)) {
            add_variable(context, global->checker, global->variable);
        }
    }
}

static void add_ports(struct msl_interface *interface) {
    const struct msl_function *function = interface->entry->function;
    const struct msl_stage_properties *stage = &msl_stages[function->stage];
    struct context context = {interface, input_placement(interface, function->stage)};
    add_parameters(context);
    msl_collect_global_ports(interface, function->stage);
    if (function->result->kind == MSL_TYPE_VOID) {
        return;
    }
    if (!stage->output) {
        msl_interface_error(interface, function->location, "a %s must return void",
                            ir_stages[stage->stage].noun);
        return;
    }
    context.placement = stage->output;
    add_port(context, (struct msl_port){.name = "result",
                                        .location = function->location,
                                        .type = function->result,
                                        .checker = interface->entry->checker});
}

// Varyings of one name in different nested structs are told apart by the members that lead to them.
static void qualify_names(const msl_ports *ports) {
    ARRAY_FOR_EACH(port, ports) {
        ARRAY_FOR_EACH(other, ports) {
            if (other != port && port->user_name == port->name && port->path && other->user_name &&
                strcmp(port->name, other->name) == 0) {
                port->user_name = port->path;
            }
        }
    }
}

void msl_collect_ports(struct msl_interface *interface) {
    add_ports(interface);
    if (interface->member_count > MEMBER_LIMIT) {
        msl_interface_error(interface, interface->entry->function->location,
                            "its arguments and result have more than the limit of %d members",
                            MEMBER_LIMIT);
        interface->inputs.count = interface->outputs.count = 0;
    }
    qualify_names(&interface->inputs);
    qualify_names(&interface->outputs);
}
