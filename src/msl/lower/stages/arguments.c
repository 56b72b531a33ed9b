// Connects the entry point's parameters and result to the shader's bindings, inputs and outputs.
#include "ir/interface/mesh.h"
#include "msl/interface/interface.h"
#include "msl/library_types.h"
#include "msl/lower/debug/debug.h"
#include "msl/lower/stages/stages.h"
#include <string.h>

static struct ir_value *device_value(struct msl_walker *walker, enum ir_builtin builtin,
                                     uint32_t component) {
    if (builtin == IR_BUILTIN_THREAD_INDEX_IN_THREADGROUP &&
        walker->shader->stage == IR_STAGE_TILE) {
        return msl_thread_index_in_tile(walker);
    }
    enum ir_type type = builtin == IR_BUILTIN_FRONT_FACING ? IR_BOOL : IR_I32;
    if (builtin == IR_BUILTIN_POSITION || builtin == IR_BUILTIN_POSITION_IN_PATCH ||
        builtin == IR_BUILTIN_POINT_COORD || builtin == IR_BUILTIN_BARYCENTRIC ||
        builtin == IR_BUILTIN_BARYCENTRIC_NO_PERSPECTIVE) {
        type = IR_F32;
    }
    return ir_slot(&walker->builder, IR_BUILTIN, type, builtin, component);
}

// The threads of a tile function come in whole quads.
static struct ir_value *lanes_along(struct msl_walker *walker, enum ir_builtin size,
                                    uint32_t axis) {
    if (walker->shader->stage != IR_STAGE_TILE || axis == 2) {
        return device_value(walker, size, axis);
    }
    struct ir_value *threads =
        device_value(walker, IR_BUILTIN_DISPATCH_THREADS_PER_THREADGROUP, axis);
    return msl_binary(walker, IR_ADD, threads,
                      msl_binary(walker, IR_AND, threads, msl_constant(walker, IR_I32, 1)));
}

static struct ir_value *derive_builtin(struct msl_walker *walker,
                                       const struct msl_attribute_rule *rule, uint32_t component) {
    struct ir_value *number = msl_constant(walker, IR_I32, rule->number);
    if (rule->derivation == MSL_DERIVE_CONSTANT) {
        return number;
    }
    if (rule->derivation == MSL_DERIVE_DRAW_VALUE) {
        return msl_read_draw_value(walker, rule->number);
    }
    if (rule->derivation == MSL_DERIVE_PLACE_IN_TILE) {
        return msl_pixel_position_in_tile(walker, component);
    }
    struct ir_value *value = device_value(walker, rule->source, component);
    if (rule->derivation == MSL_DERIVE_VIEW_OFFSET) {
        return msl_binary(walker, IR_ADD, value, msl_read_draw_value(walker, rule->number));
    }
    if (rule->derivation == MSL_DERIVE_GROUP_COUNT) {
        value = msl_binary(walker, IR_MULTIPLY, lanes_along(walker, rule->source, 0),
                           lanes_along(walker, rule->source, 1));
        value = msl_binary(walker, IR_MULTIPLY, value, lanes_along(walker, rule->source, 2));
        value = msl_binary(walker, IR_ADD, value, msl_constant(walker, IR_I32, rule->number - 1));
    }
    return rule->derivation == MSL_DERIVE_NOTHING
               ? value
               : msl_binary(walker, IR_DIVIDE_UNSIGNED, value, number);
}

// A vertex function cannot declare its lane, but its SIMD-group functions need it.
struct ir_value *msl_read_builtin(struct msl_walker *walker, const char *name) {
    bool is_kernel = ir_has_threadgroups(walker->shader);
    const struct msl_attribute_rule *rule = msl_find_attribute_rule(
        name, is_kernel ? MSL_PLACEMENT_KERNEL_INPUT : MSL_PLACEMENT_FRAGMENT_INPUT);
    if (!rule || rule->role != MSL_ROLE_BUILTIN || rule->types->most_components > 1) {
        msl_fail(walker, MSL_FAULT_INVALID, "'%s' has no [[%s]]", walker->shader->name, name);
    }
    return derive_builtin(walker, rule, 0);
}

// The address of a buffer is no value to choose at run time, so each element of an array of opaque
// resources is a binding of its own.
static void declare_opaque_bindings(struct msl_walker *walker, struct msl_port *port) {
    port->slot = walker->shader->bindings.count;
    for (uint32_t i = 0; i < MAXIMUM(port->array_length, 1U); i++) {
        struct ir_binding binding = {.name = msl_shader_name(walker, port->name),
                                     .kind = IR_BINDING_BUFFER,
                                     .index = port->index + i,
                                     .alignment = 16,
                                     .opaque_kind = (uint8_t)msl_resource_kind(port->element)};
        ARRAY_PUSH(&walker->shader->arena, &walker->shader->bindings, binding);
    }
}

