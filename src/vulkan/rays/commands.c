// Builds, refits, copies and measures acceleration structures.
#include "vulkan/rays/structure.h"

#include <string.h>

static bool check_support(struct vulkan_recorder *recorder,
                          const pw_acceleration_structure_descriptor *descriptor) {
    const char *missing =
        vulkan_is_too_large(descriptor) ? "2^24 geometries or 2^23 instances" : NULL;
    if (descriptor->instances ? backend_instances_move(descriptor->instances)
                              : descriptor->motion_keyframe_count > 1) {
        missing = "motion";
    }
    if (descriptor->motion.start_border_mode == PW_MOTION_BORDER_MODE_VANISH ||
        descriptor->motion.end_border_mode == PW_MOTION_BORDER_MODE_VANISH) {
        missing = "motion";
    }
    for (uint32_t i = 0; i < descriptor->geometry_count; i++) {
        missing = descriptor->geometries[i].type == PW_GEOMETRY_TYPE_CURVE ? "curves" : missing;
    }
    return !missing ||
           vulkan_refuse(recorder->device, recorder->error, "ray tracing with %s", missing);
}

static bool reject(struct vulkan_recorder *recorder, const pw_buffer *structure,
                   const char *problem) {
    return vulkan_break_structure_rule(recorder, structure, RULE_ACCELERATION_STRUCTURE, problem);
}

// ---- Between the device and the host

// The copy can be read after the next flush.
static struct vulkan_buffer *download(struct vulkan_recorder *recorder, const pw_buffer *buffer,
                                      uint64_t size) {
    struct vulkan_buffer *copy = vulkan_take_temporary(recorder, size);
    if (copy) {
        vulkan_copy_bytes(recorder, vulkan_place_of(buffer, 0), (struct vulkan_place){copy->handle},
                          size);
    }
    return copy;
}

static bool upload_tables(struct vulkan_recorder *recorder, const struct vulkan_buffer *tables,
                          const pw_buffer *destination) {
    struct vulkan_structure *structure = vulkan_structure_of(destination);
    structure->is_complete = true;
    ((struct spirv_structure *)tables->contents)->top_level =
        structure->trees[VULKAN_TOP_TREE].address;
    vulkan_barrier(recorder);
    vulkan_copy_bytes(recorder, (struct vulkan_place){tables->handle},
                      vulkan_place_of(destination, 0), structure->tables_size);
    return true;
}

// Points a location at a stand-in for its buffer, whose contents are quick for the host to read.
// Only the buffers in `stand_ins` are read, and so known to exist.
static void redirect(const struct map *stand_ins, pw_buffer_location *location) {
    location->buffer = location->buffer ? map_get_pointer(stand_ins, location->buffer) : NULL;
}

static bool make_stand_ins(struct vulkan_recorder *recorder,
                           const struct backend_structure_command *command, struct map *stand_ins) {
    for (uint32_t i = 0; i < command->range_count; i++) {
        const pw_buffer *buffer = command->ranges[i].buffer;
        if (buffer->kind != PW_TYPE_KIND_POINTER || map_get_pointer(stand_ins, buffer)) {
            continue;
        }
        const struct vulkan_buffer *copy = download(recorder, buffer, buffer->descriptor.length);
        if (!copy) {
            return false;
        }
        pw_buffer *stand_in = ARENA_NEW(&recorder->arena, pw_buffer);
        stand_in->descriptor.length = buffer->descriptor.length;
        stand_in->contents = copy->contents;
        map_set_pointer(&recorder->arena, stand_ins, buffer, stand_in);
    }
    return true;
}

