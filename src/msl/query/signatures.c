// Lists the overloads of the function whose arguments the cursor is among.
#include "msl/query/cursor.h"
#include "msl/templates/template.h"

struct call_query {
    const char *name;
    struct msl_signatures signatures;
};

// The name before `token`, over any template arguments; or NULL.
static const struct written_token *name_before(const struct written_token *first,
                                               const struct written_token *token) {
    for (int depth = 0; token-- > first && token->kind != TOKEN_SEMICOLON;) {
        if (depth == 0 && token->kind != TOKEN_GREATER && token->kind != TOKEN_GREATER_GREATER) {
            return token->kind == TOKEN_IDENTIFIER ? token : NULL;
        }
        depth += (token->kind == TOKEN_GREATER) + 2 * (token->kind == TOKEN_GREATER_GREATER) -
                 (token->kind == TOKEN_LESS);
    }
    return NULL;
}

// Goes back from the offset to the bracket of a call that is still open, counting commas.
static const struct written_token *find_callee(const written_tokens *tokens, uint32_t offset,
                                               uint32_t *argument) {
    int depth = 0;
    for (uint32_t i = tokens->count; i-- > 0;) {
        const struct written_token *token = &tokens->items[i];
        enum msl_token_kind kind = token->kind;
        if (token->end > offset) {
            continue;
        }
        if (kind == TOKEN_SEMICOLON && depth == 0) {
            break;
        }
        // The commas of `f<a, b>(...)` separate no arguments of the call around it.
        const struct written_token *template_name =
            (kind == TOKEN_GREATER || kind == TOKEN_GREATER_GREATER) && i + 1 < tokens->count &&
                    token[1].kind == TOKEN_LEFT_PAREN && token[1].start == token->end
                ? name_before(tokens->items, token + 1)
                : NULL;
        i = template_name ? template_name - tokens->items : i;
        *argument += kind == TOKEN_COMMA && depth == 0;
        depth +=
            kind == TOKEN_RIGHT_PAREN || kind == TOKEN_RIGHT_BRACKET || kind == TOKEN_RIGHT_BRACE;
        depth -= kind == TOKEN_LEFT_PAREN || kind == TOKEN_LEFT_BRACKET || kind == TOKEN_LEFT_BRACE;
        if (depth < 0) {
            const struct written_token *callee =
                kind == TOKEN_LEFT_PAREN ? name_before(tokens->items, token) : NULL;
            if (callee) {
                return callee;
            }
            depth = 0;
            *argument = 0;
        }
    }
    return NULL;
}

// A chain has the newest first, and the list has the oldest.
static void add_overloads(struct cursor_query *query, const struct msl_checker *checker,
                          const struct symbol *chain) {
    struct msl_signatures *result = &((struct call_query *)query->result)->signatures;
    ARRAY(const struct symbol *) symbols = {0};
    for (const struct symbol *symbol = chain; symbol; symbol = symbol->overload) {
        if (msl_is_function_symbol(symbol) && msl_is_in_sight(checker, symbol)) {
            ARRAY_PUSH(query->arena, &symbols, symbol);
        }
    }
    for (uint32_t i = symbols.count; i-- > 0;) {
        ARRAY_PUSH(query->arena, &result->overloads,
                   msl_describe_overload(query->arena, symbols.items[i]));
    }
}

static void list_overloads(struct cursor_query *query, struct msl_checker *checker,
                           struct msl_scope *scope, type_ref object) {
    name_ref name =
        msl_intern_string(checker->identifiers, ((struct call_query *)query->result)->name);
    struct lookup lookup = {0};
    if (scope) {
        msl_lookup_in(checker, scope, name, LOOKUP_ANYTHING, &lookup);
    } else if (!object) {
        msl_lookup(checker, name, LOOKUP_ANYTHING, &lookup);
    }
    type_ref type = lookup.symbol ? msl_type_of_symbol(lookup.symbol) : NULL;
    if (type && type->kind == MSL_TYPE_RECORD) {
        msl_complete_record(checker, type->record, type->record->location);
        name = lookup.symbol->kind <= SYMBOL_ARGUMENT ? checker->names.constructor
                                                      : checker->names.operators[TOKEN_LEFT_PAREN];
        lookup = msl_lookup_of(msl_find_symbol(checker, type->record->source->scope, name));
    }
    for (uint32_t i = 0; i < lookup.chain_count; i++) {
        add_overloads(query, checker, lookup.chains[i]);
    }
}

// A macro that takes arguments hides any function of its name.
static void prefer_macro(const struct cursor_query *query, struct call_query *call) {
    ARRAY_FOR_EACH(macro, &query->macros) {
        const char *rest = macro->definition + strcspn(macro->definition, "( \t");
        if (strcmp(macro->name, call->name) != 0 || *rest != '(' || !strchr(rest, ')')) {
            continue;
        }
        struct msl_signature signature = {arena_copy_string(
            query->arena, macro->definition, strchr(rest, ')') + 1 - macro->definition)};
        while (*(rest += strspn(rest, "(, \t")) != ')') {
            size_t length = strcspn(rest, ", \t)");
            ARRAY_PUSH(query->arena, &signature.parameters,
                       arena_copy_string(query->arena, rest, length));
            rest += length;
        }
        call->signatures.overloads.count = 0;
        ARRAY_PUSH(query->arena, &call->signatures.overloads, signature);
    }
}

struct msl_signatures msl_query_signatures(const struct msl_query_unit *unit, struct arena *arena,
                                           const char *path, uint32_t offset) {
    struct call_query call = {0};
    struct cursor_query query = {
        .unit = unit, .arena = arena, .visit = list_overloads, .result = &call};
    msl_place_cursor(&query, path, offset);
    const struct written_token *callee = find_callee(
        &query.tokens, query.cursor ? query.cursor->start : offset, &call.signatures.argument);
    if (callee) {
        call.name = callee->word->text;
        msl_place_cursor(&query, path, callee->start);
        msl_compile_to_cursor(&query);
        prefer_macro(&query, &call);
    }
    return call.signatures;
}
