// Lambdas. Each is a record with a field for every capture, named as the variable is, so that in
// the body those names find the fields just as they would in any method.
#include "msl/check/calls/call.h"
#include "msl/check/conversions/conversion.h"
#include "msl/check/expressions/build.h"
#include "msl/check/expressions/expression.h"
#include "msl/check/names/uses.h"
#include "msl/check/statements/statement.h"

struct closure {
    const struct syntax_lambda *syntax;
    struct msl_record *record;
    source_location location;
    expression_list values; // One for each field.
};

static void add_capture(struct msl_checker *checker, struct closure *closure, name_ref name,
                        expression_ref from, bool is_by_reference, source_location location) {
    from = msl_require_operand(checker, from);
    if (msl_is_error(from)) {
        return;
    }
    if (is_by_reference && (!from->is_place || msl_lacks_address(from))) {
        msl_error(checker, location, "'%s' cannot be captured by reference", name->text);
        return;
    }
    type_ref type = is_by_reference ? msl_reference_type(checker->types, from->type, false)
                                    : from->type->unqualified;
    struct msl_field *field = msl_add_field(checker, closure->record, name->text, type, location);
    closure->record->needs_destruction |= msl_may_need_destruction(type);
    field->source->captured_type = msl_decltype_of(checker, from, true);
    msl_declare_symbol(
        checker, closure->record->source->scope,
        (struct symbol){.kind = SYMBOL_FIELD, .name = name, .location = location, .field = field});
    ARRAY_PUSH(checker->arena, &closure->values,
               is_by_reference ? msl_make_address(checker, from) : msl_coerce(checker, from, type));
}

static bool is_captured(struct msl_checker *checker, const struct closure *closure, name_ref name) {
    return msl_find_symbol(checker, closure->record->source->scope, name) != NULL;
}

static void capture_this(struct msl_checker *checker, struct closure *closure) {
    expression_ref object = msl_current_object(checker, closure->location);
    if (object && !is_captured(checker, closure, checker->names.this_capture)) {
        add_capture(checker, closure, checker->names.this_capture, object, true, closure->location);
    }
}

static void capture_pack(struct msl_checker *checker, struct closure *closure,
                         const struct symbol *pack, bool is_by_reference) {
    for (uint32_t i = 0; i < pack->pack->variables.count; i++) {
        name_ref name = msl_pack_capture_name(checker, pack, i);
        if (!is_captured(checker, closure, name)) {
            add_capture(checker, closure, name,
                        msl_pack_element(checker, pack, i, closure->location), is_by_reference,
                        closure->location);
        }
    }
}

static bool needs_capture(const struct msl_checker *checker, const struct symbol *symbol) {
    const struct msl_function *function = checker->context.function;
    if (!function) {
        return false;
    }
    if (symbol->kind == SYMBOL_VARIABLE) {
        return symbol->variable->function == function && symbol->variable->type &&
               !msl_needs_no_capture(symbol->variable);
    }
    if (symbol->kind == SYMBOL_FIELD) {
        const struct msl_record *record = msl_scope_record(symbol->owner);
        return record->source->is_closure && record == function->source->record;
    }
    return symbol->kind == SYMBOL_BINDING;
}

static void capture_explicitly(struct msl_checker *checker, struct closure *closure,
                               const struct syntax_capture *capture) {
    if (!capture->name) {
        capture_this(checker, closure);
        return;
    }
    if (capture->value) {
        expression_ref value =
            msl_decay_function(checker, msl_check_expression(checker, capture->value), NULL);
        add_capture(checker, closure, capture->name,
                    value->type->kind == MSL_TYPE_ARRAY ? msl_value(checker, value) : value,
                    capture->is_by_reference, capture->location);
        return;
    }
    struct lookup lookup;
    msl_lookup(checker, capture->name, LOOKUP_ANYTHING, &lookup);
    if (lookup.symbol) {
        msl_record_symbol(checker, MSL_USE_CAPTURE, capture->location, lookup.symbol);
        msl_record_symbol(checker, MSL_USE_REFERENCE, capture->location, lookup.symbol);
    }
    if (!lookup.symbol) {
        msl_report_unknown_name(checker, NULL, capture->name, capture->location);
    } else if (lookup.symbol->kind == SYMBOL_VARIABLE_PACK) {
        capture_pack(checker, closure, lookup.symbol, capture->is_by_reference);
    } else if (lookup.symbol->kind != SYMBOL_VARIABLE || needs_capture(checker, lookup.symbol)) {
        add_capture(checker, closure, capture->name,
                    msl_symbol_expression(checker, lookup.symbol, capture->location),
                    capture->is_by_reference, capture->location);
    }
}

// Captures whatever the body may mean, since that of a generic lambda is not checked until later.
static void capture_by_default(struct mention_visitor *visitor, struct symbol *symbol) {
    struct msl_checker *checker = visitor->checker;
    struct closure *closure = visitor->result;
    bool is_by_reference = closure->syntax->default_capture == TOKEN_AMPERSAND;
    if (symbol->kind == SYMBOL_VARIABLE_PACK) {
        capture_pack(checker, closure, symbol, is_by_reference);
    } else if (needs_capture(checker, symbol) && !is_captured(checker, closure, symbol->name)) {
        msl_record_symbol(checker, MSL_USE_CAPTURE, closure->location, symbol);
        add_capture(checker, closure, symbol->name,
                    msl_symbol_expression(checker, symbol, closure->location), is_by_reference,
                    closure->location);
    }
}

static void finish_record(struct msl_checker *checker, struct msl_record *record) {
    msl_lay_out_record(
        record, ARENA_ARRAY(checker->arena, struct msl_field_layout, record->fields.count + 1));
    record->is_complete = true;
    record->source->progress = PROGRESS_DONE;
}

expression_ref msl_check_lambda(struct msl_checker *checker,
                                const struct syntax_expression *syntax) {
    if (syntax->lambda->runs_in_place) {
        return msl_check_statement_expression(checker,
                                              syntax->lambda->call_operator->function.body);
    }
    uint32_t fault_count = checker->fault_count;
    struct msl_scope *scope = checker->context.point.scope;
    struct msl_record *record = msl_new_record(checker, "(lambda)", syntax->location, scope);
    struct closure closure = {syntax->lambda, record, syntax->location};
    record->source->is_closure = true;
    record->source->enclosing_function =
        syntax->lambda->is_statement_expression ? checker->context.function : NULL;
    record->source->scope->details->sealed_at = checker->symbol_count;
    ARRAY_FOR_EACH(capture, &syntax->lambda->captures) {
        capture_explicitly(checker, &closure, capture);
    }
    if (syntax->lambda->default_capture != TOKEN_END) {
        capture_this(checker, &closure);
        msl_visit_declaration(
            &(struct mention_visitor){checker, capture_by_default, false, &closure},
            syntax->lambda->call_operator);
    }
    finish_record(checker, record);

    checker->context.point.scope = record->source->scope;
    msl_declare_here(checker, syntax->lambda->call_operator, NULL);
    checker->context.point.scope = scope;
    if (checker->fault_count != fault_count) {
        return msl_error_expression(checker);
    }
    return msl_node(checker, MSL_EXPRESSION_COMPOSE, record->type, syntax->location,
                    closure.values.items, closure.values.count);
}
