// The matrices that a job can name. They are right-handed, and map depth to 0 to 1.
#pragma once

#include "job/yaml/keys.h"

// `identity`, `{lookAt: ...}` and the like, as four columns.
void job_read_matrix(struct job *job, const struct job_node *node, double matrix[4][4]);
