// Numbers as a job writes them, and as MSL's scalar types store them.
#pragma once

#include "image/npy.h"
#include "job/state.h"

// Holds every double and every 64-bit integer exactly.
typedef long double job_number;

// True and false count as 1 and 0.
job_number job_read_number(struct job *job, const struct job_node *node);
job_number job_read_integer(struct job *job, const struct job_node *node, job_number minimum,
                            job_number maximum);
uint32_t job_read_uint(struct job *job, const struct job_node *node);

// The scalars of nested lists, in order. A scalar alone is a list of one.
struct job_leaves {
    const struct job_node **items;
    uint32_t count;
    uint32_t capacity;
};
struct job_leaves job_flatten(struct job *job, const struct job_node *node);

// The values of those scalars, in scratch memory.
struct job_numbers {
    const job_number *items;
    uint32_t count;
};
struct job_numbers job_read_numbers(struct job *job, const struct job_node *node);

pw_scalar_type job_read_scalar_type(struct job *job, const struct job_node *node);
bool job_scalar_is_float(pw_scalar_type type);
bool job_scalar_is_signed(pw_scalar_type type);
job_number job_scalar_maximum(pw_scalar_type type);

// Fails at `place` if the type cannot hold the value. Floats round to nearest.
void job_store_scalar(struct job *job, const struct job_node *place, pw_scalar_type type,
                      job_number value, void *bytes);
// The same, but only for a floating-point type, and much faster.
void job_store_float(struct job *job, const struct job_node *place, pw_scalar_type type,
                     double value, void *bytes);
job_number job_load_scalar(pw_scalar_type type, const void *bytes);

// The nearest value of a floating-point type.
float job_round_to(pw_scalar_type type, double value);

// A flat array of a scalar type, as NumPy holds it. bfloat is widened, in scratch memory.
struct npy_array job_array_of(struct job *job, pw_scalar_type type, void *data, uint64_t count);

// The scalar type that holds an array's elements; float for float64, which MSL lacks.
pw_scalar_type job_array_type(const struct npy_array *array);
job_number job_array_get(const struct npy_array *array, uint64_t index);
