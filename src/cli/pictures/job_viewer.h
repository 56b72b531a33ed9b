// `pewter view JOB`: runs a job, and shows one of its textures after each frame.
#pragma once

#include "cli/pictures/subject.h"

bool job_viewer_takes(const char *path);

// Returns an exit status once the window has been closed: that of the job's last run.
int job_viewer_run(const char *path, const struct subject_settings *settings);
