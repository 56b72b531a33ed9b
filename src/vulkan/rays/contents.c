// Reads primitives and instances on the host, into the tables and into what the driver builds from.
// The driver is thus given one format, and never an index or an address that has not been checked.
#include "vulkan/rays/structure.h"

#include <float.h>
#include <string.h>

bool vulkan_break_structure_rule(struct vulkan_recorder *recorder, const pw_buffer *structure,
                                 enum rule rule, const char *problem) {
    const char *label = structure->object.label;
    return error_set(recorder->error, RULE_SHADER_VALIDATION,
                     "acceleration structure '%s' broke the rule %s: %s",
                     label && *label ? label : "(no label)", rule_name(rule), problem);
}

// Handles a defect that the build can survive by leaving something out. Returns false if it must be
// reported.
static bool tolerate(struct vulkan_recorder *recorder, const pw_buffer *structure, enum rule rule,
                     const char *problem) {
    const pw_device_descriptor *options = &recorder->device->common->options;
    return (options->relaxes_debug_rules && !options->shader_validation) ||
           vulkan_break_structure_rule(recorder, structure, rule, problem);
}

static struct spirv_geometry *geometries_in(uint8_t *tables) {
    return (struct spirv_geometry *)(tables + sizeof(struct spirv_structure));
}

// ---- Primitives

static void pad_box(float box[6]) {
    float magnitude = 0;
    for (int i = 0; i < 6; i++) {
        magnitude = MAXIMUM(magnitude, fabsf(box[i]));
    }
    for (int axis = 0; axis < 3; axis++) {
        box[axis] = MAXIMUM(box[axis] - magnitude * SPIRV_BOX_PADDING, -FLT_MAX);
        box[3 + axis] = MINIMUM(box[3 + axis] + magnitude * SPIRV_BOX_PADDING, FLT_MAX);
    }
}

// A refit may not change which primitives the driver has, so one with a defect becomes a point.
// Returns false if an index was past the last vertex.
static bool pack_geometry(const pw_geometry_descriptor *geometry, uint8_t *packed, uint8_t *boxes) {
    static const float inside_out[6] = {1, 1, 1, 0, 0, 0};
    bool has_boxes = geometry->type == PW_GEOMETRY_TYPE_BOUNDING_BOX;
    size_t size = vulkan_primitive_size((enum vulkan_tree_kind)geometry->type);
    bool has_good_indices = true;
    for (size_t i = 0; i < geometry->primitive_count; i++) {
        float floats[9] = {0};
        enum ray_defect defect =
            (has_boxes ? ray_read_box : ray_read_triangle)(geometry, i, 0, floats);
        has_good_indices &= defect != RAY_DEFECT_VERTEX_INDEX;
        bool is_valid = defect == RAY_NO_DEFECT && ray_are_finite(floats, COUNT_OF(floats));
        if (!is_valid) {
            memset(floats, 0, sizeof floats);
        }
        if (has_boxes) {
            pad_box(floats);
            memcpy(boxes + i * size, is_valid ? floats : inside_out, size);
        }
        memcpy(packed + i * size, floats, size);
    }
    return has_good_indices;
}

static bool fill_tree(struct vulkan_recorder *recorder, const pw_buffer *structure,
                      const pw_acceleration_structure_descriptor *descriptor, uint8_t *tables,
                      enum vulkan_tree_kind kind, bool refits) {
    uint64_t count = 0;
    for (uint32_t i = 0; i < descriptor->geometry_count; i++) {
        const pw_geometry_descriptor *geometry = &descriptor->geometries[i];
        count += (enum vulkan_tree_kind)geometry->type == kind ? geometry->primitive_count : 0;
    }
    const struct vulkan_buffer *packed =
        vulkan_take_temporary(recorder, count * vulkan_primitive_size(kind));
    if (!packed) {
        return false;
    }
    uint8_t *next = packed->contents;
    for (uint32_t i = 0; i < descriptor->geometry_count; i++) {
        const pw_geometry_descriptor *geometry = &descriptor->geometries[i];
        struct spirv_geometry *row = &geometries_in(tables)[i];
        if ((enum vulkan_tree_kind)geometry->type != kind) {
            continue;
        }
        row->is_opaque = geometry->is_opaque;
        if (!pack_geometry(geometry, next, tables + row->boxes_offset) &&
            !tolerate(recorder, structure, RULE_STRUCTURE_INDEX,
                      "a primitive has an index past the last vertex")) {
            return false;
        }
        next += geometry->primitive_count * vulkan_primitive_size(kind);
    }
    return vulkan_build_primitive_tree(recorder, vulkan_structure_of(structure), kind, descriptor,
                                       packed->address, refits);
}

