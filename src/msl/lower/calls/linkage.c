// Function pointers: the addresses of functions, calls through them, and the functions of the IR
// that they name. ir/link/ later turns those calls into direct ones.
//
// An address is a hash. That of a linked function depends on its name alone, so a table suits any
// pipeline that links the same names. Any other also depends on the entry point or linked function
// that takes it, since each has its own function constants.
#include "msl/lower/calls/calls.h"
#include "msl/lower/stages/stages.h"
#include <string.h>
#include <xxhash.h>

// Bit 62 keeps an address distinct from null, and from the small numbers that tables use as marks.
static uint64_t as_address(uint64_t hash) {
    return hash | UINT64_C(1) << 62;
}

uint64_t msl_linked_address(const char *name) {
    return as_address(XXH3_64bits(name, strlen(name)));
}

static struct msl_addresses *addresses_of(struct msl_walker *walker) {
    if (walker->environment) {
        return &walker->environment->addresses;
    }
    walker->addresses =
        walker->addresses ? walker->addresses : ARENA_NEW(walker->arena, struct msl_addresses);
    return walker->addresses;
}

static struct arena *arena_of(const struct msl_walker *walker) {
    return walker->environment ? walker->environment->arena : walker->arena;
}

static const struct msl_addressed *addressed_at(struct msl_walker *walker, uint64_t address) {
    return map_get(&addresses_of(walker)->by_address, &address, sizeof address);
}

static const struct msl_addressed *add_address(struct msl_walker *walker,
                                               struct msl_addressed given) {
    struct arena *arena = arena_of(walker);
    struct msl_addresses *addresses = addresses_of(walker);
    struct msl_addressed *addressed = arena_copy(arena, &given, sizeof given);
    map_insert(arena, &addresses->by_address, &addressed->address, sizeof addressed->address)
        ->value = addressed;
    map_set_pointer(arena, &addresses->by_function, addressed->definition.function, addressed);
    ARRAY_PUSH(arena, &addresses->list, addressed);
    return addressed;
}

static uint64_t own_address(struct msl_walker *walker, struct msl_definition definition) {
    const struct msl_function *function = definition.function;
    const struct msl_addressed *known =
        map_get_pointer(&addresses_of(walker)->by_function, function);
    if (known) {
        return known->address;
    }
    const char *owner = walker->environment ? walker->environment->name : "";
    uint64_t address = as_address(XXH3_64bits_withSeed(
        function->name, strlen(function->name), msl_linked_address(owner) + function->location));
    while (addressed_at(walker, address)) {
        address = as_address(address + 1); // Instances of a template share a name and a place.
    }
    return add_address(walker, (struct msl_addressed){address, definition, function->name})
        ->address;
}

// The linked function that has the host's name for this one, or NULL.
static const struct msl_linked_function *find_linked(struct msl_walker *walker,
                                                     struct msl_definition definition) {
    const struct msl_links *links = &walker->environment->specialization->links;
    struct msl_linkage *linkage = walker->environment->linkage;
    if (links->function_count == 0) {
        return NULL;
    }
    for (size_t i = linkage->linked_by_name.count; i < links->function_count; i++) {
        const struct msl_linked_function *linked = &links->functions[i];
        map_insert(linkage->arena, &linkage->linked_by_name, linked->name, strlen(linked->name))
            ->value = (void *)linked;
    }
    const char *name = msl_host_name(definition.checker, walker->arena, definition.function);
    return map_get(&linkage->linked_by_name, name, strlen(name));
}

uint64_t msl_imported_address(struct msl_walker *walker, struct msl_definition definition) {
    const struct msl_links *links = &walker->environment->specialization->links;
    bool is_left_open =
        links->may_get_libraries || (!links->is_final && msl_is_visible(definition.function));
    if (!is_left_open && !find_linked(walker, definition)) {
        return 0;
    }
    return msl_linked_address(
        msl_host_name(definition.checker, walker->arena, definition.function));
}

// A visible function that is also linked has one address, in the source and in a table.
static uint64_t address_of(struct msl_walker *walker, struct msl_definition definition) {
    if (!walker->environment) {
        return own_address(walker, definition);
    }
    struct msl_program *program = walker->environment->program;
    if (!msl_resolve_function(program, &definition)) {
        uint64_t imported = msl_imported_address(walker, definition);
        if (!imported) {
            msl_report_undefined(walker, definition);
        }
        return imported;
    }
    const struct msl_linked_function *linked =
        msl_is_visible(definition.function) ? find_linked(walker, definition) : NULL;
    return linked && msl_is_entry_of(linked, definition.function) ? msl_linked_address(linked->name)
                                                                  : own_address(walker, definition);
}

struct ir_value *msl_walk_function_address(struct msl_walker *walker,
                                           const struct msl_expression *expression) {
    msl_set_location(walker, expression->location);
    walker->has_read_function_constants = true;
    struct msl_definition definition = {walker->frame->checker, expression->function};
    return msl_constant(walker, IR_I64, address_of(walker, definition));
}

// ---- Calls

