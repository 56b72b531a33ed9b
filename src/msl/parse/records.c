// Structs, classes, unions and enums.
#include "msl/parse/grammar.h"

static bool is_at_access(const struct parser *parser) {
    return is_at(parser, TOKEN_PUBLIC) || is_at(parser, TOKEN_PROTECTED) ||
           is_at(parser, TOKEN_PRIVATE);
}

static enum syntax_access parse_access(struct parser *parser) {
    enum msl_token_kind kind = advance(parser)->kind;
    return kind == TOKEN_PUBLIC      ? SYNTAX_PUBLIC
           : kind == TOKEN_PROTECTED ? SYNTAX_PROTECTED
                                     : SYNTAX_PRIVATE;
}

static enum syntax_access default_access(const struct syntax_record *record) {
    return record->tag == SYNTAX_TAG_CLASS ? SYNTAX_PRIVATE : SYNTAX_PUBLIC;
}

// bases: ":" access? name "..."? ("," access? name "..."?)*
static void parse_bases(struct parser *parser, struct syntax_record *record,
                        struct parser_scope *members) {
    if (!parser->failed_at && !msl_allows_internals(parser->dialect, parser->token->location)) {
        diagnostics_error(parser->diagnostics, parser->token->location,
                          "derived classes are not supported in Metal; use a member, or put "
                          "'#pragma METAL internals : enable' before the class");
    }
    do {
        advance(parser);
        struct syntax_base base = {0};
        base.access = is_at_access(parser) ? parse_access(parser) : default_access(record);
        if (is_at(parser, TOKEN_VIRTUAL)) {
            msl_forbid(parser, "virtual base classes are");
        }
        struct parsed_name parsed = msl_parse_name(parser, NAME_OF_TYPE);
        base.type = msl_make_named_type(parser, parsed.name);
        base.is_pack_expansion = consume(parser, TOKEN_ELLIPSIS);
        msl_scope_import(&parser->scopes, members, parsed.symbol.members);
        ARRAY_PUSH(parser->arena, &record->bases, base);
    } while (is_at(parser, TOKEN_COMMA));
}

static void set_access(struct syntax_declaration *member, enum syntax_access access) {
    member->access = access;
    if (member->kind >= SYNTAX_DECLARATION_TEMPLATE) {
        set_access(member->generic.declaration, access);
    }
}

// members: "{" (access ":" | declaration)* "}"
static void parse_members(struct parser *parser, struct syntax_record *record) {
    uint32_t first_waiting = parser->waiting_bodies.count;
    enum syntax_access access = default_access(record);
    struct parser_bracket bracket = msl_open_bracket(parser, TOKEN_LEFT_BRACE);
    parser->record_depth++;
    while (is_before(parser, TOKEN_RIGHT_BRACE)) {
        const struct msl_token *start = parser->token;
        uint32_t first = record->members.count;
        if (is_at_access(parser)) {
            access = parse_access(parser);
            msl_expect(parser, TOKEN_COLON);
        } else {
            msl_parse_declaration(parser, &record->members);
        }
        if (msl_recover(parser, start)) {
            parser->has_lost_meaning = true;
            record->members.count = first;
        }
        for (uint32_t i = first; i < record->members.count; i++) {
            set_access(record->members.items[i], access);
        }
    }
    if (--parser->record_depth == 0) {
        msl_parse_waiting_bodies(parser, first_waiting);
    }
    msl_close_bracket(parser, bracket);
}

// The scope through which a type's members are found from outside. Earlier declarations share it,
// and so do a template's specialisations, since the parser cannot tell which one a name means.
static struct parser_scope *declare_tag(struct parser *parser, struct parsed_name parsed) {
    const struct syntax_name *name = parsed.name;
    struct parser_scope *home = parsed.qualifier ? parsed.qualifier : msl_declaring_scope(parser);
    struct parser_symbol earlier =
        msl_scope_find_own(&parser->scopes, home, name->last.identifier, PARSER_FIND_TO_REOPEN);
    struct parser_scope *members = earlier.kind != PARSER_NAMESPACE ? earlier.members : NULL;
    if (!members) {
        members = msl_scope_create(&parser->scopes, parser->scope, PARSER_SCOPE_RECORD);
    }
    msl_declare(parser, name, (struct parser_symbol){PARSER_TYPE, members});
    return members;
}

// record: bases? members, from after the name
static void parse_record(struct parser *parser, struct syntax_declaration *declaration,
                         struct parsed_name parsed, struct parser_scope *members) {
    declaration->record.is_definition = true;
    struct parser_scope *outer = parser->scope;
    if (parsed.qualifier) {
        msl_enter_qualifier(parser, parsed.qualifier);
    }
    // A new scope, since a definition may name its template parameters differently.
    struct parser_scope *own =
        msl_scope_create(&parser->scopes, parser->scope, PARSER_SCOPE_RECORD);
    own->record_name = parsed.name->last.identifier;
    msl_scope_import(&parser->scopes, members, own);
    if (is_at(parser, TOKEN_COLON)) {
        parse_bases(parser, &declaration->record, own);
    }
    parser->scope = own;
    parse_members(parser, &declaration->record);
    parser->scope = outer;
}

