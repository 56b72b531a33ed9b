// Reads a job's numbers and scalar types, and converts between those and NumPy's arrays.
#pragma once

#include "base/numbers/scalars.h"
#include "image/npy.h"
#include "job/state.h"

// True and false count as 1 and 0.
scalar_value job_read_number(struct job *job, const struct job_node *node);
scalar_value job_read_integer(struct job *job, const struct job_node *node, scalar_value minimum,
                              scalar_value maximum);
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
    const scalar_value *items;
    uint32_t count;
};
struct job_numbers job_read_numbers(struct job *job, const struct job_node *node);

pw_scalar_type job_read_scalar_type(struct job *job, const struct job_node *node);

// Fails at `place` with the message in `api_error`, unless a value has been found to fit.
static inline void job_check_value(struct job *job, const struct job_node *place, bool fits) {
    if (!fits) {
        job_fail(job, place, "%s", job->api_error.message);
    }
}

// `scalar_store` and `scalar_store_float`, failing the job at `place`.
static inline void job_store_scalar(struct job *job, const struct job_node *place,
                                    pw_scalar_type type, scalar_value value, void *bytes) {
    job_check_value(job, place, scalar_store(type, value, bytes, &job->api_error));
}

static inline void job_store_float(struct job *job, const struct job_node *place,
                                   pw_scalar_type type, double value, void *bytes) {
    job_check_value(job, place, scalar_store_float(type, value, bytes, &job->api_error));
}

// A flat array of a scalar type, as NumPy holds it. bfloat is widened, in scratch memory.
struct npy_array job_array_of(struct job *job, pw_scalar_type type, void *data, uint64_t count);

// The scalar type that holds an array's elements; float for float64, which MSL lacks.
pw_scalar_type job_array_type(const struct npy_array *array);
scalar_value job_array_get(const struct npy_array *array, uint64_t index);