bool vulkan_fill_primitives(struct vulkan_recorder *recorder, const pw_buffer *structure,
                            const pw_acceleration_structure_descriptor *descriptor, uint8_t *tables,
                            bool refits) {
    const struct vulkan_structure *own = vulkan_structure_of(structure);
    for (enum vulkan_tree_kind kind = 0; kind < VULKAN_TOP_TREE; kind++) {
        if (own->trees[kind].size &&
            !fill_tree(recorder, structure, descriptor, tables, kind, refits)) {
            return false;
        }
    }
    return vulkan_fill_top_tree(recorder, own);
}

void vulkan_fill_primitive_data(const pw_acceleration_structure_descriptor *descriptor,
                                uint8_t *tables) {
    for (uint32_t i = 0; i < descriptor->geometry_count; i++) {
        const pw_geometry_descriptor *from = &descriptor->geometries[i];
        const struct spirv_geometry *row = &geometries_in(tables)[i];
        size_t size = from->primitive_data.buffer
                          ? MINIMUM(row->data_size, from->primitive_data_element_size)
                          : 0;
        for (uint64_t primitive = 0; size > 0 && primitive < from->primitive_count; primitive++) {
            memcpy(tables + row->data_offset + primitive * row->data_size,
                   ray_bytes_at(from->primitive_data) + primitive * from->primitive_data_stride,
                   size);
        }
    }
}

// ---- Instances

// What a top tree is built from.
struct instance_list {
    const struct vulkan_buffer *memory;
    uint32_t count;
};

static bool begin_list(struct vulkan_recorder *recorder, uint64_t count,
                       struct instance_list *list) {
    *list = (struct instance_list){vulkan_take_temporary(
        recorder, count * VULKAN_TOP_TREE * sizeof(VkAccelerationStructureInstanceKHR))};
    return list->memory != NULL;
}

static void list_trees(struct instance_list *list, const struct vulkan_structure *inner,
                       const struct spirv_instance *instance, uint32_t index) {
    VkAccelerationStructureInstanceKHR own = {.instanceCustomIndex = index,
                                              .mask = spirv_fold_mask(instance->mask)};
    for (int i = 0; i < 12; i++) {
        own.transform.matrix[i % 3][i / 3] = instance->to_world[i];
    }
    for (enum vulkan_tree_kind kind = 0; kind < VULKAN_TOP_TREE; kind++) {
        own.accelerationStructureReference = inner->trees[kind].address;
        if (inner->trees[kind].size) {
            ((VkAccelerationStructureInstanceKHR *)list->memory->contents)[list->count++] = own;
        }
    }
}

bool vulkan_fill_top_tree(struct vulkan_recorder *recorder,
                          const struct vulkan_structure *structure) {
    static const struct spirv_instance itself = {.to_world = {1, 0, 0, 0, 1, 0, 0, 0, 1},
                                                 .mask = UINT8_MAX};
    struct instance_list list;
    if (!begin_list(recorder, 1, &list)) {
        return false;
    }
    list_trees(&list, structure, &itself, 0);
    return vulkan_build_top_tree(recorder, structure, list.memory->address, list.count);
}

// By address, the built structures among the objects that the command buffer uses and keeps alive.
static struct map map_structures(struct vulkan_recorder *recorder) {
    struct map structures = {0};
    for (uint32_t i = 0; i < recorder->execution->object_count; i++) {
        const pw_buffer *buffer = (const pw_buffer *)recorder->execution->objects[i];
        if (buffer->object.kind == BACKEND_OBJECT_BUFFER && vulkan_built_structure(buffer)) {
            map_insert(&recorder->arena, &structures, &buffer->address, sizeof buffer->address)
                ->value = vulkan_built_structure(buffer);
        }
    }
    return structures;
}

