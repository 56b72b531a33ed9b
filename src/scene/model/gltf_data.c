// Reads values out of a glTF file: JSON members, URIs, buffer views and accessors.
#include "scene/model/gltf.h"

#include <ctype.h>

enum component_type {
    COMPONENT_BYTE = 5120,
    COMPONENT_UNSIGNED_BYTE,
    COMPONENT_SHORT,
    COMPONENT_UNSIGNED_SHORT,
    COMPONENT_UNSIGNED_INT = 5125,
    COMPONENT_FLOAT,
};

enum {
    MAXIMUM_ACCESSOR_COUNT = 1 << 26
};

json_t *gltf_element(const struct loader *loader, const char *list, const json_t *index) {
    return json_is_integer(index)
               ? json_array_get(json_object_get(loader->gltf, list), json_integer_value(index))
               : NULL;
}

double gltf_number(const json_t *object, const char *key, double fallback) {
    const json_t *member = json_object_get(object, key);
    return json_is_number(member) ? json_number_value(member) : fallback;
}

const char *gltf_string(const json_t *object, const char *key, const char *fallback) {
    const char *string = json_string_value(json_object_get(object, key));
    return string ? string : fallback;
}

void gltf_numbers(const json_t *object, const char *key, float *values, size_t count) {
    const json_t *list = json_object_get(object, key);
    for (size_t index = 0; index < MINIMUM(count, json_array_size(list)); index++) {
        values[index] = json_number_value(json_array_get(list, index));
    }
}

json_t *gltf_extension(const json_t *object, const char *name) {
    return json_object_get(json_object_get(object, "extensions"), name);
}

// A count or an offset. One that is absurd stays small enough to add and multiply.
static size_t read_size(const json_t *object, const char *key) {
    double size = gltf_number(object, key, 0);
    return size >= 0 && size < UINT32_MAX ? (size_t)size : UINT32_MAX;
}

bool gltf_is_data_uri(const char *uri) {
    return strncmp(uri, "data:", 5) == 0;
}

struct byte_span gltf_decode_data_uri(struct loader *loader, const char *uri) {
    static const char digits[] = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
    uint8_t *bytes = arena_allocate(&loader->scratch, strlen(uri), 1);
    size_t size = 0;
    uint32_t bits = 0;
    int bit_count = 0;
    for (const char *at = uri + strcspn(uri, ","); *at; at++) {
        const char *digit = strchr(digits, *at);
        if (digit) {
            bits = bits << 6 | (uint32_t)(digit - digits);
            bit_count += 6;
        }
        if (bit_count >= 8) {
            bit_count -= 8;
            bytes[size++] = (uint8_t)(bits >> bit_count);
        }
    }
    return (struct byte_span){bytes, size};
}

const char *gltf_decode_file_uri(struct loader *loader, const char *uri) {
    char *path = arena_allocate(&loader->scratch, strlen(uri) + 1, 1);
    for (char *end = path; *uri; end++) {
        if (uri[0] == '%' && isxdigit((unsigned char)uri[1]) && isxdigit((unsigned char)uri[2])) {
            *end = (char)strtol((char[]){uri[1], uri[2], '\0'}, NULL, 16);
            uri += 3;
        } else {
            *end = *uri++;
        }
    }
    return path;
}

bool gltf_read_view(struct loader *loader, const json_t *index, struct byte_span *view) {
    const json_t *source = gltf_element(loader, "bufferViews", index);
    size_t buffer = read_size(source, "buffer");
    size_t offset = read_size(source, "byteOffset");
    size_t size = read_size(source, "byteLength");
    if (!source || buffer >= loader->gltf_buffers.count ||
        offset + size > loader->gltf_buffers.items[buffer].size) {
        return loader_fail(loader,
                           "buffer view %lld does not exist, or reaches past the end of its buffer",
                           json_integer_value(index));
    }
    *view = (struct byte_span){loader->gltf_buffers.items[buffer].bytes + offset, size};
    return true;
}

static size_t component_size(size_t type) {
    return type < COMPONENT_BYTE || type > COMPONENT_FLOAT ? 0
           : type < COMPONENT_SHORT                        ? 1
           : type <= COMPONENT_UNSIGNED_SHORT              ? 2
                                                           : 4;
}

