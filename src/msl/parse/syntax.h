// The syntax tree: what was written, with no name looked up and no type worked out.
//
// Later stages never change it, so a template's tree serves all of its instantiations. The parser
// evens out C++'s declaration syntax:
//   - Declarators are folded into types, and `int a, *b;` is two declarations.
//   - `typedef` and `using X =` are both aliases.
//   - A struct or enum defined inside another declaration comes out first, as a declaration of its
//     own, and is then referred to by name. An unnamed one is given a name: that of its typedef
//     (which is then left out), or else a unique one that no program can spell.
//   - `namespace a::b {}` is two namespaces, and `extern "C" {}` leaves only its contents.
//   - What MSL forbids by keyword (goto, new, delete, throw, try, virtual, typeid, dynamic_cast,
//     thread_local, register, asm) is reported by the parser and has no node.
#pragma once

#include "msl/preprocess/literal.h"
#include "msl/preprocess/token.h"

typedef ARRAY(struct syntax_expression *) syntax_expressions;
typedef ARRAY(struct syntax_type *) syntax_types;
typedef ARRAY(struct syntax_statement *) syntax_statements;
typedef ARRAY(struct syntax_declaration *) syntax_declarations;

// Names

// Exactly one of `type` and `expression` is set. A name is a type if the parser knows it as a type,
// a class template or an alias template, or if `typename` precedes it. Other names are expressions,
// among them members of specialisations such as `traits<int>::type` that it could not see into. So
// where a type is wanted, a SYNTAX_EXPRESSION_NAME must be tried as one.
struct syntax_template_argument {
    source_location location;
    bool is_pack_expansion;
    struct syntax_type *type;
    struct syntax_expression *expression;
};
typedef ARRAY(struct syntax_template_argument) syntax_template_arguments;

enum syntax_name_kind {
    SYNTAX_NAME_IDENTIFIER,
    SYNTAX_NAME_OPERATOR,   // `identifier` is "operator+", "operator()", "operator[]" and so on.
    SYNTAX_NAME_CONVERSION, // `operator type`; `identifier` is "operator".
    SYNTAX_NAME_DESTRUCTOR, // `identifier` is "~".
    SYNTAX_NAME_DECLTYPE,   // `type`, as the first qualifier; `identifier` is "decltype".
};

struct syntax_name_part {
    enum syntax_name_kind kind;
    source_location location;
    const struct msl_identifier *identifier;
    enum msl_token_kind operator_token; // TOKEN_LEFT_PAREN for (), TOKEN_LEFT_BRACKET for [].
    bool has_template_arguments;        // True for `f<>` too.
    syntax_template_arguments template_arguments;
    struct syntax_type *type;
};

// `::a::b<int>::c` is global, has the qualifiers `a` and `b<int>`, and `c` last.
struct syntax_name {
    source_location location;
    bool is_global;
    ARRAY(struct syntax_name_part) qualifiers;
    struct syntax_name_part last;
};

static inline bool syntax_name_is_qualified(const struct syntax_name *name) {
    return name->is_global || name->qualifiers.count > 0;
}

// Attributes

// `[[scope::name(arguments)]]`, `__attribute__((name(arguments)))` with the underscores of
// `__name__` taken off, or `alignas(x)` with that name; `alignas(type)` has `alignof(type)`. Words
// such as those of `user(locn0)`, `depth(any)` or `user(vertex)` are name expressions.
struct syntax_attribute {
    source_location location;
    const struct msl_identifier *scope; // NULL if none.
    const struct msl_identifier *name;
    bool is_gnu;
    syntax_expressions arguments;
};
typedef ARRAY(struct syntax_attribute) syntax_attributes;

// Types

enum syntax_address_space {
    SYNTAX_SPACE_NONE,
    SYNTAX_SPACE_THREAD,
    SYNTAX_SPACE_DEVICE,
    SYNTAX_SPACE_CONSTANT,
    SYNTAX_SPACE_THREADGROUP,
    SYNTAX_SPACE_THREADGROUP_IMAGEBLOCK,
    SYNTAX_SPACE_RAY_DATA,
    SYNTAX_SPACE_OBJECT_DATA,
};

