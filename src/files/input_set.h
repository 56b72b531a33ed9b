// The files that a command reads, so that none of its outputs replaces one.
#pragma once

#include "base/containers/map.h"
#include <pewter/error.h>

// `struct input_set inputs = {.arena = arena};`
struct input_set {
    struct arena *arena;
    struct map by_resolved_path;
    struct map by_inode; // For hard links.
};

// The file need not exist yet.
void input_set_add(struct input_set *inputs, const char *path);

// The name under which the input that writing `path` would replace was added, or NULL. Creating a
// file replaces nothing, and neither does writing to a device or a pipe.
const char *input_set_find(const struct input_set *inputs, const char *path);

// Fails if there is such an input.
bool input_set_check_output(const struct input_set *inputs, const char *path, pw_error *error);
