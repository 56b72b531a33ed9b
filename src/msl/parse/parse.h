// Turns tokens into the syntax tree.
//
// The parser knows these names without a declaration, globally and in `metal` and `simd`: the
// scalars (`uint`, `bfloat`, `size_t`, `int8_t`...), the vectors, packed vectors and matrices, and
// the templates `vec`, `packed_vec`, `matrix` and `as_type`.
#pragma once

#include "base/source/diagnostics.h"
#include "msl/dialect/dialect.h"
#include "msl/parse/syntax.h"
#include "msl/preprocess/precompiled.h"

// Brackets, statements, declarations and unary operators within one another.
#define MSL_NESTING_LIMIT 256

// Operators in a row, as in `a + b + c...` or `a.b.c...`, and `else if` in a row. They make a tree
// that deep, which later stages recurse over.
#define MSL_CHAIN_LIMIT 2048

#define MSL_STRING_LIMIT 65536

// A parser for one file, in the arena of `identifiers`. If the file has precompiled headers, then
// `precompiled` is the parser that `msl_parse_precompiled` gave them to; else it is NULL.
struct parser *msl_parser_create(struct msl_identifiers *identifiers, struct msl_dialect *dialect,
                                 const struct parser *precompiled);
void msl_parse_precompiled(struct parser *parser, const struct msl_precompiled_headers *headers);

// Reports syntax errors and goes on after them. What could not be parsed is left out of the tree,
// so check the tree only if every error was counted as repaired. For an editor it leaves error
// nodes, and the tree can always be checked.
syntax_declarations msl_parse(struct parser *parser, msl_tokens tokens);

// The function with its `body` and `member_initializers`. Those of the standard library are parsed
// at the first call, and into a copy if the function is precompiled.
const struct syntax_function *msl_function_definition(struct parser *parser,
                                                      const struct syntax_function *function);

// The name of the functions that the deduction guides of a class template are declared as.
const struct msl_identifier *msl_guide_name(struct msl_identifiers *identifiers,
                                            struct arena *arena, const char *template_name);
