// Variables that live outside the current call: program-scope constants, function constants,
// threadgroup variables, and the constants of an enclosing function.
#include "msl/interface/reflect.h"
#include "msl/lower/stages/stages.h"

enum {
    NESTED_WALK_COST = 8 // A walk within a walk takes the stack of about this many expressions.
};

struct msl_place msl_threadgroup_place(struct msl_walker *walker,
                                       const struct msl_variable *variable) {
    msl_require_lowering(walker, "threadgroup memory");
    struct ir_variable *shared = map_get_pointer(&walker->globals, variable);
    if (!shared) {
        if (!ir_has_threadgroups(walker->shader)) {
            msl_fail(walker, MSL_FAULT_INVALID,
                     "'%s' is in the threadgroup address space, which only a kernel can declare",
                     variable->name);
        }
        shared = msl_new_variable(walker, variable->name, variable->type, IR_THREADGROUP_POINTER);
        map_set_pointer(walker->arena, &walker->globals, variable, shared);
    }
    return msl_place_at(variable->type, ir_address_of(&walker->builder, shared));
}

static const struct msl_constant_value *given_value(const struct msl_walker *walker,
                                                    const struct msl_variable *variable) {
    struct msl_environment *environment = walker->environment;
    const struct msl_specialization *specialization = environment->specialization;
    struct map *given = &environment->given_constants;
    if (given->count == 0) {
        for (size_t i = 0; i < specialization->constant_count; i++) {
            const struct msl_constant_value *value = &specialization->constants[i];
            map_insert(environment->arena, given, &value->index, sizeof value->index)->value =
                (void *)value;
        }
    }
    uint32_t index = msl_function_constant_index(variable);
    return map_get(given, &index, sizeof index);
}

// Whether function constants have their values, or are known to have none.
static bool is_specialized(struct msl_walker *walker) {
    walker->has_read_function_constants = true;
    return msl_has_constant_values(walker->environment);
}

static void require_shader(struct msl_walker *walker, const struct msl_variable *variable) {
    if (msl_is_evaluating(walker)) {
        msl_fail(walker, MSL_FAULT_UNKNOWN_CONSTANT,
                 "'%s' is a function constant, which has no value until a pipeline is made",
                 variable->name);
    }
}

struct ir_value *msl_is_constant_defined(struct msl_walker *walker,
                                         const struct msl_variable *variable) {
    if (variable->storage != MSL_STORAGE_FUNCTION_CONSTANT) {
        return msl_constant(walker, IR_BOOL, true);
    }
    if (is_specialized(walker)) {
        return msl_constant(walker, IR_BOOL, given_value(walker, variable) != NULL);
    }
    require_shader(walker, variable);
    return ir_slot(&walker->builder, IR_FUNCTION_CONSTANT_DEFINED, IR_BOOL,
                   msl_function_constant_index(variable), 0);
}

// A function constant without a value is an error only if it is still needed once the shader has
// been optimised.
static struct msl_value read_function_constant(struct msl_walker *walker,
                                               const struct msl_variable *variable) {
    const struct msl_type *type = variable->type;
    const struct msl_constant_value *given =
        is_specialized(walker) ? given_value(walker, variable) : NULL;
    if (given) {
        if (given->scalar != msl_public_scalar(type) ||
            given->length != msl_component_count(type)) {
            msl_fail(
                walker, MSL_FAULT_INVALID,
                "function constant '%s' is of type '%s', but was given a value of another type",
                variable->name, msl_type_name(walker->arena, type->unqualified));
        }
        return msl_value_from_bytes(walker, type, given->bytes);
    }
    require_shader(walker, variable);
    if (walker->environment->specialization->missing_constants_are_zero) {
        return msl_value_from_bytes(walker, type, (struct msl_constant_value){0}.bytes);
    }
    ARRAY_PUSH(walker->arena, &walker->missing_constants, variable);
    struct msl_value value = msl_new_value(walker, msl_component_count(type));
    for (uint32_t i = 0; i < value.count; i++) {
        value.scalars[i] =
            ir_slot(&walker->builder, IR_FUNCTION_CONSTANT, msl_ir_type(walker, type),
                    msl_function_constant_index(variable), i);
    }
    return value;
}

