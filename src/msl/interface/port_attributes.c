// Reads the attributes that add detail to a port: its index, condition, name and interpolation.
#include "msl/interface/ports.h"

enum argument_status {
    ARGUMENT_KNOWN,
    ARGUMENT_NEEDS_CONSTANTS,
    ARGUMENT_INVALID,
};

static enum argument_status evaluate_argument(const struct msl_port_context *context,
                                              const struct msl_port *port,
                                              const struct msl_attribute *attribute,
                                              int64_t *value) {
    const struct msl_attribute_argument *argument = attribute->arguments;
    if (msl_has_integer_argument(attribute)) {
        *value = argument->integer;
        return ARGUMENT_KNOWN;
    }
    const struct msl_expression *expression =
        attribute->argument_count == 1 ? argument->expression : NULL;
    if (expression && msl_is_integer_or_enum(expression->type)) {
        struct msl_evaluation evaluation = {.arena = context->interface->arena,
                                            .checker = port->checker,
                                            .environment = context->interface->environment};
        if (msl_evaluate(&evaluation, expression)) {
            *value = (int64_t)msl_constant_from_bytes(expression->type, evaluation.bytes).integer;
            return ARGUMENT_KNOWN;
        }
        if (evaluation.fault == MSL_FAULT_UNKNOWN_CONSTANT) {
            return ARGUMENT_NEEDS_CONSTANTS;
        }
        msl_interface_error(context->interface, attribute->location,
                            "the argument of [[%s]] is not a constant: %s", attribute->name,
                            evaluation.failure.reason);
        return ARGUMENT_INVALID;
    }
    msl_interface_error(context->interface, attribute->location,
                        "[[%s]] takes one integer constant or function constant", attribute->name);
    return ARGUMENT_INVALID;
}

void msl_read_port_condition(const struct msl_port_context *context, struct msl_port *port) {
    const struct msl_attribute *attribute =
        msl_find_attribute(port->attributes, "function_constant");
    if (!attribute) {
        return;
    }
    int64_t value = 0;
    enum argument_status status = evaluate_argument(context, port, attribute, &value);
    port->is_optional = true;
    port->is_absent |= status == ARGUMENT_KNOWN
                           ? value == 0
                           : msl_has_constant_values(context->interface->environment);
}

void msl_read_port_interpolation(const struct msl_port_context *context, struct msl_port *port) {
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

void msl_read_port_index(const struct msl_port_context *context, struct msl_port *port,
                         const struct msl_attribute *attribute) {
    int64_t value = 0;
    enum argument_status status = evaluate_argument(context, port, attribute, &value);
    int64_t last = (int64_t)port->rule->index_count - MAXIMUM(port->array_length, 1);
    port->has_computed_index = attribute->argument_count == 1 && !attribute->arguments->is_integer;
    if (port->is_absent && port->has_computed_index) {
        return;
    }
    if (status == ARGUMENT_NEEDS_CONSTANTS &&
        msl_has_constant_values(context->interface->environment)) {
        msl_interface_error(context->interface, attribute->location,
                            "the index of '%s' needs a function constant that has no value",
                            port->name);
    } else if (status == ARGUMENT_KNOWN && (value < 0 || value > last)) {
        msl_interface_error(context->interface, attribute->location,
                            "[[%s(%lld)]] is out of range for '%s': there are %u, from 0",
                            attribute->name, (long long)value, port->name, port->rule->index_count);
    } else if (status == ARGUMENT_KNOWN) {
        port->index = (uint32_t)value;
        port->has_index = true;
    }
}

void msl_read_varying(const struct msl_port_context *context, struct msl_port *port) {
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

void msl_read_blend_source(const struct msl_port_context *context, struct msl_port *port) {
    const struct msl_attribute *attribute = msl_find_attribute(port->attributes, "index");
    int64_t value = 0;
    if (attribute && evaluate_argument(context, port, attribute, &value) == ARGUMENT_KNOWN &&
        (value < 0 || value > 1 || (value == 1 && port->index != 0))) {
        msl_interface_error(context->interface, attribute->location,
                            "[[index]] is 0, or 1 for the second source of [[color(0)]]");
    }
    port->blend_source = value == 1;
}
