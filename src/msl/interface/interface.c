// The rules that concern several ports, or the function as a whole.
#include "msl/interface/interface.h"
#include "msl/interface/intersection.h"

#include <string.h>

enum {
    VARYING_COMPONENT_LIMIT = 124
};

void msl_interface_error(struct msl_interface *interface, source_location location,
                         const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    diagnostics_report_list(interface->program->diagnostics, DIAGNOSTIC_ERROR, location, format,
                            arguments);
    va_end(arguments);
    interface->has_failed = true;
}

void msl_interface_unsupported(struct msl_interface *interface, source_location location,
                               const char *feature) {
    diagnostics_unsupported(interface->program->diagnostics, location, "%s", feature);
    interface->has_failed = true;
}

static bool is_global(const struct msl_port *port) {
    return port->variable && port->variable->storage == MSL_STORAGE_GLOBAL;
}

static bool overlap(const struct msl_port *a, const struct msl_port *b) {
    return a->index < b->index + MAXIMUM(b->array_length, 1) &&
           b->index < a->index + MAXIMUM(a->array_length, 1);
}

static bool is_free(const msl_ports *ports, const struct msl_port *port) {
    ARRAY_FOR_EACH(other, ports) {
        if (other->rule == port->rule && other->has_index && !other->has_computed_index &&
            !is_global(other) && overlap(port, other)) {
            return false;
        }
    }
    return true;
}

// A resource with no index takes the lowest that is free, whatever the function constants are.
static void assign_indices(struct msl_interface *interface) {
    ARRAY_FOR_EACH(port, &interface->inputs) {
        if (!msl_is_resource(port) || port->has_index || port->has_computed_index) {
            continue;
        }
        while (!is_free(&interface->inputs, port)) {
            port->index++;
        }
        port->has_index = true;
        if (port->index + MAXIMUM(port->array_length, 1) > port->rule->index_count) {
            msl_interface_error(interface, port->location,
                                "no %s index is left for '%s': there are %u", port->rule->name,
                                port->name, port->rule->index_count);
            return;
        }
    }
}

// What two ports of one rule would share, or NULL if they are apart.
static const char *collision(struct msl_interface *interface, const struct msl_port *a,
                             const struct msl_port *b) {
    const struct msl_attribute_rule *rule = a->rule;
    if (a->user_name) {
        bool is_same = strcmp(a->user_name, b->user_name) == 0;
        return is_same ? arena_format(interface->arena, "the name '%s'", a->user_name) : NULL;
    }
    if (rule->index_count == 0) {
        return arena_format(interface->arena, "[[%s]]", rule->name);
    }
    bool is_known =
        (a->has_index || !a->has_computed_index) && (b->has_index || !b->has_computed_index);
    if (!is_known || !overlap(a, b) || a->blend_source != b->blend_source) {
        return NULL;
    }
    return arena_format(interface->arena, "[[%s(%u)]]", rule->name, MAXIMUM(a->index, b->index));
}

// Until function constants have values, an optional port may share with any other.
static bool is_certain(const struct msl_interface *interface, const struct msl_port *port) {
    bool is_decided = msl_has_constant_values(interface->environment);
    return !port->is_absent && !is_global(port) && (is_decided || !port->is_optional);
}

static void check_collisions(struct msl_interface *interface, const msl_ports *ports) {
    ARRAY_FOR_EACH(port, ports) {
        for (const struct msl_port *other = ports->items; other < port; other++) {
            if (other->rule != port->rule || !is_certain(interface, port) ||
                !is_certain(interface, other)) {
                continue;
            }
            const char *shared = collision(interface, port, other);
            if (shared) {
                msl_interface_error(interface, port->location, "'%s' and '%s' both have %s",
                                    other->name, port->name, shared);
                break;
            }
        }
    }
}

