// Which files a job may read and write, and which of them no output may replace.
#pragma once

#include "job/state.h"

// Resolves the path in a node against the job's folder. Only shaders may be anywhere: for any
// other file, use one of the next two.
const char *job_path(struct job *job, const struct job_node *node);

// Both fail the job if the file is outside the folders that it may use in that way.
const char *job_path_to_read(struct job *job, const struct job_node *node);
const char *job_path_to_write(struct job *job, const struct job_node *node);
bool job_may_write(struct job *job, const char *path, pw_error *error);

// The folders that a model which the job names may read.
pw_model_options job_model_options(const struct job *job);

// These add to the job's inputs: the files that its text names, and those that a model read.
void job_note_named_files(struct job *job, const struct job_node *root);
void job_note_step_files(struct job *job, const struct job_node *steps);
void job_note_model_files(struct job *job, const pw_model *model);

// The inputs of the job's batch, if it has other jobs and writing `path` would replace a file.
// Otherwise there are none.
const struct job_inputs *job_batch_inputs(struct job *job, const char *path);

// Fails if writing `path` would replace an input or an expected file among these.
bool job_inputs_check_output(const struct job_inputs *inputs, const char *path, pw_error *error);

// Adds what the job at `path` would read to `inputs`, without running it. Whatever is wrong with
// the job is left for its own run to report.
void job_find_inputs(const char *path, const pw_job_options *options, struct job_inputs *inputs);
