// Declares the types, templates and functions that need no header.
#include "msl/check/calls/call.h"
#include "msl/templates/template.h"
#include <stdio.h>

static const struct scalar_name {
    const char *name;
    enum msl_type_kind kind;
    bool has_vectors;
} scalar_names[] = {
    {"bool", MSL_TYPE_BOOL, true},     {"char", MSL_TYPE_CHAR, true},
    {"uchar", MSL_TYPE_UCHAR, true},   {"short", MSL_TYPE_SHORT, true},
    {"ushort", MSL_TYPE_USHORT, true}, {"int", MSL_TYPE_INT, true},
    {"uint", MSL_TYPE_UINT, true},     {"long", MSL_TYPE_LONG, true},
    {"ulong", MSL_TYPE_ULONG, true},   {"half", MSL_TYPE_HALF, true},
    {"bfloat", MSL_TYPE_BFLOAT, true}, {"float", MSL_TYPE_FLOAT, true},
    {"int8_t", MSL_TYPE_CHAR},         {"uint8_t", MSL_TYPE_UCHAR},
    {"int16_t", MSL_TYPE_SHORT},       {"uint16_t", MSL_TYPE_USHORT},
    {"int32_t", MSL_TYPE_INT},         {"uint32_t", MSL_TYPE_UINT},
    {"int64_t", MSL_TYPE_LONG},        {"uint64_t", MSL_TYPE_ULONG},
    {"size_t", MSL_TYPE_ULONG},        {"ptrdiff_t", MSL_TYPE_LONG},
    {"wchar_t", MSL_TYPE_INT},         {"char16_t", MSL_TYPE_USHORT},
    {"char32_t", MSL_TYPE_UINT},       {"intptr_t", MSL_TYPE_LONG},
    {"uintptr_t", MSL_TYPE_ULONG},
};

static void declare(struct msl_checker *checker, const char *name, struct symbol symbol,
                    bool is_global_too) {
    symbol.name = msl_intern_string(checker->identifiers, name);
    msl_add_symbol(checker, checker->metal_scope, symbol);
    if (is_global_too) {
        msl_add_symbol(checker, checker->global_scope, symbol);
    }
}

static void declare_type(struct msl_checker *checker, const char *name, type_ref type) {
    declare(checker, name, (struct symbol){.kind = SYMBOL_TYPE, .type = type},
            type->kind != MSL_TYPE_MATRIX);
}

static void declare_vectors(struct msl_checker *checker, const char *scalar_name, type_ref scalar) {
    bool has_matrices = scalar->kind == MSL_TYPE_HALF || scalar->kind == MSL_TYPE_FLOAT;
    char name[32];
    for (int count = 2; count <= 4; count++) {
        snprintf(name, sizeof name, "packed_%s%d", scalar_name, count);
        declare_type(checker, name, msl_packed_vector_type(checker->types, scalar, count));
        declare_type(checker, name + strlen("packed_"),
                     msl_vector_type(checker->types, scalar, count));
        for (int rows = 2; rows <= 4 && has_matrices; rows++) {
            snprintf(name, sizeof name, "%s%dx%d", scalar_name, count, rows);
            declare_type(checker, name, msl_matrix_type(checker->types, scalar, count, rows));
        }
    }
}

static void reserve(struct msl_checker *checker, const char *name) {
    msl_add_symbol(checker, checker->global_scope,
                   (struct symbol){.kind = SYMBOL_TYPE,
                                   .is_reserved = true,
                                   .name = msl_intern_string(checker->identifiers, name),
                                   .type = msl_basic(checker, MSL_TYPE_VOID)});
}

// Reserves the names of a scalar's vectors, packed and not, of `shortest` components or more.
static void reserve_vectors(struct msl_checker *checker, const char *scalar_name, int shortest) {
    char name[32];
    for (int count = shortest; count <= MSL_VECTOR_LENGTH_LIMIT; count++) {
        if (msl_is_vector_length(count)) {
            snprintf(name, sizeof name, "packed_%s%d", scalar_name, count);
            reserve(checker, name);
            reserve(checker, name + strlen("packed_"));
        }
    }
}

static void reserve_missing_types(struct msl_checker *checker) {
    static const char *const scalars[] = {"llong", "ullong", "quad"};
    for (size_t i = 0; i < COUNT_OF(scalars); i++) {
        reserve(checker, scalars[i]);
        reserve_vectors(checker, scalars[i], 2);
    }
    reserve_vectors(checker, "double", 2);
    reserve(checker, "complex");
    reserve(checker, "imaginary");
}