static const struct msl_port *find_port(const msl_ports *ports, const char *attribute) {
    ARRAY_FOR_EACH(port, ports) {
        if (strcmp(port->rule->name, attribute) == 0) {
            return port;
        }
    }
    return NULL;
}

static bool has_grid_shape(const struct msl_port *port) {
    return port->rule->role == MSL_ROLE_BUILTIN && port->rule->types->most_components == 3 &&
           port->rule->source < IR_BUILTIN_GRID_ORIGIN;
}

static void check_kernel(struct msl_interface *interface) {
    const struct msl_port *first = NULL;
    ARRAY_FOR_EACH(port, &interface->inputs) {
        if (!has_grid_shape(port) || is_global(port)) {
            continue;
        }
        first = first ? first : port;
        if (msl_component_count(first->type) != msl_component_count(port->type)) {
            msl_interface_error(interface, port->location,
                                "'%s' and '%s' must have the same number of components: a kernel's "
                                "positions and sizes are all scalars, or all vectors of one length",
                                first->name, port->name);
        }
    }
}

static void check_varying_count(struct msl_interface *interface, const msl_ports *ports) {
    uint32_t count = 0;
    ARRAY_FOR_EACH(port, ports) {
        count +=
            port->user_name && is_certain(interface, port) ? msl_component_count(port->element) : 0;
    }
    if (count > VARYING_COMPONENT_LIMIT) {
        msl_interface_error(interface, interface->entry->function->location,
                            "%u components pass from the vertex to the fragment function, and the "
                            "limit is %d",
                            count, VARYING_COMPONENT_LIMIT);
    }
}

static void check_vertex(struct msl_interface *interface) {
    const struct msl_function *function = interface->entry->function;
    const struct msl_port *position = find_port(&interface->outputs, "position");
    const struct msl_type *vertex =
        interface->mesh.vertex ? interface->mesh.vertex : function->result;
    if (!position && vertex->kind != MSL_TYPE_VOID && !interface->has_failed) {
        msl_interface_error(interface, function->location,
                            "'%s' %s '%s', which has no float4 member with [[position]]",
                            function->name, interface->mesh.vertex ? "has vertices of" : "returns",
                            msl_type_name(interface->arena, vertex));
    }
    ARRAY_FOR_EACH(port, &interface->outputs) {
        const struct msl_attribute *invariant = msl_find_attribute(port->attributes, "invariant");
        if (invariant && !msl_has_semantic(port, IR_SEMANTIC_POSITION)) {
            msl_interface_error(interface, invariant->location,
                                "[[invariant]] is only for the [[position]]");
        }
        interface->has_invariant_position |= invariant != NULL;
    }
    check_varying_count(interface, &interface->outputs);
}

static void read_depth_promise(struct msl_interface *interface, const struct msl_port *port) {
    static const char *const names[] = {"any", "greater", "less"};
    const struct msl_attribute *depth = msl_find_attribute(port->attributes, "depth");
    const char *word = msl_text_argument(depth);
    for (size_t i = 0; word && i < COUNT_OF(names); i++) {
        if (strcmp(word, names[i]) == 0) {
            interface->depth_promise = port->is_absent ? interface->depth_promise : i;
            return;
        }
    }
    msl_interface_error(interface, depth->location, "[[depth]] takes any, greater or less");
}

static void check_color_output(struct msl_interface *interface, const struct msl_port *port) {
    bool is_implied = !port->has_index && !port->has_computed_index;
    ARRAY_FOR_EACH(other, &interface->outputs) {
        if (is_implied && other != port && other->rule == port->rule) {
            msl_interface_error(interface, port->location,
                                "'%s' needs [[color(n)]], since it is not the only color",
                                port->name);
            return;
        }
    }
}

