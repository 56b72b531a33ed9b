// Finds the symbols that a piece of syntax mentions, before it is checked. That tells what a lambda
// captures, which packs a `...` expands, and whether something depends on a template parameter.
#include "msl/check/names/scope.h"
#include "msl/parse/parse.h"

static void visit_statement(struct mention_visitor *visitor,
                            const struct syntax_statement *statement);

// Returns whether it is known.
static bool visit_identifier(struct mention_visitor *visitor, name_ref name) {
    struct lookup lookup;
    msl_lookup(visitor->checker, name, LOOKUP_ANYTHING, &lookup);
    if (lookup.symbol) {
        visitor->visit(visitor, lookup.symbol);
    }
    return lookup.symbol != NULL;
}

static void visit_arguments(struct mention_visitor *visitor,
                            const syntax_template_arguments *arguments) {
    ARRAY_FOR_EACH(argument, arguments) {
        if (!argument->is_pack_expansion || !visitor->skips_expansions) {
            msl_visit_type(visitor, argument->type);
            msl_visit_expression(visitor, argument->expression);
        }
    }
}

enum role {
    ROLE_PLAIN,
    ROLE_MEMBER, // After `.` or `->`.
    ROLE_OPEN,   // Called with arguments, or after `struct`: it need not have been declared.
};

static void visit_name(struct mention_visitor *visitor, const struct syntax_name *name,
                       enum role role) {
    const struct syntax_name_part *first =
        name->qualifiers.count > 0 ? name->qualifiers.items : &name->last;
    bool is_looked_up = !name->is_global && first->kind == SYNTAX_NAME_IDENTIFIER &&
                        (role != ROLE_MEMBER || name->qualifiers.count > 0);
    if (is_looked_up && !visit_identifier(visitor, first->identifier) && role == ROLE_PLAIN &&
        visitor->visit_unknown) {
        visitor->visit_unknown(visitor, first);
    }
    ARRAY_FOR_EACH(part, &name->qualifiers) {
        visit_arguments(visitor, &part->template_arguments);
        msl_visit_type(visitor, part->type);
    }
    visit_arguments(visitor, &name->last.template_arguments);
    msl_visit_type(visitor, name->last.type);
}

void msl_visit_type(struct mention_visitor *visitor, const struct syntax_type *type) {
    for (; type; type = type->inner) {
        if (type->kind == SYNTAX_TYPE_NAME) {
            visit_name(visitor, type->name, type->tag == SYNTAX_TAG_NONE ? ROLE_PLAIN : ROLE_OPEN);
        } else if (type->kind == SYNTAX_TYPE_DECLTYPE || type->kind == SYNTAX_TYPE_TYPEOF ||
                   type->kind == SYNTAX_TYPE_ARRAY) {
            msl_visit_expression(visitor, type->expression);
        } else if (type->kind == SYNTAX_TYPE_FUNCTION) {
            ARRAY_FOR_EACH(parameter, &type->signature->parameters) {
                if (!parameter->is_pack || !visitor->skips_expansions) {
                    msl_visit_type(visitor, parameter->type);
                }
            }
        }
    }
}

static void visit_expressions(struct mention_visitor *visitor, const syntax_expressions *list) {
    ARRAY_FOR_EACH(expression, list) {
        msl_visit_expression(visitor, *expression);
    }
}

static void visit_lambda(struct mention_visitor *visitor, const struct syntax_lambda *lambda) {
    ARRAY_FOR_EACH(capture, &lambda->captures) {
        if (capture->value) {
            struct syntax_name name = {.last.identifier = capture->name};
            msl_visit_declaration(visitor,
                                  &(struct syntax_declaration){
                                      .name = &name, .variable.initializer.value = capture->value});
        } else if (capture->name) {
            visit_identifier(visitor, capture->name);
        }
    }
    msl_visit_declaration(visitor, lambda->call_operator);
}

static void visit_call(struct mention_visitor *visitor, const struct syntax_expression *call) {
    const struct syntax_expression *callee = call->call.callee;
    if (callee->kind == SYNTAX_EXPRESSION_NAME && call->call.arguments.count > 0) {
        visit_name(visitor, callee->name, ROLE_OPEN);
    } else {
        msl_visit_expression(visitor, callee);
    }
    visit_expressions(visitor, &call->call.arguments);
}

static bool is_expansion(const struct syntax_expression *expression) {
    return expression->kind == SYNTAX_EXPRESSION_PACK_EXPANSION ||
           expression->kind == SYNTAX_EXPRESSION_SIZEOF_PACK ||
           expression->kind == SYNTAX_EXPRESSION_FOLD;
}

