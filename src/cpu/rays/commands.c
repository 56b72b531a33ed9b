// Builds, refits, copies and measures acceleration structures.
#include "cpu/rays/rays.h"

#include "base/error.h"
#include "base/memory.h"
#include "base/numbers/denormals.h"
#include "base/rules.h"
#include "cpu/rays/boxes.h"
#include "cpu/rays/contents.h"
#include "cpu/rays/hierarchy.h"
#include <inttypes.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>

// ---- Reports

// An error is reported unless the device relaxes its debug rules, and a warning only under shader
// validation.
static PRINTF_LIKE(5, 6) void report(struct cpu_execution *execution, const pw_buffer *structure,
                                     enum rule rule, uint64_t count, const char *format, ...) {
    const pw_device_descriptor *options = &structure->object.device->options;
    bool is_error = rule != RULE_DEGENERATE_PRIMITIVE;
    if (!options->shader_validation && (!is_error || options->relaxes_debug_rules)) {
        return;
    }
    const char *label = structure->object.label;
    char message[512];
    int length = snprintf(message, sizeof message,
                          "%s: acceleration structure '%.100s': ", is_error ? "error" : "warning",
                          label && *label ? label : "(no label)");
    va_list values;
    va_start(values, format);
    vsnprintf(message + length, sizeof message - length, format, values);
    va_end(values);
    backend_add_report(execution->shared, &(pw_shader_report){is_error, rule_name(rule), message,
                                                              .function = label, .count = count});
}

static void report_defects(struct cpu_execution *execution, const pw_buffer *structure,
                           const struct ray_filling *filling) {
    static const struct {
        enum rule rule;
        const char *problem;
    } rows[RAY_DEFECT_COUNT] = {
        [RAY_DEFECT_VERTEX_INDEX] = {RULE_STRUCTURE_INDEX, "has an index past the last vertex"},
        [RAY_DEFECT_STRUCTURE_INDEX] = {RULE_STRUCTURE_INDEX,
                                        "has an index past the last instanced structure"},
        [RAY_DEFECT_TRANSFORM_INDEX] = {RULE_STRUCTURE_INDEX,
                                        "has no motion transforms, or some past the last"},
        [RAY_DEFECT_NOT_RESIDENT] = {RULE_ACCELERATION_STRUCTURE,
                                     "has the ID of nothing that was declared with useResource"},
        [RAY_DEFECT_NOT_BUILT] = {RULE_ACCELERATION_STRUCTURE,
                                  "refers to a structure that has not been built"},
        [RAY_DEFECT_NOT_FINITE] = {RULE_DEGENERATE_PRIMITIVE, "has a NaN or an infinity"},
        [RAY_DEFECT_DEGENERATE] = {RULE_DEGENERATE_PRIMITIVE, "has no area, or is inside out"},
        [RAY_DEFECT_SINGULAR] = {RULE_DEGENERATE_PRIMITIVE,
                                 "has a transform that is singular or not finite"},
        [RAY_DEFECT_MASK] = {RULE_DEGENERATE_PRIMITIVE,
                             "has none of the low 8 bits of its mask set, "
                             "and more need the usage extendedLimits"},
    };
    for (enum ray_defect defect = RAY_NO_DEFECT + 1; defect < RAY_DEFECT_COUNT; defect++) {
        uint64_t count = filling->defects[defect].count;
        uint64_t first = ~filling->defects[defect].first;
        if (count > 0 && filling->descriptor->instances) {
            report(execution, structure, rows[defect].rule, count,
                   "instance %u %s, so no ray hits it", (uint32_t)first, rows[defect].problem);
        } else if (count > 0) {
            report(execution, structure, rows[defect].rule, count,
                   "primitive %u of geometry %u %s, so no ray hits it", (uint32_t)first,
                   (uint32_t)(first >> 32), rows[defect].problem);
        }
    }
}

// ---- Layout