// An attachment that is both read and written has one type.
static void check_fetched_type(struct msl_interface *interface, const struct msl_port *output) {
    ARRAY_FOR_EACH(input, &interface->inputs) {
        if (input->rule == output->rule && input->index == output->index &&
            is_certain(interface, input) && is_certain(interface, output) &&
            !input->has_computed_index && !output->has_computed_index &&
            input->element->unqualified != output->element->unqualified) {
            msl_interface_error(interface, input->location,
                                "'%s' reads [[color(%u)]] as '%s', but it is returned as '%s'; the "
                                "types must match",
                                input->name, input->index,
                                msl_type_name(interface->arena, input->element->unqualified),
                                msl_type_name(interface->arena, output->element->unqualified));
        }
    }
}

static void check_fragment_outputs(struct msl_interface *interface) {
    ARRAY_FOR_EACH(port, &interface->outputs) {
        bool is_depth = msl_has_semantic(port, IR_SEMANTIC_DEPTH);
        if (is_depth) {
            read_depth_promise(interface, port);
        } else if (msl_has_semantic(port, IR_SEMANTIC_COLOR)) {
            check_color_output(interface, port);
            check_fetched_type(interface, port);
        }
        if (interface->has_early_fragment_tests &&
            (is_depth || msl_has_semantic(port, IR_SEMANTIC_STENCIL))) {
            msl_interface_error(interface, port->location,
                                "a function with [[early_fragment_tests]] cannot return [[%s]]",
                                port->rule->name);
        }
    }
}

static void check_fragment_input(struct msl_interface *interface, const struct msl_port *port) {
    const struct msl_attribute *coverage =
        msl_find_attribute(port->attributes, "post_depth_coverage");
    if (coverage && !interface->has_early_fragment_tests) {
        msl_interface_error(
            interface, coverage->location,
            "[[post_depth_coverage]] needs [[early_fragment_tests]] on the function");
    }
    interface->has_post_depth_coverage |= coverage != NULL;
    if (port->rule->role != MSL_ROLE_BUILTIN || !port->has_interpolation) {
        return;
    }
    if (strcmp(port->rule->name, "position") == 0 &&
        (port->interpolation != IR_INTERPOLATE_LINEAR || port->sampling != IR_AT_CENTER)) {
        msl_interface_error(interface, port->location,
                            "a [[position]] can only be [[center_no_perspective]]");
    } else if (strcmp(port->rule->name, "barycentric_coord") == 0 &&
               (port->interpolation == IR_INTERPOLATE_FLAT || port->sampling != IR_AT_CENTER)) {
        msl_interface_error(interface, port->location,
                            "a [[barycentric_coord]] can only be [[center_perspective]] or "
                            "[[center_no_perspective]]");
    }
}

// Whether an argument buffer, or one that it points to, has a member in a raster order group.
static bool has_ordered_member(struct msl_interface *interface, struct map *seen,
                               const struct msl_type *type) {
    type = msl_innermost_pointee(type);
    if (type->kind != MSL_TYPE_RECORD || !map_add_pointer(interface->arena, seen, type->record)) {
        return false;
    }
    ARRAY_FOR_EACH(field, &type->record->fields) {
        if (msl_find_attribute((*field)->attributes, "raster_order_group") ||
            has_ordered_member(interface, seen, (*field)->type)) {
            return true;
        }
    }
    return false;
}

static void check_fragment(struct msl_interface *interface) {
    struct map seen = {0};
    ARRAY_FOR_EACH(port, &interface->inputs) {
        check_fragment_input(interface, port);
        interface->has_raster_order_groups |=
            msl_is_resource(port) && (msl_find_attribute(port->attributes, "raster_order_group") ||
                                      has_ordered_member(interface, &seen, port->type));
    }
    check_fragment_outputs(interface);
    check_varying_count(interface, &interface->inputs);
}

