// The part of a declaration that comes before its declarators: `static const device float`.
#include "msl/parse/grammar.h"

enum keyword_role {
    ROLE_NONE,
    ROLE_FUNDAMENTAL,
    ROLE_QUALIFIER,
    ROLE_SPECIFIER,
    ROLE_TAG,
    ROLE_FORBIDDEN,
    ROLE_OTHER,
};

// `value` is the type, address space or specifier that the keyword stands for.
static const struct {
    enum keyword_role role;
    unsigned value;
} keywords[TOKEN_KIND_COUNT] = {
    [TOKEN_VOID] = {ROLE_FUNDAMENTAL, SYNTAX_VOID},
    [TOKEN_BOOL] = {ROLE_FUNDAMENTAL, SYNTAX_BOOL},
    [TOKEN_CHAR] = {ROLE_FUNDAMENTAL, SYNTAX_CHAR},
    [TOKEN_SHORT] = {ROLE_FUNDAMENTAL, SYNTAX_SHORT},
    [TOKEN_INT] = {ROLE_FUNDAMENTAL, SYNTAX_INT},
    [TOKEN_LONG] = {ROLE_FUNDAMENTAL, SYNTAX_LONG},
    [TOKEN_SIGNED] = {ROLE_FUNDAMENTAL, SYNTAX_INT},
    [TOKEN_UNSIGNED] = {ROLE_FUNDAMENTAL, SYNTAX_UNSIGNED_INT},
    [TOKEN_HALF] = {ROLE_FUNDAMENTAL, SYNTAX_HALF},
    [TOKEN_FLOAT] = {ROLE_FUNDAMENTAL, SYNTAX_FLOAT},
    [TOKEN_DOUBLE] = {ROLE_FUNDAMENTAL, SYNTAX_DOUBLE},
    [TOKEN_CONST] = {ROLE_QUALIFIER},
    [TOKEN_VOLATILE] = {ROLE_QUALIFIER},
    [TOKEN_RESTRICT] = {ROLE_QUALIFIER},
    [TOKEN_THREAD] = {ROLE_QUALIFIER, SYNTAX_SPACE_THREAD},
    [TOKEN_DEVICE] = {ROLE_QUALIFIER, SYNTAX_SPACE_DEVICE},
    [TOKEN_CONSTANT] = {ROLE_QUALIFIER, SYNTAX_SPACE_CONSTANT},
    [TOKEN_THREADGROUP] = {ROLE_QUALIFIER, SYNTAX_SPACE_THREADGROUP},
    [TOKEN_THREADGROUP_IMAGEBLOCK] = {ROLE_QUALIFIER, SYNTAX_SPACE_THREADGROUP_IMAGEBLOCK},
    [TOKEN_RAY_DATA] = {ROLE_QUALIFIER, SYNTAX_SPACE_RAY_DATA},
    [TOKEN_OBJECT_DATA] = {ROLE_QUALIFIER, SYNTAX_SPACE_OBJECT_DATA},
    [TOKEN_STATIC] = {ROLE_SPECIFIER, SYNTAX_STATIC},
    [TOKEN_EXTERN] = {ROLE_SPECIFIER, SYNTAX_EXTERN},
    [TOKEN_INLINE] = {ROLE_SPECIFIER, SYNTAX_INLINE},
    [TOKEN_CONSTEXPR] = {ROLE_SPECIFIER, SYNTAX_CONSTEXPR},
    [TOKEN_EXPLICIT] = {ROLE_SPECIFIER, SYNTAX_EXPLICIT},
    [TOKEN_FRIEND] = {ROLE_SPECIFIER, SYNTAX_FRIEND},
    [TOKEN_MUTABLE] = {ROLE_SPECIFIER, SYNTAX_MUTABLE},
    [TOKEN_KERNEL] = {ROLE_SPECIFIER, SYNTAX_KERNEL},
    [TOKEN_VERTEX] = {ROLE_SPECIFIER, SYNTAX_VERTEX},
    [TOKEN_FRAGMENT] = {ROLE_SPECIFIER, SYNTAX_FRAGMENT},
    [TOKEN_TYPEDEF] = {ROLE_SPECIFIER},
    [TOKEN_STRUCT] = {ROLE_TAG},
    [TOKEN_CLASS] = {ROLE_TAG},
    [TOKEN_UNION] = {ROLE_TAG},
    [TOKEN_ENUM] = {ROLE_TAG},
    [TOKEN_VIRTUAL] = {ROLE_FORBIDDEN},
    [TOKEN_REGISTER] = {ROLE_FORBIDDEN},
    [TOKEN_THREAD_LOCAL] = {ROLE_FORBIDDEN},
    [TOKEN_AUTO] = {ROLE_OTHER},
    [TOKEN_TYPENAME] = {ROLE_OTHER},
    [TOKEN_TYPEOF] = {ROLE_OTHER},
};

