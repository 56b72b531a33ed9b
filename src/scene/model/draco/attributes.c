// Reads Draco's attributes. They come in groups, whose members have their values in the same order.
#include "base/numbers/floats.h"
#include "scene/model/draco/decoder.h"

#include <string.h>

enum coding {
    CODING_RAW,
    CODING_INTEGER,
    CODING_QUANTISED,
    CODING_NORMAL,
};

enum {
    KIND_POSITION = 0,
    MOST_ATTRIBUTES = 256,
};

// By Draco's number for the type. glTF has no use for those of 64 bits.
static const struct value_type {
    uint32_t size, largest_integer;
} value_types[] = {
    [1] = {1, INT8_MAX}, {1, UINT8_MAX},  {2, INT16_MAX}, {2, UINT16_MAX},
    {4, INT32_MAX},      {4, UINT32_MAX}, [9] = {4, 0},
};

struct member {
    struct draco_attribute *attribute;
    uint32_t kind;
    struct value_type type;
    enum coding coding;
    struct draco_bytes raw;
    struct integer_values integers;
};

struct group {
    const struct corner_table *table;
    bool goes_by_degree;
    struct member *members;
    uint32_t member_count;
    struct value_order order;
};

static void read_group_table(struct draco_decoder *decoder, struct group *group) {
    uint32_t seams = draco_read_integer(decoder, 1);
    bool has_seams = draco_read_integer(decoder, 1) != 0;
    draco_require(decoder, !has_seams || seams + 1 < decoder->table_count,
                  "an attribute's seams are missing");
    group->table = &decoder->tables[has_seams ? seams + 1 : 0];
    group->goes_by_degree = draco_read_integer(decoder, 1) != 0;
}

static void read_members(struct draco_decoder *decoder, struct group *group) {
    struct draco_mesh *mesh = decoder->mesh;
    group->member_count = draco_read_varint(decoder);
    draco_require(decoder, group->member_count <= MOST_ATTRIBUTES - mesh->attribute_count,
                  "it has too many attributes");
    group->members = draco_allocate(decoder, group->member_count, sizeof *group->members);
    for (uint32_t index = 0; index < group->member_count; index++) {
        const uint8_t *fields = draco_take(decoder, 4).next;
        draco_require(decoder,
                      fields[1] < COUNT_OF(value_types) && value_types[fields[1]].size > 0 &&
                          fields[2] > 0 && fields[2] <= DRACO_WIDEST_ATTRIBUTE,
                      "an attribute has a type that glTF lacks");
        struct member *member = &group->members[index];
        *member = (struct member){&mesh->attributes[mesh->attribute_count++], fields[0],
                                  value_types[fields[1]]};
        *member->attribute = (struct draco_attribute){draco_read_varint(decoder), fields[2],
                                                      member->type.largest_integer, fields[3]};
    }
    for (uint32_t index = 0; index < group->member_count; index++) {
        struct member *member = &group->members[index];
        member->coding = draco_read_integer(decoder, 1);
        draco_require(decoder,
                      member->coding < CODING_NORMAL ||
                          (member->coding == CODING_NORMAL && member->attribute->width == 3),
                      "an attribute's coding is unknown");
    }
}

static void read_coded_values(struct draco_decoder *decoder, const struct value_order *order,
                              struct member *member) {
    uint32_t width = member->attribute->width;
    if (member->coding == CODING_RAW) {
        member->raw = draco_take(decoder, (size_t)order->count * width * member->type.size);
        return;
    }
    member->integers =
        draco_read_integers(decoder, order, member->coding == CODING_NORMAL ? 2 : width);
    if (member->kind == KIND_POSITION && member->integers.width == 3 &&
        !decoder->positions.values) {
        decoder->positions = member->integers;
    }
}

static float to_float(uint32_t bits, struct value_type type) {
    if (type.largest_integer == 0) {
        return float_from_bits(bits);
    }
    int64_t span = INT64_C(1) << 8 * type.size;
    int64_t value = bits & (span - 1);
    return value > type.largest_integer ? value - span : value;
}

