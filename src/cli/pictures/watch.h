// Notices when the files that a window shows are saved.
#pragma once

#include "base/containers/array.h"
#include "cli/cli.h"
#include <time.h>

#define WATCH_SECONDS 0.2 // Between looks at the files.

enum {
    ESCAPE_KEY = 27
};

struct watched_file {
    const char *path;
    struct timespec modified;
};

struct watch {
    ARRAY(struct watched_file) files;
};

// A file that is watched already stays as it is.
void watch_add(struct watch *watch, const char *path);

// Its sources and their headers. The library may be NULL.
void watch_add_library(struct watch *watch, const pw_library *library);

// Whether a file has been saved since it was added, or since the last call.
bool watch_has_changed(struct watch *watch);