// The keywords of a type such as `unsigned long int`, which may come in any order.
struct fundamental_words {
    enum msl_token_kind base; // TOKEN_END if none.
    enum msl_token_kind sign;
    int short_count;
    int long_count;
    bool has_conflict;
};

struct syntax_type *msl_make_type(struct parser *parser, enum syntax_type_kind kind,
                                  source_location location, struct syntax_type *inner) {
    struct syntax_type *type = ARENA_NEW(parser->arena, struct syntax_type);
    type->kind = kind;
    type->location = location;
    type->inner = inner;
    return type;
}

struct syntax_type *msl_make_named_type(struct parser *parser, struct syntax_name *name) {
    if (name->last.kind == SYNTAX_NAME_DECLTYPE) {
        return arena_copy(parser->arena, name->last.type, sizeof *name->last.type);
    }
    struct syntax_type *type = msl_make_type(parser, SYNTAX_TYPE_NAME, name->location, NULL);
    type->name = name;
    return type;
}

// decltype: ("decltype" | "__typeof__") "(" (expression | "auto") ")"
struct syntax_type *msl_parse_decltype(struct parser *parser) {
    bool is_typeof = is_at(parser, TOKEN_TYPEOF);
    struct syntax_type *type =
        msl_make_type(parser, is_typeof ? SYNTAX_TYPE_TYPEOF : SYNTAX_TYPE_DECLTYPE,
                      advance(parser)->location, NULL);
    struct parser_bracket bracket = msl_open_bracket(parser, TOKEN_LEFT_PAREN);
    struct syntax_type *written = NULL;
    if (consume(parser, TOKEN_AUTO)) {
        type->kind = SYNTAX_TYPE_DECLTYPE_AUTO;
    } else if (!is_typeof || !(written = msl_try_parse_type(parser))) {
        type->expression = msl_parse_expression(parser);
    }
    msl_close_bracket(parser, bracket);
    return written ? written : type;
}

// `coherent` is not reserved, so it is a qualifier only if more of a type follows it.
static bool is_at_coherent(const struct parser *parser) {
    if (!is_at_word(parser, "coherent")) {
        return false;
    }
    bool has_scope = peek(parser, 1) == TOKEN_LEFT_PAREN && peek(parser, 3) == TOKEN_RIGHT_PAREN;
    enum msl_token_kind next = peek(parser, has_scope ? 4 : 1);
    return next == TOKEN_IDENTIFIER || keywords[next].role == ROLE_QUALIFIER ||
           keywords[next].role == ROLE_FUNDAMENTAL;
}

// qualifier: "const" | "volatile" | "__restrict" | address-space | "coherent" ("(" scope ")")?
bool msl_parse_qualifier(struct parser *parser, struct syntax_qualifiers *qualifiers) {
    if (is_at(parser, TOKEN_IDENTIFIER) && is_at_coherent(parser)) {
        msl_require_construct(parser, MSL_COHERENT);
        advance(parser);
        if (is_at(parser, TOKEN_LEFT_PAREN)) {
            msl_skip_brackets(parser);
        }
        qualifiers->is_coherent = true;
        return true;
    }
    if (keywords[parser->token->kind].role != ROLE_QUALIFIER) {
        return false;
    }
    const struct msl_token *token = advance(parser);
    enum syntax_address_space space = keywords[token->kind].value;
    // `thread` is the default space, and Apple's compiler lets any other override it.
    if (qualifiers->space <= SYNTAX_SPACE_THREAD) {
        qualifiers->space = MAXIMUM(space, qualifiers->space);
    } else if (space > SYNTAX_SPACE_THREAD && space != qualifiers->space) {
        msl_syntax_error(parser, token->location, "a type can be in only one address space");
    }
    qualifiers->is_const |= token->kind == TOKEN_CONST;
    qualifiers->is_volatile |= token->kind == TOKEN_VOLATILE;
    return true;
}