void msl_visit_expression(struct mention_visitor *visitor,
                          const struct syntax_expression *expression) {
    if (!expression || (visitor->skips_expansions && is_expansion(expression))) {
        return;
    }
    switch (expression->kind) {
    case SYNTAX_EXPRESSION_NAME:
    case SYNTAX_EXPRESSION_SIZEOF_PACK:
        visit_name(visitor, expression->name, ROLE_PLAIN);
        break;
    case SYNTAX_EXPRESSION_UNARY:
    case SYNTAX_EXPRESSION_POSTFIX:
    case SYNTAX_EXPRESSION_NOEXCEPT:
    case SYNTAX_EXPRESSION_PACK_EXPANSION:
    case SYNTAX_EXPRESSION_ERROR:
        msl_visit_expression(visitor, expression->operand);
        break;
    case SYNTAX_EXPRESSION_BINARY:
    case SYNTAX_EXPRESSION_ASSIGN:
    case SYNTAX_EXPRESSION_SUBSCRIPT:
    case SYNTAX_EXPRESSION_FOLD:
        msl_visit_expression(visitor, expression->binary.left);
        msl_visit_expression(visitor, expression->binary.right);
        break;
    case SYNTAX_EXPRESSION_CONDITIONAL:
        msl_visit_expression(visitor, expression->conditional.condition);
        msl_visit_expression(visitor, expression->conditional.if_true);
        msl_visit_expression(visitor, expression->conditional.if_false);
        break;
    case SYNTAX_EXPRESSION_MEMBER:
        msl_visit_expression(visitor, expression->member.object);
        visit_name(visitor, expression->member.name, ROLE_MEMBER);
        break;
    case SYNTAX_EXPRESSION_CALL:
        visit_call(visitor, expression);
        break;
    case SYNTAX_EXPRESSION_CONSTRUCT:
        msl_visit_type(visitor, expression->construct.type);
        visit_expressions(visitor, &expression->construct.arguments);
        break;
    case SYNTAX_EXPRESSION_CAST:
    case SYNTAX_EXPRESSION_SIZEOF:
    case SYNTAX_EXPRESSION_ALIGNOF:
        msl_visit_type(visitor, expression->cast.type);
        msl_visit_expression(visitor, expression->cast.operand);
        break;
    case SYNTAX_EXPRESSION_LIST:
        visit_expressions(visitor, &expression->elements);
        break;
    case SYNTAX_EXPRESSION_DESIGNATED:
        msl_visit_expression(visitor, expression->designated.index);
        msl_visit_expression(visitor, expression->designated.value);
        break;
    case SYNTAX_EXPRESSION_LAMBDA:
        visit_lambda(visitor, expression->lambda);
        break;
    case SYNTAX_EXPRESSION_THIS:
        if (visitor->visit_this) {
            visitor->visit_this(visitor);
        }
        break;
    case SYNTAX_EXPRESSION_TRAIT:
        visit_arguments(visitor, &expression->trait.arguments);
        break;
    default:
        break;
    }
}

static void visit_statement(struct mention_visitor *visitor,
                            const struct syntax_statement *statement) {
    if (!statement) {
        return;
    }
    msl_visit_expression(visitor, statement->expression);
    if (statement->kind == SYNTAX_STATEMENT_DECLARATION) {
        ARRAY_FOR_EACH(declaration, &statement->declarations) {
            msl_visit_declaration(visitor, *declaration);
        }
    } else if (statement->kind == SYNTAX_STATEMENT_BLOCK) {
        ARRAY_FOR_EACH(inner, &statement->statements) {
            visit_statement(visitor, *inner);
        }
    } else {
        visit_statement(visitor, statement->setup);
        msl_visit_declaration(visitor, statement->variable);
        msl_visit_expression(visitor, statement->step);
        visit_statement(visitor, statement->body);
        visit_statement(visitor, statement->otherwise);
    }
}

void msl_visit_declaration(struct mention_visitor *visitor,
                           const struct syntax_declaration *declaration) {
    if (!declaration) {
        return;
    }
    if (visitor->visit_declaration) {
        visitor->visit_declaration(visitor, declaration);
    }
    if (declaration->kind == SYNTAX_DECLARATION_TEMPLATE) {
        msl_visit_declaration(visitor, declaration->generic.declaration);
    } else if (declaration->kind == SYNTAX_DECLARATION_RECORD) {
        ARRAY_FOR_EACH(member, &declaration->record.members) {
            msl_visit_declaration(visitor, *member);
        }
    } else if (declaration->kind == SYNTAX_DECLARATION_VARIABLE ||
               declaration->kind == SYNTAX_DECLARATION_BINDINGS) {
        msl_visit_type(visitor, declaration->type);
        msl_visit_expression(visitor, declaration->variable.initializer.value);
        visit_expressions(visitor, &declaration->variable.initializer.arguments);
    } else if (declaration->kind == SYNTAX_DECLARATION_FUNCTION &&
               declaration->function.body_kind == SYNTAX_BODY_PRESENT) {
        visit_statement(visitor, msl_function_body(visitor->checker, declaration));
    }
}