// A matrix has as many rows as columns unless it says otherwise.
static void default_to_square(struct msl_checker *checker, syntax_template_parameters *parameters) {
    struct syntax_expression *columns = ARENA_NEW(checker->arena, struct syntax_expression);
    columns->kind = SYNTAX_EXPRESSION_NAME;
    columns->name = ARENA_NEW(checker->arena, struct syntax_name);
    columns->name->last.identifier = msl_intern_string(checker->identifiers, "Columns");
    parameters->items[1].name = columns->name->last.identifier;
    parameters->items[2].default_argument =
        ARENA_NEW(checker->arena, struct syntax_template_argument);
    parameters->items[2].default_argument->expression = columns;
}

// These take a scalar type, and then one or two lengths.
static void declare_template(struct msl_checker *checker, const char *name, enum template_kind kind,
                             uint32_t parameter_count) {
    static struct syntax_type length_type = {.kind = SYNTAX_TYPE_FUNDAMENTAL,
                                             .fundamental = SYNTAX_INT};
    syntax_template_parameters *parameters = ARENA_NEW(checker->arena, syntax_template_parameters);
    for (uint32_t i = 0; i < parameter_count; i++) {
        ARRAY_PUSH(checker->arena, parameters,
                   (struct syntax_template_parameter){
                       .kind = i == 0 ? SYNTAX_PARAMETER_TYPE : SYNTAX_PARAMETER_VALUE,
                       .type = &length_type,
                   });
    }
    if (kind == TEMPLATE_MATRIX) {
        default_to_square(checker, parameters);
    }
    struct msl_template *template_of = msl_new_template(
        checker, kind, name, (struct template_text){parameters, NULL, checker->context.point});
    declare(checker, name, (struct symbol){.kind = SYMBOL_TEMPLATE, .template_of = template_of},
            false);
}

static void intern_known_names(struct msl_checker *checker) {
    struct msl_identifiers *identifiers = checker->identifiers;
    checker->names = (struct known_names){
        .constructor = msl_intern_string(identifiers, "(constructor)"),
        .conversion = msl_intern_string(identifiers, "operator"),
        .this_capture = msl_intern_string(identifiers, "this"),
        .begin = msl_intern_string(identifiers, "begin"),
        .end = msl_intern_string(identifiers, "end"),
    };
    for (enum msl_token_kind token = TOKEN_LEFT_PAREN; token <= TOKEN_GREATER_GREATER_EQUAL;
         token++) {
        const char *closer = token == TOKEN_LEFT_PAREN ? ")" : "";
        char name[32];
        snprintf(name, sizeof name, "operator%s%s", msl_token_kind_spelling(token),
                 token == TOKEN_LEFT_BRACKET ? "]" : closer);
        checker->names.operators[token] = msl_intern_string(identifiers, name);
    }
}

// Apple's compiler declares `metal::thread_scope` before any header, and shaders rely on that.
static void declare_thread_scope(struct msl_checker *checker) {
    struct syntax_name name = {.last.identifier =
                                   msl_intern_string(checker->identifiers, "thread_scope")};
    checker->context.point.scope = checker->metal_scope;
    msl_declare_enumeration(
        checker, &(struct syntax_declaration){.kind = SYNTAX_DECLARATION_ENUM, .name = &name});
    checker->context.point.scope = checker->global_scope;
}

void msl_declare_builtin_names(struct msl_checker *checker) {
    intern_known_names(checker);
    checker->metal_scope =
        msl_new_named_scope(checker, SCOPE_NAMESPACE, checker->global_scope, "metal");
    msl_add_symbol(checker, checker->global_scope,
                   (struct symbol){.kind = SYMBOL_NAMESPACE,
                                   .name = msl_intern_string(checker->identifiers, "metal"),
                                   .scope = checker->metal_scope});
    for (size_t i = 0; i < COUNT_OF(scalar_names); i++) {
        type_ref scalar = msl_basic(checker, scalar_names[i].kind);
        declare_type(checker, scalar_names[i].name, scalar);
        if (scalar_names[i].has_vectors) {
            declare_vectors(checker, scalar_names[i].name, scalar);
            reserve_vectors(checker, scalar_names[i].name, 8);
        }
    }
    reserve_missing_types(checker);
    declare_thread_scope(checker);
    declare_template(checker, "vec", TEMPLATE_VECTOR, 2);

    declare_template(checker, "packed_vec", TEMPLATE_PACKED_VECTOR, 2);
    declare_template(checker, "matrix", TEMPLATE_MATRIX, 3);
    for (const struct builtin *builtin = msl_builtins; builtin->name; builtin++) {
        declare(checker, builtin->name, (struct symbol){.kind = SYMBOL_BUILTIN, .builtin = builtin},
                true);
    }
}
