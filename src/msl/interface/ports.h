// The steps that fill in and check one port. Each reports what is wrong to the interface.
#pragma once

#include "msl/interface/interface.h"

// What a port inherits from the declarations around it.
struct msl_port_context {
    struct msl_interface *interface;
    enum msl_placement placement;
    bool is_stage_in;
    bool is_member;
};

// port_attributes.c

// A condition that needs a function constant which was given no value counts as false.
void msl_read_port_condition(const struct msl_port_context *context, struct msl_port *port);
void msl_read_port_interpolation(const struct msl_port_context *context, struct msl_port *port);
void msl_read_port_index(const struct msl_port_context *context, struct msl_port *port,
                         const struct msl_attribute *attribute);
void msl_read_varying(const struct msl_port_context *context, struct msl_port *port);
void msl_read_blend_source(const struct msl_port_context *context, struct msl_port *port);

// port_types.c

const char *msl_placement_name(enum msl_placement placement);
const char *msl_port_type_name(const struct msl_port_context *context, const struct msl_type *type);
void msl_find_port_element(struct msl_port *port);
// The attribute that a resource of this type takes, or NULL if it is none.
const char *msl_resource_attribute(const struct msl_type *type);
bool msl_check_resource_port(const struct msl_port_context *context, const struct msl_port *port);
bool msl_check_value_port(const struct msl_port_context *context, const struct msl_port *port);
void msl_check_port_pointee(const struct msl_port_context *context, const struct msl_port *port);
// Reports what an older language version does not allow of a port.
void msl_check_port_version(const struct msl_port_context *context, const struct msl_port *port);