static double read_component(const uint8_t *bytes, size_t type, bool is_normalized) {
    union {
        uint32_t bits;
        float real;
    } word = {0};
    size_t size = component_size(type);
    memcpy(&word, bytes, size);
    if (type == COMPONENT_FLOAT) {
        return word.real;
    }
    bool is_signed = type == COMPONENT_BYTE || type == COMPONENT_SHORT;
    double range = ldexp(1, 8 * (int)size - is_signed);
    double value = word.bits < range ? word.bits : word.bits - 2 * range;
    return is_normalized ? fmax(value / (range - 1), -1) : value;
}

// Finds `count` elements of `element_size` bytes, where an accessor or a part of a sparse one is.
static const uint8_t *locate(struct loader *loader, const json_t *place, size_t count,
                             size_t element_size, size_t *stride) {
    const json_t *index = json_object_get(place, "bufferView");
    struct byte_span view = {0};
    if (!gltf_read_view(loader, index, &view)) {
        return NULL;
    }
    size_t offset = read_size(place, "byteOffset");
    *stride =
        MAXIMUM(read_size(gltf_element(loader, "bufferViews", index), "byteStride"), element_size);
    if (element_size == 0 || count == 0 ||
        offset + (count - 1) * *stride + element_size > view.size) {
        loader_fail(loader,
                    "an accessor has no valid type, or reaches past the end of buffer view %lld",
                    json_integer_value(index));
        return NULL;
    }
    return view.bytes + offset;
}

// `place` holds `count` of the accessor's elements: those that `indices` lists, or else the first.
static bool read_elements(struct loader *loader, const json_t *accessor, const json_t *place,
                          size_t count, const json_t *indices, struct gltf_floats *floats) {
    size_t type = read_size(accessor, "componentType");
    size_t index_type = read_size(indices, "componentType");
    bool is_normalized = json_is_true(json_object_get(accessor, "normalized"));
    size_t stride = 0;
    size_t index_stride = 0;
    const uint8_t *bytes =
        locate(loader, place, count, component_size(type) * floats->width, &stride);
    const uint8_t *index_bytes =
        bytes && indices ? locate(loader, indices, count, component_size(index_type), &index_stride)
                         : bytes;
    for (size_t element = 0; index_bytes && element < count; element++) {
        double target =
            indices ? read_component(index_bytes + element * index_stride, index_type, false)
                    : element;
        if (!(target >= 0 && target < floats->count)) {
            return loader_fail(loader,
                               "a sparse accessor changes an element that it does not have");
        }
        for (size_t part = 0; part < floats->width; part++) {
            floats->values[(size_t)target * floats->width + part] = read_component(
                bytes + element * stride + part * component_size(type), type, is_normalized);
        }
    }
    return index_bytes != NULL;
}

bool gltf_read_floats(struct loader *loader, struct arena *arena, const json_t *index,
                      struct gltf_floats *floats) {
    static const char *const types[] = {"SCALAR", "VEC2", "VEC3", "VEC4"};
    const json_t *accessor = gltf_element(loader, "accessors", index);
    *floats = (struct gltf_floats){.count = read_size(accessor, "count")};
    for (size_t width = 1; width <= COUNT_OF(types); width++) {
        floats->width = strcmp(gltf_string(accessor, "type", ""), types[width - 1]) == 0
                            ? width
                            : floats->width;
    }
    if (floats->width == 0 || floats->count == 0 || floats->count > MAXIMUM_ACCESSOR_COUNT) {
        return loader_fail(loader,
                           "accessor %lld does not exist, or is not 1 to %d scalars or vectors",
                           json_integer_value(index), MAXIMUM_ACCESSOR_COUNT);
    }
    floats->values = ARENA_ARRAY(arena, float, floats->count * floats->width);
    const json_t *sparse = json_object_get(accessor, "sparse");
    return (!json_object_get(accessor, "bufferView") ||
            read_elements(loader, accessor, accessor, floats->count, NULL, floats)) &&
           (!sparse ||
            read_elements(loader, accessor, json_object_get(sparse, "values"),
                          read_size(sparse, "count"), json_object_get(sparse, "indices"), floats));
}
