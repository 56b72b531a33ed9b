// Records builds, refits and copies of acceleration structures.
#include "api/commands/command_buffer.h"
#include "api/rays/descriptor.h"
#include "api/resources/resources.h"
#include "base/formats/indices.h"
#include "base/formats/vertex_format.h"
#include "base/memory.h"
#include <inttypes.h>
#include <string.h>

struct pw_acceleration_structure_encoder {
    struct api_encoder base;
};

// A command that is being put together.
struct draft {
    pw_command_buffer *commands;
    struct backend_structure_command command;
    ARRAY(struct backend_range) ranges;
};

pw_acceleration_structure_encoder *
pw_acceleration_structure_encoder_begin(pw_command_buffer *commands, const char *label) {
    return api_is_between_encoders(commands) &&
                   api_check_ray_tracing(commands->object.device, &commands->failure)
               ? api_begin_encoder(commands, sizeof(pw_acceleration_structure_encoder), label)
               : NULL;
}

void pw_acceleration_structure_encoder_end_encoding(pw_acceleration_structure_encoder *encoder) {
    api_end_encoder(encoder);
}

void pw_acceleration_structure_encoder_use_resource(pw_acceleration_structure_encoder *encoder,
                                                    void *resource) {
    api_encode_use(encoder, resource);
}

void pw_acceleration_structure_encoder_update_fence(pw_acceleration_structure_encoder *encoder,
                                                    pw_fence *fence) {
    api_encode_fence(encoder, fence, false);
}

void pw_acceleration_structure_encoder_wait_for_fence(pw_acceleration_structure_encoder *encoder,
                                                      pw_fence *fence) {
    api_encode_fence(encoder, fence, true);
}

// ---- What a command uses

static bool use_range(struct draft *draft, struct backend_range range, const char *what) {
    pw_command_buffer *commands = draft->commands;
    return api_use(commands, range.buffer, what) &&
           api_check_buffer_range(range.buffer, range.offset, range.length, what,
                                  &commands->failure) &&
           API_APPEND(commands, &draft->ranges, range);
}

static bool read_array(struct draft *draft, pw_buffer_location from, uint64_t count,
                       uint64_t stride, uint64_t element_size, const char *what) {
    uint64_t length = (count - 1) * stride + element_size;
    return count == 0 || element_size == 0 ||
           use_range(draft, (struct backend_range){from.buffer, from.offset, length}, what);
}

static bool read_if_given(struct draft *draft, pw_buffer_location from, uint64_t size,
                          const char *what) {
    return !from.buffer || read_array(draft, from, 1, 0, size, what);
}

static bool use_structure(struct draft *draft, pw_acceleration_structure *structure,
                          bool is_written, const char *what) {
    pw_error *failure = &draft->commands->failure;
    pw_buffer *buffer = (pw_buffer *)structure;
    return api_require(structure, what, failure) &&
           api_check_resource_kind(structure, PW_TYPE_KIND_PRIMITIVE_ACCELERATION_STRUCTURE,
                                   failure) &&
           use_range(draft,
                     (struct backend_range){buffer, 0, buffer->descriptor.length, is_written},
                     what);
}

// Indices may name any vertex that the buffer holds.
static uint64_t count_elements(const pw_geometry_descriptor *geometry, pw_buffer_location from) {
    if (geometry->type != PW_GEOMETRY_TYPE_TRIANGLE) {
        return geometry->type == PW_GEOMETRY_TYPE_CURVE ? geometry->control_point_count
                                                        : geometry->primitive_count;
    }
    if (!geometry->indices.buffer || !from.buffer) {
        return 3 * geometry->primitive_count;
    }
    uint64_t length = from.buffer->descriptor.length;
    uint64_t after_first = length - MINIMUM(length, MINIMUM(length, from.offset) +
                                                        api_geometry_element_size(geometry));
    return after_first / geometry->stride + 1;
}

static bool read_keyframe(struct draft *draft, const pw_geometry_descriptor *geometry,
                          uint32_t keyframe) {
    static const char *const names[] = {"the vertex buffer", "the buffer of bounding boxes",
                                        "the buffer of control points"};
    pw_buffer_location from = geometry->keyframes[keyframe];
    return read_array(draft, from, count_elements(geometry, from), geometry->stride,
                      api_geometry_element_size(geometry), names[geometry->type]) &&
           (geometry->type != PW_GEOMETRY_TYPE_CURVE ||
            read_array(draft, geometry->radius_keyframes[keyframe], geometry->control_point_count,
                       geometry->radius_stride, vertex_format_get(geometry->radius_format)->size,
                       "the buffer of radii"));
}

