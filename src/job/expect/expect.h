// The `expect` step, and the comparison of values that its forms share.
#pragma once

#include "job/resources/resources.h"
#include "job/steps/steps.h"
#include <math.h>

// Which part of which resource an `expect` or a `save` is about.
struct job_subject {
    const struct job_node *buffer_name, *texture_name, *aspect;
    uint32_t level;
    struct job_resource *resource;
    bool is_stencil;
};

void job_find_subject(struct job *job, const struct job_node *node, struct job_subject *subject);

// A value passes if it is within any of these.
struct job_tolerance {
    double absolute, relative, ulps;
};

struct job_expectation {
    const struct job_node *node;
    struct job_subject subject;
    const struct job_node *at, *values, *every, *file, *fields, *struct_name;
    pw_size size;
    struct job_tolerance tolerance;
    double outliers; // A count, or below 1 a fraction.

    // Of the step before.
    struct job_step *step;
    pw_counter counter;
    uint64_t minimum, maximum;
    struct job_expected_report report;
    const char *log;
};

// How the actual value is stored. If `steps` is not 0, it is a whole multiple of 1 / `steps`.
struct job_precision {
    pw_scalar_type scalar;
    double steps;
};

struct job_comparison {
    struct job *job;
    const struct job_expectation *expectation;
    const char *unit; // What is counted: "elements" or "texels".
    uint64_t count, differing_count;
    scalar_value largest_difference;
    struct text details;
    bool is_updated; // The expected file has just been written.
};

bool job_unequal_value_matches(struct job_comparison *comparison, struct job_precision precision,
                               scalar_value actual, scalar_value expected);

// Keeps track of the largest difference, but counts nothing. Most values are settled inline.
static inline bool job_value_matches(struct job_comparison *comparison,
                                     struct job_precision precision, scalar_value actual,
                                     scalar_value expected) {
    return actual == expected ||
           fabsl(actual - expected) < comparison->expectation->tolerance.absolute ||
           job_unequal_value_matches(comparison, precision, actual, expected);
}

// Counts a difference, and returns whether it is among the first, which the caller then describes.
bool job_count_difference(struct job_comparison *comparison);
void job_describe_values(struct job_comparison *comparison, const scalar_value *actual,
                         const scalar_value *expected, uint32_t count);

bool job_comparison_failed(const struct job_comparison *comparison);

// Records the failure, if there is one.
void job_finish_comparison(struct job_comparison *comparison);

// Whether the expected file is to be rewritten. If so, the job may write it, and its folder
// is made. If not, this fails the job when it is missing.
bool job_should_update(struct job *job, const struct job_expectation *expectation);

// undefined.c: these warn if what is compared holds what Metal leaves undefined, and under --strict
// fail the job. The texels are `count` of a box, in reading order, from the one at `skipped`.
void job_check_bytes_defined(const struct job_comparison *comparison, uint64_t offset,
                             uint64_t length);
void job_check_texels_defined(const struct job_comparison *comparison, pw_origin origin,
                              pw_size size, uint64_t skipped);

void job_expect_buffer(struct job *job, const struct job_expectation *expectation);
void job_expect_texture(struct job *job, const struct job_expectation *expectation);

// Writes an .npy, or else raw bytes.
void job_save_elements(struct job *job, const struct job_node *place, pw_scalar_type type,
                       void *bytes, uint64_t count, const char *path);
