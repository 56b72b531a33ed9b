// Reflects entry points and function constants.
#include "base/resource_kind.h"
#include "msl/interface/imageblocks.h"
#include "msl/interface/reflect.h"
#include <stdlib.h>
#include <string.h>

static int compare_constants(const void *left, const void *right) {
    const pw_function_constant *a = *(const pw_function_constant *const *)left;
    const pw_function_constant *b = *(const pw_function_constant *const *)right;
    return a->index != b->index ? (int)a->index - (int)b->index : strcmp(a->name, b->name);
}

// Files that share a header declare the same constant, which is listed once.
static void add_constant(struct msl_reflector *reflector, struct map *listed,
                         struct msl_checker *checker, const struct msl_variable *variable) {
    pw_function_constant constant = {variable->name, msl_function_constant_index(variable),
                                     msl_public_type(reflector, checker, variable->type)};
    const char *key = arena_format(reflector->arena, "%u %s %s", constant.index, constant.name,
                                   constant.type->name);
    struct map_entry *entry = map_insert(reflector->arena, listed, key, strlen(key));
    if (!entry->value) {
        entry->value = arena_copy(reflector->arena, &constant, sizeof constant);
        ARRAY_PUSH(reflector->arena, &reflector->constants, entry->value);
    }
}

void msl_reflect_constants(struct msl_reflector *reflector, struct msl_program *program) {
    struct map listed = {0};
    ARRAY_FOR_EACH(unit, &program->units) {
        struct map by_index = {0};
        for (uint32_t i = 0; i < (*unit)->globals.count; i++) {
            struct msl_variable *variable = (*unit)->globals.items[i];
            if (variable->storage != MSL_STORAGE_FUNCTION_CONSTANT) {
                continue;
            }
            uint32_t index = msl_function_constant_index(variable);
            struct map_entry *entry = map_insert(reflector->arena, &by_index, &index, sizeof index);
            const struct msl_variable *earlier = entry->value;
            if (index > UINT16_MAX) {
                diagnostics_error(program->diagnostics, variable->location,
                                  "the index of a function constant is from 0 to %d", UINT16_MAX);
            } else if (earlier) {
                diagnostics_error(program->diagnostics, variable->location,
                                  "'%s' and '%s' both have [[function_constant(%u)]]",
                                  earlier->name, variable->name, index);
            }
            entry->value = variable;
            add_constant(reflector, &listed, (*unit)->checker, variable);
        }
    }
    if (reflector->constants.count > 0) {
        qsort(reflector->constants.items, reflector->constants.count,
              sizeof *reflector->constants.items, compare_constants);
    }
}

static const pw_binding *reflect_binding(struct msl_reflector *reflector,
                                         const struct msl_port *port) {
    const pw_type *type = msl_public_type(reflector, port->checker, port->element);
    pw_binding binding = {
        .name = port->name,
        .binding_type = port->rule->role == MSL_ROLE_THREADGROUP
                            ? PW_BINDING_TYPE_THREADGROUP_MEMORY
                            : resource_kind_get(type->kind)->binding_type,
        .index = port->has_index ? port->index : PW_INDEX_FROM_FUNCTION_CONSTANT,
        .array_length = MAXIMUM(port->array_length, 1),
        .type = type->kind == PW_TYPE_KIND_POINTER ? type->element : type,
        .access = type->access,
        .is_reference = port->element->kind == MSL_TYPE_REFERENCE,
        .is_optional = port->is_optional || port->variable->storage == MSL_STORAGE_GLOBAL,
        .is_constant = type->kind == PW_TYPE_KIND_POINTER &&
                       port->element->element->qualifiers.space == MSL_SPACE_CONSTANT,
    };
    return arena_copy(reflector->arena, &binding, sizeof binding);
}

static const pw_binding *reflect_imageblock(struct msl_reflector *reflector,
                                            const struct msl_port *port) {
    bool is_for_kernel = port->rule->placements == MSL_PLACEMENT_KERNEL_INPUT;
    pw_binding binding = {
        .name = port->name,
        .binding_type =
            is_for_kernel ? PW_BINDING_TYPE_IMAGEBLOCK : PW_BINDING_TYPE_IMAGEBLOCK_DATA,
        .array_length = 1,
        .type = msl_public_type(reflector, port->checker, port->imageblock->master),
        .access = PW_BINDING_ACCESS_READ_ONLY,
        .is_optional = port->is_optional,
    };
    return arena_copy(reflector->arena, &binding, sizeof binding);
}

