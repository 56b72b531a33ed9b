// Checks the bodies of functions, and their statements.
#pragma once

#include "msl/check/declarations/declaration.h"

// body.c

// Makes sure that the function's result is known, and that its body will be checked.
bool msl_use_function(struct msl_checker *checker, struct msl_function *function,
                      source_location location);
struct msl_function *msl_implicit_constructor(struct msl_checker *checker,
                                              struct msl_record *record);

// flow.c

// Whether control can pass the end of a list of statements.
bool msl_can_fall_through(const struct msl_statement *first);

// tail_call.c

// `body` is that of the current function.
void msl_loop_tail_calls(struct msl_checker *checker, struct block *body);

// statement.c

struct msl_statement *msl_append_statement(struct msl_checker *checker, struct block *block,
                                           enum msl_statement_kind kind, source_location location);
void msl_append_expression(struct msl_checker *checker, struct block *block,
                           expression_ref expression);
void msl_check_statement(struct msl_checker *checker, const struct syntax_statement *syntax,
                         struct block *block);
const struct msl_statement *msl_finish_block(struct msl_checker *checker, struct block contents,
                                             source_location location);