static struct ray_array reserve(uint64_t *size, uint64_t count, uint64_t element_size) {
    struct ray_array array = {align_up(*size, _Alignof(struct ray_node)), (uint32_t)count};
    *size = array.offset + count * element_size;
    return array;
}

// Lays out all but the nodes, which come last. Writes the table of geometries if `bytes` is given.
static struct ray_header lay_out(const pw_acceleration_structure_descriptor *descriptor,
                                 uint8_t *bytes) {
    const pw_instances_descriptor *instances = descriptor->instances;
    struct ray_header header = {
        .size = sizeof header,
        .usage = descriptor->usage,
        .has_instances = instances != NULL,
        .keyframe_count = descriptor->motion_keyframe_count,
        .motion = descriptor->motion,
    };
    uint64_t counts[RAY_TREE_KIND_COUNT] = {0};
    header.geometries =
        reserve(&header.size, descriptor->geometry_count, sizeof(struct ray_geometry));
    for (uint32_t i = 0; i < descriptor->geometry_count; i++) {
        const pw_geometry_descriptor *from = &descriptor->geometries[i];
        struct ray_geometry geometry = {
            reserve(&header.size, from->primitive_count, from->primitive_data_element_size).offset,
            from->primitive_data.buffer ? from->primitive_data_element_size : 0,
            from->primitive_count, from->intersection_function_table_offset, from->type};
        counts[from->type] += from->primitive_count;
        if (bytes) {
            ((struct ray_geometry *)(bytes + header.geometries.offset))[i] = geometry;
        }
    }
    if (instances) {
        counts[RAY_INSTANCES] = instances->count;
        header.transform_type = instances->motion_transform_type;
        header.instances = reserve(&header.size, instances->count, sizeof(struct ray_instance));
        header.transforms = reserve(&header.size, instances->motion_transform_count,
                                    sizeof(pw_component_transform));
    }
    for (enum ray_tree_kind kind = 0; kind < RAY_TREE_KIND_COUNT; kind++) {
        header.trees[kind].primitives = reserve(
            &header.size, counts[kind], ray_row_count(kind, header.keyframe_count) * sizeof(float));
    }
    return header;
}

uint64_t cpu_measure_structure(const pw_device *device,
                               const pw_acceleration_structure_descriptor *descriptor) {
    (void)device;
    struct ray_header header = lay_out(descriptor, NULL);
    for (enum ray_tree_kind kind = 0; kind < RAY_TREE_KIND_COUNT; kind++) {
        reserve(&header.size,
                ray_most_nodes(header.trees[kind].primitives.count, ray_leaf_limit(kind)),
                sizeof(struct ray_node));
    }
    return header.size + RAY_SLACK;
}

// ---- Building

static void list_items(const struct ray_filling *filling, enum ray_tree_kind kind, uint32_t count,
                       struct ray_item *items) {
    for (uint32_t i = 0; kind == RAY_INSTANCES && i < count; i++) {
        items[i] = (struct ray_item){ray_instance_at(filling->structure, i)->box, 0, i};
    }
    for (uint32_t i = 0; i < filling->descriptor->geometry_count; i++) {
        const pw_geometry_descriptor *geometry = &filling->descriptor->geometries[i];
        for (uint32_t primitive = 0;
             (enum ray_tree_kind)geometry->type == kind && primitive < geometry->primitive_count;
             primitive++) {
            enum ray_defect defect;
            *items++ = (struct ray_item){ray_load_primitive(geometry, primitive, NULL, 0, &defect),
                                         i, primitive};
        }
    }
}

static void name_leaves(const struct ray_tree_view *tree, const struct ray_item *items) {
    for (uint32_t i = 0; i < tree->node_count; i++) {
        for (int child = 0; child < RAY_NODE_WIDTH; child++) {
            uint32_t link = tree->nodes[i].links[child];
            uint32_t *rows = link & RAY_LINK_IS_LEAF ? ray_leaf_rows(tree, link) : NULL;
            uint32_t count = rows ? ray_leaf_count(link) : 0;
            for (uint32_t j = 0; j < count; j++) {
                rows[RAY_ROW_GEOMETRY * count + j] = items[ray_leaf_first(link) + j].geometry;
                rows[RAY_ROW_PRIMITIVE * count + j] = items[ray_leaf_first(link) + j].primitive;
            }
        }
    }
}