static void add_fundamental_word(struct fundamental_words *words, enum msl_token_kind kind) {
    if (kind == TOKEN_SHORT) {
        words->short_count++;
    } else if (kind == TOKEN_LONG) {
        words->long_count++;
    } else {
        bool is_sign = kind == TOKEN_SIGNED || kind == TOKEN_UNSIGNED;
        enum msl_token_kind *slot = is_sign ? &words->sign : &words->base;
        words->has_conflict |= *slot != TOKEN_END;
        *slot = kind;
    }
}

// Returns false if the words spell no type.
static bool combine_words(struct fundamental_words words, enum syntax_fundamental *result) {
    bool is_unsigned = words.sign == TOKEN_UNSIGNED;
    int size_count = words.short_count + words.long_count;
    if (words.base == TOKEN_END || words.base == TOKEN_INT) {
        enum syntax_fundamental signed_type = words.short_count       ? SYNTAX_SHORT
                                              : words.long_count == 0 ? SYNTAX_INT
                                              : words.long_count == 1 ? SYNTAX_LONG
                                                                      : SYNTAX_LONG_LONG;
        *result = signed_type + is_unsigned;
        return size_count <= (words.short_count ? 1 : 2);
    }
    *result = keywords[words.base].value;
    if (words.base == TOKEN_CHAR && words.sign) {
        *result = is_unsigned ? SYNTAX_UNSIGNED_CHAR : SYNTAX_SIGNED_CHAR;
        return size_count == 0;
    }
    return !words.sign && size_count <= (words.base == TOKEN_DOUBLE && words.long_count);
}

static bool is_constructor_name(const struct parser *parser, const struct syntax_name *name) {
    if (name->qualifiers.count > 0) {
        return name->last.identifier == ARRAY_LAST(&name->qualifiers).identifier;
    }
    return !name->is_global && name->last.identifier == msl_declaring_scope(parser)->record_name;
}

static bool is_template_parameter(struct parser *parser, const struct msl_identifier *name) {
    for (struct parser_scope *scope = parser->scope; scope; scope = scope->parent) {
        if (msl_scope_find_own(&parser->scopes, scope, name, PARSER_FIND_ANY).kind) {
            return scope->kind == PARSER_SCOPE_TEMPLATE;
        }
    }
    return false;
}

static bool is_within_record(const struct parser *parser, const struct msl_identifier *name) {
    const struct parser_scope *scope = parser->scope;
    while (scope && scope->record_name != name) {
        scope = scope->parent;
    }
    return scope != NULL;
}

// Whether a template's parameter comes before the last `::` of the name that began at `start`. A
// class may name its own members through its parameters.
static bool needs_typename(struct parser *parser, const struct msl_token *start,
                           const struct syntax_name *name) {
    if (name->qualifiers.count == 0 || (start->flags & TOKEN_IS_SYSTEM) ||
        is_within_record(parser, name->qualifiers.items[0].identifier)) {
        return false;
    }
    for (; start < parser->token && start->location != name->last.location; start++) {
        if (start->kind == TOKEN_IDENTIFIER && is_template_parameter(parser, start->spelling)) {
            return true;
        }
    }
    return false;
}

