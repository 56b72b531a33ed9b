// Lowers intersection functions, which all get one signature so that a table can hold any of them.
#include "msl/interface/intersection.h"
#include "msl/library_types.h"
#include "msl/lower/calls/calls.h"
#include "msl/lower/stages/stages.h"
#include <string.h>

// Of `__pewter_function_table`, in bytes.
enum {
    TABLE_BUFFERS = 8,
    TABLE_VISIBLE_TABLES = TABLE_BUFFERS + PW_MAX_BUFFERS * 8,
};

// The members of `__intersection_verdict`.
enum {
    HAS_RUN,
    ACCEPTS,
    CONTINUES,
    DISTANCE,
    VERDICT_SIZE,
};

static const enum ir_type verdict_types[] = {IR_BOOL, IR_BOOL, IR_BOOL, IR_F32};

typedef ARRAY(enum ir_type) type_list;

static void add_types(struct msl_walker *walker, type_list *types, enum msl_ray_shape shape) {
    static const struct {
        enum ir_type type;
        uint32_t count;
    } scalars[] = {
        [MSL_RAY_INTEGER] = {IR_I32, 1},
        [MSL_RAY_BOOL] = {IR_BOOL, 1},
        [MSL_RAY_FLOAT] = {IR_F32, 1},
        [MSL_RAY_FLOAT2] = {IR_F32, 2},
        [MSL_RAY_FLOAT3] = {IR_F32, 3},
        [MSL_RAY_MATRIX] = {IR_F32, 12},
        [MSL_RAY_FLOAT_REFERENCE] = {IR_THREAD_POINTER, 1},
        [MSL_RAY_PAYLOAD] = {IR_THREAD_POINTER, 1},
        [MSL_RAY_LIST] = {IR_THREAD_POINTER, 1},
        [MSL_RAY_DATA] = {IR_DEVICE_POINTER, 1},
    };
    for (uint32_t i = 0; i < scalars[shape].count; i++) {
        ARRAY_PUSH(walker->arena, types, scalars[shape].type);
    }
    if (shape == MSL_RAY_LIST) {
        ARRAY_PUSH(walker->arena, types, IR_I64);
    }
}

// The types of the scalars of all inputs before `end`.
static type_list types_before(struct msl_walker *walker, const struct msl_ray_input *end) {
    type_list types = {0};
    for (const struct msl_ray_input *input = msl_ray_inputs; input < end; input++) {
        add_types(walker, &types, input->shape);
    }
    return types;
}

static void load_buffers(struct msl_walker *walker, const struct msl_variable *parameter,
                         struct ir_value *table, struct msl_value value) {
    ARRAY_FOR_EACH(port, &walker->interface->inputs) {
        if (port->variable != parameter || port->is_absent) {
            continue;
        }
        bool is_table = msl_resource_kind(port->element) == PW_TYPE_KIND_VISIBLE_FUNCTION_TABLE;
        for (uint32_t i = 0; i < msl_scalar_count(port->type); i++) {
            int64_t offset = (is_table ? TABLE_VISIBLE_TABLES : TABLE_BUFFERS) +
                             (port->index + i) * (int64_t)sizeof(uint64_t);
            struct ir_value **scalar = &value.scalars[port->first_scalar + i];
            ir_load(&walker->builder, ir_offset(&walker->builder, table, offset),
                    (struct ir_access){sizeof(uint64_t)}, (*scalar)->type, 1, scalar);
        }
    }
}