// enumerators: "{" (enumerator ("," enumerator)* ","?)? "}"
// enumerator: identifier attributes ("=" conditional-expression)?
static void parse_enumerators(struct parser *parser, struct syntax_enum *enumeration,
                              struct parser_scope *members) {
    struct parser_scope *outer = msl_declaring_scope(parser);
    enumeration->is_definition = true;
    struct parser_bracket bracket = msl_open_bracket(parser, TOKEN_LEFT_BRACE);
    push_scope(parser, PARSER_SCOPE_RECORD);
    msl_scope_import(&parser->scopes, members, parser->scope);
    while (is_before(parser, TOKEN_RIGHT_BRACE)) {
        struct syntax_enumerator enumerator = {.location = parser->token->location};
        enumerator.name = msl_expect_identifier(parser);
        msl_parse_attributes(parser, &enumerator.attributes);
        if (consume(parser, TOKEN_EQUAL)) {
            enumerator.value = msl_parse_conditional(parser);
        }
        msl_declare_local(parser, enumerator.name, PARSER_VALUE);
        if (!enumeration->is_scoped) {
            msl_scope_declare(&parser->scopes, outer, enumerator.name,
                              (struct parser_symbol){PARSER_VALUE});
        }
        ARRAY_PUSH(parser->arena, &enumeration->enumerators, enumerator);
        if (!consume(parser, TOKEN_COMMA)) {
            break;
        }
    }
    pop_scope(parser);
    msl_close_bracket(parser, bracket);
}

// enum: (":" type)? enumerators?, from after the name
static void parse_enum(struct parser *parser, struct syntax_declaration *declaration,
                       struct parser_scope *members) {
    if (consume(parser, TOKEN_COLON)) {
        declaration->type = msl_parse_specifiers(parser, SPECIFIERS_OF_TYPE).type;
    }
    if (is_at(parser, TOKEN_LEFT_BRACE)) {
        parse_enumerators(parser, &declaration->enumeration, members);
    }
}

static enum syntax_tag tag_of(enum msl_token_kind keyword) {
    return keyword == TOKEN_STRUCT  ? SYNTAX_TAG_STRUCT
           : keyword == TOKEN_CLASS ? SYNTAX_TAG_CLASS
           : keyword == TOKEN_UNION ? SYNTAX_TAG_UNION
                                    : SYNTAX_TAG_ENUM;
}

static struct parsed_name parse_tag_name(struct parser *parser, const struct msl_token *keyword,
                                         struct specifiers *specifiers) {
    specifiers->is_tag_unnamed = is_at(parser, TOKEN_LEFT_BRACE) || is_at(parser, TOKEN_COLON);
    if (specifiers->is_tag_unnamed) {
        // A file that has only some of the precompiled headers reuses the numbers of the others.
        const char *text = arena_format(parser->arena, "(unnamed %s%s %u)",
                                        parser->scopes.header_count ? "library " : "",
                                        keyword->spelling->text, ++parser->unnamed_count);
        const struct msl_identifier *identifier = msl_intern_string(parser->identifiers, text);
        return (struct parsed_name){.name = msl_make_name(parser, identifier, keyword->location)};
    }
    struct parsed_name parsed = msl_parse_name(parser, NAME_OF_TYPE);
    if (is_at_word(parser, "final") &&
        (peek(parser, 1) == TOKEN_LEFT_BRACE || peek(parser, 1) == TOKEN_COLON)) {
        advance(parser);
    }
    return parsed;
}

// tag: ("struct" | "class" | "union") attributes name? "final"? record?
//    | "enum" ("class" | "struct")? attributes name? enum
void msl_parse_tag(struct parser *parser, struct specifiers *specifiers,
                   enum specifier_place place) {
    bool is_enum = is_at(parser, TOKEN_ENUM);
    struct syntax_declaration *declaration =
        msl_make_declaration(parser, is_enum ? SYNTAX_DECLARATION_ENUM : SYNTAX_DECLARATION_RECORD);
    const struct msl_token *keyword = advance(parser);
    if (is_enum) {
        declaration->enumeration.is_scoped =
            consume(parser, TOKEN_CLASS) || consume(parser, TOKEN_STRUCT);
    } else {
        declaration->record.tag = tag_of(keyword->kind);
        declaration->record.alignment_limit = keyword->alignment_limit;
    }
    msl_parse_attributes(parser, &declaration->attributes);
    struct parsed_name parsed = parse_tag_name(parser, keyword, specifiers);
    declaration->name = parsed.name;
    declaration->location = parsed.name->location;
    specifiers->type = msl_make_type(parser, SYNTAX_TYPE_NAME, parsed.name->location, NULL);
    specifiers->type->name = parsed.name;
    specifiers->type->tag = tag_of(keyword->kind);
    specifiers->type_members = parsed.symbol.members;

    bool has_body = is_at(parser, TOKEN_LEFT_BRACE) || is_at(parser, TOKEN_COLON);
    bool is_alone = is_at(parser, TOKEN_SEMICOLON) && !(specifiers->flags & SYNTAX_FRIEND);
    bool is_first_mention =
        specifiers->is_typedef && !parsed.symbol.kind && !syntax_name_is_qualified(parsed.name);
    if (place != SPECIFIERS_OF_DECLARATION || !(has_body || is_alone || is_first_mention)) {
        return;
    }
    specifiers->tag = declaration;
    specifiers->type_members = declare_tag(parser, parsed);
    if (is_enum) {
        parse_enum(parser, declaration, specifiers->type_members);
    } else if (has_body) {
        parse_record(parser, declaration, parsed, specifiers->type_members);
    }
    while (has_body && is_at(parser, TOKEN_ATTRIBUTE)) {
        msl_parse_attributes(parser, &declaration->attributes);
    }
}
