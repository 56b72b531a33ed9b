// The values that stand for `$frame`, `$material.color` and the like in a part of a job that is
// repeated.
#pragma once

#include "job/state.h"

// A list of these ends with an entry whose name is NULL.
struct job_variable {
    const char *name; // With its dollar sign.
    double numbers[4];
    uint32_t count;   // Of numbers. Several make a list, and none leave only the text.
    const char *text; // If there is one, the variable may also be a part of a longer value.
};

// Returns the node with the variables replaced. What has none of them is shared and not copied.
const struct job_node *job_substitute(struct job *job, const struct job_node *node,
                                      const struct job_variable *variables);

// Fails if that many copies of the node would take the job past its limit of values.
void job_count_copies(struct job *job, const struct job_node *node, uint64_t count);
