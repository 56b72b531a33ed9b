// A template is checked when it is instantiated. In one that never is, this finds mistakes that a
// C++ compiler would still report: a name that is declared nowhere, and in a function, whatever is
// wrong for all arguments.
#include "msl/check/statements/statement.h"
#include "msl/parse/parse.h"
#include "msl/templates/template.h"

struct survey {
    struct map declared; // Anywhere in the template, whatever the scope.
    ARRAY(const struct syntax_name_part *) unknown;
    bool is_inconclusive; // Names may come from somewhere that only instantiation can see into.
};

static void ignore_known(struct mention_visitor *visitor, struct symbol *symbol) {
    (void)visitor;
    (void)symbol;
}

static void note_unknown(struct mention_visitor *visitor, const struct syntax_name_part *name) {
    struct survey *survey = visitor->result;
    // Apple's headers have private names that ours lack.
    if (name->identifier->text[0] != '_') {
        ARRAY_PUSH(visitor->checker->arena, &survey->unknown, name);
    }
}

static void note_name(struct mention_visitor *visitor, name_ref name) {
    struct survey *survey = visitor->result;
    map_set_pointer(visitor->checker->arena, &survey->declared, name, survey);
}

static void note_template_parameters(struct mention_visitor *visitor,
                                     const syntax_template_parameters *parameters) {
    ARRAY_FOR_EACH(parameter, parameters) {
        note_name(visitor, parameter->name);
    }
}

static void note_declaration(struct mention_visitor *visitor,
                             const struct syntax_declaration *syntax) {
    struct survey *survey = visitor->result;
    note_name(visitor, syntax->name ? syntax->name->last.identifier : NULL);
    if (syntax->kind == SYNTAX_DECLARATION_TEMPLATE) {
        note_template_parameters(visitor, &syntax->generic.parameters);
    } else if (syntax->kind == SYNTAX_DECLARATION_FUNCTION) {
        ARRAY_FOR_EACH(parameter, &syntax->type->signature->parameters) {
            note_name(visitor, parameter->name);
        }
    } else if (syntax->kind == SYNTAX_DECLARATION_BINDINGS) {
        ARRAY_FOR_EACH(binding, &syntax->variable.bindings) {
            note_name(visitor, binding->name);
        }
    } else if (syntax->kind == SYNTAX_DECLARATION_ENUM) {
        ARRAY_FOR_EACH(enumerator, &syntax->enumeration.enumerators) {
            note_name(visitor, enumerator->name);
        }
    }
    survey->is_inconclusive |=
        syntax->kind == SYNTAX_DECLARATION_USING_NAMESPACE ||
        (syntax->kind == SYNTAX_DECLARATION_RECORD && syntax->record.bases.count > 0);
}

static void check_names(struct msl_checker *checker, const struct template_text *text) {
    struct survey survey = {0};
    struct mention_visitor visitor = {checker, ignore_known, false,
                                      &survey, note_unknown, note_declaration};
    struct saved_context saved = msl_begin_definition(checker, text->point, NULL);
    note_template_parameters(&visitor, text->parameters);
    msl_visit_declaration(&visitor, text->syntax);
    ARRAY_FOR_EACH(name, &survey.unknown) {
        if (!survey.is_inconclusive && !map_get_pointer(&survey.declared, (*name)->identifier)) {
            msl_report_unknown_name(checker, NULL, (*name)->identifier, (*name)->location);
        }
    }
    msl_end_definition(checker, &saved);
}

// Every parameter stands for the type of an error, about which the checker says nothing more. So
// only code that depends on none of them can be reported. NULL for packs and templates.
static const struct msl_argument *unknown_arguments(struct msl_checker *checker,
                                                    const syntax_template_parameters *parameters) {
    struct msl_argument *arguments =
        ARENA_ARRAY(checker->arena, struct msl_argument, parameters->count);
    for (uint32_t i = 0; i < parameters->count; i++) {
        if (parameters->items[i].is_pack ||
            parameters->items[i].kind == SYNTAX_PARAMETER_TEMPLATE) {
            return NULL;
        }
        arguments[i] = msl_type_argument(msl_basic(checker, MSL_TYPE_ERROR));
    }
    return arguments;
}

// Unsupported features are not reported here, and the functions that the body calls need not be
// defined.
static void check_independent_code(struct msl_checker *checker, const struct template_text *text) {
    const struct msl_argument *arguments = unknown_arguments(checker, text->parameters);
    if (!arguments || text->syntax->function.body_kind != SYNTAX_BODY_PRESENT) {
        return;
    }
    uint32_t used_count = checker->used_functions.count;
    struct saved_context saved =
        msl_begin_definition(checker, msl_bind_arguments(checker, text, arguments), NULL);
    checker->context.is_in_template = true;
    struct sfinae_context sfinae;
    msl_begin_sfinae(checker, &sfinae);
    sfinae.trap.wants_message = true;
    checker->lacks_arguments = true;
    checker->faults_before_statement = checker->fault_count;
    struct msl_function *function = msl_new_function(checker, text->syntax, false);
    checker->context.point = function->source->point;
    checker->context.function = function;
    struct block block = {0};
    ARRAY_FOR_EACH(statement, &msl_function_body(checker, text->syntax)->statements) {
        msl_check_statement(checker, *statement, &block);
    }
    msl_end_sfinae(checker, &sfinae);
    checker->lacks_arguments = false;
    if (sfinae.trap.error_count > 0 && sfinae.trap.first.severity == DIAGNOSTIC_ERROR) {
        msl_error(checker, sfinae.trap.first.location, "%s", sfinae.trap.first.message);
    }
    msl_end_definition(checker, &saved);
    checker->used_functions.count = used_count;
}

void msl_check_unused_templates(struct msl_checker *checker) {
    ARRAY_FOR_EACH(item, &checker->templates) {
        const struct msl_template_source *source = (*item)->source;
        if (source->instances.count > 0) {
            continue;
        }
        uint32_t error_count = checker->diagnostics->error_count;
        check_names(checker, &source->definition);
        if (source->kind == TEMPLATE_FUNCTION && checker->diagnostics->error_count == error_count) {
            check_independent_code(checker, &source->definition);
        }
    }
}
