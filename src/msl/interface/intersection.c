#include "msl/interface/intersection.h"

#include "msl/scalars.h"

#include <string.h>

const struct msl_ray_input msl_ray_inputs[] = {
    {NULL, MSL_RAY_INTEGER},
    {NULL, MSL_RAY_DATA},
    {"origin", MSL_RAY_FLOAT3},
    {"direction", MSL_RAY_FLOAT3},
    {"min_distance", MSL_RAY_FLOAT},
    {"max_distance", MSL_RAY_FLOAT},
    {"max_distance", MSL_RAY_FLOAT_REFERENCE},
    {"payload", MSL_RAY_PAYLOAD},
    {"geometry_id", MSL_RAY_INTEGER},
    {"primitive_id", MSL_RAY_INTEGER},
    {"instance_id", MSL_RAY_INTEGER, "instancing"},
    {"user_instance_id", MSL_RAY_INTEGER, "instancing"},
    {"instance_id", MSL_RAY_LIST, "instancing"},
    {"user_instance_id", MSL_RAY_LIST, "instancing"},
    {"world_space_origin", MSL_RAY_FLOAT3, "world_space_data"},
    {"world_space_direction", MSL_RAY_FLOAT3, "world_space_data"},
    {"barycentric_coord", MSL_RAY_FLOAT2, "triangle_data", IR_HIT_TRIANGLE},
    {"front_facing", MSL_RAY_BOOL, "triangle_data"},
    {"distance", MSL_RAY_FLOAT},
    {"opaque", MSL_RAY_BOOL},
    {"instance_intersection_function_table_offset", MSL_RAY_INTEGER},
    {"geometry_intersection_function_table_offset", MSL_RAY_INTEGER},
    {"time", MSL_RAY_FLOAT},
    {"motion_start_time", MSL_RAY_FLOAT, "primitive_motion"},
    {"motion_end_time", MSL_RAY_FLOAT, "primitive_motion"},
    {"key_frame_count", MSL_RAY_INTEGER, "primitive_motion"},
    {"object_to_world_transform", MSL_RAY_MATRIX, "world_space_data"},
    {"world_to_object_transform", MSL_RAY_MATRIX, "world_space_data"},
    {"primitive_data", MSL_RAY_DATA},
    {"curve_parameter", MSL_RAY_FLOAT, "curve_data", IR_HIT_CURVE},
    {"function_id", MSL_RAY_INTEGER, "intersection_function_buffer"},
    {"user_data_buffer", MSL_RAY_DATA, "user_data"},
};
const uint32_t msl_ray_input_count = COUNT_OF(msl_ray_inputs);

static const char *const shape_names[] = {
    [MSL_RAY_INTEGER] = "ushort or uint",
    [MSL_RAY_BOOL] = "bool",
    [MSL_RAY_FLOAT] = "float",
    [MSL_RAY_FLOAT2] = "float2",
    [MSL_RAY_FLOAT3] = "float3",
    [MSL_RAY_MATRIX] = "float4x3",
    [MSL_RAY_PAYLOAD] = "a reference into the ray_data address space",
    [MSL_RAY_DATA] = "a pointer or a reference into the device address space",
};

static const char *const primitive_names[] = {"", "triangle", "bounding_box", "curve"};

static bool is_floats(const struct msl_type *type, uint32_t count) {
    return (type->kind == MSL_TYPE_FLOAT || type->kind == MSL_TYPE_VECTOR) &&
           msl_scalar_of(type)->kind == MSL_TYPE_FLOAT && msl_component_count(type) == count;
}

static bool has_shape(const struct msl_type *type, enum msl_ray_shape shape) {
    enum msl_address_space space =
        msl_is_address(type) ? type->element->qualifiers.space : MSL_SPACE_NONE;
    switch (shape) {
    case MSL_RAY_INTEGER:
        return type->kind == MSL_TYPE_UINT || type->kind == MSL_TYPE_USHORT;
    case MSL_RAY_BOOL:
        return type->kind == MSL_TYPE_BOOL;
    case MSL_RAY_MATRIX:
        return type->kind == MSL_TYPE_MATRIX && type->count == 4 && is_floats(type->element, 3);
    case MSL_RAY_FLOAT_REFERENCE:
        return (space == MSL_SPACE_THREAD || space == MSL_SPACE_RAY_DATA) &&
               is_floats(type->element, 1);
    case MSL_RAY_PAYLOAD:
        return space == MSL_SPACE_RAY_DATA;
    case MSL_RAY_LIST:
        return type->kind == MSL_TYPE_RECORD && type->record->name &&
               strncmp(type->record->name, "array_ref", strlen("array_ref")) == 0 &&
               msl_scalar_count(type) == 2;
    case MSL_RAY_DATA:
        return space == MSL_SPACE_DEVICE;
    default:
        return is_floats(type, 1 + shape - MSL_RAY_FLOAT);
    }
}

static const struct msl_ray_input *find_input(const struct msl_variable *parameter, bool by_type) {
    for (const struct msl_ray_input *input = msl_ray_inputs;
         input < msl_ray_inputs + msl_ray_input_count; input++) {
        if (input->attribute && msl_find_attribute(parameter->attributes, input->attribute) &&
            (!by_type || has_shape(parameter->type, input->shape))) {
            return input;
        }
    }
    return NULL;
}

const struct msl_ray_input *msl_ray_input_of(const struct msl_variable *parameter) {
    return find_input(parameter, true);
}