static bool read_inputs(struct vulkan_recorder *recorder,
                        const struct backend_structure_command *command,
                        pw_acceleration_structure_descriptor *descriptor) {
    struct map stand_ins = {0};
    *descriptor = command->descriptor;
    if (!check_support(recorder, descriptor) || !make_stand_ins(recorder, command, &stand_ins)) {
        return false;
    }
    pw_geometry_descriptor *geometries =
        ARENA_ARRAY(&recorder->arena, pw_geometry_descriptor, descriptor->geometry_count);
    for (uint32_t i = 0; i < descriptor->geometry_count; i++) {
        pw_geometry_descriptor *geometry = &geometries[i];
        *geometry = descriptor->geometries[i];
        geometry->elements = geometry->keyframes[0];
        geometry->keyframes = &geometry->elements;
        redirect(&stand_ins, &geometry->elements);
        redirect(&stand_ins, &geometry->indices);
        redirect(&stand_ins, &geometry->transformation_matrix);
        redirect(&stand_ins, &geometry->primitive_data);
    }
    descriptor->geometries = geometries;
    if (descriptor->instances) {
        pw_instances_descriptor *instances =
            arena_copy(&recorder->arena, descriptor->instances, sizeof *instances);
        redirect(&stand_ins, &instances->descriptors);
        redirect(&stand_ins, &instances->count_buffer);
        descriptor->instances = instances;
    }
    return vulkan_flush(recorder);
}

// ---- Commands

static bool place(struct vulkan_recorder *recorder, const pw_buffer *destination,
                  const struct vulkan_structure *plan) {
    return plan->size <= destination->descriptor.length
               ? vulkan_place_structure(recorder, destination, plan)
               : reject(recorder, destination, "it is too small for what is put into it");
}

// Returns the tables, which are still to be uploaded, or NULL.
static const struct vulkan_buffer *fill(struct vulkan_recorder *recorder,
                                        const pw_buffer *destination,
                                        const pw_acceleration_structure_descriptor *descriptor) {
    struct vulkan_structure plan;
    if (!vulkan_plan_structure(recorder->device, descriptor, &plan)) {
        error_out_of_memory(recorder->error);
        return NULL;
    }
    const struct vulkan_buffer *tables = vulkan_take_temporary(recorder, plan.tables_size);
    if (!tables || !place(recorder, destination, &plan)) {
        return NULL;
    }
    memset(tables->contents, 0, plan.tables_size);
    *(struct spirv_structure *)tables->contents = (struct spirv_structure){
        .signature = plan.has_instances ? SPIRV_HOLDS_INSTANCES : SPIRV_HOLDS_PRIMITIVES,
        .geometry_count = descriptor->geometry_count,
        .keyframe_count = 1,
        .start_time = descriptor->motion.start_time,
        .end_time = descriptor->motion.end_time,
    };
    vulkan_lay_out_tables(descriptor, tables->contents);
    vulkan_fill_primitive_data(descriptor, tables->contents);
    bool succeeded =
        descriptor->instances
            ? vulkan_fill_instances(recorder, destination, descriptor->instances, tables->contents)
            : vulkan_fill_primitives(recorder, destination, descriptor, tables->contents, false);
    return succeeded ? tables : NULL;
}

static bool build(struct vulkan_recorder *recorder,
                  const struct backend_structure_command *command) {
    pw_acceleration_structure_descriptor descriptor;
    const struct vulkan_buffer *tables = read_inputs(recorder, command, &descriptor)
                                             ? fill(recorder, command->destination, &descriptor)
                                             : NULL;
    return tables && upload_tables(recorder, tables, command->destination);
}