// `__restrict` is read and dropped.
struct syntax_qualifiers {
    enum syntax_address_space space;
    bool is_const;
    bool is_volatile;
    bool is_coherent; // `coherent` or `coherent(device)`.
};

// The types that keywords spell. `uint`, `bfloat`, `float4` and the rest are names.
enum syntax_fundamental {
    SYNTAX_VOID,
    SYNTAX_BOOL,
    SYNTAX_CHAR,
    SYNTAX_SIGNED_CHAR,
    SYNTAX_UNSIGNED_CHAR,
    SYNTAX_SHORT,
    SYNTAX_UNSIGNED_SHORT,
    SYNTAX_INT,
    SYNTAX_UNSIGNED_INT,
    SYNTAX_LONG,
    SYNTAX_UNSIGNED_LONG,
    SYNTAX_LONG_LONG,
    SYNTAX_UNSIGNED_LONG_LONG,
    SYNTAX_HALF,
    SYNTAX_FLOAT,
    SYNTAX_DOUBLE, // Also `long double`.
};

enum syntax_tag {
    SYNTAX_TAG_NONE,
    SYNTAX_TAG_STRUCT,
    SYNTAX_TAG_CLASS,
    SYNTAX_TAG_UNION,
    SYNTAX_TAG_ENUM,
};

// The template of the standard library that the type of a pointer to a member is parsed as.
#define MSL_MEMBER_POINTER "__member_pointer"

enum syntax_type_kind {
    SYNTAX_TYPE_FUNDAMENTAL,
    SYNTAX_TYPE_NAME,
    SYNTAX_TYPE_AUTO,
    SYNTAX_TYPE_DECLTYPE_AUTO,
    SYNTAX_TYPE_DECLTYPE, // `expression`
    SYNTAX_TYPE_TYPEOF,   // `expression`; as decltype, but never a reference.
    SYNTAX_TYPE_POINTER,  // This kind and those after it have `inner`.
    SYNTAX_TYPE_REFERENCE,
    SYNTAX_TYPE_RVALUE_REFERENCE,
    SYNTAX_TYPE_ARRAY,    // `expression` is the length, or NULL.
    SYNTAX_TYPE_FUNCTION, // `inner` is the result; NULL for constructors and destructors.
};

// How often the source names a variable, a parameter, or any function of one name and scope. What
// is parsed twice counts twice, so `count` may be too high.
struct syntax_mentions {
    uint32_t count;
    uint32_t assignment_count; // Statements that do nothing with it but change it.
};

struct syntax_parameter {
    source_location location;
    const struct msl_identifier *name; // NULL if none.
    struct syntax_type *type;
    struct syntax_expression *default_value;
    syntax_attributes attributes;
    bool is_pack;
    const struct syntax_mentions *mentions; // NULL unless it has a name and the function a body.
};

enum syntax_reference_qualifier {
    SYNTAX_REFERENCE_NONE,
    SYNTAX_REFERENCE_LVALUE,
    SYNTAX_REFERENCE_RVALUE,
};

struct syntax_signature {
    ARRAY(struct syntax_parameter) parameters; // Empty for `(void)`.
    struct syntax_qualifiers this_qualifiers;
    enum syntax_reference_qualifier this_reference;
    bool is_variadic;         // C's `...`.
    bool has_trailing_result; // The result was written after `->`, and sees the parameters.
};

// In `device const float *const p`, the pointer is const, and its `inner` is const and in device.
struct syntax_type {
    enum syntax_type_kind kind;
    source_location location;
    struct syntax_qualifiers qualifiers;
    struct syntax_type *inner;
    union {
        enum syntax_fundamental fundamental;
        struct {
            struct syntax_name *name;
            enum syntax_tag tag; // As in `struct S x;`: lookup then skips what is not a type.
        };
        struct syntax_expression *expression;
        struct syntax_signature *signature;
    };
};