static bool build_tree(struct ray_filling *filling, enum ray_tree_kind kind) {
    struct ray_header *header = filling->structure.header;
    struct ray_tree *tree = &header->trees[kind];
    if (tree->primitives.count == 0) {
        return true;
    }
    struct ray_item *items = memory_allocate(tree->primitives.count, sizeof *items);
    if (!items) {
        return false;
    }
    list_items(filling, kind, tree->primitives.count, items);
    uint8_t *nodes = (uint8_t *)header + reserve(&header->size, 0, 0).offset;
    uint32_t node_count = ray_build_hierarchy(filling->device->pool, items, tree->primitives.count,
                                              ray_leaf_limit(kind), (struct ray_node *)nodes);
    tree->nodes = reserve(&header->size, node_count, sizeof(struct ray_node));
    struct ray_tree_view view = ray_view_tree(filling->structure, kind);
    name_leaves(&view, items);
    memory_free(items);
    return node_count > 0;
}

static uint32_t read_count(struct cpu_execution *execution, const pw_buffer *structure,
                           pw_buffer_location from, uint32_t most, const char *what) {
    uint32_t count = most;
    if (from.buffer) {
        memcpy(&count, ray_bytes_at(from), sizeof count);
    }
    if (count > most) {
        report(execution, structure, RULE_STRUCTURE_INDEX, 1,
               "the count of %s in the buffer is %u, and there is room for %u", what, count, most);
    }
    return MINIMUM(count, most);
}

// Returns the number of instances.
static uint32_t fill_instances(struct cpu_execution *execution, const pw_buffer *destination,
                               struct ray_filling *filling) {
    const pw_instances_descriptor *from = filling->descriptor->instances;
    uint32_t count =
        read_count(execution, destination, from->count_buffer, from->count, "instances");
    ray_fill_instances(filling, count,
                       read_count(execution, destination, from->motion_transform_count_buffer,
                                  from->motion_transform_count, "motion transforms"));
    return count;
}

static struct ray_filling begin_filling(struct cpu_execution *execution,
                                        const struct backend_structure_command *command) {
    const pw_buffer *buffer = command->destination;
    return (struct ray_filling){
        execution->device,
        &command->descriptor,
        {(struct ray_header *)buffer->contents, buffer->descriptor.length - RAY_SLACK}};
}

static bool build(struct cpu_execution *execution,
                  const struct backend_structure_command *command) {
    struct ray_filling filling = begin_filling(execution, command);
    struct ray_header *header = filling.structure.header;
    *header = lay_out(&command->descriptor, command->destination->contents);
    if (header->has_instances) {
        header->instances.count = header->trees[RAY_INSTANCES].primitives.count =
            fill_instances(execution, command->destination, &filling);
    }
    for (enum ray_tree_kind kind = 0; kind < RAY_TREE_KIND_COUNT; kind++) {
        if (!build_tree(&filling, kind)) {
            return false;
        }
    }
    ray_fill_primitive_data(&filling);
    ray_fill_trees(&filling);
    header->size += RAY_SLACK;
    header->signature = RAY_SIGNATURE;
    report_defects(execution, command->destination, &filling);
    return true;
}

// ---- Commands on what has been built

static bool open_source(struct cpu_execution *execution, const pw_buffer *source,
                        const char *purpose, struct ray_structure *structure) {
    if (ray_open(execution->device->allocations, source->address, structure) == IR_RAY_SOUND &&
        structure->header->size <= source->descriptor.length &&
        structure->header->size >= sizeof *structure->header + RAY_SLACK) {
        return true;
    }
    report(execution, source, RULE_ACCELERATION_STRUCTURE, 1,
           "it cannot be %s, since it has not been built", purpose);
    return false;
}