// Every copy is compacted if that saves room, since the destination may be only as large as the
// compacted form.
static bool copy_trees(struct vulkan_recorder *recorder, const pw_buffer *source,
                       const pw_buffer *destination) {
    const struct vulkan_structure *from = vulkan_structure_of(source);
    struct vulkan_structure plan = *from;
    if (source == destination) {
        return true;
    }
    if (!vulkan_plan_compaction(recorder, &plan) || !place(recorder, destination, &plan) ||
        !vulkan_watch_instanced(recorder, vulkan_structure_of(destination), from->instanced,
                                from->instanced_count)) {
        return false;
    }
    const struct vulkan_structure *to = vulkan_structure_of(destination);
    for (enum vulkan_tree_kind kind = 0; kind < VULKAN_TREE_COUNT; kind++) {
        bool is_top = kind == VULKAN_TOP_TREE;
        VkCopyAccelerationStructureInfoKHR info = {
            VK_STRUCTURE_TYPE_COPY_ACCELERATION_STRUCTURE_INFO_KHR, NULL, from->trees[kind].handle,
            to->trees[kind].handle,
            is_top || from->is_compact == to->is_compact
                ? VK_COPY_ACCELERATION_STRUCTURE_MODE_CLONE_KHR
                : VK_COPY_ACCELERATION_STRUCTURE_MODE_COMPACT_KHR};
        if (info.src && is_top == from->has_instances) {
            vkCmdCopyAccelerationStructureKHR(recorder->commands, &info);
        }
    }
    vulkan_barrier(recorder);
    return from->has_instances || vulkan_fill_top_tree(recorder, to);
}

static const struct vulkan_buffer *read_tables(struct vulkan_recorder *recorder,
                                               const pw_buffer *source) {
    const struct vulkan_buffer *tables =
        download(recorder, source, vulkan_structure_of(source)->tables_size);
    return tables && vulkan_flush(recorder) ? tables : NULL;
}

static bool copy(struct vulkan_recorder *recorder,
                 const struct backend_structure_command *command) {
    const struct vulkan_buffer *tables = read_tables(recorder, command->source);
    return tables && copy_trees(recorder, command->source, command->destination) &&
           upload_tables(recorder, tables, command->destination);
}

static bool lies_in(uint64_t offset, uint64_t length, uint64_t size) {
    return offset <= size && length <= size - offset;
}

// The tables may have been written over through a heap, so their offsets are checked too.
static bool has_shape_of(const struct vulkan_structure *structure,
                         const struct spirv_structure *header,
                         const pw_acceleration_structure_descriptor *descriptor) {
    const pw_instances_descriptor *instances = descriptor->instances;
    if (instances) {
        return structure->has_instances &&
               (instances->count_buffer.buffer || header->instance_count == instances->count);
    }
    const struct spirv_geometry *rows = (const struct spirv_geometry *)(header + 1);
    uint64_t size = structure->tables_size;
    bool matches = !structure->has_instances &&
                   header->geometry_count == descriptor->geometry_count &&
                   lies_in(sizeof *header, descriptor->geometry_count * sizeof *rows, size);
    for (uint32_t i = 0; matches && i < descriptor->geometry_count; i++) {
        const pw_geometry_descriptor *geometry = &descriptor->geometries[i];
        uint64_t count = geometry->primitive_count;
        matches =
            rows[i].type == geometry->type && rows[i].primitive_count == count &&
            lies_in(rows[i].data_offset, count * rows[i].data_size, size) &&
            lies_in(rows[i].boxes_offset,
                    geometry->type == PW_GEOMETRY_TYPE_BOUNDING_BOX ? count * sizeof(float[6]) : 0,
                    size);
    }
    return matches;
}

static const char changed_shape[] =
    "a refit cannot change the kinds or the counts of what it was built with";

// A structure of instances is rebuilt, not updated, since an instance may change to a structure
// that has other trees.
static bool refit_instances(struct vulkan_recorder *recorder,
                            const struct backend_structure_command *command,
                            pw_acceleration_structure_descriptor descriptor, uint32_t count) {
    descriptor.usage = vulkan_structure_of(command->source)->usage;
    const struct vulkan_buffer *tables = fill(recorder, command->destination, &descriptor);
    return tables &&
           (((const struct spirv_structure *)tables->contents)->instance_count == count ||
            reject(recorder, command->source, changed_shape)) &&
           upload_tables(recorder, tables, command->destination);
}

