// A job's shaders.
#pragma once

#include "job/yaml/keys.h"

// Each node may be NULL. With neither `library` nor `source`, the job has no shaders.
void job_load_library(struct job *job, const struct job_node *library,
                      const struct job_node *source, const struct job_node *options);

// The node is a path.
pw_library *job_find_library(struct job *job, const struct job_node *node);
const pw_type *job_find_type(struct job *job, const struct job_node *name);

// Fails at `name`, which needs one, if the job has no library.
void job_require_library(struct job *job, const struct job_node *name);

// compile_options.c

// The node may be NULL.
pw_compile_options job_read_compile_options(struct job *job, const struct job_node *node);
extern const struct job_key job_option_keys[];

// functions.c

// The node is a name, or a map of `job_function_keys`. `constants` are the step's, and may be NULL.
pw_function *job_find_function(struct job *job, const struct job_node *node,
                               const struct job_node *constants);
extern const struct job_key job_function_keys[];
