// Runs destructors: those of named locals where their scopes end, and any that is called by name.
//
// When a temporary, an argument or a returned local is destroyed depends on which copies the
// compiler elides, so an object of those kinds whose destructor does something is refused.
#include "msl/check/calls/call.h"
#include "msl/check/expressions/build.h"
#include "msl/check/statements/statement.h"
#include "msl/templates/template.h"

enum {
    DESTRUCTION_LIMIT = 4096, // Objects within one.
};

#define UNNAMED_OBJECT "a temporary, argument or returned local whose destructor does something"

struct live_object {
    const struct live_object *earlier;
    struct msl_variable *variable;
};

struct destruction {
    struct msl_checker *checker;
    expression_ref calls; // NULL while there are none.
    uint32_t object_count;
};

bool msl_may_need_destruction(type_ref type) {
    const struct msl_record *record = msl_element_record(type);
    return record && record->source->needs_destruction;
}

static void call_destructor(struct destruction *destruction, expression_ref object) {
    struct msl_checker *checker = destruction->checker;
    name_ref name = msl_intern_string(checker->identifiers, "~");
    const struct symbol *symbol =
        msl_find_symbol(checker, object->type->record->source->scope, name);
    if (!symbol) {
        return;
    }
    msl_find_definition(checker, symbol->function);
    if (!msl_does_nothing(symbol->function->source->syntax)) {
        expression_ref call = msl_call_method(checker, object, name, object->location);
        destruction->calls =
            destruction->calls ? msl_make_comma(checker, destruction->calls, call) : call;
    }
}

static void destroy(struct destruction *destruction, expression_ref object) {
    struct msl_checker *checker = destruction->checker;
    type_ref type = object->type;
    source_location location = object->location;
    if (!msl_may_need_destruction(type) || checker->is_past_limit) {
        return;
    }
    if (++destruction->object_count > DESTRUCTION_LIMIT) {
        msl_limit_error(checker, location, "the number of objects with destructors within one",
                        DESTRUCTION_LIMIT);
    } else if (type->kind == MSL_TYPE_ARRAY) {
        for (uint64_t i = type->count; i-- > 0 && !checker->is_past_limit;) {
            expression_ref index = msl_make_integer(checker, MSL_TYPE_INT, i, location);
            destroy(destruction, msl_make_index(checker, object, index, location));
        }
    } else {
        call_destructor(destruction, object);
        for (uint32_t i = type->record->is_union ? 0 : type->record->fields.count; i-- > 0;) {
            destroy(destruction,
                    msl_make_member(checker, object, type->record->fields.items[i], location));
        }
    }
}

// NULL if there is nothing to do. A destructor may change an object that is const.
static expression_ref destruction_of(struct msl_checker *checker, expression_ref place) {
    struct destruction destruction = {checker};
    if (msl_may_need_destruction(place->type)) {
        struct msl_qualifiers qualifiers = {.space = place->type->qualifiers.space};
        type_ref type = msl_qualified_type(checker->types, place->type, qualifiers);
        expression_ref address = msl_make_convert(checker, msl_make_address(checker, place),
                                                  msl_pointer_type(checker->types, type));
        destroy(&destruction, msl_make_dereference(checker, address));
    }
    return destruction.calls;
}

expression_ref msl_call_destructor(struct msl_checker *checker, expression_ref object) {
    object = msl_make_place(checker, object);
    expression_ref calls = destruction_of(checker, msl_stand_in(checker, object));
    return calls ? msl_bind(checker, object, calls)
                 : msl_make_convert(checker, object, msl_basic(checker, MSL_TYPE_VOID));
}

static bool needs_destruction(struct msl_checker *checker, type_ref type,
                              source_location location) {
    if (!msl_may_need_destruction(type)) {
        return false;
    }
    expression_ref value = msl_make_zero(checker, type, location);
    return destruction_of(checker, msl_make_place(checker, value)) != NULL;
}

void msl_begin_life(struct msl_checker *checker, struct msl_variable *variable) {
    if (needs_destruction(checker, variable->type, variable->location)) {
        struct live_object object = {checker->context.live_objects, variable};
        checker->context.live_objects = arena_copy(checker->arena, &object, sizeof object);
    }
}

void msl_destroy_objects(struct msl_checker *checker, const struct live_object *kept,
                         struct block *block) {
    for (const struct live_object *object = checker->context.live_objects; object != kept;
         object = object->earlier) {
        expression_ref place =
            msl_make_variable(checker, object->variable, object->variable->location);
        msl_append_expression(checker, block, msl_call_destructor(checker, place));
    }
}

void msl_end_lives(struct msl_checker *checker, const struct live_object *kept,
                   struct block *block) {
    msl_destroy_objects(checker, kept, block);
    checker->context.live_objects = kept;
}

expression_ref msl_destroy_before_return(struct msl_checker *checker, expression_ref returned,
                                         expression_ref value, struct block *block) {
    if (!checker->context.live_objects || (value && msl_is_error(value))) {
        return value;
    }
    if (value && needs_destruction(checker, value->type, value->location)) {
        bool is_local = returned->kind == MSL_EXPRESSION_VARIABLE;
        return msl_unsupported(checker, value->location,
                               is_local ? UNNAMED_OBJECT
                                        : "returning an object past a local, if both have "
                                          "destructors that do something");
    }
    value = value ? msl_make_load(checker, msl_hold(checker, value, block)) : NULL;
    msl_destroy_objects(checker, NULL, block);
    return value;
}

// `is_kept` is whether the value becomes an object that something else destroys.
static void refuse_in_expression(struct msl_checker *checker, expression_ref expression,
                                 bool is_kept) {
    bool is_object = !expression->is_place && msl_may_need_destruction(expression->type);
    if (is_object && !is_kept &&
        needs_destruction(checker, expression->type, expression->location)) {
        msl_unsupported(checker, expression->location, UNNAMED_OBJECT);
        return;
    }
    for (uint32_t i = 0; i < expression->operand_count; i++) {
        expression_ref operand = expression->operands[i];
        bool is_part = is_object && (expression->kind == MSL_EXPRESSION_COMPOSE ||
                                     (i > 0 && (expression->kind == MSL_EXPRESSION_CONDITIONAL ||
                                                expression->kind == MSL_EXPRESSION_BIND)));
        bool is_stored = expression->kind == MSL_EXPRESSION_ASSIGN &&
                         (expression->initializes || operand->kind == MSL_EXPRESSION_LOAD);
        refuse_in_expression(checker, operand, is_part || is_stored);
    }
}

void msl_refuse_unnamed_objects(struct msl_checker *checker,
                                const struct msl_statement *statement) {
    for (; statement && checker->has_destructors; statement = statement->next) {
        if (statement->expression) {
            refuse_in_expression(checker, statement->expression,
                                 statement->kind == MSL_STATEMENT_RETURN);
        }
        msl_refuse_unnamed_objects(checker, statement->body);
        if (statement->kind == MSL_STATEMENT_IF) {
            msl_refuse_unnamed_objects(checker, statement->otherwise);
        } else if (statement->kind == MSL_STATEMENT_LOOP && statement->step) {
            refuse_in_expression(checker, statement->step, false);
        } else if (statement->kind == MSL_STATEMENT_DECLARE && statement->variable->initializer) {
            refuse_in_expression(checker, statement->variable->initializer,
                                 *statement->variable->name != '\0');
        }
    }
}