static void bind_parameters(struct msl_walker *walker, struct msl_frame *frame,
                            struct ir_value *given) {
    for (uint32_t i = 0; i < frame->function->parameter_count; i++) {
        const struct msl_variable *parameter = frame->function->parameters[i];
        const struct msl_ray_input *input = msl_ray_input_of(parameter);
        msl_set_location(walker, parameter->location);
        struct msl_value value = msl_zero_value(walker, parameter->type);
        uint32_t first = input ? types_before(walker, input).count : 0;
        for (uint32_t k = 0; input && k < value.count; k++) {
            struct ir_value *own = &given[first + k];
            value.scalars[k] = own->type == value.scalars[k]->type
                                   ? own
                                   : msl_convert(walker, own, false, value.scalars[k]->type, false);
        }
        load_buffers(walker, parameter, &given[1], value);
        frame->slots[parameter->slot] = msl_bind_value(walker, frame, parameter, value);
    }
}

static void run(struct msl_walker *walker, struct msl_frame *frame,
                struct ir_instruction *lowered) {
    const struct msl_function *function = frame->function;
    bind_parameters(walker, frame, lowered->parameters);
    struct msl_value result = msl_run_frame(walker, frame);
    const struct msl_ray_input *distance = msl_ray_inputs;
    while (!distance->attribute || strcmp(distance->attribute, "distance") != 0) {
        distance++;
    }
    int64_t continues = msl_find_intersection_result(function, "continue_search");
    struct ir_value *verdict[VERDICT_SIZE] = {
        [HAS_RUN] = msl_constant(walker, IR_BOOL, true),
        [ACCEPTS] = result.scalars[msl_find_intersection_result(function, "accept_intersection")],
        [CONTINUES] =
            continues < 0 ? msl_constant(walker, IR_BOOL, true) : result.scalars[continues],
        [DISTANCE] = msl_intersected_type(function) == IR_HIT_BOUNDING_BOX
                         ? result.scalars[msl_find_intersection_result(function, "distance")]
                         : &lowered->parameters[types_before(walker, distance).count],
    };
    ir_break(&walker->builder, lowered, verdict);
}

struct ir_instruction *msl_lower_intersection_function(struct msl_walker *walker,
                                                       struct msl_definition definition) {
    struct msl_caller caller = msl_enter_ir_function(walker, definition);
    type_list types = types_before(walker, msl_ray_inputs + msl_ray_input_count);
    struct ir_instruction *lowered =
        ir_begin_function(&walker->builder, types.items, types.count, verdict_types, VERDICT_SIZE);
    struct ir_value *is_own_type =
        msl_binary(walker, IR_EQUAL, lowered->parameters,
                   msl_constant(walker, IR_I32, msl_intersected_type(definition.function)));
    struct ir_instruction *test = ir_begin_if(&walker->builder, is_own_type, NULL, 0);
    run(walker, walker->frame, lowered);
    ir_end(&walker->builder, test);
    ir_end_function(&walker->builder);
    msl_leave_ir_function(walker, caller);
    return lowered;
}

void msl_lower_caller_of_intersection(struct msl_walker *walker) {
    const struct msl_program_entry *entry = walker->interface->entry;
    struct ir_builder *builder = &walker->builder;
    msl_declare_inputs(walker);
    struct ir_instruction *function = msl_lower_intersection_function(
        walker, (struct msl_definition){entry->checker, entry->function});
    struct ir_value *buffer = msl_declare_argument_buffer(walker);
    struct ir_access access = {sizeof(uint64_t)};
    struct ir_value **arguments =
        ARENA_ARRAY(walker->arena, struct ir_value *, function->operand_count);
    for (uint32_t i = 0; i < function->operand_count; i++) {
        enum ir_type type = function->parameters[i].type;
        arguments[i] = msl_constant(walker, type, 0);
        if (type != IR_THREAD_POINTER) {
            ir_load(builder, ir_offset(builder, buffer, (int64_t)i * access.alignment), access,
                    type, 1, &arguments[i]);
        }
    }
    struct ir_instruction *call = ir_call(builder, function, arguments);
    for (uint32_t i = 0; i < VERDICT_SIZE; i++) {
        ir_store(builder, ir_offset(builder, buffer, (int64_t)i * access.alignment), access,
                 &(struct ir_value *){&call->results[i]}, 1);
    }
    ir_return(builder);
}
