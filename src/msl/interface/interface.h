// What an entry point takes from the pipeline and gives back, checked against the specification.
#pragma once

#include "msl/environment.h"
#include "msl/interface/attributes.h"
#include "msl/library_types.h"

// One resource, built-in or stage value: a parameter, or a member somewhere inside one.
struct msl_port {
    const char *name;
    const char *path; // Of a member, such as "light.color".
    source_location location;
    const struct msl_type *type;
    const struct msl_attribute *attributes;
    struct msl_checker *checker;
    const struct msl_attribute_rule *rule;

    // The parameter or program-scope variable that it is part of; NULL for an output.
    const struct msl_variable *variable;
    uint64_t first_scalar; // Where it begins among the scalars of that, or of the result.

    // `type` without the array around it, or the value of an interpolant or a vertex value.
    const struct msl_type *element;
    uint32_t array_length; // 0 if it is not an array.
    bool is_interpolant;
    bool is_vertex_value;
    bool is_per_control_point; // `first_scalar` then counts from the start of a control point.
    bool is_per_primitive;     // An output of a mesh function. It counts from a primitive.

    uint32_t index;
    uint32_t blend_source;
    bool has_index;          // It was written, and is known.
    bool has_computed_index; // It was written with a function constant.
    bool is_optional;        // Function constants decide whether it is there.
    bool is_absent;          // Function constants have turned it off.

    const char *user_name; // Of a varying.
    bool has_interpolation;
    enum ir_interpolation interpolation;
    enum ir_location sampling;

    const struct msl_imageblock *imageblock; // NULL unless it is one.

    uint32_t slot; // For lowering: its position in the shader's bindings, inputs or outputs.
};

typedef ARRAY(struct msl_port) msl_ports;

struct msl_interface {
    struct arena *arena;
    struct msl_program *program;
    const struct msl_program_entry *entry;
    struct msl_environment *environment; // NULL if function constants have no values yet.

    msl_ports inputs;
    msl_ports outputs;
    uint32_t member_count;
    uint32_t maximum_threads;
    pw_size required_threads;
    struct ir_patch patch;
    const struct msl_type *control_point_type; // NULL if it takes none.
    struct msl_mesh_type mesh;                 // Zero if it takes none.
    enum ir_depth_promise depth_promise;
    bool has_early_fragment_tests;
    bool has_post_depth_coverage;
    bool has_invariant_position;
    bool has_raster_order_groups;
    bool has_failed;
};

// Given the first four members, fills in the rest, and reports what breaks a rule. It checks the
// function's body first.
bool msl_analyze_interface(struct msl_interface *interface);

// The same for a function that is linked into a stage, and shares only its program-scope inputs.
bool msl_analyze_linked_interface(struct msl_interface *interface, enum msl_stage stage);

static inline bool msl_is_resource(const struct msl_port *port) {
    return port->rule->role <= MSL_ROLE_THREADGROUP;
}

static inline bool msl_has_semantic(const struct msl_port *port, enum ir_semantic semantic) {
    return port->rule->role == MSL_ROLE_STAGE_VALUE && port->rule->source == semantic;
}

// For the files of this folder.

// Fills in `inputs` and `outputs`, and checks each port apart from the others.
void msl_collect_ports(struct msl_interface *interface);
// Adds the ports of one parameter, as a kernel would have them.
void msl_collect_parameter_ports(struct msl_interface *interface,
                                 const struct msl_variable *parameter);
// Adds only the program-scope variables that the stage supplies.
void msl_collect_global_ports(struct msl_interface *interface, enum msl_stage stage);
// Checks the type of a [[color]] member of an implicit imageblock, and reads its index.
bool msl_check_color_member(struct msl_interface *interface, struct msl_port *member);

// geometry.c: the first is for before the ports are collected, and the second for after.
void msl_read_patch(struct msl_interface *interface, const struct msl_attribute *patch);
void msl_check_patch(struct msl_interface *interface);
// Checks the type of a payload, a mesh or a grid of meshes.
bool msl_check_supplied(struct msl_interface *interface, const struct msl_port *port);

void msl_interface_error(struct msl_interface *interface, source_location location,
                         const char *format, ...) PRINTF_LIKE(3, 4);
void msl_interface_unsupported(struct msl_interface *interface, source_location location,
                               const char *feature);
