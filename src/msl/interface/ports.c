// Takes the parameters and the result of an entry point apart into ports, and finds the role of
// each.
#include "msl/interface/ports.h"
#include "msl/interface/imageblocks.h"
#include "msl/library_types.h"
#include "msl/scalars.h"
#include <string.h>

enum {
    MEMBER_LIMIT = 4096 // Of the structs that are passed by value or returned, at any depth.
};

static bool is_output(const struct msl_port_context *context) {
    return context->placement == MSL_PLACEMENT_VERTEX_OUTPUT ||
           context->placement == MSL_PLACEMENT_PRIMITIVE_OUTPUT ||
           context->placement == MSL_PLACEMENT_FRAGMENT_OUTPUT;
}

// These are accepted where they mean nothing: generated code puts [[user]] on resources, and one
// struct often serves as the input and the output of a vertex function.
static bool is_tolerated(const struct msl_port_context *context, const char *name) {
    enum ir_interpolation interpolation;
    enum ir_location sampling;
    return strcmp(name, "user") == 0 || (context->is_member && strcmp(name, "attribute") == 0) ||
           msl_is_qualifying_attribute(name) ||
           msl_find_interpolation(name, &interpolation, &sampling);
}

// The attribute that says what the port is, which also sets its rule; or NULL.
static const struct msl_attribute *find_role(const struct msl_port_context *context,
                                             struct msl_port *port) {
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
                                at->name, msl_placement_name(context->placement));
        } else if (!context->interface->environment) {
            msl_warn(msl_checker_dialect(port->checker), MSL_WARNING_UNKNOWN_ATTRIBUTE,
                     at->location, "unknown attribute '%s' ignored", at->name);
        }
    }
    return found;
}

// The rule that applies to a declaration with no attribute of its own, or NULL.
static const struct msl_attribute_rule *implied_rule(const struct msl_port_context *context,
                                                     const struct msl_port *port) {
    const char *name = msl_resource_attribute(port->element);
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

static void report_no_role(const struct msl_port_context *context, const struct msl_port *port) {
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
                        port->name, msl_port_type_name(context, port->type),
                        msl_placement_name(context->placement), advice);
}

static void add_leaf(const struct msl_port_context *context, struct msl_port port,
                     const struct msl_attribute *attribute) {
    struct msl_interface *interface = context->interface;
    if (!(msl_is_resource(&port) ? msl_check_resource_port(context, &port)
                                 : msl_check_value_port(context, &port))) {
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
        msl_read_port_index(context, &port, attribute);
    }
    if (msl_has_semantic(&port, IR_SEMANTIC_VARYING)) {
        msl_read_varying(context, &port);
    } else if (msl_has_semantic(&port, IR_SEMANTIC_COLOR)) {
        msl_read_blend_source(context, &port);
    }
    if (msl_is_resource(&port) && msl_is_address(port.element)) {
        msl_complete_type(port.checker, port.element->element);
        msl_check_port_pointee(context, &port);
    }
    msl_check_port_version(context, &port);
    msl_ports *ports = is_output(context) ? &interface->outputs : &interface->inputs;
    ARRAY_PUSH(interface->arena, ports, port);
}

bool msl_check_color_member(struct msl_interface *interface, struct msl_port *member) {
    struct msl_port_context context = {interface, MSL_PLACEMENT_FRAGMENT_INPUT, .is_member = true};
    member->rule = msl_find_attribute_rule("color", context.placement);
    msl_find_port_element(member);
    if (!msl_check_value_port(&context, member)) {
        return false;
    }
    msl_read_port_index(&context, member, msl_find_attribute(member->attributes, "color"));
    return member->has_index || member->has_computed_index;
}

static void add_imageblock(const struct msl_port_context *context, struct msl_port port) {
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

static void add_port(struct msl_port_context context, struct msl_port port);

static void add_members(struct msl_port_context context, const struct msl_port *whole) {
    const struct msl_record *record = whole->type->record;
    if (msl_is_opaque_record(whole->type)) {
        msl_interface_error(context.interface, whole->location,
                            "'%s' is a union or has bit-fields, so it cannot be %s",
                            msl_port_type_name(&context, whole->type),
                            msl_placement_name(context.placement));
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

static void add_control_points(struct msl_port_context context, struct msl_port port) {
    struct msl_interface *interface = context.interface;
    const struct msl_type *point = msl_component_type(port.type);
    if (context.placement != MSL_PLACEMENT_PATCH_INPUT || !context.is_stage_in ||
        interface->control_point_type || point->kind != MSL_TYPE_RECORD ||
        !msl_complete_type(port.checker, point)) {
        msl_interface_error(
            interface, port.location,
            "'%s' cannot be of type '%s': only the [[stage_in]] of a post-tessellation vertex "
            "function has one patch_control_point, of a struct",
            port.name, msl_port_type_name(&context, port.type));
        return;
    }
    interface->control_point_type = port.type = point;
    port.first_scalar = 0;
    port.is_per_control_point = true;
    add_members(context, &port);
}

// The members of a mesh's vertices and primitives are the function's outputs.
static void add_supplied(struct msl_port_context context, struct msl_port port) {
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
            add_port((struct msl_port_context){interface, i ? MSL_PLACEMENT_PRIMITIVE_OUTPUT
                                                            : MSL_PLACEMENT_VERTEX_OUTPUT},
                     output);
        }
    }
}

static void add_port(struct msl_port_context context, struct msl_port port) {
    if (port.type->kind == MSL_TYPE_ERROR) {
        context.interface->has_failed = true;
        return;
    }
    msl_read_port_condition(&context, &port);
    if (msl_library_type_of(port.type) == MSL_LIBRARY_CONTROL_POINTS) {
        add_control_points(context, port);
        return;
    }
    msl_read_port_interpolation(&context, &port);
    msl_find_port_element(&port);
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

static void add_variable(struct msl_port_context context, struct msl_checker *checker,
                         const struct msl_variable *variable) {
    add_port(context, (struct msl_port){.name = variable->name,
                                        .location = variable->location,
                                        .type = variable->type,
                                        .attributes = variable->attributes,
                                        .checker = checker,
                                        .variable = variable});
}

static void add_parameters(struct msl_port_context context) {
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
    add_variable((struct msl_port_context){interface, MSL_PLACEMENT_KERNEL_INPUT},
                 interface->entry->checker, parameter);
}

static enum msl_placement input_placement(const struct msl_interface *interface,
                                          enum msl_stage stage) {
    return interface->patch.type ? MSL_PLACEMENT_PATCH_INPUT : msl_stages[stage].input;
}

void msl_collect_global_ports(struct msl_interface *interface, enum msl_stage stage) {
    struct msl_port_context context = {interface, input_placement(interface, stage)};
    ARRAY_FOR_EACH(global, &interface->program->pipeline_globals) {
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
    struct msl_port_context context = {interface, input_placement(interface, function->stage)};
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
