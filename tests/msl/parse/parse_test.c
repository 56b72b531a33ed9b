// The parser alone: the shape of its trees, its recovery and its limits.
#include "msl/parse/parse.h"
#include "msl/preprocess/preprocess.h"
#include "unit.h"
#include <string.h>

static struct arena arena;
static struct diagnostics diagnostics;
static struct source_set sources;
static struct parser *parser;

static syntax_declarations parse_bytes(const char *text, size_t size) {
    sources = (struct source_set){.arena = &arena};
    diagnostics = (struct diagnostics){.arena = &arena, .sources = &sources};
    struct msl_identifiers *identifiers = msl_identifiers_create(&arena, NULL);
    struct msl_preprocess_options options = {
        .text = text,
        .text_size = size,
        .dialect = msl_new_dialect(&arena, &diagnostics, (struct language_standard){0})};
    parser = msl_parser_create(identifiers, options.dialect, NULL);
    return msl_parse(parser, msl_preprocess(&options, &sources, identifiers, &diagnostics));
}

static void assert_no_messages(void) {
    struct text messages = {.arena = &arena};
    diagnostics_render(&diagnostics, false, &messages);
    assert_string_equal(text_string(&messages), "");
}

static const struct syntax_declaration *parse_last(const char *text) {
    syntax_declarations declarations = parse_bytes(text, strlen(text));
    assert_no_messages();
    return ARRAY_LAST(&declarations);
}

static const struct syntax_statement *parse_statement(const char *text) {
    const struct syntax_declaration *function =
        parse_last(arena_format(&arena,
                                "struct T { template <int> int get(); }; template <int> int f(int);"
                                "void g(int a, int b, int c, T t) { %s; }",
                                text));
    return msl_function_definition(parser, &function->function)->body->statements.items[0];
}

// Prints an expression with each operation in parentheses, and `<>` for template arguments.
static const char *show(const struct syntax_expression *node) {
    const char *symbol = msl_token_kind_spelling(node->operator_token);
    switch (node->kind) {
    case SYNTAX_EXPRESSION_NAME:
        return arena_format(&arena, "%s%s", node->name->last.identifier->text,
                            node->name->last.has_template_arguments ? "<>" : "");
    case SYNTAX_EXPRESSION_MEMBER:
        return arena_format(&arena, "%s.%s%s", show(node->member.object),
                            node->member.name->last.identifier->text,
                            node->member.name->last.has_template_arguments ? "<>" : "");
    case SYNTAX_EXPRESSION_UNARY:
        return arena_format(&arena, "(%s%s)", symbol, show(node->operand));
    case SYNTAX_EXPRESSION_BINARY:
    case SYNTAX_EXPRESSION_ASSIGN:
        return arena_format(&arena, "(%s%s%s)", show(node->binary.left), symbol,
                            show(node->binary.right));
    case SYNTAX_EXPRESSION_CONDITIONAL:
        return arena_format(&arena, "(%s?%s:%s)", show(node->conditional.condition),
                            show(node->conditional.if_true), show(node->conditional.if_false));
    case SYNTAX_EXPRESSION_CALL:
        return arena_format(&arena, "call(%s)", show(node->call.callee));
    case SYNTAX_EXPRESSION_CAST:
        return arena_format(&arena, "cast(%s)", show(node->cast.operand));
    default:
        return node->kind == SYNTAX_EXPRESSION_CONSTRUCT ? "construct" : "other";
    }
}

#define PARSES_AS(text, expected) \
    assert_string_equal(show(parse_statement(text)->expression), expected)

TEST(binds_operators_as_cpp_does) {
    PARSES_AS("a - b - c * -a", "((a-b)-(c*(-a)))");
    PARSES_AS("a = b += c ? a : b = c", "(a=(b+=(c?a:(b=c))))");
    PARSES_AS("a >> b > c & a == b || c, a", "(((((a>>b)>c)&(a==b))||c),a)");
}

TEST(tells_types_and_templates_from_values) {
    PARSES_AS("a < b > (c)", "((a<b)>c)");
    PARSES_AS("f < b > (c)", "call(f<>)");
    PARSES_AS("t.get<1>()", "call(t.get<>)");
    PARSES_AS("t.get < a && b > (c)", "((t.get<a)&&(b>c))");
    PARSES_AS("(a) - b", "(a-b)");
    PARSES_AS("(uint) - b", "cast((-b))");
    PARSES_AS("(uint(a)) - b", "(construct-b)");
    PARSES_AS("(T()) - b", "(construct-b)");
    PARSES_AS("float2(a).x", "construct.x");
    PARSES_AS("a * b", "(a*b)");
    assert_int_equal(parse_statement("T * b")->kind, SYNTAX_STATEMENT_DECLARATION);
    assert_int_equal(parse_statement("T (d)")->kind, SYNTAX_STATEMENT_DECLARATION);
    assert_int_equal(parse_statement("T d(float(a), 1)")->declarations.items[0]->kind,
                     SYNTAX_DECLARATION_VARIABLE);
    assert_int_equal(parse_statement("T d(float(a), b)")->declarations.items[0]->kind,
                     SYNTAX_DECLARATION_VARIABLE);
    assert_int_equal(parse_statement("T d(float(a))")->declarations.items[0]->kind,
                     SYNTAX_DECLARATION_FUNCTION);
}

