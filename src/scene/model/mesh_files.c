// Checks that a PLY, STL or OFF file holds all that its header promises. On one that is cut short
// assimp draws what there is without a word, aborts, or reserves memory for the rest.
#include "scene/model/loader.h"

#include <ctype.h>
#include <stdio.h>

enum {
    STL_HEADER_SIZE = 84,
    STL_TRIANGLE_SIZE = 50,
};

struct ply_property {
    uint32_t length_size; // Zero unless it is a list.
    uint32_t value_size;
};

struct ply_element {
    char name[64];
    double count;
    ARRAY(struct ply_property) properties;
};

struct ply_file {
    ARRAY(struct ply_element) elements;
    bool is_text, is_big_endian;
    struct byte_span preamble;     // The header before its first element.
    struct byte_span declarations; // The rest of it, without end_header.
    struct byte_span body;         // What has not been read yet.
};

static void advance(struct byte_span *rest, size_t count) {
    rest->bytes += count;
    rest->size -= count;
}

// Takes a line of `rest`, and copies as much of it as fits.
static bool take_line(struct byte_span *rest, char *line, size_t capacity) {
    const uint8_t *end = memchr(rest->bytes, '\n', rest->size);
    size_t length = end ? (size_t)(end - rest->bytes) + 1 : rest->size;
    snprintf(line, capacity, "%.*s", (int)MINIMUM(length, capacity), rest->bytes);
    advance(rest, length);
    return length > 0;
}

static uint32_t ply_size_of(const char *type) {
    return strstr(type, "char") || strstr(type, "8")      ? 1
           : strstr(type, "short") || strstr(type, "16")  ? 2
           : strstr(type, "double") || strstr(type, "64") ? 8
                                                          : 4;
}

static void read_ply_statement(struct loader *loader, const char *line, struct ply_file *ply) {
    struct ply_element element = {0};
    char first[32];
    char second[32];
    if (sscanf(line, " format %31s", first) == 1) {
        ply->is_text = strcmp(first, "ascii") == 0;
        ply->is_big_endian = strcmp(first, "binary_big_endian") == 0;
    } else if (sscanf(line, " element %63s %lf", element.name, &element.count) == 2) {
        ARRAY_PUSH(&loader->scratch, &ply->elements, element);
    } else if (ply->elements.count == 0) {
        return;
    } else if (sscanf(line, " property list %31s %31s", first, second) == 2) {
        ARRAY_PUSH(&loader->scratch, &ARRAY_LAST(&ply->elements).properties,
                   {ply_size_of(first), ply_size_of(second)});
    } else if (sscanf(line, " property %31s", first) == 1) {
        ARRAY_PUSH(&loader->scratch, &ARRAY_LAST(&ply->elements).properties,
                   {0, ply_size_of(first)});
    }
}

static void skip_space(struct byte_span *body) {
    while (body->size > 0 && isspace(body->bytes[0])) {
        advance(body, 1);
    }
}

static bool take_text_value(struct byte_span *body, uint64_t *value) {
    skip_space(body);
    bool has_value = body->size > 0;
    for (*value = 0; body->size > 0 && !isspace(body->bytes[0]); advance(body, 1)) {
        *value = 10 * *value + (body->bytes[0] & 15);
    }
    return has_value;
}

// `value` means something only for an unsigned integer, such as the length of a list.
static bool take_ply_value(struct ply_file *ply, uint32_t size, uint64_t *value) {
    if (ply->is_text) {
        return take_text_value(&ply->body, value);
    }
    if (ply->body.size < size) {
        return false;
    }
    *value = 0;
    for (uint32_t byte = 0; byte < size; byte++) {
        *value = *value << 8 | ply->body.bytes[ply->is_big_endian ? byte : size - 1 - byte];
    }
    advance(&ply->body, size);
    return true;
}

static bool take_ply_item(struct ply_file *ply, const struct ply_element *element) {
    // A text line that ends in a newline is accepted without counting its values, since exporters
    // leave empty lists out.
    if (ply->is_text) {
        skip_space(&ply->body);
        if (memchr(ply->body.bytes, '\n', ply->body.size)) {
            return take_line(&ply->body, NULL, 0);
        }
    }
    ARRAY_FOR_EACH(property, &element->properties) {
        uint64_t length = 1;
        if (property->length_size > 0 && !take_ply_value(ply, property->length_size, &length)) {
            return false;
        }
        for (uint64_t value; length > 0; length--) {
            if (!take_ply_value(ply, property->value_size, &value)) {
                return false;
            }
        }
    }
    return element->properties.count > 0;
}