static bool is_word(const struct msl_attribute_argument *argument, const char *word) {
    return argument->text && strcmp(argument->text, word) == 0;
}

enum ir_hit_type msl_intersected_type(const struct msl_function *function) {
    const struct msl_attribute *own = msl_find_attribute(function->attributes, "intersection");
    for (enum ir_hit_type type = IR_HIT_TRIANGLE; type <= IR_HIT_CURVE; type++) {
        if (own->argument_count > 0 && is_word(own->arguments, primitive_names[type])) {
            return type;
        }
    }
    return IR_HIT_NONE;
}

// A tag that is a template's parameter could be any, and so counts as every one.
static bool may_have_tag(const struct msl_function *function, const char *tag) {
    static const char *const tags[] = {
        "instancing",       "triangle_data",   "world_space_data",
        "primitive_motion", "instance_motion", "extended_limits",
        "curve_data",       "max_levels",      "intersection_function_buffer",
        "user_data"};
    const struct msl_attribute *own = msl_find_attribute(function->attributes, "intersection");
    for (uint32_t i = 1; i < own->argument_count; i++) {
        bool is_other = false;
        for (size_t k = 0; k < COUNT_OF(tags); k++) {
            is_other |= is_word(&own->arguments[i], tags[k]) && strcmp(tags[k], tag) != 0;
        }
        if (!is_other) {
            return true;
        }
    }
    return false;
}

static void check_input(struct msl_interface *interface, const struct msl_variable *parameter,
                        const struct msl_ray_input *input) {
    const struct msl_function *function = interface->entry->function;
    if (!msl_ray_input_of(parameter)) {
        msl_interface_error(interface, parameter->location,
                            "'%s' is of type '%s', which is not valid for [[%s]]: it must be %s",
                            parameter->name,
                            msl_type_name(interface->arena, parameter->type->unqualified),
                            input->attribute, shape_names[input->shape]);
    } else if (input->primitive && input->primitive != msl_intersected_type(function)) {
        msl_interface_error(interface, parameter->location,
                            "[[%s]] is only for an [[intersection(%s)]] function", input->attribute,
                            primitive_names[input->primitive]);
    } else if (input->tag && !may_have_tag(function, input->tag)) {
        msl_interface_error(interface, parameter->location,
                            "[[%s]] needs the tag %s in the function's [[intersection]]",
                            input->attribute, input->tag);
    }
}

static void add_buffers(struct msl_interface *interface, const struct msl_variable *parameter) {
    uint32_t first = interface->inputs.count;
    msl_collect_parameter_ports(interface, parameter);
    for (uint32_t i = first; i < interface->inputs.count; i++) {
        const struct msl_port *port = &interface->inputs.items[i];
        if (port->rule->role != MSL_ROLE_BUFFER) {
            msl_interface_error(interface, port->location,
                                "an intersection function cannot take [[%s]]; its table has only "
                                "buffers, which may be argument buffers",
                                port->rule->name);
        }
    }
}

static const struct msl_field *find_member(const struct msl_type *type, const char *attribute,
                                           int64_t *first_scalar) {
    *first_scalar = 0;
    for (uint32_t i = 0; type->kind == MSL_TYPE_RECORD && i < type->record->fields.count; i++) {
        const struct msl_field *field = type->record->fields.items[i];
        if (msl_find_attribute(field->attributes, attribute)) {
            return field;
        }
        *first_scalar += (int64_t)msl_scalar_count(field->type);
    }
    return NULL;
}

int64_t msl_find_intersection_result(const struct msl_function *function, const char *attribute) {
    if (function->result->kind == MSL_TYPE_BOOL) {
        return strcmp(attribute, "accept_intersection") == 0 ? 0 : -1;
    }
    int64_t first_scalar = 0;
    const struct msl_field *field = find_member(function->result, attribute, &first_scalar);
    bool is_distance = strcmp(attribute, "distance") == 0;
    return field && !msl_is_opaque_record(function->result) &&
                   has_shape(field->type, is_distance ? MSL_RAY_FLOAT : MSL_RAY_BOOL)
               ? first_scalar
               : -1;
}

static void check_result(struct msl_interface *interface) {
    static const char *const attributes[] = {"accept_intersection", "continue_search", "distance"};
    const struct msl_function *function = interface->entry->function;
    bool is_box = msl_intersected_type(function) == IR_HIT_BOUNDING_BOX;
    for (size_t i = 0; i < COUNT_OF(attributes); i++) {
        bool is_needed = i == 0 || (i == 2 && is_box) ||
                         find_member(function->result, attributes[i], &(int64_t){0});
        if (is_needed && msl_find_intersection_result(function, attributes[i]) < 0) {
            msl_interface_error(interface, function->location,
                                "'%s' must return a struct that has a %s with [[%s]]%s",
                                function->name, i == 2 ? "float" : "bool", attributes[i],
                                i == 0 && !is_box ? ", or only a bool" : "");
        }
    }
}

void msl_check_intersection_function(struct msl_interface *interface) {
    const struct msl_function *function = interface->entry->function;
    if (msl_intersected_type(function) == IR_HIT_NONE) {
        msl_interface_error(
            interface, function->location,
            "[[intersection]] takes triangle, bounding_box or curve, and then tags");
        return;
    }
    for (uint32_t i = 0; i < function->parameter_count; i++) {
        const struct msl_ray_input *input = find_input(function->parameters[i], false);
        if (input) {
            check_input(interface, function->parameters[i], input);
        } else {
            add_buffers(interface, function->parameters[i]);
        }
    }
    check_result(interface);
}