// Expressions

enum syntax_expression_kind {
    SYNTAX_EXPRESSION_INTEGER,   // `integer`
    SYNTAX_EXPRESSION_FLOAT,     // `floating`
    SYNTAX_EXPRESSION_BOOL,      // `integer.value`
    SYNTAX_EXPRESSION_CHARACTER, // `integer.value`
    SYNTAX_EXPRESSION_STRING,    // `string`, with escapes decoded and neighbours joined.
    SYNTAX_EXPRESSION_NULLPTR,
    SYNTAX_EXPRESSION_THIS,
    SYNTAX_EXPRESSION_NAME,        // `name`
    SYNTAX_EXPRESSION_UNARY,       // `operator_token` (+ - ! ~ * & ++ --), `operand`
    SYNTAX_EXPRESSION_POSTFIX,     // `operator_token` (++ --), `operand`
    SYNTAX_EXPRESSION_BINARY,      // `operator_token` (also && || and comma), `binary`
    SYNTAX_EXPRESSION_ASSIGN,      // `operator_token` (= += ...), `binary`
    SYNTAX_EXPRESSION_CONDITIONAL, // `conditional`
    SYNTAX_EXPRESSION_SUBSCRIPT,   // `binary`
    SYNTAX_EXPRESSION_MEMBER,      // `operator_token` (. ->), `member`

    // `call`. A callee that is a name may turn out to be a type, as with template arguments.
    SYNTAX_EXPRESSION_CALL,
    SYNTAX_EXPRESSION_CONSTRUCT, // `construct`: `type(arguments)` or `type{arguments}`.

    // `cast`; `operator_token` is the keyword, or TOKEN_LEFT_PAREN for `(type)operand`. The operand
    // of `(type){...}` is a list.
    SYNTAX_EXPRESSION_CAST,
    SYNTAX_EXPRESSION_LIST,           // `elements`, in braces.
    SYNTAX_EXPRESSION_DESIGNATED,     // `designated`; only as an element of a list.
    SYNTAX_EXPRESSION_SIZEOF,         // `cast.type` or `cast.operand`; a name may be a type.
    SYNTAX_EXPRESSION_ALIGNOF,        // The same.
    SYNTAX_EXPRESSION_SIZEOF_PACK,    // `name`
    SYNTAX_EXPRESSION_NOEXCEPT,       // `operand`
    SYNTAX_EXPRESSION_PACK_EXPANSION, // `operand...`, among arguments or elements.

    // `operator_token`, `binary`: `(left op ... op right)`, where one side may be NULL.
    SYNTAX_EXPRESSION_FOLD,
    SYNTAX_EXPRESSION_LAMBDA, // `lambda`

    // `trait`: a call of `__is_*`, `__has_*`, `__underlying_type` or `__builtin_offsetof`,
    // `__builtin_bit_cast` or `__builtin_astype`, which take types among their arguments.
    SYNTAX_EXPRESSION_TRAIT,

    // Code that was skipped after a syntax error; only for an editor. `operand` is NULL unless the
    // editor's cursor was in it.
    SYNTAX_EXPRESSION_ERROR,
};

enum syntax_float_suffix {
    SYNTAX_SUFFIX_NONE,
    SYNTAX_SUFFIX_FLOAT,
    SYNTAX_SUFFIX_HALF,
    SYNTAX_SUFFIX_BFLOAT,
};

