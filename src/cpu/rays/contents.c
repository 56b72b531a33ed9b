// Writes the primitives, instances and bounds of an acceleration structure.
#include "cpu/rays/contents.h"

#include "base/numbers/floats.h"
#include "cpu/rays/boxes.h"
#include <string.h>

enum {
    NODES_PER_TASK = 256
};

static void note_defect(struct ray_filling *filling, enum ray_defect defect, uint32_t geometry,
                        uint32_t primitive) {
    if (defect == RAY_NO_DEFECT) {
        return;
    }
    struct ray_defects *defects = &filling->defects[defect];
    // The complement is kept, so that zero stands for none and workers keep the greatest.
    uint64_t own = ~((uint64_t)geometry << 32 | primitive);
    uint64_t known = __atomic_load_n(&defects->first, __ATOMIC_RELAXED);
    while (own > known && !__atomic_compare_exchange_n(&defects->first, &known, own, true,
                                                       __ATOMIC_RELAXED, __ATOMIC_RELAXED)) {
    }
    __atomic_add_fetch(&defects->count, 1, __ATOMIC_RELAXED);
}

struct ray_box ray_load_primitive(const pw_geometry_descriptor *geometry, uint32_t primitive,
                                  uint32_t *column, uint32_t stride, enum ray_defect *defect) {
    size_t float_count = ray_float_count((enum ray_tree_kind)geometry->type);
    struct ray_box box = ray_empty_box();
    *defect = RAY_DEFECT_DEGENERATE;
    for (uint32_t keyframe = 0; keyframe < geometry->keyframe_count; keyframe++) {
        float floats[RAY_MOST_FLOATS];
        enum ray_defect own = ray_read_primitive(geometry, primitive, keyframe, floats);
        *defect = own == RAY_DEFECT_DEGENERATE ? *defect : own;
        if (own != RAY_NO_DEFECT && own != RAY_DEFECT_DEGENERATE) {
            break;
        }
        ray_bound_primitive(geometry->type, floats, &box);
        for (size_t i = 0; column && i < float_count; i++) {
            column[(keyframe * float_count + i) * stride] = float_to_bits(floats[i]);
        }
    }
    if (*defect != RAY_NO_DEFECT) {
        for (size_t i = 0; column && i < float_count * geometry->keyframe_count; i++) {
            column[i * stride] = float_to_bits(NAN);
        }
        return ray_empty_box();
    }
    return box;
}

// ---- Instances and data

static void fill_transforms(struct ray_filling *filling, uint32_t count) {
    const pw_instances_descriptor *from = filling->descriptor->instances;
    struct ray_array transforms = filling->structure.header->transforms;
    pw_component_transform *to = ray_array_start(filling->structure, transforms, sizeof *to);
    for (uint32_t i = 0; to && i < transforms.count; i++) {
        // A transform past the count is all NaNs, so an instance that uses it cannot be hit.
        memset(&to[i], i < count ? 0 : 0xff, sizeof *to);
        const uint8_t *bytes =
            ray_bytes_at(from->motion_transforms) + i * from->motion_transform_stride;
        if (i < count && from->motion_transform_type == PW_TRANSFORM_TYPE_COMPONENT) {
            memcpy(&to[i], bytes, sizeof *to);
        } else if (i < count) {
            ray_read_matrix(bytes, from->transformation_matrix_layout, (float *)&to[i]);
        }
    }
}

void ray_fill_instances(struct ray_filling *filling, uint32_t count, uint32_t transform_count) {
    fill_transforms(filling, transform_count);
    for (uint32_t i = 0; i < count; i++) {
        struct ray_instance *instance = ray_instance_at(filling->structure, i);
        if (instance) {
            note_defect(filling,
                        ray_read_instance(filling->descriptor->instances, i,
                                          filling->device->allocations, filling->structure,
                                          instance),
                        0, i);
        }
    }
}

void ray_fill_primitive_data(struct ray_filling *filling) {
    for (uint32_t i = 0; i < filling->descriptor->geometry_count; i++) {
        const pw_geometry_descriptor *from = &filling->descriptor->geometries[i];
        const struct ray_geometry *geometry = ray_geometry_at(filling->structure, i);
        if (!geometry || !from->primitive_data.buffer) {
            continue;
        }
        size_t size = MINIMUM(geometry->data_size, from->primitive_data_element_size);
        struct ray_array data = {geometry->data_offset, (uint32_t)from->primitive_count};
        uint8_t *to = size ? ray_array_start(filling->structure, data, size) : NULL;
        for (uint64_t primitive = 0; to && primitive < data.count; primitive++) {
            memmove(to + primitive * size,
                    ray_bytes_at(from->primitive_data) + primitive * from->primitive_data_stride,
                    size);
        }
    }
}