static bool is_in_constant_space(const struct msl_variable *variable) {
    return variable->type->qualifiers.space == MSL_SPACE_CONSTANT;
}

static struct msl_place place_of_value(struct msl_walker *walker,
                                       const struct msl_variable *variable, struct msl_value value,
                                       bool needs_memory) {
    struct msl_place place = msl_held_place(variable->type, value);
    if (!needs_memory) {
        return place;
    }
    // A constant that only the shader can compute, such as a program-scope texture, has to be
    // copied to the thread's memory. Its address then keeps the thread address space in the IR.
    return msl_spill(walker, variable->name, place, !is_in_constant_space(variable));
}

static struct msl_evaluated *keep(struct arena *arena, const struct msl_evaluation *evaluation,
                                  bool succeeded, const struct msl_type *type) {
    struct msl_evaluated *kept = ARENA_NEW(arena, struct msl_evaluated);
    if (succeeded) {
        kept->bytes = arena_copy(arena, evaluation->bytes, msl_size_of(type));
    } else {
        kept->fault = evaluation->fault;
        kept->failure = arena_copy(arena, &evaluation->failure, sizeof evaluation->failure);
    }
    return kept;
}

// A result that does not depend on function constants is cached in the variable, and one that does
// in the environment. Other failures outside an environment are not cached, since a function that
// the initializer calls may yet be defined.
static const struct msl_evaluated *evaluate_variable(struct msl_walker *walker,
                                                     struct msl_definition definition) {
    struct msl_variable *variable = definition.variable;
    struct msl_environment *environment = walker->environment;
    if (variable->evaluated && (variable->evaluated->bytes || !environment)) {
        return variable->evaluated;
    }
    struct msl_evaluated *result =
        environment ? map_get_pointer(&environment->specialized, variable) : NULL;
    if (result) {
        walker->has_read_function_constants = true;
        return result;
    }
    struct msl_evaluation evaluation = {
        .arena = walker->arena,
        .checker = definition.checker,
        .environment = environment,
        .calls_any_function = walker->calls_any_function || variable->storage == MSL_STORAGE_GLOBAL,
        .depth = walker->depth + NESTED_WALK_COST,
        .addresses = walker->addresses,
    };
    bool succeeded = msl_evaluate(&evaluation, variable->initializer);
    walker->addresses = evaluation.addresses;
    if (environment && (!succeeded || evaluation.has_read_function_constants)) {
        result = keep(environment->arena, &evaluation, succeeded, variable->type);
        map_set_pointer(environment->arena, &environment->specialized, variable, result);
        walker->has_read_function_constants = true;
        return result;
    }
    if (succeeded ? evaluation.has_read_function_constants
                  : evaluation.fault != MSL_FAULT_UNKNOWN_CONSTANT) {
        walker->has_read_function_constants |= succeeded;
        return keep(walker->arena, &evaluation, succeeded, variable->type);
    }
    struct arena *lasting = msl_checker_arena(definition.checker);
    variable->evaluated = keep(lasting, &evaluation, succeeded, variable->type);
    return variable->evaluated;
}

// The bytes of a variable, or NULL if the shader must compute it. A pointer means something only
// within one walk, so a value that holds one is never kept as bytes.
static const uint8_t *bytes_of(struct msl_walker *walker, struct msl_definition definition) {
    if (msl_holds_pointers(definition.variable->type)) {
        return NULL;
    }
    const struct msl_evaluated *result = evaluate_variable(walker, definition);
    if (!result->bytes && msl_is_evaluating(walker)) {
        walker->location = result->failure->location;
        msl_fail(walker, result->fault, "%s", result->failure->reason);
    }
    return result->bytes;
}

// A variable's value as the shader computed it, which may be used while its region is open.
struct computed {
    struct msl_value value;
    const struct ir_region *region;
};

