// Checks the bodies of functions, each at most once and only when something needs it.
#include "msl/check/expressions/build.h"
#include "msl/check/expressions/expression.h"
#include "msl/check/initializers/initializer.h"
#include "msl/check/statements/statement.h"
#include "msl/dialect/editor.h"
#include "msl/parse/parse.h"
#include "msl/templates/template.h"

// The member initializers of a constructor, and which of them have been applied.
struct construction {
    const struct syntax_member_initializer *initializers;
    uint32_t count;
    const void **targets; // For each, the field or the record that it names.
    struct block *block;
};

struct msl_function *msl_implicit_constructor(struct msl_checker *checker,
                                              struct msl_record *record) {
    if (record->source->implicit_constructor) {
        return record->source->implicit_constructor;
    }
    struct msl_function *function = ARENA_NEW(checker->arena, struct msl_function);
    struct msl_function_source *source = ARENA_NEW(checker->arena, struct msl_function_source);
    function->source = source;
    function->name = record->name;
    function->location = record->location;
    function->result = msl_basic(checker, MSL_TYPE_VOID);
    function->is_constexpr = true;
    function->has_definition = true;
    function->is_from_library = record->source->point.is_system;
    source->point = record->source->point;
    source->point.scope = msl_new_scope(checker, SCOPE_BLOCK, record->source->scope);
    source->type = msl_function_type(checker->types, function->result, NULL, 0);
    source->record = record;
    source->has_this = true;
    source->is_constructor = true;
    source->is_templated = record->source->is_templated;
    function->parameters = ARENA_NEW(checker->arena, struct msl_variable *);
    function->parameters[function->parameter_count++] = msl_new_this_parameter(checker, function);
    record->source->implicit_constructor = function;
    return function;
}

// The field, base or class that an initializer names; NULL after an error.
static const void *initializer_target(struct msl_checker *checker, const struct msl_record *record,
                                      const struct syntax_name *name) {
    // Parameters often have the names of the members.
    struct msl_scope *inner = checker->context.point.scope;
    checker->context.point.scope = inner->parent;
    struct lookup lookup;
    struct msl_scope *scope;
    enum name_status status = msl_resolve_name(checker, name, LOOKUP_ANYTHING, &lookup, &scope);
    type_ref type =
        status == NAME_FOUND ? msl_symbol_type(checker, lookup.symbol, &name->last) : NULL;
    checker->context.point.scope = inner;
    if (status == NAME_FOUND && lookup.symbol->kind == SYMBOL_FIELD &&
        msl_base_distance(record, msl_scope_record(lookup.symbol->owner)) <= 0) {
        return lookup.symbol->field;
    }
    if (type && type->kind == MSL_TYPE_RECORD) {
        int distance = msl_base_distance(record, type->record);
        if (distance == 0 || distance == 1) {
            return type->record;
        }
    }
    msl_error(checker, name->location, "'%s' is not a member or a base of '%s'",
              name->last.identifier->text, msl_spell(checker, record->type));
    return NULL;
}

static const struct syntax_initializer *find_initializer(const struct construction *construction,
                                                         const void *target) {
    for (uint32_t i = 0; i < construction->count; i++) {
        if (construction->targets[i] == target) {
            return &construction->initializers[i].initializer;
        }
    }
    return NULL;
}

static expression_ref default_field_value(struct msl_checker *checker,
                                          const struct msl_record *record,
                                          const struct msl_field *field) {
    if (!field->source->syntax) {
        return record->is_union ? NULL
                                : msl_default_initialize(checker, field->type,
                                                         checker->context.function->location);
    }
    struct msl_scope *inner = checker->context.point.scope;
    checker->context.point.scope = record->source->scope;
    expression_ref value =
        msl_check_initializer(checker, field->type, &field->source->syntax->variable.initializer);
    checker->context.point.scope = inner;
    return value;
}

static void append_initialization(struct msl_checker *checker, struct block *block,
                                  expression_ref place, expression_ref value) {
    if (!value || msl_is_error(value)) {
        return;
    }
    // An empty base shares its byte with another member, which it must leave alone.
    if (place->kind != MSL_EXPRESSION_MEMBER || !place->field->is_base ||
        !msl_is_empty_record(place->type->record)) {
        value = msl_make_initialization(checker, place, value);
    } else if (msl_may_need_destruction(place->type)) {
        // A value that is only discarded would count as a temporary, and be destroyed.
        value = msl_make_bind(checker, NULL, value,
                              msl_make_integer(checker, MSL_TYPE_BOOL, false, value->location),
                              value->location);
    }
    msl_append_expression(checker, block, value);
}

static void initialize_fields(struct msl_checker *checker, const struct construction *construction,
                              expression_ref object) {
    const struct msl_record *record = object->type->record;
    bool has_active_member = false;
    ARRAY_FOR_EACH(field, &record->fields) {
        has_active_member |= record->is_union && find_initializer(construction, *field);
    }
    ARRAY_FOR_EACH(item, &record->fields) {
        const struct msl_field *field = *item;
        expression_ref member = msl_make_member(checker, object, field, object->location);
        if (!*field->name && !field->is_base) {
            initialize_fields(checker, construction, member);
            continue;
        }
        const struct syntax_initializer *written = find_initializer(
            construction, field->is_base ? (const void *)field->type->record : field);
        expression_ref value = NULL;
        if (written) {
            value = msl_check_initializer(checker, field->type, written);
        } else if (!has_active_member) {
            value = default_field_value(checker, record, field);
        }
        if (!value && !record->is_union && field->type->qualifiers.is_const &&
            !msl_element_record(field->type)) {
            msl_error(checker, checker->context.function->location,
                      "this constructor must initialize the const member '%s'", field->name);
        }
        append_initialization(checker, construction->block, member, value);
    }
}