struct syntax_expression {
    enum syntax_expression_kind kind;
    source_location location; // Of the operator or member name if there is one, else the start.
    enum msl_token_kind operator_token;
    bool is_parenthesized;
    uint8_t encoding; // Of a character or a string: an `enum msl_encoding`.
    union {
        struct {
            uint64_t value;
            bool is_unsigned; // By suffix.
            bool is_long;     // By suffix.
            bool is_decimal;
        } integer;
        struct {
            double value; // Already rounded to float, unless the suffix is half or bfloat.
            enum syntax_float_suffix suffix;
        } floating;
        struct {
            const char *bytes; // Followed by a character of zero.
            size_t length;     // In bytes.
        } string;
        struct syntax_name *name;
        struct syntax_expression *operand;
        struct {
            struct syntax_expression *left;
            struct syntax_expression *right;
        } binary;
        struct {
            struct syntax_expression *condition;
            struct syntax_expression *if_true; // NULL in `a ?: b`.
            struct syntax_expression *if_false;
        } conditional;
        struct {
            struct syntax_expression *object;
            struct syntax_name *name;
        } member;
        struct {
            struct syntax_expression *callee;
            syntax_expressions arguments;
        } call;
        struct {
            struct syntax_type *type;
            syntax_expressions arguments;
            bool has_braces;
        } construct;
        struct {
            struct syntax_type *type;
            struct syntax_expression *operand;
        } cast;
        syntax_expressions elements;

        // `.member = value` or `[index] = value`. `.a.b = x` is given as `.a = {.b = x}`.
        struct {
            const struct msl_identifier *member;
            struct syntax_expression *index;
            struct syntax_expression *last_index; // Of `[index ... last_index]`, or NULL.
            struct syntax_expression *value;
        } designated;
        struct syntax_lambda *lambda;
        struct {
            const struct msl_identifier *name;
            syntax_template_arguments arguments;
        } trait;
    };
};

// `a, b`, with no parentheses of its own.
static inline bool syntax_is_comma_list(const struct syntax_expression *syntax) {
    return syntax->kind == SYNTAX_EXPRESSION_BINARY && syntax->operator_token == TOKEN_COMMA &&
           !syntax->is_parenthesized;
}

enum syntax_initializer_kind {
    SYNTAX_INITIALIZER_NONE,
    SYNTAX_INITIALIZER_COPY,        // `= value`, where the value may be a list.
    SYNTAX_INITIALIZER_PARENTHESES, // `(arguments)`
    SYNTAX_INITIALIZER_BRACES,      // `value`, which is a list.
};

struct syntax_initializer {
    enum syntax_initializer_kind kind;
    source_location location;
    struct syntax_expression *value;
    syntax_expressions arguments;
};

struct syntax_capture {
    source_location location;
    const struct msl_identifier *name; // NULL for `this`.
    bool is_by_reference;
    struct syntax_expression *value; // Of `[name = value]`, or NULL.
};

struct syntax_lambda {
    enum msl_token_kind default_capture; // TOKEN_AMPERSAND, TOKEN_EQUAL, or TOKEN_END for none.
    ARRAY(struct syntax_capture) captures;
    bool is_mutable;
    bool is_statement_expression;
    // Of a statement expression that may jump out: it is never called, and its body runs in place.
    bool runs_in_place;

    // A function named "operator()", const unless mutable, whose result is `auto` unless written.
    // For a generic lambda, a template of one: each `auto` parameter has an invented type name.
    struct syntax_declaration *call_operator;
};

// Statements

enum syntax_statement_kind {
    SYNTAX_STATEMENT_EMPTY,
    SYNTAX_STATEMENT_EXPRESSION,  // `expression`
    SYNTAX_STATEMENT_DECLARATION, // `declarations`
    SYNTAX_STATEMENT_BLOCK,       // `statements`
    SYNTAX_STATEMENT_IF,          // `setup`, the condition, `body`, `otherwise`, `is_constexpr`
    SYNTAX_STATEMENT_SWITCH,      // `setup`, the condition, `body`
    SYNTAX_STATEMENT_WHILE,       // The condition, `body`
    SYNTAX_STATEMENT_DO,          // `body`, `expression`
    SYNTAX_STATEMENT_FOR,         // `setup`, the condition, `step`, `body`
    SYNTAX_STATEMENT_RANGE_FOR,   // `for (variable : expression) body`
    SYNTAX_STATEMENT_CASE,        // `expression`, and `step` for the end of a range. A label alone.
    SYNTAX_STATEMENT_DEFAULT,     // Also a label alone.
    SYNTAX_STATEMENT_BREAK,
    SYNTAX_STATEMENT_CONTINUE,
    SYNTAX_STATEMENT_RETURN, // `expression`, which may be NULL or a list.
};

