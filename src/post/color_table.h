// A look-up table, as a .cube file gives it.
#pragma once

#include "post/uniforms.h"
#include <pewter/post.h>

struct pw_color_table {
    uint64_t serial;          // No two tables of a process share one, and none is zero.
    struct table_part curves; // The 1D part, which comes first.
    struct table_part cube;
    float *entries; // Red, green and blue of each. In the cube, red changes fastest.
    size_t entry_count;
};

// `text` ends with a zero byte. `name` is for messages.
pw_color_table *color_table_parse(const char *text, const char *name, pw_error *error);
