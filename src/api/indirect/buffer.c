// Makes an indirect command buffer, and encodes into it on the host.
#include "api/indirect/indirect.h"

#include <string.h>

enum {
    DISPATCH_TYPES = INDIRECT_DISPATCH_THREADGROUPS | INDIRECT_DISPATCH_THREADS,
    MESH_TYPES = INDIRECT_DRAW_MESH_THREADGROUPS | INDIRECT_DRAW_MESH_THREADS,
    DRAW_TYPES = INDIRECT_DRAW | INDIRECT_DRAW_INDEXED | INDIRECT_DRAW_PATCHES |
                 INDIRECT_DRAW_INDEXED_PATCHES | MESH_TYPES,
};

_Static_assert((int)INDIRECT_SLOT_COUNT == (int)PW_MAX_BUFFERS, "a slot for each index");

static bool check_descriptor(const pw_indirect_command_buffer_descriptor *descriptor,
                             pw_error *error) {
    uint32_t types = descriptor->command_types;
    if (types == 0 || ((types & ~DRAW_TYPES) && (types & ~DISPATCH_TYPES))) {
        return api_fail(error, RULE_INDIRECT_COMMAND,
                        "the command types are %#x, and must be some draws or some dispatches",
                        types);
    }
    return descriptor->max_command_count > 0 ||
           api_fail(error, RULE_INDIRECT_COMMAND, "the buffer has room for no command");
}

pw_indirect_command_buffer *pw_indirect_command_buffer_create(
    pw_device *device, const pw_indirect_command_buffer_descriptor *descriptor, pw_error *error) {
    if (!api_require(descriptor, "the descriptor", error) || !check_descriptor(descriptor, error)) {
        return NULL;
    }
    struct indirect_header header = {
        .count = descriptor->max_command_count,
        .table_count = descriptor->command_types & MESH_TYPES ? INDIRECT_TABLE_COUNT : 2,
        .holds_dispatches = (descriptor->command_types & DISPATCH_TYPES) != 0,
    };
    header.stride = sizeof(struct indirect_command) +
                    (size_t)header.table_count * INDIRECT_SLOT_COUNT * sizeof(uint64_t);
    // The host reads the commands, so their storage is always shared.
    pw_buffer_descriptor storage = {descriptor->label,
                                    sizeof header + (uint64_t)header.count * header.stride};
    pw_indirect_command_buffer *commands = api_create_opaque_resource(
        sizeof *commands, PW_TYPE_KIND_INDIRECT_COMMAND_BUFFER, device, &storage, NULL, error);
    if (commands) {
        commands->descriptor = *descriptor;
        commands->descriptor.label = pw_label(commands);
        commands->header = header;
        memcpy(commands->resource.buffer.common.contents, &header, sizeof header);
    }
    return commands;
}

uint32_t pw_indirect_command_buffer_size(const pw_indirect_command_buffer *commands) {
    return commands->header.count;
}

bool api_check_command_range(const pw_indirect_command_buffer *commands, uint32_t first,
                             uint32_t count, pw_error *error) {
    return api_require(commands, "the indirect command buffer", error) &&
           ((uint64_t)first + count <= commands->header.count ||
            api_fail(error, RULE_INDIRECT_COMMAND,
                     "%u commands from number %u are named, and '%s' has %u", count, first,
                     api_name(commands), commands->header.count));
}

bool api_check_command_type(const pw_indirect_command_buffer *commands, uint32_t type,
                            pw_error *error) {
    const char *name = pw_enum_name(PW_ENUM_INDIRECT_COMMAND_TYPE, type);
    return (name && (commands->descriptor.command_types & type)) ||
           api_fail(error, RULE_INDIRECT_COMMAND, "'%s' was not made for the command type %s",
                    api_name(commands), name ? name : "that it holds");
}

bool pw_indirect_command_buffer_reset(pw_indirect_command_buffer *commands, uint32_t first,
                                      uint32_t count, pw_error *error) {
    if (!api_check_command_range(commands, first, count, error)) {
        return false;
    }
    for (uint32_t i = 0; i < count; i++) {
        *api_command_at(commands, first + i) = (struct indirect_command){0};
    }
    return true;
}

// NULL after a failure.
static struct indirect_command *find(pw_indirect_command_buffer *commands, uint32_t number,
                                     pw_error *error) {
    return api_check_command_range(commands, number, 1, error) ? api_command_at(commands, number)
                                                               : NULL;
}