// Returns false, without moving, if the name is that of a function that has no result type.
static bool parse_type_name(struct parser *parser, struct specifiers *specifiers,
                            enum specifier_place place) {
    bool has_typename = consume(parser, TOKEN_TYPENAME);
    const struct msl_token *start = parser->token;
    struct parsed_name parsed = msl_parse_name(parser, NAME_OF_TYPE);
    enum syntax_name_kind kind = parsed.name->last.kind;
    bool has_parameters = is_at(parser, TOKEN_LEFT_PAREN) && peek(parser, 1) != TOKEN_STAR &&
                          peek(parser, 1) != TOKEN_AMPERSAND;
    bool is_function = (kind != SYNTAX_NAME_IDENTIFIER && kind != SYNTAX_NAME_DECLTYPE) ||
                       (place == SPECIFIERS_OF_DECLARATION && has_parameters &&
                        is_constructor_name(parser, parsed.name));
    if (is_function && !parser->failed_at) {
        parser->token = start;
        return false;
    }
    if (!has_typename && needs_typename(parser, start, parsed.name)) {
        msl_syntax_error(parser, start->location,
                         "this type depends on a template parameter, so it needs 'typename'");
    }
    specifiers->type = msl_make_named_type(parser, parsed.name);
    specifiers->has_unknown_type =
        parsed.symbol.kind == PARSER_UNKNOWN && kind == SYNTAX_NAME_IDENTIFIER;
    specifiers->type_members = parsed.symbol.members;
    return true;
}

// type-specifier: tag | "auto" | decltype | "typename"? name
static bool parse_type_specifier(struct parser *parser, struct specifiers *specifiers,
                                 enum specifier_place place) {
    if (keywords[parser->token->kind].role == ROLE_TAG) {
        msl_parse_tag(parser, specifiers, place);
    } else if (is_at(parser, TOKEN_AUTO)) {
        specifiers->type = msl_make_type(parser, SYNTAX_TYPE_AUTO, advance(parser)->location, NULL);
    } else if (is_at(parser, TOKEN_TYPEOF)) {
        specifiers->type = msl_parse_decltype(parser);
    } else if (is_at(parser, TOKEN_TYPENAME) || msl_is_at_name(parser)) {
        return parse_type_name(parser, specifiers, place);
    } else {
        return false;
    }
    return true;
}

// A stage's keyword after the type, with no name to follow, was meant as a name.
static bool is_at_specifier(const struct parser *parser, enum specifier_place place,
                            bool has_type) {
    bool is_stage = keywords[parser->token->kind].value >= SYNTAX_KERNEL;
    return keywords[parser->token->kind].role == ROLE_SPECIFIER &&
           place == SPECIFIERS_OF_DECLARATION &&
           !(is_stage && has_type && peek(parser, 1) != TOKEN_IDENTIFIER);
}

bool msl_is_at_next_declaration(const struct parser *parser) {
    const struct msl_token *token = parser->token;
    if (!(token->flags & TOKEN_STARTS_LINE)) {
        return token->kind == TOKEN_END;
    }
    while (keywords[token->kind].role == ROLE_QUALIFIER ||
           keywords[token->kind].role == ROLE_SPECIFIER) {
        token++;
    }
    if (token->kind == TOKEN_IDENTIFIER) {
        return token[1].kind == TOKEN_IDENTIFIER;
    }
    return token->kind == TOKEN_END || (token->flags & TOKEN_IS_WORD);
}

// specifiers: (attributes | qualifier | specifier | fundamental-word | type-specifier)+
struct specifiers msl_parse_specifiers(struct parser *parser, enum specifier_place place) {
    struct specifiers specifiers = {.location = parser->token->location};
    struct syntax_qualifiers qualifiers = {0};
    struct fundamental_words words = {0};
    struct syntax_type *fundamental = NULL;
    for (;;) {
        msl_parse_attributes(parser, &specifiers.attributes);
        const struct msl_token *token = parser->token;
        if (specifiers.tag && msl_is_at_next_declaration(parser)) {
            break; // The `;` after a struct is missing, which is the better message.
        }
        enum keyword_role role = keywords[token->kind].role;
        if (is_at_specifier(parser, place, specifiers.type != NULL)) {
            specifiers.flags |= keywords[token->kind].value;
            specifiers.is_typedef |= advance(parser)->kind == TOKEN_TYPEDEF;
        } else if (role == ROLE_FORBIDDEN) {
            msl_forbid(parser, arena_format(parser->arena, "'%s' is", token->spelling->text));
        } else if (role == ROLE_FUNDAMENTAL && specifiers.type == fundamental) {
            if (!fundamental) {
                fundamental = msl_make_type(parser, SYNTAX_TYPE_FUNDAMENTAL, token->location, NULL);
                specifiers.type = fundamental;
            }
            add_fundamental_word(&words, advance(parser)->kind);
            if (words.has_conflict || !combine_words(words, &fundamental->fundamental)) {
                msl_syntax_error(parser, token->location,
                                 "the keyword '%s' cannot be combined with the type before it",
                                 token->spelling->text);
            }
        } else if (role == ROLE_FUNDAMENTAL && specifiers.has_unknown_type) {
            // Most often a macro whose header is missing, or a qualifier of another language.
            msl_syntax_error(parser, specifiers.type->location, "unknown name '%s' before the type",
                             specifiers.type->name->last.identifier->text);
        } else if (!msl_parse_qualifier(parser, &qualifiers) &&
                   (specifiers.type || !parse_type_specifier(parser, &specifiers, place))) {
            break;
        }
    }
    if (!specifiers.type && place == SPECIFIERS_OF_TYPE) {
        msl_expected(parser, "a type");
        specifiers.type = msl_make_type(parser, SYNTAX_TYPE_AUTO, specifiers.location, NULL);
    }
    if (specifiers.type) {
        struct syntax_qualifiers *own = &specifiers.type->qualifiers;
        own->space = qualifiers.space ? qualifiers.space : own->space;
        own->is_const |= qualifiers.is_const;
        own->is_volatile |= qualifiers.is_volatile;
        own->is_coherent |= qualifiers.is_coherent;
    }
    return specifiers;
}