static const struct msl_attribute *function_attribute(struct msl_interface *interface,
                                                      const char *name, enum msl_stage stage) {
    const struct msl_function *function = interface->entry->function;
    const struct msl_attribute *attribute = msl_find_attribute(function->attributes, name);
    bool runs_as_kernel = function->stage == MSL_STAGE_OBJECT || function->stage == MSL_STAGE_MESH;
    if (attribute && function->stage != stage && !(stage == MSL_STAGE_KERNEL && runs_as_kernel)) {
        msl_interface_error(interface, attribute->location, "[[%s]] is only for a %s", name,
                            ir_stages[msl_stages[stage].stage].noun);
        return NULL;
    }
    return attribute;
}

static void read_required_threads(struct msl_interface *interface,
                                  const struct msl_attribute *attribute) {
    uint32_t sizes[] = {1, 1, 1};
    bool is_sound = attribute->argument_count >= 1 && attribute->argument_count <= COUNT_OF(sizes);
    for (uint32_t i = 0; is_sound && i < attribute->argument_count; i++) {
        const struct msl_attribute_argument *size = &attribute->arguments[i];
        is_sound = size->is_integer && size->integer >= 1 && size->integer <= UINT32_MAX;
        sizes[i] = (uint32_t)size->integer;
    }
    if (is_sound) {
        interface->required_threads = (pw_size){sizes[0], sizes[1], sizes[2]};
    } else {
        msl_interface_error(interface, attribute->location,
                            "[[%s]] takes up to three positive integer constants of 32 bits",
                            attribute->name);
    }
}

static void read_function_attributes(struct msl_interface *interface) {
    interface->has_early_fragment_tests =
        function_attribute(interface, "early_fragment_tests", MSL_STAGE_FRAGMENT) != NULL;
    const struct msl_attribute *patch = function_attribute(interface, "patch", MSL_STAGE_VERTEX);
    if (patch) {
        msl_read_patch(interface, patch);
    }
    function_attribute(interface, "max_total_threadgroups_per_mesh_grid", MSL_STAGE_OBJECT);
    const struct msl_attribute *limit =
        function_attribute(interface, "max_total_threads_per_threadgroup", MSL_STAGE_KERNEL);
    if (limit && (!msl_has_integer_argument(limit) || limit->arguments->integer < 1 ||
                  limit->arguments->integer > UINT32_MAX)) {
        msl_interface_error(interface, limit->location,
                            "[[%s]] takes one positive integer constant of 32 bits", limit->name);
    } else if (limit) {
        interface->maximum_threads = (uint32_t)limit->arguments->integer;
    }
    const struct msl_attribute *required =
        function_attribute(interface, "required_threads_per_threadgroup", MSL_STAGE_KERNEL);
    if (required) {
        read_required_threads(interface, required);
    }
}

bool msl_analyze_interface(struct msl_interface *interface) {
    const struct msl_program_entry *entry = interface->entry;
    interface->has_failed |= !msl_require_body(interface->program, entry->checker, entry->function);
    if (entry->function->stage == MSL_STAGE_NONE) {
        return !interface->has_failed;
    }
    if (entry->function->stage == MSL_STAGE_INTERSECTION) {
        msl_check_intersection_function(interface);
        assign_indices(interface);
        check_collisions(interface, &interface->inputs);
        return !interface->has_failed;
    }
    read_function_attributes(interface);
    msl_collect_ports(interface);
    assign_indices(interface);
    if (entry->function->stage == MSL_STAGE_VERTEX) {
        check_vertex(interface);
        msl_check_patch(interface);
    } else if (entry->function->stage == MSL_STAGE_FRAGMENT) {
        check_fragment(interface);
    } else {
        check_kernel(interface);
    }
    if (interface->mesh.vertex) {
        check_vertex(interface);
    }
    check_collisions(interface, &interface->inputs);
    if (!interface->has_failed) {
        check_collisions(interface, &interface->outputs);
    }
    return !interface->has_failed;
}

bool msl_analyze_linked_interface(struct msl_interface *interface, enum msl_stage stage) {
    if (msl_analyze_interface(interface)) {
        msl_collect_global_ports(interface, stage);
    }
    return !interface->has_failed;
}