// A reference is passed as a pointer is, but is spelled as it was declared.
static const char *spell_type(struct msl_walker *walker, const struct msl_type *result,
                              const struct msl_type *const *parameters, uint64_t count) {
    struct text text = {.arena = &walker->shader->arena};
    msl_append_type_name(&text, result->unqualified);
    text_append(&text, " (");
    for (uint64_t i = 0; i < count; i++) {
        text_append(&text, i > 0 ? ", " : "");
        msl_append_type_name(&text, parameters[i]->unqualified);
    }
    text_append(&text, ")");
    return text_string(&text);
}

static const char *spell_function(struct msl_walker *walker, const struct msl_function *function,
                                  uint32_t first_parameter) {
    // Source that Pewter generates cannot name a user's types, so an attribute gives its signature.
    const char *given =
        msl_text_argument(msl_find_attribute(function->attributes, "__pewter_signature"));
    if (given) {
        return arena_format(&walker->shader->arena, "%s", given);
    }
    uint32_t count = function->parameter_count - first_parameter;
    const struct msl_type **types = ARENA_ARRAY(walker->arena, const struct msl_type *, count);
    for (uint32_t i = 0; i < count; i++) {
        types[i] = function->parameters[first_parameter + i]->type;
    }
    return spell_type(walker, function->result, types, count);
}

typedef ARRAY(struct ir_value *) value_list;

static void add_argument(struct msl_walker *walker, value_list *operands,
                         const struct msl_expression *argument) {
    if (argument->is_place) {
        msl_fail(walker, MSL_FAULT_UNSUPPORTED,
                 "passing an object that has a destructor by value, through a function pointer or "
                 "in a recursion");
    }
    struct msl_value value = msl_walk_value(walker, argument);
    msl_require_ir_types(walker, value, msl_scalar_types(walker, argument->type));
    for (uint32_t i = 0; i < value.count; i++) {
        ARRAY_PUSH(walker->arena, operands, value.scalars[i]);
    }
}

static struct msl_value emit_call(struct msl_walker *walker, const struct msl_expression *call,
                                  const char *type_name, const value_list *operands) {
    msl_set_location(walker, call->location);
    struct ir_message *message = ARENA_NEW(&walker->shader->arena, struct ir_message);
    *message = (struct ir_message){type_name, ""};
    bool has_result = call->kind != MSL_EXPRESSION_CONSTRUCT;
    walker->environment->linkage->has_indirect_calls = true;
    return msl_results_of(
        walker, ir_call_indirect(&walker->builder, message, operands->items, operands->count,
                                 msl_scalar_types(walker, call->type),
                                 has_result ? (uint32_t)msl_scalar_count(call->type) : 0));
}

static struct msl_value deliver(struct msl_walker *walker, struct msl_value result,
                                const struct msl_place *target) {
    if (!target) {
        return result;
    }
    if (result.count > 0) {
        msl_store(walker, *target, result);
    }
    return msl_new_value(walker, 0);
}

struct msl_value msl_call_address(struct msl_walker *walker, uint64_t address,
                                  const struct msl_expression *call,
                                  const struct msl_place *target) {
    value_list operands = {0};
    ARRAY_PUSH(walker->arena, &operands, msl_constant(walker, IR_I64, address));
    if (call->kind == MSL_EXPRESSION_CONSTRUCT) {
        ARRAY_PUSH(walker->arena, &operands, target->pointer);
    }
    uint32_t first = msl_has_unused_this(call->function);
    for (uint32_t i = 0; i < call->operand_count; i++) {
        if (i < first) {
            msl_discard(walker, call->operands[i]);
        } else {
            add_argument(walker, &operands, call->operands[i]);
        }
    }
    const char *type_name = spell_function(walker, call->function, first);
    return deliver(walker, emit_call(walker, call, type_name, &operands), target);
}

struct msl_value msl_call_recursive(struct msl_walker *walker, struct msl_definition definition,
                                    const struct msl_expression *call,
                                    const struct msl_place *target) {
    return msl_call_address(walker, own_address(walker, definition), call, target);
}

static const struct msl_function_group *find_group(const struct msl_links *links,
                                                   const char *name) {
    for (size_t i = 0; i < links->group_count; i++) {
        if (strcmp(links->groups[i].name, name) == 0) {
            return &links->groups[i];
        }
    }
    return NULL;
}

// Groups are a hint that Pewter has no need of, but a GPU's compiler may rely on it.
static void check_groups(struct msl_walker *walker, const struct msl_expression *call,
                         struct ir_value *pointer) {
    const struct msl_links *links = &walker->environment->specialization->links;
    struct ir_value *is_outside =
        msl_binary(walker, IR_NOT_EQUAL, pointer, msl_constant(walker, IR_I64, 0));
    for (uint32_t i = 0; i < call->groups->argument_count; i++) {
        const struct msl_function_group *group = find_group(links, call->groups->arguments[i].text);
        if (!group) {
            return;
        }
        for (size_t k = 0; k < group->function_count; k++) {
            struct ir_value *member =
                msl_constant(walker, IR_I64, msl_linked_address(group->functions[k]));
            is_outside = msl_binary(walker, IR_AND, is_outside,
                                    msl_binary(walker, IR_NOT_EQUAL, pointer, member));
        }
    }
    msl_set_location(walker, call->location);
    struct ir_instruction *test = ir_begin_if(&walker->builder, is_outside, NULL, 0);
    ir_fault(&walker->builder, walker->shader, IR_FAULT_CALL_MISMATCH,
             "the function that is called is in none of this call's [[function_groups]]", NULL);
    ir_end(&walker->builder, test);
}

