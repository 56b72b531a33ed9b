// What the bits of a vertex attribute mean, in the terms of the pixel-format table.
#pragma once

#include "base/formats/pixel_format.h"

enum {
    VERTEX_FORMAT_COUNT = PW_VERTEX_FORMAT_FLOAT_RGB9E5 + 1
};

struct vertex_format {
    const char *name; // As Swift spells it.
    uint8_t size;     // In bytes.
    uint8_t channel_count;
    struct channel channels[4]; // x, y, z and w.
    enum channel_encoding encoding;
    bool is_packed;
};

extern const struct vertex_format vertex_formats[VERTEX_FORMAT_COUNT];

// A value that is no format gets the entry of the invalid format, whose size is 0.
static inline const struct vertex_format *vertex_format_get(pw_vertex_format format) {
    return &vertex_formats[(unsigned)format < VERTEX_FORMAT_COUNT ? format : 0];
}

// Rounds and clamps to what the format can hold. The two formats of small floats are not served.
void vertex_pack(const struct vertex_format *format, const float values[4], void *bytes);
// A component that the format lacks comes from (0, 0, 0, 1).
void vertex_unpack(const struct vertex_format *format, const void *bytes, float values[4]);