static void declare_binding(struct msl_walker *walker, struct msl_port *port) {
    struct ir_binding binding = {
        .name = msl_shader_name(walker, port->name),
        .kind = (enum ir_binding_kind)port->rule->role,
        .index = port->index,
        .array_length = port->array_length,
        .alignment = 1,
    };
    if (binding.kind == IR_BINDING_TEXTURE) {
        binding.texture = msl_texture_type(port->element);
    } else if (binding.kind != IR_BINDING_SAMPLER) {
        const struct msl_type *pointee = port->element->element;
        binding.is_constant = pointee->qualifiers.space == MSL_SPACE_CONSTANT;
        binding.is_writable = !binding.is_constant && !pointee->qualifiers.is_const;
        if (pointee->kind != MSL_TYPE_VOID && msl_complete_type(port->checker, pointee)) {
            binding.minimum_size = msl_size_of(pointee);
            binding.alignment = msl_alignment_of(pointee);
        }
    }
    port->slot = walker->shader->bindings.count;
    ARRAY_PUSH(&walker->shader->arena, &walker->shader->bindings, binding);
}

static struct ir_stage_value stage_value_of(struct msl_walker *walker,
                                            const struct msl_port *port) {
    const struct msl_type *type = port->element;
    return (struct ir_stage_value){
        .name = msl_shader_name(walker, port->user_name ? port->user_name : port->name),
        .type_name = msl_type_name(&walker->shader->arena, type->unqualified),
        .semantic = port->rule->source,
        .index = port->index,
        .blend_source = port->blend_source,
        .type = msl_is_floating(msl_scalar_of(type)) ? IR_F32 : IR_I32,
        .is_signed = msl_is_signed(type),
        .declared_bits = (uint8_t)(8 * msl_size_of(msl_scalar_of(type))),
        .is_per_primitive = port->is_per_primitive,
        .component_count = MAXIMUM(port->array_length, msl_component_count(type)),
        .interpolation = port->interpolation,
        .location = port->is_per_control_point ? IR_AT_CONTROL_POINT : port->sampling,
    };
}

static void declare_vertex_value(struct msl_walker *walker, struct msl_port *port) {
    struct ir_stage_value value = stage_value_of(walker, port);
    port->slot = walker->shader->inputs.count;
    for (value.corner = 1; value.corner <= 3; value.corner++) {
        ARRAY_PUSH(&walker->shader->arena, &walker->shader->inputs, value);
    }
}

// Returns the size of the mesh's memory in bytes.
static uint64_t declare_mesh_outputs(struct msl_walker *walker) {
    struct ir_shader *shader = walker->shader;
    ARRAY_FOR_EACH(port, &walker->interface->outputs) {
        if (!port->is_absent) {
            port->slot = shader->outputs.count;
            ARRAY_PUSH(&shader->arena, &shader->outputs, stage_value_of(walker, port));
        }
    }
    return sizeof(uint32_t) * ir_mesh_row(shader, shader->outputs.count, 0);
}

static void declare_supplied(struct msl_walker *walker, struct msl_port *port) {
    struct ir_binding binding = {
        msl_shader_name(walker, port->name),
        IR_BINDING_THREADGROUP,
        IR_SUPPLIED_INDEX,
        .alignment = 16,
        .is_writable = true,
        .supply = port->rule->source,
    };
    if (binding.supply == IR_SUPPLY_MESH) {
        binding.minimum_size = declare_mesh_outputs(walker);
    } else if (binding.supply == IR_SUPPLY_MESH_GRID) {
        binding.minimum_size = sizeof(uint32_t[3]);
    } else if (port->type->element->kind != MSL_TYPE_VOID &&
               msl_complete_type(port->checker, port->type->element)) {
        binding.minimum_size = msl_size_of(port->type->element);
    }
    port->slot = walker->shader->bindings.count;
    ARRAY_PUSH(&walker->shader->arena, &walker->shader->bindings, binding);
}

static void declare_input(struct msl_walker *walker, struct msl_port *port) {
    struct ir_shader *shader = walker->shader;
    if (msl_resource_kind(port->element)) {
        declare_opaque_bindings(walker, port);
    } else if (msl_is_resource(port)) {
        declare_binding(walker, port);
    } else if (port->rule->role == MSL_ROLE_SUPPLIED) {
        declare_supplied(walker, port);
    } else if (port->is_vertex_value) {
        declare_vertex_value(walker, port);
    } else if (port->rule->role == MSL_ROLE_STAGE_VALUE) {
        port->slot = shader->inputs.count;
        ARRAY_PUSH(&shader->arena, &shader->inputs, stage_value_of(walker, port));
        shader->runs_per_sample |= port->user_name && port->sampling == IR_AT_SAMPLE;
    } else if (strcmp(port->rule->name, "sample_id") == 0) {
        shader->runs_per_sample = true;
    }
}