// The direct call that is equivalent to an indirect one, or NULL if its function is not known.
static const struct msl_expression *as_direct_call(struct msl_walker *walker,
                                                   const struct msl_expression *call,
                                                   const struct ir_value *pointer) {
    const struct msl_addressed *known =
        ir_is_constant(pointer) ? addressed_at(walker, pointer->bits) : NULL;
    if (!known || known->definition.checker != walker->frame->checker) {
        return NULL;
    }
    struct msl_function *function = known->definition.function;
    const struct msl_type *type = call->operands[0]->type->element;
    uint32_t first = msl_has_unused_this(function);
    bool matches =
        function->result == type->element && function->parameter_count - first == type->count;
    for (uint32_t i = 0; matches && i < type->count; i++) {
        matches = function->parameters[first + i]->type->unqualified == type->parameters[i];
    }
    if (!matches) {
        return NULL;
    }
    struct msl_expression *direct = arena_allocate(
        walker->arena, 1, sizeof *direct + function->parameter_count * sizeof *direct->operands);
    *direct = (struct msl_expression){.kind = MSL_EXPRESSION_CALL,
                                      .operand_count = function->parameter_count,
                                      .location = call->location,
                                      .type = call->type,
                                      .function = function};
    if (first) {
        struct msl_expression object = {MSL_EXPRESSION_ZERO, .type = function->parameters[0]->type};
        direct->operands[0] = arena_copy(walker->arena, &object, sizeof object);
    }
    memcpy(direct->operands + first, call->operands + 1, type->count * sizeof *call->operands);
    return direct;
}

struct msl_value msl_walk_indirect_call(struct msl_walker *walker,
                                        const struct msl_expression *call,
                                        const struct msl_place *target) {
    struct ir_value *pointer = msl_walk_scalar(walker, call->operands[0]);
    const struct msl_expression *direct = as_direct_call(walker, call, pointer);
    if (direct) {
        return msl_walk_call(walker, direct, target);
    }
    msl_set_location(walker, call->location);
    msl_require_lowering(walker, "the function that this pointer names");
    value_list operands = {0};
    ARRAY_PUSH(walker->arena, &operands, pointer);
    for (uint32_t i = 1; i < call->operand_count; i++) {
        add_argument(walker, &operands, call->operands[i]);
    }
    if (call->groups && msl_is_validated(walker)) {
        check_groups(walker, call, pointer);
    }
    const struct msl_type *type = call->operands[0]->type->element;
    const char *type_name = spell_type(walker, type->element, type->parameters, type->count);
    return deliver(walker, emit_call(walker, call, type_name, &operands), target);
}

// ---- Callees

static void lower_callee(struct msl_walker *walker, const struct msl_addressed *addressed) {
    struct ir_shader *shader = walker->shader;
    struct msl_definition definition = addressed->definition;
    if (!msl_require_body(walker->environment->program, definition.checker, definition.function)) {
        longjmp(walker->on_fault, 1);
    }
    if (shader->callees.count == UINT16_MAX) {
        msl_fail(walker, MSL_FAULT_INVALID, "pointers can name at most %d functions", UINT16_MAX);
    }
    uint32_t first = msl_has_unused_this(definition.function);
    bool intersects = definition.function->stage == MSL_STAGE_INTERSECTION;
    struct ir_instruction *function = intersects
                                          ? msl_lower_intersection_function(walker, definition)
                                          : msl_lower_function(walker, definition, first);
    ARRAY_PUSH(&shader->arena, &shader->callees,
               {addressed->address, msl_shader_name(walker, addressed->name),
                intersects ? "metal::raytracing::__intersection_verdict "
                             "(metal::raytracing::__intersection_call)"
                           : spell_function(walker, definition.function, first)});
    function->immediate.function.callee = (uint16_t)shader->callees.count;
}

void msl_export_function(struct msl_walker *walker, struct msl_definition definition,
                         const char *name) {
    add_address(walker, (struct msl_addressed){msl_linked_address(name), definition, name});
}

// A function that was only ever called through constant pointers has been expanded at each call.
void msl_lower_callees(struct msl_walker *walker) {
    const struct msl_environment *environment = walker->environment;
    if (!environment->linkage->has_indirect_calls &&
        environment->specialization->links.function_count == 0) {
        return;
    }
    for (uint32_t i = 0; i < environment->addresses.list.count; i++) {
        lower_callee(walker, environment->addresses.list.items[i]);
    }
}
