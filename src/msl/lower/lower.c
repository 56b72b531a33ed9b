#include "msl/lower/lower.h"

#include "msl/lower/calls/calls.h"
#include "msl/lower/stages/stages.h"

static void copy_properties(const struct msl_interface *interface, struct ir_shader *shader) {
    shader->has_early_fragment_tests = interface->has_early_fragment_tests;
    shader->has_post_depth_coverage = interface->has_post_depth_coverage;
    shader->has_invariant_position = interface->has_invariant_position;
    shader->has_raster_order_groups = interface->has_raster_order_groups;
    shader->depth_promise = interface->depth_promise;
    shader->maximum_threads = interface->maximum_threads;
    shader->patch = interface->patch;
    shader->mesh = interface->mesh.shape;
}

static void lower_entry_point(struct msl_walker *walker) {
    const struct msl_program_entry *entry = walker->interface->entry;
    struct msl_frame *outermost = walker->frame;
    struct msl_frame *frame = msl_new_frame(walker, entry->checker, entry->function);
    frame->returns_from_kernel = ir_has_threadgroups(walker->shader);
    msl_read_arguments(walker, frame);
    struct msl_value result = msl_run_frame(walker, frame);
    walker->frame = frame;
    msl_set_location(walker, entry->function->location);
    msl_write_results(walker, result);
    ir_return(&walker->builder);
    walker->frame = outermost;
}

struct ir_value *msl_declare_argument_buffer(struct msl_walker *walker) {
    struct ir_shader *shader = walker->shader;
    ARRAY_PUSH(&shader->arena, &shader->bindings,
               {"arguments", IR_BINDING_BUFFER, .alignment = 8, .is_writable = true});
    return ir_slot(&walker->builder, IR_BINDING, IR_DEVICE_POINTER, shader->bindings.count - 1, 0);
}

// The function takes its arguments from a buffer and leaves its result there, so none is folded.
static void lower_caller_of_visible(struct msl_walker *walker) {
    const struct msl_program_entry *entry = walker->interface->entry;
    struct ir_builder *builder = &walker->builder;
    msl_declare_inputs(walker);
    struct ir_value *buffer = msl_declare_argument_buffer(walker);
    struct msl_frame *frame = msl_new_frame(walker, entry->checker, entry->function);
    struct ir_access access = {.alignment = sizeof(uint64_t)};
    for (uint32_t i = 0; i < entry->function->parameter_count; i++) {
        const struct msl_variable *parameter = entry->function->parameters[i];
        struct msl_value value = msl_zero_value(walker, parameter->type);
        for (struct ir_value **scalar = value.scalars; scalar < value.scalars + value.count;
             scalar++) {
            enum ir_type type = (*scalar)->type;
            if (type != IR_THREAD_POINTER && type != IR_THREADGROUP_POINTER) {
                ir_load(builder, buffer, access, type, 1, scalar);
                buffer = ir_offset(builder, buffer, access.alignment);
            }
        }
        frame->slots[parameter->slot] = msl_bind_value(walker, frame, parameter, value);
    }
    struct msl_value result = msl_run_frame(walker, frame);
    for (uint32_t i = 0; i < result.count; i++) {
        ir_store(builder, ir_offset(builder, buffer, (int64_t)i * access.alignment), access,
                 &result.scalars[i], 1);
    }
    ir_return(builder);
}

static void lower_linked(struct msl_walker *walker) {
    const struct msl_program_entry *entry = walker->interface->entry;
    msl_declare_inputs(walker);
    msl_export_function(walker, (struct msl_definition){entry->checker, entry->function},
                        walker->environment->name);
}

static bool try_lowering(struct msl_walker *walker, void (*lower)(struct msl_walker *walker)) {
    if (setjmp(walker->on_fault)) {
        return false;
    }
    msl_set_location(walker, walker->interface->entry->function->location);
    lower(walker);
    msl_lower_callees(walker);
    if (ir_has_functions(walker->shader->code)) {
        ir_renumber(walker->shader->code);
    }
    return walker->undefined.count == 0;
}

static bool walk(struct msl_interface *interface, struct ir_shader *shader,
                 msl_missing_constants *missing, void (*lower)(struct msl_walker *walker)) {
    struct msl_frame outermost = {.checker = interface->entry->checker};
    struct msl_walker walker = {
        .arena = interface->arena,
        .environment = interface->environment,
        .frame = &outermost,
        .shader = shader,
        .builder = ir_builder_begin(shader),
        .interface = interface,
    };
    bool succeeded = try_lowering(&walker, lower);
    ARRAY_FOR_EACH(constant, &walker.missing_constants) {
        ARRAY_PUSH(interface->environment->linkage->arena, missing, *constant);
    }
    return succeeded;
}

bool msl_lower(struct msl_interface *interface, struct ir_shader *shader,
               msl_missing_constants *missing) {
    copy_properties(interface, shader);
    enum msl_stage stage = interface->entry->function->stage;
    return walk(interface, shader, missing,
                stage == MSL_STAGE_NONE           ? lower_caller_of_visible
                : stage == MSL_STAGE_INTERSECTION ? msl_lower_caller_of_intersection
                                                  : lower_entry_point);
}

bool msl_lower_linked(struct msl_interface *interface, struct ir_shader *shader,
                      msl_missing_constants *missing) {
    return walk(interface, shader, missing, lower_linked);
}

const struct msl_variable *msl_find_needed_constant(const struct ir_shader *shader,
                                                    const msl_missing_constants *missing) {
    const struct ir_instruction *at = missing->count > 0 ? shader->code->body->first : NULL;
    while (at && at->opcode != IR_FUNCTION_CONSTANT) {
        at = ir_next_in_program(at);
    }
    for (uint32_t i = 0; at && i < missing->count; i++) {
        if (msl_function_constant_index(missing->items[i]) == at->immediate.slot.index) {
            return missing->items[i];
        }
    }
    return NULL;
}