TEST(folds_declarators_into_types) {
    const struct syntax_type *type =
        parse_last("device const unsigned short *const (&x)[2][3];")->type;
    const enum syntax_type_kind kinds[] = {SYNTAX_TYPE_REFERENCE, SYNTAX_TYPE_ARRAY,
                                           SYNTAX_TYPE_ARRAY, SYNTAX_TYPE_POINTER};
    assert_int_equal(type->inner->expression->integer.value, 2);
    for (size_t i = 0; i < COUNT_OF(kinds); i++, type = type->inner) {
        assert_int_equal(type->kind, kinds[i]);
        assert_int_equal(type->qualifiers.is_const, kinds[i] == SYNTAX_TYPE_POINTER);
    }
    assert_int_equal(type->fundamental, SYNTAX_UNSIGNED_SHORT);
    assert_int_equal(type->qualifiers.space, SYNTAX_SPACE_DEVICE);

    const struct syntax_declaration *record = parse_last("typedef struct { int a; } Named;");
    assert_int_equal(record->kind, SYNTAX_DECLARATION_RECORD);
    assert_string_equal(record->name->last.identifier->text, "Named");
    assert_int_equal(parse_last("[[kernel, host_name(\"a\")]] void k();")->specifiers,
                     SYNTAX_KERNEL);
}

TEST(rounds_a_float_literal_once) {
    // Just above the midpoint of two floats. Rounded to double first, it would tie and go down.
    const struct syntax_expression *literal = parse_statement("1.00000005960464477540")->expression;
    assert_true(literal->floating.value == 0x1.000002p0);
}

TEST(scopes_floating_point_pragmas) {
    const char *first = "void f() {\n#pragma METAL fp contract(off)\n f(); }";
    assert_true(parse_last(first)->function.is_contraction_off);
    assert_false(
        parse_last(arena_format(&arena, "%s void g() {}", first))->function.is_contraction_off);
}

static size_t parse_bodies(syntax_declarations declarations) {
    size_t count = 0;
    ARRAY_FOR_EACH(item, &declarations) {
        const struct syntax_declaration *declaration = *item;
        while (declaration->kind >= SYNTAX_DECLARATION_TEMPLATE) {
            declaration = declaration->generic.declaration;
        }
        if (declaration->kind == SYNTAX_DECLARATION_FUNCTION) {
            assert_null(declaration->function.body);
            count += msl_function_definition(parser, &declaration->function)->body != NULL;
        } else if (declaration->kind == SYNTAX_DECLARATION_RECORD) {
            count += parse_bodies(declaration->record.members);
        } else if (declaration->kind == SYNTAX_DECLARATION_NAMESPACE) {
            count += parse_bodies(declaration->members);
        }
    }
    return count;
}

TEST(parses_the_standard_library_on_demand) {
    const char *text = "#include <metal_stdlib>\n#include <simd/simd.h>";
    assert_true(parse_bodies(parse_bytes(text, strlen(text))) > 300);
    assert_no_messages();
}

TEST(refuses_deep_trees_with_one_error) {
    const char *patterns[][2] = {
        {"int x = ", "("},
        {"int x = ", "-"},
        {"int x = ", "{"},
        {"int x = 1", "+1"},
        {"int x = y", ".z"},
        {"int x = ", "1?1:"},
        {"int ", "*"},
        {"int x", "[1]"},
        {"void f()", "{"},
        {"void f() {", "if (1) "},
        {"", "namespace a {"},
        {"", "struct a {"},
        {"", "vec<"},
        {"", "template <>"},
        {"int x = ", "[] { return "},
        {"int x = ", "int("},
        {"void f() {", "if (1); else "},
    };
    for (size_t i = 0; i < COUNT_OF(patterns); i++) {
        struct text text = {.arena = &arena};
        text_append(&text, patterns[i][0]);
        for (int repeat = 0; repeat < 5000; repeat++) {
            text_append(&text, patterns[i][1]);
        }
        text_append(&text, ";");
        parse_bytes(text.characters, text.length);
        assert_int_equal(diagnostics.error_count, 1);
        assert_non_null(strstr(diagnostics.items.items->message, "exceeds the limit"));
    }
}

TEST(reports_every_truncation) {
    const char *text =
        "\n#pragma METAL internals : enable\n"
        "namespace n { template <typename T, int... I> struct S : B<T> { S() : a{1}, b(2) {} "
        "enum class E : int { x = 1 }; operator int() const device { for (auto [p, q] : r) "
        "if constexpr (sizeof...(I) > 1) return (I + ... + 0); else switch (a) { case 1: "
        "do { z = [&](auto v) -> T { return {.m = (T)v.template f<2>()}; }; } while (0); } } }; }";
    parse_last(text);
    for (size_t size = strstr(text, "namespace") - text + 1; size < strlen(text); size++) {
        arena_release(&arena);
        parse_bytes(text, size);
        assert_in_range(diagnostics.error_count, 1, 2);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(binds_operators_as_cpp_does),
        cmocka_unit_test(tells_types_and_templates_from_values),
        cmocka_unit_test(folds_declarators_into_types),
        cmocka_unit_test(rounds_a_float_literal_once),
        cmocka_unit_test(scopes_floating_point_pragmas),
        cmocka_unit_test(parses_the_standard_library_on_demand),
        cmocka_unit_test(refuses_deep_trees_with_one_error),
        cmocka_unit_test(reports_every_truncation),
    };
    int failure_count = cmocka_run_group_tests(tests, NULL, NULL);
    arena_release(&arena);
    return failure_count;
}