static struct msl_value walk_initializer(struct msl_walker *walker,
                                         struct msl_definition definition) {
    struct computed *computed = map_get_pointer(&walker->computed, definition.variable);
    if (computed && (msl_is_evaluating(walker) || !computed->region->is_closed)) {
        return computed->value;
    }
    struct msl_frame *outer = walker->frame;
    struct msl_frame *frame = ARENA_NEW(walker->arena, struct msl_frame);
    *frame = (struct msl_frame){.caller = outer,
                                .checker = definition.checker,
                                .call_location = walker->location,
                                .call_depth = outer->call_depth,
                                .call_position = walker->builder.position};
    walker->frame = frame;
    computed = ARENA_NEW(walker->arena, struct computed);
    computed->value = msl_walk_value(walker, definition.variable->initializer);
    computed->region = walker->builder.region;
    map_set_pointer(walker->arena, &walker->computed, definition.variable, computed);
    walker->frame = outer;
    msl_set_location(walker, frame->call_location);
    return computed->value;
}

// A table is looked up by its variable first, since finding it by its bytes reads them all.
static struct msl_place table_place(struct msl_walker *walker, const struct msl_variable *variable,
                                    const uint8_t *bytes) {
    void *known = map_get_pointer(&walker->globals, variable);
    if (known) {
        return msl_place_at(variable->type, msl_is_evaluating(walker)
                                                ? known
                                                : ir_address_of(&walker->builder, known));
    }
    struct msl_place place = msl_constant_data(walker, variable->name, variable->type, bytes);
    known = msl_is_evaluating(walker) ? (void *)place.pointer
                                      : (void *)place.pointer->definition->immediate.variable;
    map_set_pointer(walker->arena, &walker->globals, variable, known);
    return place;
}

static struct msl_definition find_definition(struct msl_walker *walker,
                                             struct msl_variable *variable) {
    struct msl_definition definition = {.checker = walker->frame->checker, .variable = variable};
    bool is_fixed = variable->is_immutable || variable->storage == MSL_STORAGE_GLOBAL;
    if (is_fixed && variable->initializer && variable->storage != MSL_STORAGE_PARAMETER) {
        return definition;
    }
    if (!variable->link_name) {
        msl_fail(walker, MSL_FAULT_INVALID, "'%s' is not a constant", variable->name);
    }
    if (!walker->environment || !msl_resolve_variable(walker->environment->program, &definition)) {
        msl_fail(walker, walker->environment ? MSL_FAULT_INVALID : MSL_FAULT_UNKNOWN_CONSTANT,
                 "undefined symbol '%s': it is declared, but no file of the library defines it",
                 variable->name);
    }
    const struct msl_type *type = variable->type;
    bool has_length = type->kind != MSL_TYPE_ARRAY || type->count > 0;
    if (has_length && (msl_size_of(type) != msl_size_of(definition.variable->type) ||
                       msl_scalar_count(type) != msl_scalar_count(definition.variable->type) ||
                       msl_public_scalar(type) != msl_public_scalar(definition.variable->type))) {
        msl_fail(walker, MSL_FAULT_INVALID,
                 "'%s' is declared with the type '%s', but the file that defines it has another",
                 variable->name, msl_type_name(walker->arena, type->unqualified));
    }
    return definition;
}

struct msl_place msl_outer_variable_place(struct msl_walker *walker, struct msl_variable *variable,
                                          bool needs_memory) {
    struct msl_value value;
    if (variable->storage == MSL_STORAGE_FUNCTION_CONSTANT) {
        value = read_function_constant(walker, variable);
        return place_of_value(walker, variable, value, needs_memory);
    }
    if (!msl_is_evaluating(walker) && msl_read_bound_global(walker, variable, &value)) {
        return place_of_value(walker, variable, value, needs_memory);
    }
    if (variable->type->qualifiers.space == MSL_SPACE_THREADGROUP) {
        return msl_threadgroup_place(walker, variable);
    }
    struct msl_definition definition = find_definition(walker, variable);
    variable = definition.variable;
    const struct msl_type *type = variable->type;
    msl_check_size(walker, variable->name, type);
    const uint8_t *bytes = bytes_of(walker, definition);
    if (!bytes) {
        return place_of_value(walker, variable, walk_initializer(walker, definition), needs_memory);
    }
    bool is_table = type->kind == MSL_TYPE_ARRAY || msl_size_of(type) > sizeof(float[16]);
    if (needs_memory ? is_in_constant_space(variable) : is_table) {
        return table_place(walker, variable, bytes);
    }
    return place_of_value(walker, variable, msl_value_from_bytes(walker, type, bytes),
                          needs_memory);
}
