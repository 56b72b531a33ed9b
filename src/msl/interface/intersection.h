// What an [[intersection]] function may take and return.
//
// An intersector calls every such function with the same scalars, which are those of
// `__intersection_call` in the standard library. An attribute picks some of them.
#pragma once

#include "ir/interface/rays.h"
#include "msl/interface/interface.h"

enum msl_ray_shape {
    MSL_RAY_INTEGER, // ushort or uint
    MSL_RAY_BOOL,
    MSL_RAY_FLOAT,
    MSL_RAY_FLOAT2,
    MSL_RAY_FLOAT3,
    MSL_RAY_MATRIX,
    MSL_RAY_FLOAT_REFERENCE,
    MSL_RAY_PAYLOAD,
    MSL_RAY_LIST, // array_ref<uint>
    MSL_RAY_DATA,
};

struct msl_ray_input {
    const char *attribute; // NULL for the first two: the type of the hit, and the table.
    enum msl_ray_shape shape;
    const char *tag;            // That the function needs for it, or NULL.
    enum ir_hit_type primitive; // The only type that has it, or none.
};

extern const struct msl_ray_input msl_ray_inputs[];
extern const uint32_t msl_ray_input_count;

// The input that a parameter's attribute and type ask for, or NULL.
const struct msl_ray_input *msl_ray_input_of(const struct msl_variable *parameter);

// The first argument of its attribute, or none if that is no type of primitive.
enum ir_hit_type msl_intersected_type(const struct msl_function *function);

// Where the member with that attribute is among the scalars of the result, or -1. A plain bool is
// [[accept_intersection]].
int64_t msl_find_intersection_result(const struct msl_function *function, const char *attribute);

// Checks the function. Its buffers, which come from its table, become the interface's inputs.
void msl_check_intersection_function(struct msl_interface *interface);