static uint32_t read_largest_step(struct draco_decoder *decoder, uint32_t fewest_bits) {
    uint32_t bits = draco_read_integer(decoder, 1);
    draco_require(decoder, bits >= fewest_bits && bits <= 30, "a quantisation is out of range");
    return (1U << bits) - 1;
}

static void dequantise(struct draco_decoder *decoder, const struct integer_values *integers,
                       float *values) {
    float lowest[DRACO_WIDEST_ATTRIBUTE];
    for (uint32_t part = 0; part < integers->width; part++) {
        lowest[part] = float_from_bits(draco_read_integer(decoder, 4));
    }
    float step = float_from_bits(draco_read_integer(decoder, 4));
    step /= read_largest_step(decoder, 1);
    for (size_t index = 0; index < integers->order->count; index++) {
        for (uint32_t part = 0; part < integers->width; part++) {
            size_t at = index * integers->width + part;
            values[at] = integers->values[at] * step + lowest[part];
        }
    }
}

static float *restore_values(struct draco_decoder *decoder, const struct member *member,
                             size_t count) {
    size_t total = count * member->attribute->width;
    float *values = draco_allocate(decoder, total, sizeof *values);
    if (member->coding == CODING_QUANTISED) {
        dequantise(decoder, &member->integers, values);
    } else if (member->coding == CODING_NORMAL) {
        uint32_t centre = read_largest_step(decoder, 2) / 2;
        for (size_t index = 0; index < count; index++) {
            draco_unfold_normal(member->integers.values + 2 * index, centre, values + 3 * index);
        }
    } else {
        struct draco_bytes raw = member->raw;
        for (size_t index = 0; index < total; index++) {
            values[index] = to_float(member->coding == CODING_RAW
                                         ? draco_read_bits(decoder, &raw, 8 * member->type.size)
                                         : (uint32_t)member->integers.values[index],
                                     member->type);
        }
    }
    return values;
}

static float *spread_to_points(struct draco_decoder *decoder, const struct value_order *order,
                               const float *values, size_t width) {
    const struct draco_mesh *mesh = decoder->mesh;
    float *spread = draco_allocate(decoder, mesh->point_count, width * sizeof *spread);
    for (uint32_t corner = 0; corner < mesh->index_count; corner++) {
        memcpy(spread + mesh->indices[corner] * width,
               values + value_at_corner(order, corner) * width, width * sizeof *spread);
    }
    return spread;
}

static void read_group(struct draco_decoder *decoder, struct group *group) {
    group->order = group->table ? draco_traverse(decoder, group->table, group->goes_by_degree)
                                : (struct value_order){.count = decoder->mesh->point_count};
    for (uint32_t index = 0; index < group->member_count; index++) {
        read_coded_values(decoder, &group->order, &group->members[index]);
    }
    for (uint32_t index = 0; index < group->member_count; index++) {
        struct draco_attribute *attribute = group->members[index].attribute;
        float *values = restore_values(decoder, &group->members[index], group->order.count);
        attribute->values = group->table
                                ? spread_to_points(decoder, &group->order, values, attribute->width)
                                : values;
    }
}

void draco_read_attributes(struct draco_decoder *decoder) {
    uint32_t count = draco_read_integer(decoder, 1);
    struct group *groups = draco_allocate(decoder, count, sizeof *groups);
    decoder->mesh->attributes =
        draco_allocate(decoder, MOST_ATTRIBUTES, sizeof(struct draco_attribute));
    for (uint32_t index = 0; decoder->tables && index < count; index++) {
        read_group_table(decoder, &groups[index]);
    }
    for (uint32_t index = 0; index < count; index++) {
        read_members(decoder, &groups[index]);
    }
    for (uint32_t index = 0; index < count; index++) {
        read_group(decoder, &groups[index]);
    }
}
