// The `frames` step, which stands for its own steps once for each frame.
#pragma once

#include "job/steps/steps.h"

// Returns the job's list of steps with every loop written out, and notes where frames end.
const struct job_node *job_unroll_frames(struct job *job, const struct job_node *steps);

// Tells the frame handler if a frame, or the job, ends after this many steps. Returns whether the
// job goes on.
bool job_end_step(struct job *job, uint32_t done);