static bool read_geometry(struct draft *draft, const pw_geometry_descriptor *geometry) {
    uint64_t count = geometry->primitive_count;
    for (uint32_t i = 0; i < geometry->keyframe_count && count > 0; i++) {
        if (!read_keyframe(draft, geometry, i)) {
            return false;
        }
    }
    uint64_t index_size = index_type_size(geometry->index_type);
    uint64_t index_count = geometry->type == PW_GEOMETRY_TYPE_CURVE ? count
                           : geometry->indices.buffer               ? 3 * count
                                                                    : 0;
    return (geometry->type == PW_GEOMETRY_TYPE_BOUNDING_BOX ||
            read_array(draft, geometry->indices, index_count, index_size, index_size,
                       "the index buffer")) &&
           read_if_given(draft, geometry->transformation_matrix, sizeof(float[12]),
                         "the transformation matrix") &&
           (!geometry->primitive_data.buffer ||
            read_array(draft, geometry->primitive_data, count, geometry->primitive_data_stride,
                       geometry->primitive_data_element_size, "the primitive data"));
}

static bool read_instances(struct draft *draft, const pw_instances_descriptor *instances) {
    for (uint32_t i = 0; i < instances->structure_count; i++) {
        if (!use_structure(draft, instances->structures[i], false, "an instanced structure")) {
            return false;
        }
    }
    return read_array(draft, instances->descriptors, instances->count, instances->stride,
                      backend_instance_size(instances->type), "the buffer of instances") &&
           read_array(draft, instances->motion_transforms, instances->motion_transform_count,
                      instances->motion_transform_stride,
                      backend_transform_size(instances->motion_transform_type),
                      "the buffer of motion transforms") &&
           read_if_given(draft, instances->count_buffer, sizeof(uint32_t),
                         "the count of instances") &&
           read_if_given(draft, instances->motion_transform_count_buffer, sizeof(uint32_t),
                         "the count of motion transforms");
}

static bool read_descriptor(struct draft *draft,
                            const pw_acceleration_structure_descriptor *descriptor) {
    pw_command_buffer *commands = draft->commands;
    pw_acceleration_structure_descriptor *own = &draft->command.descriptor;
    if (!api_require(descriptor, "the descriptor", &commands->failure)) {
        return false;
    }
    *own = *descriptor;
    if (!api_resolve_structure_descriptor(&commands->arena, own, &commands->failure)) {
        return false;
    }
    for (uint32_t i = 0; i < own->geometry_count; i++) {
        if (!read_geometry(draft, &own->geometries[i])) {
            return false;
        }
    }
    return !own->instances || read_instances(draft, own->instances);
}

static bool check_scratch(struct draft *draft, pw_buffer *scratch, uint64_t offset, uint64_t size) {
    pw_command_buffer *commands = draft->commands;
    if (scratch && !api_use(commands, scratch, "the scratch buffer")) {
        return false;
    }
    uint64_t length = scratch ? scratch->descriptor.length : 0;
    uint64_t left = length - MINIMUM(offset, length);
    return left >= size ||
           api_relax(commands->object.device, &commands->failure, RULE_BUFFER_RANGE,
                     "the scratch buffer needs %" PRIu64 " bytes, and has %" PRIu64, size, left);
}

static bool check_size(const pw_buffer *structure, uint64_t size, pw_error *error) {
    return structure->descriptor.length >= size ||
           api_fail(error, RULE_STRUCTURE_SIZE,
                    "acceleration structure '%s' has %" PRIu64 " bytes, and needs %" PRIu64,
                    api_name(structure), structure->descriptor.length, size);
}

static void finish(struct draft *draft, bool succeeded) {
    pw_command_buffer *commands = draft->commands;
    size_t ranges_size = draft->ranges.count * sizeof *draft->ranges.items;
    struct backend_structure_command *command =
        succeeded ? api_keep_memory(commands, sizeof *command + ranges_size) : NULL;
    if (command) {
        *command = draft->command;
        command->ranges = memcpy(command + 1, draft->ranges.items, ranges_size);
        command->range_count = draft->ranges.count;
        api_record_command(
            commands, (struct backend_command){BACKEND_COMMAND_STRUCTURE, .structure = command});
    }
    memory_free(draft->ranges.items);
}