bool pw_indirect_command_set_pipeline(pw_indirect_command_buffer *commands, uint32_t number,
                                      void *pipeline, pw_error *error) {
    struct indirect_command *command = find(commands, number, error);
    if (!command || !api_check_device(pw_get_device(commands), pipeline, "the pipeline", error)) {
        return false;
    }
    if (commands->descriptor.inherits_pipeline) {
        return api_fail(error, RULE_INDIRECT_COMMAND,
                        "a command sets its pipeline, and '%s' inherits that", api_name(commands));
    }
    pw_type_kind kind = commands->header.holds_dispatches ? PW_TYPE_KIND_COMPUTE_PIPELINE
                                                          : PW_TYPE_KIND_RENDER_PIPELINE;
    if (!api_check_resource_kind(pipeline, kind, error)) {
        return false;
    }
    command->pipeline = pw_resource_gpu_id(pipeline);
    return true;
}

static bool fill(pw_indirect_command_buffer *commands, uint32_t number, uint32_t table,
                 uint32_t index, uint64_t value, pw_error *error) {
    if (table >= commands->header.table_count || index >= INDIRECT_SLOT_COUNT) {
        return api_fail(error, RULE_INDIRECT_COMMAND,
                        "the commands of '%s' have no such argument %u", api_name(commands), index);
    }
    struct indirect_command *command = api_command_at(commands, number);
    api_command_table(command, table)[index] = value;
    command->filled[table] |= 1U << index;
    return true;
}

// INDIRECT_TABLE_COUNT if the commands have no such stage.
static uint32_t table_of(const pw_indirect_command_buffer *commands, pw_function_type stage) {
    static const struct {
        pw_function_type stage;
        uint32_t table;
    } tables[] = {
        {PW_FUNCTION_TYPE_KERNEL, INDIRECT_KERNEL_BUFFERS},
        {PW_FUNCTION_TYPE_VERTEX, INDIRECT_VERTEX_BUFFERS},
        {PW_FUNCTION_TYPE_FRAGMENT, INDIRECT_FRAGMENT_BUFFERS},
        {PW_FUNCTION_TYPE_OBJECT, INDIRECT_OBJECT_BUFFERS},
        {PW_FUNCTION_TYPE_MESH, INDIRECT_MESH_BUFFERS},
    };
    bool suits = (stage == PW_FUNCTION_TYPE_KERNEL) == commands->header.holds_dispatches;
    for (size_t i = 0; i < COUNT_OF(tables) && suits; i++) {
        if (tables[i].stage == stage) {
            return tables[i].table;
        }
    }
    return INDIRECT_TABLE_COUNT;
}

// The address is 0 for no buffer.
static bool find_address(const pw_indirect_command_buffer *commands, const pw_buffer *buffer,
                         uint64_t offset, uint64_t *address, pw_error *error) {
    if (buffer && !(api_check_device(pw_get_device(commands), buffer, "the buffer", error) &&
                    api_check_buffer_range(buffer, offset, 0, "the binding", error))) {
        return false;
    }
    *address = buffer ? pw_buffer_gpu_address(buffer) + offset : 0;
    return true;
}

bool pw_indirect_command_set_buffer(pw_indirect_command_buffer *commands, uint32_t number,
                                    pw_function_type stage, pw_buffer *buffer, uint64_t offset,
                                    uint32_t index, pw_error *error) {
    uint64_t address = 0;
    return find(commands, number, error) &&
           find_address(commands, buffer, offset, &address, error) &&
           fill(commands, number, table_of(commands, stage), index, address, error);
}

bool pw_indirect_command_set_threadgroup_memory_length(pw_indirect_command_buffer *commands,
                                                       uint32_t number, uint32_t length,
                                                       uint32_t index, pw_error *error) {
    return find(commands, number, error) &&
           fill(commands, number,
                commands->header.holds_dispatches ? INDIRECT_KERNEL_LENGTHS
                                                  : INDIRECT_OBJECT_LENGTHS,
                index, length, error);
}

bool pw_indirect_command_set_imageblock_size(pw_indirect_command_buffer *commands, uint32_t number,
                                             uint32_t width, uint32_t height, pw_error *error) {
    struct indirect_command *command = find(commands, number, error);
    if (command) {
        command->imageblock_size[0] = width;
        command->imageblock_size[1] = height;
    }
    return command != NULL;
}

bool pw_indirect_command_set_barrier(pw_indirect_command_buffer *commands, uint32_t number,
                                     bool has_barrier, pw_error *error) {
    struct indirect_command *command = find(commands, number, error);
    if (command) {
        command->has_barrier = has_barrier;
    }
    return command != NULL;
}

static struct indirect_command *find_for_type(pw_indirect_command_buffer *commands, uint32_t number,
                                              uint32_t type, pw_error *error) {
    struct indirect_command *command = find(commands, number, error);
    return command && api_check_command_type(commands, type, error) ? command : NULL;
}