static bool refit(struct vulkan_recorder *recorder,
                  const struct backend_structure_command *command) {
    const struct vulkan_structure *source = vulkan_structure_of(command->source);
    if (!(source->usage & PW_ACCELERATION_STRUCTURE_USAGE_REFIT)) {
        return reject(recorder, command->source,
                      "it is refitted, and was built without the usage refit");
    }
    pw_acceleration_structure_descriptor descriptor;
    const struct vulkan_buffer *tables =
        read_inputs(recorder, command, &descriptor) ? read_tables(recorder, command->source) : NULL;
    if (!tables) {
        return false;
    }
    const struct spirv_structure *header = (const struct spirv_structure *)tables->contents;
    if (!has_shape_of(source, header, &descriptor)) {
        return reject(recorder, command->source, changed_shape);
    }
    bool moves = command->refit_options & PW_REFIT_OPTION_VERTEX_DATA;
    if (moves && descriptor.instances) {
        return refit_instances(recorder, command, descriptor, header->instance_count);
    }
    if (command->refit_options & PW_REFIT_OPTION_PER_PRIMITIVE_DATA) {
        vulkan_fill_primitive_data(&descriptor, tables->contents);
    }
    return copy_trees(recorder, command->source, command->destination) &&
           (!moves || vulkan_fill_primitives(recorder, command->destination, &descriptor,
                                             tables->contents, true)) &&
           upload_tables(recorder, tables, command->destination);
}

static bool write_size(struct vulkan_recorder *recorder,
                       const struct backend_structure_command *command) {
    const struct backend_range *to = command->ranges;
    struct vulkan_structure plan = *vulkan_structure_of(command->source);
    const struct vulkan_buffer *size = vulkan_take_temporary(recorder, sizeof plan.size);
    if (!size || !vulkan_plan_compaction(recorder, &plan)) {
        return false;
    }
    // The size is little-endian, so a 32-bit destination takes its first bytes.
    *(uint64_t *)size->contents =
        to->length == sizeof plan.size ? plan.size : MINIMUM(plan.size, UINT32_MAX);
    vulkan_copy_bytes(recorder, (struct vulkan_place){size->handle},
                      vulkan_place_of(to->buffer, to->offset), to->length);
    return true;
}

// After a failure, trees that were not built must not be searched or copied.
static void abandon(struct vulkan_recorder *recorder, const pw_buffer *structure) {
    pw_error *error = recorder->error;
    recorder->error = NULL;
    vulkan_barrier(recorder);
    vkCmdFillBuffer(recorder->commands, vulkan_place_of(structure, 0).buffer, 0, VK_WHOLE_SIZE, 0);
    if (vulkan_flush(recorder)) {
        vulkan_forget_structure(recorder->device, structure->native);
    }
    recorder->error = error;
}

bool vulkan_run_structure_command(struct vulkan_recorder *recorder,
                                  const struct backend_structure_command *command) {
    static bool (*const operations[])(struct vulkan_recorder *,
                                      const struct backend_structure_command *) = {
        [BACKEND_STRUCTURE_BUILD] = build,
        [BACKEND_STRUCTURE_REFIT] = refit,
        [BACKEND_STRUCTURE_COPY] = copy,
        [BACKEND_STRUCTURE_WRITE_SIZE] = write_size,
    };
    if (command->source && !vulkan_built_structure(command->source)) {
        return reject(recorder, command->source, "it has not been built");
    }
    size_t kept_count = recorder->scratch_buffers.count;
    if (!operations[command->operation](recorder, command)) {
        const struct vulkan_structure *left =
            command->destination ? vulkan_structure_of(command->destination) : NULL;
        if (left && !left->is_complete && !recorder->device->is_lost && !recorder->was_stopped) {
            abandon(recorder, command->destination);
        }
        return false;
    }
    vulkan_mark_stale_structures(recorder);
    if (!vulkan_flush(recorder)) {
        return false;
    }
    // Temporaries are as large as the buffers that were read, so they are released now and not at
    // the end.
    while (recorder->scratch_buffers.count > kept_count) {
        vulkan_buffer_release(recorder->device,
                              recorder->scratch_buffers.items[--recorder->scratch_buffers.count]);
    }
    return true;
}