// The condition is `expression`. If it declares a `variable`, then `expression` is that variable's
// name. Parts that were not written are NULL.
struct syntax_statement {
    enum syntax_statement_kind kind;
    source_location location;
    source_location end; // Of a block's closing brace.
    bool is_constexpr;
    bool is_fallthrough; // An empty statement with that attribute.
    const struct syntax_attribute *function_groups;
    struct syntax_expression *expression;
    union {
        syntax_declarations declarations;
        syntax_statements statements;
        struct {
            struct syntax_statement *setup;
            struct syntax_declaration *variable;
            struct syntax_expression *step;
            struct syntax_statement *body;
            struct syntax_statement *otherwise;
        };
    };
};

// Declarations

enum syntax_specifier {
    SYNTAX_STATIC = 1 << 0,
    SYNTAX_EXTERN = 1 << 1,
    SYNTAX_INLINE = 1 << 2,
    SYNTAX_CONSTEXPR = 1 << 3,
    SYNTAX_EXPLICIT = 1 << 4,
    SYNTAX_FRIEND = 1 << 5,
    SYNTAX_MUTABLE = 1 << 6,
    SYNTAX_KERNEL = 1 << 7, // Set by the keyword or by `[[kernel]]`, which is then not listed.
    SYNTAX_VERTEX = 1 << 8,
    SYNTAX_FRAGMENT = 1 << 9,
    SYNTAX_EXPANDS_PACK = 1 << 10, // `using Bases::name...;`
    SYNTAX_C_LINKAGE = 1 << 11,    // Of a function within `extern "C"`.
};

enum syntax_access {
    SYNTAX_PUBLIC,
    SYNTAX_PROTECTED,
    SYNTAX_PRIVATE,
};

enum syntax_body_kind {
    SYNTAX_BODY_NONE,
    SYNTAX_BODY_PRESENT,
    SYNTAX_BODY_DEFAULT,
    SYNTAX_BODY_DELETED,
};

struct syntax_member_initializer {
    struct syntax_name *name; // A member, a base or the class itself.
    struct syntax_initializer initializer;
};

// Where a deduction guide comes from. Of two that fit equally well, the later kind wins.
enum syntax_guide {
    SYNTAX_GUIDE_NONE,
    SYNTAX_GUIDE_CONSTRUCTOR_TEMPLATE,
    SYNTAX_GUIDE_CONSTRUCTOR,
    SYNTAX_GUIDE_COPY,
    SYNTAX_GUIDE_WRITTEN,
};

// A conversion function's result is the type in its name.
struct syntax_function {
    uint8_t guide; // enum syntax_guide
    bool is_constructor;
    bool is_math_safe;       // Under `#pragma METAL fp math_mode(safe)` or `(relaxed)`.
    bool is_contraction_off; // Under `#pragma METAL fp contract(off)`, in any part of the body.
    enum syntax_body_kind body_kind;
    ARRAY(struct syntax_member_initializer) member_initializers;
    struct syntax_statement *body;  // For this and the last, use `msl_function_definition`.
    struct deferred_body *deferred; // The parser's own.
};

struct syntax_base {
    struct syntax_type *type;
    enum syntax_access access;
    bool is_pack_expansion;
};

struct syntax_record {
    enum syntax_tag tag;
    bool is_definition;
    bool is_anonymous;       // `union { ... };` whose members belong to the scope around it.
    uint8_t alignment_limit; // From `#pragma pack`, or 0.
    ARRAY(struct syntax_base) bases;
    syntax_declarations members;
};

struct syntax_enumerator {
    source_location location;
    const struct msl_identifier *name;
    struct syntax_expression *value;
    syntax_attributes attributes;
};

