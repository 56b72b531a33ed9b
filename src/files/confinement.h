// Keeps a job or a model, which may be a stranger's, to the folders that it has reason to use.
//
// A path is judged by where it leads once links and ".." are resolved. The files are assumed to
// stay as they are meanwhile: this is no defence against another process.
#pragma once

#include "base/common.h"
#include <pewter/error.h>

struct confinement {
    const char *owner_path;    // The job or the model.
    const char *output_folder; // May be NULL.
    const char *const *allowed_folders;
    size_t allowed_folder_count;
};

// Both accept anything under an allowed folder. Elsewhere they refuse a device, a pipe or a socket.
// Neither allocates, and the path need not exist.

// Under the folder above the owner's, or under the current folder.
bool confinement_check_read(const struct confinement *confinement, const char *path,
                            pw_error *error);

// Under the owner's folder, or under the output folder.
bool confinement_check_write(const struct confinement *confinement, const char *path,
                             pw_error *error);
