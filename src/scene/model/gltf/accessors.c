// Reads glTF accessors of any component type, dense or sparse, as floats or as indices.
#include "scene/model/gltf/reader.h"

// An accessor with no buffer view is zeros, which cost the file nothing. So that a few bytes cannot
// ask for gigabytes, its count is held to what a compressed mesh in the same file might have.
enum {
    FREE_ELEMENT_COUNT = 1 << 20,
    ELEMENTS_PER_BYTE = 16,
};

// Elements that lie in a buffer view.
struct strided {
    const uint8_t *bytes;
    size_t stride;
};

static size_t component_size(enum gltf_component_type type) {
    return type < COMPONENT_SHORT ? 1 : type < COMPONENT_UNSIGNED_INT ? 2 : 4;
}

static bool is_signed(enum gltf_component_type type) {
    return type == COMPONENT_BYTE || type == COMPONENT_SHORT;
}

static enum gltf_component_type read_type(struct gltf *gltf, struct gltf_value object) {
    uint32_t type = gltf_size(gltf, object, "componentType");
    if (type < COMPONENT_BYTE || type > COMPONENT_FLOAT || type == COMPONENT_UNSIGNED_INT - 1) {
        gltf_fail(gltf, object, "has the unknown componentType %u", type);
    }
    return type;
}

static void require_unsigned(struct gltf *gltf, struct gltf_value object,
                             enum gltf_component_type type) {
    if (is_signed(type) || type == COMPONENT_FLOAT) {
        gltf_fail(gltf, object, "holds indices, so its componentType must be an unsigned integer");
    }
}

static double read_component(const uint8_t *bytes, enum gltf_component_type type) {
    if (component_size(type) == 1) {
        return is_signed(type) ? (int8_t)bytes[0] : bytes[0];
    }
    if (component_size(type) == 2) {
        int bits = bytes[0] | bytes[1] << 8;
        return is_signed(type) ? (int16_t)bits : bits;
    }
    union {
        uint32_t bits;
        float real;
    } word;
    memcpy(&word, bytes, sizeof word);
    return type == COMPONENT_FLOAT ? word.real : (double)word.bits;
}

static float gltf_normalize(double value, enum gltf_component_type type) {
    uint64_t largest = (UINT64_C(1) << (8 * component_size(type) - is_signed(type))) - 1;
    return fmax(value / (double)largest, -1);
}

struct gltf_accessor gltf_find_accessor(struct gltf *gltf, struct gltf_value reference,
                                        uint32_t narrowest, uint32_t widest) {
    static const char *const shapes[] = {"SCALAR", "VEC2", "VEC3", "VEC4", "MAT4", NULL};
    static const uint32_t widths[] = {1, 2, 3, 4, 16};
    struct gltf_value source = gltf_follow(gltf, reference, "accessors");
    int shape = gltf_choice(gltf, source, "type", "", shapes);
    if (shape < 0 || widths[shape] < narrowest || widths[shape] > widest) {
        gltf_fail(gltf, reference, "cannot be %s, whose type is \"%s\"", source.place,
                  gltf_string(gltf, source, "type", ""));
    }
    struct gltf_accessor accessor = {source, gltf_size(gltf, source, "count"), widths[shape]};
    accessor.type = read_type(gltf, source);
    accessor.is_normalized =
        gltf_flag(gltf, source, "normalized") && accessor.type != COMPONENT_FLOAT;
    if (accessor.count == 0) {
        gltf_fail(gltf, source, "has a count of 0");
    }
    return accessor;
}

// `object` is an accessor, or the indices or the values of a sparse one.
static struct strided locate(struct gltf *gltf, struct gltf_value object, uint64_t count,
                             size_t element_size) {
    struct gltf_value view =
        gltf_follow(gltf, gltf_member(gltf, object, "bufferView"), "bufferViews");
    struct byte_span bytes = gltf_read_view(gltf, view);
    uint64_t offset = gltf_size_or(gltf, object, "byteOffset", 0);
    uint64_t stride = gltf_size_or(gltf, view, "byteStride", 0) ?: element_size;
    if (stride < element_size) {
        gltf_fail(gltf, object, "has elements of %zu bytes, more than the byteStride of %s",
                  element_size, view.place);
    }
    if (offset + element_size > bytes.size ||
        (count - 1) * stride > bytes.size - offset - element_size) {
        gltf_fail(gltf, object, "reaches past the end of %s, which has %zu bytes", view.place,
                  bytes.size);
    }
    return (struct strided){bytes.bytes + offset, stride};
}

static void store_element(const struct gltf_accessor *accessor, size_t element,
                          const uint8_t *bytes) {
    for (size_t part = 0; part < accessor->width; part++) {
        double value =
            read_component(bytes + part * component_size(accessor->type), accessor->type);
        if (accessor->integers) {
            accessor->integers[element * accessor->width + part] = (uint32_t)value;
        } else {
            accessor->floats[element * accessor->width + part] =
                accessor->is_normalized ? gltf_normalize(value, accessor->type) : (float)value;
        }
    }
}

static void apply_sparse(struct gltf *gltf, const struct gltf_accessor *accessor) {
    struct gltf_value sparse = gltf_member(gltf, accessor->source, "sparse");
    uint32_t count = sparse.json ? gltf_size(gltf, sparse, "count") : 0;
    if (count == 0) {
        return;
    }
    struct gltf_value indices = gltf_member(gltf, sparse, "indices");
    enum gltf_component_type index_type = read_type(gltf, indices);
    require_unsigned(gltf, indices, index_type);
    struct strided targets = locate(gltf, indices, count, component_size(index_type));
    struct strided values = locate(gltf, gltf_member(gltf, sparse, "values"), count,
                                   component_size(accessor->type) * accessor->width);
    for (size_t index = 0; index < count; index++) {
        size_t target = (size_t)read_component(targets.bytes + index * targets.stride, index_type);
        if (target >= accessor->count) {
            gltf_fail(gltf, indices, "names element %zu, but the accessor has %u", target,
                      accessor->count);
        }
        store_element(accessor, target, values.bytes + index * values.stride);
    }
}

static void read_elements(struct gltf *gltf, struct gltf_accessor *accessor, struct arena *arena,
                          bool as_integers) {
    struct strided dense = {0};
    if (gltf_member(gltf, accessor->source, "bufferView").json) {
        dense = locate(gltf, accessor->source, accessor->count,
                       component_size(accessor->type) * accessor->width);
    } else if (accessor->count > FREE_ELEMENT_COUNT + ELEMENTS_PER_BYTE * gltf->file_bytes) {
        gltf_fail(gltf, accessor->source, "has no bufferView, and too many elements for its file");
    }
    size_t total = (size_t)accessor->count * accessor->width;
    if (as_integers) {
        accessor->integers = ARENA_ARRAY(arena, uint32_t, total);
    } else {
        accessor->floats = ARENA_ARRAY(arena, float, total);
    }
    for (size_t element = 0; dense.bytes && element < accessor->count; element++) {
        store_element(accessor, element, dense.bytes + element * dense.stride);
    }
    apply_sparse(gltf, accessor);
}

void gltf_read_floats(struct gltf *gltf, struct gltf_accessor *accessor, struct arena *arena) {
    read_elements(gltf, accessor, arena, false);
}

void gltf_read_integers(struct gltf *gltf, struct gltf_accessor *accessor, struct arena *arena) {
    require_unsigned(gltf, accessor->source, accessor->type);
    read_elements(gltf, accessor, arena, true);
}