struct syntax_enum {
    bool is_scoped;
    bool is_definition;
    ARRAY(struct syntax_enumerator) enumerators;
};

enum syntax_template_parameter_kind {
    SYNTAX_PARAMETER_TYPE,
    SYNTAX_PARAMETER_VALUE,    // Has `type`.
    SYNTAX_PARAMETER_TEMPLATE, // Has `parameters`.
};

typedef ARRAY(struct syntax_template_parameter) syntax_template_parameters;

struct syntax_template_parameter {
    enum syntax_template_parameter_kind kind;
    source_location location;
    const struct msl_identifier *name; // NULL if none.
    bool is_pack;
    struct syntax_type *type;
    syntax_template_parameters parameters;
    struct syntax_template_argument *default_argument; // NULL if none.
};

enum syntax_declaration_kind {
    SYNTAX_DECLARATION_VARIABLE, // `name`, `type`, `variable`. Data members too.
    SYNTAX_DECLARATION_BINDINGS, // `auto [a, b] = x`: `type`, `variable`.

    // `name`, `type` (always a function type), `function`. A function declared through an alias or
    // decltype, as in `template [[host_name("f")]] kernel f_t f<int>;`, looks like a variable.
    SYNTAX_DECLARATION_FUNCTION,
    SYNTAX_DECLARATION_ALIAS,           // `name`, `type`
    SYNTAX_DECLARATION_RECORD,          // `name` (with arguments in a specialisation), `record`
    SYNTAX_DECLARATION_ENUM,            // `name`, `enumeration`; `type` underlies it, or is NULL.
    SYNTAX_DECLARATION_NAMESPACE,       // `name` (NULL if unnamed), `members`, SYNTAX_INLINE
    SYNTAX_DECLARATION_NAMESPACE_ALIAS, // `name`, `target`
    SYNTAX_DECLARATION_USING,           // `using name;`
    SYNTAX_DECLARATION_USING_NAMESPACE, // `using namespace name;`
    SYNTAX_DECLARATION_STATIC_ASSERT,   // `assertion`
    SYNTAX_DECLARATION_FRIEND_TYPE,     // `friend struct S;` or `friend T;`: `type`

    // The next three wrap `generic.declaration`, and share its `name`.
    SYNTAX_DECLARATION_TEMPLATE,      // `generic.parameters`, empty in an explicit specialisation.
    SYNTAX_DECLARATION_INSTANTIATION, // `template declaration`, perhaps with SYNTAX_EXTERN.

    // `__for_each_type(T, types...) declaration` declares it once for each of `generic.types`, with
    // `generic.type_name` standing for that type. Only the standard library may use it.
    SYNTAX_DECLARATION_FOR_EACH_TYPE,
};

struct syntax_binding {
    source_location location;
    const struct msl_identifier *name;
};

struct syntax_declaration {
    enum syntax_declaration_kind kind;
    source_location location;
    source_location first, last;      // Its first and last tokens, which `int a, b;` share; or 0.
    unsigned specifiers;              // enum syntax_specifier
    enum syntax_access access;        // Of a member.
    bool is_system;                   // Written in the standard library.
    syntax_attributes attributes;     // From every position in the declaration.
    struct syntax_name *name;         // NULL also for an unnamed bit-field.
    struct syntax_mentions *mentions; // Of a variable or a function; may be NULL.
    struct syntax_type *type;
    union {
        struct {
            struct syntax_initializer initializer;
            struct syntax_expression *bit_width;
            ARRAY(struct syntax_binding) bindings;
        } variable;
        struct syntax_function function;
        struct syntax_record record;
        struct syntax_enum enumeration;
        syntax_declarations members;
        struct syntax_name *target;
        struct {
            struct syntax_expression *condition;
            struct syntax_expression *message; // A string, or NULL.
        } assertion;
        struct {
            struct syntax_declaration *declaration;
            syntax_template_parameters parameters;
            const struct msl_identifier *type_name;
            syntax_types types;
        } generic;
    };
};