struct instancing {
    struct vulkan_recorder *recorder;
    const pw_buffer *structure;
    const pw_instances_descriptor *descriptor;
    struct map structures;
    struct instance_list list;
    struct map seen;
    ARRAY(struct vulkan_lifetime *) instanced;
};

static bool add_instance(struct instancing *own, uint32_t index, struct spirv_instance *instance) {
    struct vulkan_recorder *recorder = own->recorder;
    const struct vulkan_structure *inner;
    struct ray_instance_input input = ray_decode_instance(own->descriptor, index);
    *instance = (struct spirv_instance){.structure = input.structure,
                                        .user_id = input.user_id,
                                        .table_offset = input.table_offset,
                                        .options = input.options,
                                        .mask = input.mask};
    memcpy(instance->to_world, input.to_world, sizeof input.to_world);
    if (own->descriptor->type == PW_INSTANCE_DESCRIPTOR_TYPE_INDIRECT) {
        inner = map_insert(&recorder->arena, &own->structures, &instance->structure,
                           sizeof instance->structure)
                    ->value;
    } else if (instance->structure < own->descriptor->structure_count) {
        const pw_buffer *buffer =
            (const pw_buffer *)own->descriptor->structures[instance->structure];
        inner = vulkan_built_structure(buffer);
        instance->structure = buffer->address;
    } else {
        instance->structure = 0;
        return tolerate(recorder, own->structure, RULE_STRUCTURE_INDEX,
                        "an instance has an index past the last instanced structure");
    }
    if (!inner) {
        bool is_null = instance->structure == 0;
        instance->structure = 0;
        return is_null ||
               tolerate(recorder, own->structure, RULE_ACCELERATION_STRUCTURE,
                        "an instance refers to a structure that has not been built or declared");
    }
    if (inner->has_instances) {
        return vulkan_refuse(recorder->device, recorder->error,
                             "ray tracing through several levels of instances");
    }
    if (!(vulkan_structure_of(own->structure)->usage &
          PW_ACCELERATION_STRUCTURE_USAGE_EXTENDED_LIMITS)) {
        instance->mask &= UINT8_MAX;
    }
    if (!map_get_pointer(&own->seen, inner)) {
        map_set_pointer(&recorder->arena, &own->seen, inner, inner->lifetime);
        ARRAY_PUSH(&recorder->arena, &own->instanced, inner->lifetime);
    }
    if (ray_invert(instance->to_world, instance->to_object)) {
        list_trees(&own->list, inner, instance, index);
    }
    return true;
}

bool vulkan_fill_instances(struct vulkan_recorder *recorder, const pw_buffer *structure,
                           const pw_instances_descriptor *instances, uint8_t *tables) {
    uint32_t count = instances->count;
    if (instances->count_buffer.buffer) {
        memcpy(&count, ray_bytes_at(instances->count_buffer), sizeof count);
    }
    if (count > instances->count &&
        !tolerate(recorder, structure, RULE_STRUCTURE_INDEX,
                  "the count of instances in the buffer is above its maximum")) {
        return false;
    }
    struct spirv_structure *header = (struct spirv_structure *)tables;
    header->instance_count = MINIMUM(count, instances->count);
    struct instancing own = {recorder, structure, instances, map_structures(recorder)};
    bool succeeded = begin_list(recorder, header->instance_count, &own.list);
    for (uint32_t i = 0; i < header->instance_count && succeeded; i++) {
        succeeded = add_instance(&own, i, (struct spirv_instance *)(header + 1) + i);
    }
    return succeeded &&
           vulkan_watch_instanced(recorder, vulkan_structure_of(structure), own.instanced.items,
                                  own.instanced.count) &&
           vulkan_build_top_tree(recorder, vulkan_structure_of(structure), own.list.memory->address,
                                 own.list.count);
}
