// A template is checked when it is instantiated. In one that never is, this finds the commonest
// mistake that a C++ compiler would still report: a name that is declared nowhere.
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
            msl_report_unknown_name(checker, NULL, (*name)->identifier, (*name)->location,
                                    "use of undeclared identifier");
        }
    }
    msl_end_definition(checker, &saved);
}

void msl_check_unused_templates(struct msl_checker *checker) {
    ARRAY_FOR_EACH(item, &checker->templates) {
        const struct msl_template_source *source = (*item)->source;
        if (source->instances.count == 0) {
            check_names(checker, &source->definition);
        }
    }
}