// ---- Commands

void pw_acceleration_structure_encoder_build(pw_acceleration_structure_encoder *encoder,
                                             pw_acceleration_structure *structure,
                                             const pw_acceleration_structure_descriptor *descriptor,
                                             pw_buffer *scratch, uint64_t scratch_offset) {
    HOST_CALL();
    if (!api_is_recording(encoder)) {
        return;
    }
    pw_command_buffer *commands = encoder->base.commands;
    struct draft draft = {commands, {BACKEND_STRUCTURE_BUILD, NULL, (pw_buffer *)structure}};
    bool succeeded = use_structure(&draft, structure, true, "the structure to build") &&
                     read_descriptor(&draft, descriptor);
    if (succeeded) {
        pw_acceleration_structure_sizes sizes =
            api_measure_structure(commands->object.device, &draft.command.descriptor);
        succeeded = check_size(draft.command.destination, sizes.acceleration_structure_size,
                               &commands->failure) &&
                    check_scratch(&draft, scratch, scratch_offset, sizes.build_scratch_buffer_size);
    }
    finish(&draft, succeeded);
}

void pw_acceleration_structure_encoder_refit(pw_acceleration_structure_encoder *encoder,
                                             pw_acceleration_structure *source,
                                             const pw_acceleration_structure_descriptor *descriptor,
                                             pw_acceleration_structure *destination,
                                             pw_buffer *scratch, uint64_t scratch_offset,
                                             uint32_t options) {
    HOST_CALL();
    if (!api_is_recording(encoder)) {
        return;
    }
    pw_command_buffer *commands = encoder->base.commands;
    destination = destination ? destination : source;
    struct draft draft = {commands,
                          {BACKEND_STRUCTURE_REFIT, (pw_buffer *)source, (pw_buffer *)destination,
                           .refit_options = options ? options : UINT32_MAX}};
    finish(&draft, use_structure(&draft, source, false, "the structure to refit") &&
                       use_structure(&draft, destination, true, "the destination of the refit") &&
                       read_descriptor(&draft, descriptor) &&
                       check_scratch(
                           &draft, scratch, scratch_offset,
                           api_measure_structure(commands->object.device, &draft.command.descriptor)
                               .refit_scratch_buffer_size));
}

static void copy(pw_acceleration_structure_encoder *encoder, pw_acceleration_structure *source,
                 pw_acceleration_structure *destination, bool compacts) {
    if (!api_is_recording(encoder)) {
        return;
    }
    struct draft draft = {encoder->base.commands,
                          {BACKEND_STRUCTURE_COPY, (pw_buffer *)source, (pw_buffer *)destination}};
    finish(&draft, use_structure(&draft, source, false, "the source of the copy") &&
                       use_structure(&draft, destination, true, "the destination of the copy") &&
                       (compacts || check_size(draft.command.destination,
                                               pw_acceleration_structure_size(source),
                                               &draft.commands->failure)));
}

void pw_acceleration_structure_encoder_copy(pw_acceleration_structure_encoder *encoder,
                                            pw_acceleration_structure *source,
                                            pw_acceleration_structure *destination) {
    copy(encoder, source, destination, false);
}

void pw_acceleration_structure_encoder_copy_and_compact(pw_acceleration_structure_encoder *encoder,
                                                        pw_acceleration_structure *source,
                                                        pw_acceleration_structure *destination) {
    copy(encoder, source, destination, true);
}

void pw_acceleration_structure_encoder_write_compacted_size(
    pw_acceleration_structure_encoder *encoder, pw_acceleration_structure *structure,
    pw_buffer *buffer, uint64_t offset, bool is_64_bit) {
    if (!api_is_recording(encoder)) {
        return;
    }
    struct draft draft = {encoder->base.commands,
                          {BACKEND_STRUCTURE_WRITE_SIZE, (pw_buffer *)structure}};
    struct backend_range size = {buffer, offset, is_64_bit ? 8 : 4, true};
    finish(&draft, use_range(&draft, size, "the buffer for the compacted size") &&
                       use_structure(&draft, structure, false, "the structure to measure"));
}