static bool copy(struct cpu_execution *execution, struct ray_structure source,
                 const pw_buffer *destination) {
    if (source.header->size > destination->descriptor.length) {
        report(execution, destination, RULE_ACCELERATION_STRUCTURE, 1,
               "it has %" PRIu64 " bytes, and what is copied into it needs %" PRIu64,
               destination->descriptor.length, source.header->size);
        return false;
    }
    memmove(destination->contents, source.header, source.header->size);
    return true;
}

static bool has_shape_of(struct ray_structure structure,
                         const pw_acceleration_structure_descriptor *descriptor) {
    const struct ray_header *header = structure.header;
    const pw_instances_descriptor *instances = descriptor->instances;
    if (instances) {
        return header->has_instances &&
               header->transform_type == instances->motion_transform_type &&
               header->transforms.count == instances->motion_transform_count &&
               (instances->count_buffer.buffer || header->instances.count == instances->count);
    }
    bool matches = !header->has_instances &&
                   header->geometries.count == descriptor->geometry_count &&
                   header->keyframe_count == descriptor->motion_keyframe_count;
    for (uint32_t i = 0; matches && i < descriptor->geometry_count; i++) {
        const struct ray_geometry *geometry = ray_geometry_at(structure, i);
        matches = geometry && geometry->type == descriptor->geometries[i].type &&
                  geometry->primitive_count == descriptor->geometries[i].primitive_count;
    }
    return matches;
}

static void refit(struct cpu_execution *execution, const struct backend_structure_command *command,
                  struct ray_structure source) {
    if (!(source.header->usage & PW_ACCELERATION_STRUCTURE_USAGE_REFIT)) {
        report(execution, command->source, RULE_ACCELERATION_STRUCTURE, 1,
               "it is refitted, and was built without the usage refit");
    }
    bool matches = has_shape_of(source, &command->descriptor);
    if (matches && command->destination != command->source &&
        !copy(execution, source, command->destination)) {
        return;
    }
    struct ray_filling filling = begin_filling(execution, command);
    if (matches && (command->refit_options & PW_REFIT_OPTION_PER_PRIMITIVE_DATA)) {
        ray_fill_primitive_data(&filling);
    }
    if (matches && (command->refit_options & PW_REFIT_OPTION_VERTEX_DATA)) {
        matches = !command->descriptor.instances ||
                  fill_instances(execution, command->destination, &filling) ==
                      filling.structure.header->instances.count;
        ray_fill_trees(&filling);
        report_defects(execution, command->destination, &filling);
    }
    if (!matches) {
        report(execution, command->source, RULE_ACCELERATION_STRUCTURE, 1,
               "a refit cannot change the kinds or the counts of what it was built with");
    }
}

static void write_size(const struct backend_range *to, uint64_t size) {
    uint32_t narrow = (uint32_t)MINIMUM(size, UINT32_MAX);
    memcpy(to->buffer->contents + to->offset, to->length == sizeof size ? (void *)&size : &narrow,
           to->length);
}

bool cpu_structure_command_execute(struct cpu_execution *execution,
                                   const struct backend_structure_command *command,
                                   pw_error *error) {
    FLUSH_DENORMALS();
    struct ray_structure source;
    switch (command->operation) {
    case BACKEND_STRUCTURE_BUILD:
        return build(execution, command) || error_out_of_memory(error);
    case BACKEND_STRUCTURE_REFIT:
        if (open_source(execution, command->source, "refitted", &source)) {
            refit(execution, command, source);
        }
        return true;
    case BACKEND_STRUCTURE_COPY:
        if (open_source(execution, command->source, "copied", &source)) {
            copy(execution, source, command->destination);
        }
        return true;
    default:
        write_size(command->ranges, open_source(execution, command->source, "measured", &source)
                                        ? source.header->size
                                        : 0);
        return true;
    }
}