bool msl_is_at_simple_type(const struct parser *parser) {
    return keywords[parser->token->kind].role == ROLE_FUNDAMENTAL ||
           is_at(parser, TOKEN_TYPENAME) || is_at(parser, TOKEN_TYPEOF);
}

struct syntax_type *msl_parse_simple_type(struct parser *parser) {
    if (keywords[parser->token->kind].role != ROLE_FUNDAMENTAL) {
        return msl_parse_specifiers(parser, SPECIFIERS_OF_TYPE).type;
    }
    struct syntax_type *type =
        msl_make_type(parser, SYNTAX_TYPE_FUNDAMENTAL, parser->token->location, NULL);
    type->fundamental = keywords[advance(parser)->kind].value;
    return type;
}

static enum type_start classify_by_follower(const struct msl_token *follower) {
    if (follower->kind == TOKEN_LEFT_BRACE) {
        return STARTS_NO_TYPE;
    }
    return follower->kind == TOKEN_LEFT_PAREN ? STARTS_TYPE_OR_EXPRESSION : STARTS_TYPE;
}

// Whether the tokens after a name, perhaps with `*` or `&` first, show that it is a type: no
// expression could go on with them.
static bool only_follows_type(const struct msl_token *token) {
    if (token->kind == TOKEN_IDENTIFIER || keywords[token->kind].role == ROLE_QUALIFIER) {
        return true;
    }
    if (token->kind != TOKEN_STAR && token->kind != TOKEN_AMPERSAND) {
        return false;
    }
    enum msl_token_kind next = token[1].kind;
    return next == TOKEN_RIGHT_PAREN || next == TOKEN_GREATER || next == TOKEN_COMMA;
}

enum type_start msl_classify_type_start(struct parser *parser) {
    enum keyword_role role = keywords[parser->token->kind].role;
    if (role == ROLE_FUNDAMENTAL) {
        return classify_by_follower(parser->token + 1);
    }
    if (is_at(parser, TOKEN_TYPENAME)) {
        struct parser_attempt attempt = msl_begin_attempt(parser);
        advance(parser);
        const struct msl_token *follower = msl_parse_name(parser, NAME_OF_TYPE).end;
        msl_end_attempt(parser, attempt, false);
        return classify_by_follower(follower);
    }
    if (role != ROLE_NONE || is_at_coherent(parser)) {
        return STARTS_TYPE;
    }
    if (!msl_is_at_name(parser)) {
        return STARTS_NO_TYPE;
    }
    struct parsed_name parsed = msl_peek_name(parser);
    if (parsed.symbol.kind == PARSER_TYPE || parsed.symbol.kind == PARSER_TYPE_TEMPLATE) {
        return classify_by_follower(parsed.end);
    }
    bool may_be_type =
        parsed.symbol.kind == PARSER_UNKNOWN || parsed.symbol.kind == PARSER_FUNCTION;
    return may_be_type && only_follows_type(parsed.end) ? STARTS_TYPE : STARTS_NO_TYPE;
}
