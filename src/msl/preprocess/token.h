// Tokens, and the table that makes each identifier unique so that names compare by address.
#pragma once

#include "base/source/source.h"

// clang-format off
#define MSL_PUNCTUATORS(X) \
    X(LEFT_PAREN, "(") X(RIGHT_PAREN, ")") X(LEFT_BRACKET, "[") X(RIGHT_BRACKET, "]") \
    X(LEFT_BRACE, "{") X(RIGHT_BRACE, "}") X(SEMICOLON, ";") X(COMMA, ",") X(QUESTION, "?") \
    X(TILDE, "~") X(COLON, ":") X(COLON_COLON, "::") X(DOT, ".") X(DOT_STAR, ".*") \
    X(ELLIPSIS, "...") X(HASH, "#") X(HASH_HASH, "##") \
    X(PLUS, "+") X(PLUS_PLUS, "++") X(PLUS_EQUAL, "+=") \
    X(MINUS, "-") X(MINUS_MINUS, "--") X(MINUS_EQUAL, "-=") X(ARROW, "->") X(ARROW_STAR, "->*") \
    X(STAR, "*") X(STAR_EQUAL, "*=") X(SLASH, "/") X(SLASH_EQUAL, "/=") \
    X(PERCENT, "%") X(PERCENT_EQUAL, "%=") X(CARET, "^") X(CARET_EQUAL, "^=") \
    X(AMPERSAND, "&") X(AMPERSAND_AMPERSAND, "&&") X(AMPERSAND_EQUAL, "&=") \
    X(PIPE, "|") X(PIPE_PIPE, "||") X(PIPE_EQUAL, "|=") \
    X(EXCLAMATION, "!") X(EXCLAMATION_EQUAL, "!=") X(EQUAL, "=") X(EQUAL_EQUAL, "==") \
    X(LESS, "<") X(LESS_EQUAL, "<=") X(LESS_LESS, "<<") X(LESS_LESS_EQUAL, "<<=") \
    X(GREATER, ">") X(GREATER_EQUAL, ">=") X(GREATER_GREATER, ">>") \
    X(GREATER_GREATER_EQUAL, ">>=")

#define MSL_KEYWORDS(X) \
    X(ALIGNAS, "alignas") X(ALIGNOF, "alignof") X(ASM, "asm") X(ATTRIBUTE, "__attribute__") \
    X(AUTO, "auto") X(BOOL, "bool") X(BREAK, "break") X(CASE, "case") X(CATCH, "catch") \
    X(CHAR, "char") X(CLASS, "class") X(CONST, "const") X(CONST_CAST, "const_cast") \
    X(CONSTANT, "constant") X(CONSTEXPR, "constexpr") X(CONTINUE, "continue") \
    X(DECLTYPE, "decltype") X(DEFAULT, "default") X(DELETE, "delete") X(DEVICE, "device") \
    X(DO, "do") X(DOUBLE, "double") X(DYNAMIC_CAST, "dynamic_cast") X(ELSE, "else") \
    X(ENUM, "enum") X(EXPLICIT, "explicit") X(EXTERN, "extern") X(FALSE, "false") \
    X(FLOAT, "float") X(FOR, "for") X(FOR_EACH_TYPE, "__for_each_type") \
    X(FRAGMENT, "fragment") X(FRIEND, "friend") X(GOTO, "goto") X(HALF, "half") X(IF, "if") \
    X(INLINE, "inline") X(INT, "int") X(KERNEL, "kernel") X(LONG, "long") X(MUTABLE, "mutable") \
    X(NAMESPACE, "namespace") X(NEW, "new") X(NOEXCEPT, "noexcept") X(NULLPTR, "nullptr") \
    X(OBJECT_DATA, "object_data") X(OPERATOR, "operator") X(PRIVATE, "private") \
    X(PROTECTED, "protected") X(PUBLIC, "public") X(RAY_DATA, "ray_data") \
    X(REGISTER, "register") X(REINTERPRET_CAST, "reinterpret_cast") X(RESTRICT, "__restrict") \
    X(RETURN, "return") X(SHORT, "short") X(SIGNED, "signed") X(SIZEOF, "sizeof") \
    X(STATIC, "static") X(STATIC_ASSERT, "static_assert") X(STATIC_CAST, "static_cast") \
    X(STRUCT, "struct") X(SWITCH, "switch") X(TEMPLATE, "template") X(THIS, "this") \
    X(THREAD, "thread") X(THREAD_LOCAL, "thread_local") X(THREADGROUP, "threadgroup") \
    X(THREADGROUP_IMAGEBLOCK, "threadgroup_imageblock") X(THROW, "throw") X(TRUE, "true") \
    X(TRY, "try") X(TYPEDEF, "typedef") X(TYPEID, "typeid") X(TYPENAME, "typename") \
    X(TYPEOF, "__typeof__") X(UNION, "union") X(UNSIGNED, "unsigned") X(USING, "using") \
    X(VERTEX, "vertex") X(VIRTUAL, "virtual") X(VOID, "void") X(VOLATILE, "volatile") \
    X(WHILE, "while")