// ---- Trees

struct tree_filling {
    struct ray_filling *filling;
    struct ray_tree_view tree;
};

static struct ray_box fill_primitive(const struct tree_filling *own, uint32_t *column,
                                     uint32_t stride) {
    const pw_acceleration_structure_descriptor *descriptor = own->filling->descriptor;
    uint32_t number = column[(size_t)RAY_ROW_GEOMETRY * stride] & RAY_GEOMETRY_MASK;
    uint32_t primitive = column[(size_t)RAY_ROW_PRIMITIVE * stride];
    if (own->tree.kind == RAY_INSTANCES) {
        const struct ray_instance *instance = ray_instance_at(own->filling->structure, primitive);
        return instance ? instance->box : ray_empty_box();
    }
    const pw_geometry_descriptor *geometry =
        number < descriptor->geometry_count ? &descriptor->geometries[number] : NULL;
    if (!geometry || primitive >= geometry->primitive_count ||
        (enum ray_tree_kind)geometry->type != own->tree.kind ||
        geometry->keyframe_count != own->tree.keyframe_count) {
        return ray_empty_box();
    }
    column[(size_t)RAY_ROW_GEOMETRY * stride] = number | ray_primitive_flags(geometry, primitive);
    enum ray_defect defect;
    struct ray_box box = ray_load_primitive(
        geometry, primitive, column + (size_t)RAY_ROW_FLOATS * stride, stride, &defect);
    note_defect(own->filling, defect, number, primitive);
    return box;
}

static void set_bounds(struct ray_node *node, int child, const struct ray_box *box) {
    for (int axis = 0; axis < 3; axis++) {
        node->bounds[axis][0][child] = box->corners[0][axis];
        node->bounds[axis][1][child] = box->corners[1][axis];
    }
}

static struct ray_box bounds_of(const struct ray_node *node) {
    struct ray_box box = ray_empty_box();
    for (int axis = 0; axis < 3; axis++) {
        for (int child = 0; child < RAY_NODE_WIDTH; child++) {
            ray_add_range(&box, axis, node->bounds[axis][0][child], node->bounds[axis][1][child]);
        }
    }
    return box;
}

static void fill_leaves(void *context, uint32_t task, uint32_t worker) {
    (void)worker;
    const struct tree_filling *own = context;
    uint64_t end = MINIMUM((task + UINT64_C(1)) * NODES_PER_TASK, own->tree.node_count);
    for (uint32_t index = task * NODES_PER_TASK; index < end; index++) {
        struct ray_node *node = &own->tree.nodes[index];
        for (int child = 0; child < RAY_NODE_WIDTH; child++) {
            uint32_t link = node->links[child];
            uint32_t *rows = link & RAY_LINK_IS_LEAF ? ray_leaf_rows(&own->tree, link) : NULL;
            struct ray_box box = ray_empty_box();
            for (uint32_t i = 0; rows && i < ray_leaf_count(link); i++) {
                struct ray_box part = fill_primitive(own, rows + i, ray_leaf_count(link));
                ray_add_box(&box, &part);
            }
            // Twice the padding that a test gives to a primitive's own box, so that box is inside
            // this one.
            ray_pad_box(&box, 2 * ray_padding(own->tree.kind) * ray_box_magnitude(&box));
            set_bounds(node, child, &box);
        }
    }
}

static void fill_inner_bounds(const struct ray_tree_view *tree) {
    for (uint32_t index = tree->node_count; index-- > 0;) {
        for (int child = 0; child < RAY_NODE_WIDTH; child++) {
            uint32_t link = tree->nodes[index].links[child];
            if (link < tree->node_count) {
                struct ray_box box = bounds_of(&tree->nodes[link]);
                set_bounds(&tree->nodes[index], child, &box);
            }
        }
    }
}

void ray_fill_trees(struct ray_filling *filling) {
    struct ray_box whole = ray_empty_box();
    for (enum ray_tree_kind kind = 0; kind < RAY_TREE_KIND_COUNT; kind++) {
        struct tree_filling own = {filling, ray_view_tree(filling->structure, kind)};
        if (own.tree.nodes) {
            cpu_pool_for_each(filling->device->pool,
                              divide_rounding_up(own.tree.node_count, NODES_PER_TASK), fill_leaves,
                              &own);
            fill_inner_bounds(&own.tree);
            struct ray_box box = bounds_of(own.tree.nodes);
            ray_add_box(&whole, &box);
        }
    }
    filling->structure.header->box = whole;
}
