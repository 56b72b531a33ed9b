// Files compiled into the library by `pewter_embed` in cmake/Sources.cmake.
#pragma once

#include <stddef.h>
#include <string.h>

// A table of these ends with an entry whose name is NULL.
struct embedded_file {
    const char *name;
    const char *contents; // Followed by a zero byte.
    size_t size;
};

static inline const struct embedded_file *embedded_find(const struct embedded_file *table,
                                                        const char *name) {
    for (; table->name; table++) {
        if (strcmp(table->name, name) == 0) {
            return table;
        }
    }
    return NULL;
}