static const pw_binding *reflect_payload(struct msl_reflector *reflector,
                                         const struct msl_port *port) {
    const struct msl_type *pointee = port->type->element;
    pw_binding binding = {
        .name = port->name,
        .binding_type = PW_BINDING_TYPE_OBJECT_PAYLOAD,
        .array_length = 1,
        .type = msl_public_type(reflector, port->checker, pointee),
        .access = pointee->qualifiers.is_const ? PW_BINDING_ACCESS_READ_ONLY
                                               : PW_BINDING_ACCESS_READ_WRITE,
        .is_reference = port->type->kind == MSL_TYPE_REFERENCE,
        .is_optional = port->is_optional,
    };
    return arena_copy(reflector->arena, &binding, sizeof binding);
}

static const pw_stage_variable *reflect_variable(struct msl_reflector *reflector,
                                                 const struct msl_port *port) {
    pw_stage_variable variable = {
        .name = port->name,
        .type = msl_public_type(reflector, port->checker,
                                port->is_interpolant || port->is_vertex_value ? port->element
                                                                              : port->type),
        .attribute = port->rule->name,
        .index = port->has_computed_index ? PW_INDEX_FROM_FUNCTION_CONSTANT : port->index,
        .user_name = port->user_name ? arena_format(reflector->arena, "%s", port->user_name) : NULL,
        .is_optional = port->is_optional,
        .is_per_control_point = port->is_per_control_point,
        .is_per_primitive = port->is_per_primitive,
    };
    return arena_copy(reflector->arena, &variable, sizeof variable);
}

static const pw_stage_variable *reflect_value(struct msl_reflector *reflector,
                                              const struct msl_program_entry *entry,
                                              const struct msl_type *type,
                                              pw_stage_variable variable) {
    variable.type = msl_public_type(reflector, entry->checker, type);
    return arena_copy(reflector->arena, &variable, sizeof variable);
}

typedef ARRAY(const pw_stage_variable *) variable_list;

static void reflect_signature(struct msl_reflector *reflector,
                              const struct msl_program_entry *entry, variable_list *inputs,
                              variable_list *outputs) {
    const struct msl_function *function = entry->function;
    for (uint32_t i = 0; i < function->parameter_count; i++) {
        const struct msl_variable *parameter = function->parameters[i];
        pw_stage_variable variable = {
            .name = parameter->name,
            .attribute = msl_is_core_image_sample(function, i) ? "sample" : "parameter",
            .index = i};
        ARRAY_PUSH(reflector->arena, inputs,
                   reflect_value(reflector, entry, parameter->type, variable));
    }
    if (function->result && function->result->kind != MSL_TYPE_VOID) {
        pw_stage_variable variable = {.name = "", .attribute = "result"};
        ARRAY_PUSH(reflector->arena, outputs,
                   reflect_value(reflector, entry, function->result, variable));
    }
}

const pw_function_reflection *msl_reflect_interface(struct msl_reflector *reflector,
                                                    const struct msl_interface *interface) {
    struct arena *arena = reflector->arena;
    ARRAY(const pw_binding *) bindings = {0};
    variable_list inputs = {0};
    variable_list outputs = {0};
    if (msl_is_visible(interface->entry->function)) {
        reflect_signature(reflector, interface->entry, &inputs, &outputs);
    }
    ARRAY_FOR_EACH(port, &interface->inputs) {
        if (msl_is_resource(port)) {
            ARRAY_PUSH(arena, &bindings, reflect_binding(reflector, port));
        } else if (port->imageblock) {
            ARRAY_PUSH(arena, &bindings, reflect_imageblock(reflector, port));
        } else if (port->rule->role != MSL_ROLE_SUPPLIED) {
            ARRAY_PUSH(arena, &inputs, reflect_variable(reflector, port));
        } else if (port->rule->source == IR_SUPPLY_PAYLOAD) {
            ARRAY_PUSH(arena, &bindings, reflect_payload(reflector, port));
        }
    }
    ARRAY_FOR_EACH(port, &interface->outputs) {
        ARRAY_PUSH(arena, &outputs, reflect_variable(reflector, port));
    }
    const struct msl_program_entry *entry = interface->entry;
    struct source_position position =
        source_resolve(interface->program->diagnostics->sources, entry->location);
    pw_function_reflection reflection = {
        .name = entry->name,
        .function_type = msl_stages[entry->function->stage].function_type,
        .file = position.file ? position.file->path : "",
        .line = position.line,
        .bindings = bindings.items,
        .binding_count = bindings.count,
        .inputs = inputs.items,
        .input_count = inputs.count,
        .outputs = outputs.items,
        .output_count = outputs.count,
        .constants = reflector->constants.items,
        .constant_count = reflector->constants.count,
        .max_total_threads_per_threadgroup = interface->maximum_threads,
        .required_threads_per_threadgroup = interface->required_threads,
        .patch_type = interface->patch.type,
        .patch_control_point_count = interface->patch.control_point_count,
    };
    return arena_copy(arena, &reflection, sizeof reflection);
}