// Scalar number `i` of a port, which the shader declares as `type`.
static struct ir_value *read_port(struct msl_walker *walker, const struct msl_port *port,
                                  uint32_t i, enum ir_type type) {
    struct ir_builder *builder = &walker->builder;
    if (msl_resource_kind(port->element)) {
        return ir_compute(builder, IR_BINDING, type,
                          (union ir_immediate){.slot.index = port->slot + i}, NULL, 0);
    }
    if (msl_is_resource(port) || port->rule->role == MSL_ROLE_SUPPLIED) {
        struct ir_value *element = msl_constant(walker, IR_I32, i);
        return ir_compute(builder, IR_BINDING, type, (union ir_immediate){.slot.index = port->slot},
                          &element, port->array_length > 0);
    }
    if (port->is_interpolant) {
        return msl_constant(walker, type, port->slot);
    }
    struct ir_value *value = msl_constant(walker, type, 0);
    if (port->rule->role == MSL_ROLE_STAGE_VALUE) {
        // A vertex value has an input for each corner.
        uint32_t count = walker->shader->inputs.items[port->slot].component_count;
        value = ir_slot(builder, IR_INPUT, ir_is_float(type) ? IR_F32 : IR_I32,
                        port->slot + i / count, i % count);
    } else if (port->interpolation == IR_INTERPOLATE_LINEAR &&
               strcmp(port->rule->name, "barycentric_coord") == 0) {
        value = device_value(walker, IR_BUILTIN_BARYCENTRIC_NO_PERSPECTIVE, i);
    } else if (port->rule->role == MSL_ROLE_BUILTIN) {
        value = derive_builtin(walker, port->rule, i);
    }
    return msl_convert(walker, value, false, type, false);
}

// Returns false if the variable has no port. The ports that are absent read as zero.
static bool read_variable(struct msl_walker *walker, const struct msl_variable *variable,
                          struct msl_value value) {
    bool is_found = false;
    ARRAY_FOR_EACH(port, &walker->interface->inputs) {
        is_found |= port->variable == variable;
        if (port->variable != variable || port->is_absent || port->is_per_control_point) {
            continue;
        }
        struct ir_value **scalars = value.scalars + port->first_scalar;
        if (port->imageblock) {
            msl_read_imageblock(walker, port, scalars);
            continue;
        }
        uint64_t count = msl_scalar_count(port->type);
        for (uint32_t i = 0; i < count; i++) {
            scalars[i] = read_port(walker, port, i, scalars[i]->type);
        }
    }
    return is_found;
}

bool msl_read_bound_global(struct msl_walker *walker, const struct msl_variable *variable,
                           struct msl_value *value) {
    const struct msl_attribute *attribute = msl_find_pipeline_attribute(variable->attributes);
    if (!attribute || variable->storage != MSL_STORAGE_GLOBAL) {
        return false;
    }
    *value = msl_zero_value(walker, variable->type);
    if (!read_variable(walker, variable, *value)) {
        msl_fail(walker, MSL_FAULT_INVALID, "'%s' cannot use '%s', since its stage has no [[%s]]",
                 walker->shader->name, variable->name, attribute->name);
    }
    return true;
}

// Bindings are not traced: that would count as a use, and an argument that is used must be bound.
static bool has_binding(struct msl_value value) {
    for (uint32_t i = 0; i < value.count; i++) {
        if (ir_defined_by(value.scalars[i], IR_BINDING)) {
            return true;
        }
    }
    return false;
}

void msl_declare_inputs(struct msl_walker *walker) {
    // The buffers of an intersection function are its table's.
    bool has_table = walker->interface->entry->function->stage == MSL_STAGE_INTERSECTION;
    ARRAY_FOR_EACH(port, &walker->interface->inputs) {
        if (!port->is_absent && !(has_table && port->variable->storage != MSL_STORAGE_GLOBAL)) {
            declare_input(walker, port);
        }
    }
}

void msl_read_arguments(struct msl_walker *walker, struct msl_frame *frame) {
    msl_declare_inputs(walker);
    walker->frame = frame;
    msl_set_location(walker, frame->function->location);
    msl_trace_line(walker); // The first TRACE heads each thread's trace.
    for (uint32_t i = 0; i < frame->function->parameter_count; i++) {
        const struct msl_variable *parameter = frame->function->parameters[i];
        msl_set_location(walker, parameter->location);
        struct msl_value value = msl_zero_value(walker, parameter->type);
        read_variable(walker, parameter, value);
        frame->slots[parameter->slot] = msl_bind_value(walker, frame, parameter, value);
        if (!has_binding(value)) {
            msl_trace_variable(walker, parameter, frame->slots[parameter->slot]);
        }
    }
}

void msl_write_results(struct msl_walker *walker, struct msl_value result) {
    struct ir_shader *shader = walker->shader;
    ARRAY_FOR_EACH(port, &walker->interface->outputs) {
        if (port->is_absent || shader->stage == IR_STAGE_MESH) {
            continue;
        }
        if (port->imageblock) {
            msl_write_imageblock(walker, port, result.scalars + port->first_scalar);
            continue;
        }
        struct ir_stage_value output = stage_value_of(walker, port);
        uint32_t slot = shader->outputs.count;
        ARRAY_PUSH(&shader->arena, &shader->outputs, output);
        for (uint32_t i = 0; i < output.component_count; i++) {
            struct ir_value *value = msl_convert(walker, result.scalars[port->first_scalar + i],
                                                 output.is_signed, output.type, output.is_signed);
            ir_emit(&walker->builder, IR_OUTPUT, (union ir_immediate){.slot = {slot, (uint16_t)i}},
                    &value, 1, IR_VOID, 0);
        }
    }
}