static bool check_direct(const pw_buffer *indirect_buffer, pw_error *error) {
    return !indirect_buffer ||
           api_fail(error, RULE_INDIRECT_COMMAND, "a command's draw has an indirect buffer");
}

bool pw_indirect_command_draw(pw_indirect_command_buffer *commands, uint32_t number,
                              const pw_draw *draw, pw_error *error) {
    if (!api_require(draw, "the draw", error) || !check_direct(draw->indirect_buffer, error)) {
        return false;
    }
    bool is_indexed = draw->index_buffer || draw->index_count > 0;
    uint32_t type = is_indexed ? INDIRECT_DRAW_INDEXED : INDIRECT_DRAW;
    struct indirect_command *command = find_for_type(commands, number, type, error);
    if (!command || !find_address(commands, draw->index_buffer, draw->index_buffer_offset,
                                  &command->indices, error)) {
        return false;
    }
    command->type = type;
    command->primitive_type = draw->primitive_type;
    command->index_type = draw->index_type;
    command->first = draw->vertex_start;
    command->count = is_indexed ? draw->index_count : draw->vertex_count;
    command->base_vertex = (uint32_t)draw->base_vertex;
    command->instance_count =
        draw->has_instance_count ? draw->instance_count : MAXIMUM(draw->instance_count, 1U);
    command->base_instance = draw->base_instance;
    return true;
}

bool pw_indirect_command_draw_patches(pw_indirect_command_buffer *commands, uint32_t number,
                                      const pw_patch_draw *draw, pw_buffer *factors,
                                      uint64_t factor_offset, uint32_t factor_instance_stride,
                                      pw_error *error) {
    if (!api_require(draw, "the draw", error) || !check_direct(draw->indirect_buffer, error)) {
        return false;
    }
    uint32_t type =
        draw->control_point_index_buffer ? INDIRECT_DRAW_INDEXED_PATCHES : INDIRECT_DRAW_PATCHES;
    struct indirect_command *command = find_for_type(commands, number, type, error);
    if (!command ||
        !find_address(commands, draw->control_point_index_buffer,
                      draw->control_point_index_buffer_offset, &command->indices, error) ||
        !find_address(commands, draw->patch_index_buffer, draw->patch_index_buffer_offset,
                      &command->patch_indices, error) ||
        !find_address(commands, factors, factor_offset, &command->factors, error)) {
        return false;
    }
    command->type = type;
    command->control_point_count = draw->control_point_count;
    command->first = draw->patch_start;
    command->count = draw->patch_count;
    command->instance_count =
        draw->has_instance_count ? draw->instance_count : MAXIMUM(draw->instance_count, 1U);
    command->base_instance = draw->base_instance;
    command->factor_stride = factor_instance_stride;
    return true;
}

static void store_size(uint32_t stored[3], pw_size size) {
    size = api_resolve_size(size);
    stored[0] = size.width;
    stored[1] = size.height;
    stored[2] = size.depth;
}

static bool set_grid(pw_indirect_command_buffer *commands, uint32_t number, uint32_t type,
                     const pw_size sizes[3], pw_error *error) {
    struct indirect_command *command = find_for_type(commands, number, type, error);
    if (command) {
        command->type = type;
        store_size(command->grid, sizes[0]);
        store_size(command->group_size, sizes[1]);
        store_size(command->mesh_group_size, sizes[2]);
    }
    return command != NULL;
}

bool pw_indirect_command_draw_meshes(pw_indirect_command_buffer *commands, uint32_t number,
                                     const pw_mesh_draw *draw, pw_error *error) {
    return api_require(draw, "the draw", error) && check_direct(draw->indirect_buffer, error) &&
           set_grid(commands, number,
                    draw->counts_threads ? INDIRECT_DRAW_MESH_THREADS
                                         : INDIRECT_DRAW_MESH_THREADGROUPS,
                    (pw_size[3]){draw->grid, draw->threads_per_object_threadgroup,
                                 draw->threads_per_mesh_threadgroup},
                    error);
}

bool pw_indirect_command_dispatch_threadgroups(pw_indirect_command_buffer *commands,
                                               uint32_t number, pw_size threadgroups,
                                               pw_size threads_per_threadgroup, pw_error *error) {
    return set_grid(commands, number, INDIRECT_DISPATCH_THREADGROUPS,
                    (pw_size[3]){threadgroups, threads_per_threadgroup}, error);
}

bool pw_indirect_command_dispatch_threads(pw_indirect_command_buffer *commands, uint32_t number,
                                          pw_size threads, pw_size threads_per_threadgroup,
                                          pw_error *error) {
    return set_grid(commands, number, INDIRECT_DISPATCH_THREADS,
                    (pw_size[3]){threads, threads_per_threadgroup}, error);
}
