// Runs destructors: those of locals where their scopes end, and any that is called by name.
//
// As Clang does, it elides the copy of a local that every `return` in its scope returns (NRVO).
// That is known only at the end of the scope, so each such `return` is checked in both ways.
#include "msl/check/calls/call.h"
#include "msl/check/expressions/build.h"
#include "msl/check/statements/statement.h"
#include "msl/templates/template.h"

enum {
    DESTRUCTION_LIMIT = 4096, // Objects within one.
};

// A `return` of a local: its block, and what that holds instead if the copy is elided.
struct named_return {
    struct msl_statement *block;
    const struct msl_statement *elided;
};

struct live_object {
    struct live_object *earlier;
    struct msl_variable *variable;
    ARRAY(struct named_return) returns;
    bool has_other_return;
};

struct destruction {
    struct msl_checker *checker;
    expression_ref calls; // NULL while there are none.
    uint32_t object_count;
};

static void call_destructor(struct destruction *destruction, expression_ref object) {
    struct msl_checker *checker = destruction->checker;
    name_ref name = msl_intern_string(checker->identifiers, "~");
    const struct symbol *symbol =
        msl_find_symbol(checker, object->type->record->source->scope, name);
    if (!symbol) {
        return;
    }
    msl_find_definition(checker, symbol->function);
    if (!msl_is_empty_destructor(checker, symbol->function->source->syntax)) {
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

bool msl_needs_destruction(struct msl_checker *checker, type_ref type, source_location location) {
    if (!msl_may_need_destruction(type)) {
        return false;
    }
    expression_ref value = msl_make_zero(checker, type, location);
    return destruction_of(checker, msl_make_place(checker, value)) != NULL;
}

void msl_begin_lifetime(struct msl_checker *checker, struct msl_variable *variable) {
    if (msl_needs_destruction(checker, variable->type, variable->location)) {
        struct live_object object = {checker->context.live_objects, variable};
        checker->context.live_objects = arena_copy(checker->arena, &object, sizeof object);
    }
}

static void destroy_all_but(struct msl_checker *checker, const struct live_object *kept,
                            const struct live_object *spared, struct block *block) {
    for (const struct live_object *object = checker->context.live_objects; object != kept;
         object = object->earlier) {
        if (object != spared) {
            expression_ref place =
                msl_make_variable(checker, object->variable, object->variable->location);
            msl_append_expression(checker, block, msl_call_destructor(checker, place));
        }
    }
}

void msl_destroy_objects(struct msl_checker *checker, const struct live_object *kept,
                         struct block *block) {
    destroy_all_but(checker, kept, NULL, block);
}

static void elide_copies(const struct live_object *object) {
    if (!object->has_other_return) {
        ARRAY_FOR_EACH(named, &object->returns) {
            named->block->body = named->elided;
            object->variable->is_result = true;
        }
    }
}

void msl_end_lifetimes(struct msl_checker *checker, const struct live_object *kept,
                       struct block *block) {
    msl_destroy_objects(checker, kept, block);
    struct live_object **live = &checker->context.live_objects;
    for (; *live != kept; *live = (*live)->earlier) {
        elide_copies(*live);
    }
}

// The live object that a `return` of this expression could leave in place, or NULL. No other can
// be left in place from now on.
static struct live_object *note_return(struct msl_checker *checker, expression_ref returned) {
    struct live_object *found = NULL;
    bool is_candidate = returned && returned->kind == MSL_EXPRESSION_VARIABLE &&
                        returned->type->unqualified == checker->context.function->result &&
                        !returned->type->qualifiers.is_volatile;
    for (struct live_object *object = checker->context.live_objects; object;
         object = object->earlier) {
        bool is_returned = is_candidate && object->variable == returned->variable;
        object->has_other_return |= !is_returned;
        found = is_returned ? object : found;
    }
    return found;
}

// `result` is a place, or NULL in a function that returns void.
static const struct msl_statement *leave_function(struct msl_checker *checker, struct block block,
                                                  const struct live_object *spared,
                                                  expression_ref result, source_location location) {
    destroy_all_but(checker, NULL, spared, &block);
    msl_append_statement(checker, &block, MSL_STATEMENT_RETURN, location)->expression =
        result ? msl_make_load(checker, result) : NULL;
    return block.first;
}

void msl_append_return(struct msl_checker *checker, expression_ref returned, expression_ref value,
                       source_location location, struct block *block) {
    if (!checker->context.live_objects || (value && msl_is_error(value))) {
        msl_append_statement(checker, block, MSL_STATEMENT_RETURN, location)->expression = value;
        return;
    }
    struct block contents = {0};
    expression_ref result = value ? msl_store_in_hidden_local(checker, value, &contents) : NULL;
    if (result) {
        result->variable->is_result = true;
    }
    struct msl_statement *whole =
        msl_append_statement(checker, block, MSL_STATEMENT_BLOCK, location);
    whole->body = leave_function(checker, contents, NULL, result, location);
    struct live_object *named = note_return(checker, returned);
    if (named) {
        struct named_return elision = {
            whole, leave_function(checker, (struct block){0}, named, returned, location)};
        ARRAY_PUSH(checker->arena, &named->returns, elision);
    }
}