// assimp takes line ends at the start of a binary body for part of the header, and how many depends
// on its version. So the body is made to start with another byte, in an element that assimp
// ignores.
static void substitute_ply(struct loader *loader, const struct ply_file *ply) {
    const char *padding = ply->is_text ? "" : "element edge 1\nproperty uchar padding\n";
    const char *ending = ply->is_text ? "end_header\r\n" : "end_header\r\nP";
    const struct byte_span parts[] = {
        ply->preamble,     {(const uint8_t *)padding, strlen(padding)},
        ply->declarations, {(const uint8_t *)ending, strlen(ending)},
        ply->body,
    };
    size_t size = 0;
    for (size_t i = 0; i < COUNT_OF(parts); i++) {
        size += parts[i].size;
    }
    uint8_t *copy = arena_allocate(&loader->scratch, size, 1);
    uint8_t *end = copy;
    for (size_t i = 0; i < COUNT_OF(parts); i++) {
        end = mempcpy(end, parts[i].bytes, parts[i].size);
    }
    loader_substitute(loader, loader->path, (struct byte_span){copy, size});
}

bool ply_open(struct loader *loader) {
    struct ply_file ply = {0};
    if (!loader_read_text(loader, loader->path, &ply.body)) {
        return false;
    }
    ply.preamble = ply.declarations = (struct byte_span){ply.body.bytes, 0};
    char line[256];
    while (take_line(&ply.body, line, sizeof line) && strncmp(line, "end_header", 10) != 0) {
        read_ply_statement(loader, line, &ply);
        if (ply.elements.count == 0) {
            ply.preamble.size = ply.body.bytes - ply.preamble.bytes;
            ply.declarations.bytes = ply.body.bytes;
        }
        ply.declarations.size = ply.body.bytes - ply.declarations.bytes;
    }
    if (strncmp(line, "end_header", 10) != 0) {
        return loader_fail(loader, "it has no end_header, so it is cut short or not a PLY file");
    }
    substitute_ply(loader, &ply);
    ARRAY_FOR_EACH(element, &ply.elements) {
        for (uint64_t item = 0; item < element->count; item++) {
            if (!take_ply_item(&ply, element)) {
                return loader_fail(loader,
                                   "the file is cut short: it has %.0f of the %.0f '%s' elements "
                                   "that its header claims",
                                   (double)item, element->count, element->name);
            }
        }
    }
    return true;
}

// A binary file may start with "solid" as well, but text has no zero bytes.
bool stl_open(struct loader *loader) {
    struct byte_span file;
    if (!loader_read_file(loader, loader->path, &file)) {
        return false;
    }
    if (file.size >= STL_HEADER_SIZE && memchr(file.bytes, 0, MINIMUM(file.size, 1024))) {
        uint32_t claimed;
        memcpy(&claimed, file.bytes + STL_HEADER_SIZE - sizeof claimed, sizeof claimed);
        size_t present = (file.size - STL_HEADER_SIZE) / STL_TRIANGLE_SIZE;
        if (present < claimed) {
            return loader_fail(loader,
                               "the file is cut short: it has %zu of the %u triangles that its "
                               "header claims",
                               present, claimed);
        }
        file.size = STL_HEADER_SIZE + (size_t)claimed * STL_TRIANGLE_SIZE; // Without any padding.
    } else if (!strcasestr((const char *)file.bytes, "endsolid")) {
        return loader_fail(loader, "it has no endsolid, so it is cut short or not an STL file");
    }
    loader_substitute(loader, loader->path, file);
    return true;
}

bool off_open(struct loader *loader) {
    struct byte_span file;
    if (!loader_read_text(loader, loader->path, &file)) {
        return false;
    }
    loader_substitute(loader, loader->path, file);
    double counts[2] = {0};
    char line[256];
    struct byte_span rest = file;
    while (take_line(&rest, line, sizeof line) &&
           sscanf(line + strspn(line, "STCNnOF"), "%lf %lf", &counts[0], &counts[1]) != 2) {
    }
    return fmax(counts[0], counts[1]) <= file.size ||
           loader_fail(loader, "its header claims %.0f elements, but the file has only %zu bytes",
                       fmax(counts[0], counts[1]), file.size);
}