// clang-format on

#define MSL_TOKEN_ENUMERATOR(name, spelling) TOKEN_##name,

enum msl_token_kind {
    TOKEN_END,
    TOKEN_IDENTIFIER,
    TOKEN_NUMBER,
    TOKEN_CHARACTER,
    TOKEN_STRING,
    TOKEN_INVALID,       // A stray character or an unclosed quote.
    TOKEN_PRAGMA_UNROLL, // `#pragma unroll` and its relatives.
    TOKEN_PRAGMA_NO_UNROLL,
    TOKEN_PRECOMPILED, // All the tokens of a header: see precompiled.h. Otherwise like the first.
    MSL_PUNCTUATORS(MSL_TOKEN_ENUMERATOR) MSL_KEYWORDS(MSL_TOKEN_ENUMERATOR) TOKEN_KIND_COUNT
};

struct msl_identifier {
    const char *text;
    uint32_t length;
    uint32_t hash;
    uint32_t index;     // 0, 1, 2... in order of first appearance, for side tables.
    uint8_t token_kind; // TOKEN_IDENTIFIER, or the keyword that this spells.
};

// The files of a library may share one table.
struct msl_identifiers {
    struct arena *arena;
    struct msl_identifier **slots;
    uint32_t count;
    uint32_t capacity;
    const struct msl_identifiers *base; // Searched first, and never changed. May be NULL.
};

struct msl_identifiers *msl_identifiers_create(struct arena *arena,
                                               const struct msl_identifiers *base);
struct msl_identifier *msl_intern(struct msl_identifiers *identifiers, const char *text,
                                  size_t length);
struct msl_identifier *msl_intern_string(struct msl_identifiers *identifiers, const char *string);

enum msl_token_flag {
    TOKEN_STARTS_LINE = 1 << 0,
    TOKEN_FOLLOWS_SPACE = 1 << 1,
    TOKEN_NEVER_EXPANDS = 1 << 2, // Named a macro inside that macro's own expansion.
    TOKEN_IS_SYSTEM = 1 << 3,     // Written in the standard library.
    TOKEN_IS_WORD = 1 << 4,       // An identifier, a keyword, or an operator such as `and`.
    TOKEN_JOINS_NEXT = 1 << 5,    // The parser gets `>>` as two `>`, and this marks the first.
    TOKEN_MATH_IS_SAFE = 1 << 6,  // This and the next are set by floating-point pragmas.
    TOKEN_CONTRACTION_IS_OFF = 1 << 7,
};

struct msl_token {
    uint8_t kind; // enum msl_token_kind
    uint8_t flags;
    uint8_t alignment_limit; // From the `#pragma pack` in force, or 0.
    source_location location;
    struct msl_identifier *spelling; // Of words and literals; NULL for punctuation.
};

typedef ARRAY(struct msl_token) msl_tokens;

// How a punctuator or keyword is written, or a description such as "identifier".
const char *msl_token_kind_spelling(enum msl_token_kind kind);
const char *msl_token_spelling(const struct msl_token *token);