static void initialize_members(struct msl_checker *checker, const struct msl_function *function,
                               struct block *block) {
    const struct msl_function_source *source = function->source;
    struct construction construction = {.block = block};
    if (source->syntax) {
        const struct syntax_function *definition =
            msl_function_definition(checker->parser, &source->syntax->function);
        construction.initializers = definition->member_initializers.items;
        construction.count = definition->member_initializers.count;
    }
    construction.targets = ARENA_ARRAY(checker->arena, const void *, construction.count);
    for (uint32_t i = 0; i < construction.count; i++) {
        const struct syntax_name *name = construction.initializers[i].name;
        const void *target = initializer_target(checker, source->record, name);
        if (target && find_initializer(&construction, target)) {
            msl_error(checker, name->location, "'%s' is initialized twice",
                      name->last.identifier->text);
        }
        construction.targets[i] = target;
    }
    expression_ref object = msl_current_object(checker, function->location);
    const struct syntax_initializer *delegation = find_initializer(&construction, source->record);
    if (delegation) {
        append_initialization(checker, block, object,
                              msl_check_initializer(checker, source->record->type, delegation));
    } else {
        initialize_fields(checker, &construction, object);
    }
}

static void require_complete_signature(struct msl_checker *checker,
                                       const struct msl_function *function) {
    for (uint32_t i = 0; i < function->parameter_count; i++) {
        msl_require_complete(checker, function->parameters[i]->type,
                             function->parameters[i]->location);
    }
    if (function->result && function->result->kind != MSL_TYPE_VOID) {
        msl_require_complete(checker, function->result, function->location);
    }
}

static void give_warnings(struct msl_checker *checker, const struct msl_function *function,
                          const struct msl_statement *first, source_location end) {
    msl_warn_of_unused_parameters(checker, function);
    // The other warnings follow the flow of control through statements alone.
    if (function->has_statements_in_expressions) {
        return;
    }
    msl_warn_of_unset_variables(checker, first);
    if (function->result->kind != MSL_TYPE_VOID && msl_can_fall_through(checker, first)) {
        msl_warning(checker,
                    function->stage == MSL_STAGE_NONE ? MSL_WARNING_RETURN_TYPE
                                                      : MSL_WARNING_SHADER_RETURN_TYPE,
                    end, "'%s' can reach its end without returning a value", function->name);
    }
}

static const struct msl_statement *check_body(struct msl_checker *checker,
                                              struct msl_function *function) {
    const struct syntax_declaration *syntax = function->source->syntax;
    const struct syntax_statement *body = syntax ? msl_function_body(checker, syntax) : NULL;
    struct block block = {0};
    uint32_t fault_count = checker->fault_count;
    require_complete_signature(checker, function);
    if (function->source->is_constructor) {
        initialize_members(checker, function, &block);
    }
    for (uint32_t i = 0; body && i < body->statements.count; i++) {
        msl_check_statement(checker, body->statements.items[i], &block);
    }
    msl_end_lifetimes(checker, NULL, &block);
    if (!function->result) {
        function->result = msl_basic(checker, MSL_TYPE_VOID);
    }
    if (body && !function->is_from_library && checker->fault_count == fault_count) {
        give_warnings(checker, function, block.first, body->end);
    }
    if (checker->has_destructors && checker->fault_count == fault_count) {
        msl_destroy_temporaries(checker, block.first);
    }
    msl_eliminate_tail_calls(checker, &block);
    return msl_finish_block(checker, block, body ? body->end : function->location);
}

// Notes how a function of a template was first asked for.
static void request(struct msl_checker *checker, struct msl_function *function,
                    source_location location) {
    struct msl_function_source *source = function->source;
    if (source->instantiation || !source->is_templated) {
        return;
    }
    const struct msl_template *template_of = source->template_of;
    source->instantiation = msl_instantiation(
        checker, (struct instantiation){
                     .location = location,
                     .name = function->name,
                     .arguments = source->arguments,
                     .argument_count = template_of ? template_of->source->parameter_count : 0,
                 });
}

bool msl_check_function(struct msl_checker *checker, struct msl_function *function) {
    struct msl_function_source *source = function->source;
    msl_find_definition(checker, function);
    if (source->progress != PROGRESS_NOT_BEGUN || !function->has_definition) {
        return source->progress == PROGRESS_DONE;
    }
    if (!msl_go_deeper(checker, function->location)) {
        return false;
    }
    msl_poll_cancellation(checker->dialect->editor);
    request(checker, function, function->location);
    source->progress = PROGRESS_UNDER_WAY;
    struct saved_context saved =
        msl_begin_definition(checker, source->point, source->instantiation);
    checker->context.function = function;
    const struct msl_statement *body = check_body(checker, function);
    bool succeeded = msl_end_definition(checker, &saved) && !source->has_faulty_signature;
    function->body = succeeded ? body : NULL;
    source->progress = succeeded ? PROGRESS_DONE : PROGRESS_FAILED;
    msl_come_back(checker);
    return succeeded;
}

bool msl_use_function(struct msl_checker *checker, struct msl_function *function,
                      source_location location) {
    struct msl_function_source *source = function->source;
    msl_find_definition(checker, function);
    request(checker, function, location);
    if (!function->result) {
        msl_check_function(checker, function);
    }
    if (source->has_faulty_signature || checker->is_past_limit ||
        (source->deduces_result && source->progress == PROGRESS_FAILED)) {
        return false;
    }
    if (!function->result) {
        msl_error(checker, location, "the result type of '%s' is not known until it has returned",
                  function->name);
        return false;
    }
    if (!source->is_used && !checker->context.is_unevaluated) {
        source->is_used = true;
        ARRAY_PUSH(checker->arena, &checker->used_functions, function);
    }
    return true;
}
