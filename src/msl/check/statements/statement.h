// Checks the bodies of functions, and their statements.
#pragma once

#include "msl/check/declarations/declaration.h"

// A loop or a switch that is being checked.
struct control {
    const struct control *outer;
    struct cases *cases;                    // NULL in a loop.
    const struct live_object *live_objects; // Those that outlive its body.
    bool is_in_header;                      // The condition or the step of a loop is being checked.
};

// body.c

// Makes sure that the function's result is known, and that its body will be checked.
bool msl_use_function(struct msl_checker *checker, struct msl_function *function,
                      source_location location);
struct msl_function *msl_implicit_constructor(struct msl_checker *checker,
                                              struct msl_record *record);

// destructors.c

expression_ref msl_call_destructor(struct msl_checker *checker, expression_ref object);
// Adds a local to the context's `live_objects`, if it needs destruction.
void msl_begin_lifetime(struct msl_checker *checker, struct msl_variable *variable);
// Destroys the live objects that came after `kept`, as before a jump.
void msl_destroy_objects(struct msl_checker *checker, const struct live_object *kept,
                         struct block *block);
// The same at the end of their scope, where they are also forgotten.
void msl_end_lifetimes(struct msl_checker *checker, const struct live_object *kept,
                       struct block *block);
// A `return` that destroys the live objects. `value` is `returned` as the function's result, or
// NULL.
void msl_append_return(struct msl_checker *checker, expression_ref returned, expression_ref value,
                       source_location location, struct block *block);
bool msl_needs_destruction(struct msl_checker *checker, type_ref type, source_location location);

// temporaries.c

// For the initializer of a local of this type: the temporaries that it binds to references become
// locals of their own, ahead of it in `block`. Returns the initializer to use instead.
expression_ref msl_extend_temporaries(struct msl_checker *checker, type_ref type,
                                      expression_ref initializer, struct block *block);
// Has each full expression in the statements destroy its other temporaries and its arguments.
void msl_destroy_temporaries(struct msl_checker *checker, const struct msl_statement *first);

// switch.c

void msl_check_switch(struct msl_checker *checker, const struct syntax_statement *syntax,
                      struct block *block);
// A label that is not directly in the body of a plain switch.
void msl_check_label(struct msl_checker *checker, const struct syntax_statement *syntax,
                     struct block *block);

// flow.c

// Whether control can pass the end of a list of statements.
bool msl_can_fall_through(struct msl_checker *checker, const struct msl_statement *first);
bool msl_is_constant_condition(struct msl_checker *checker, expression_ref condition, bool *value);

// unset.c

void msl_warn_of_unset_variables(struct msl_checker *checker, const struct msl_statement *first);

// tail_call.c

// `body` is that of the current function.
void msl_eliminate_tail_calls(struct msl_checker *checker, struct block *body);

// statement.c

struct msl_statement *msl_append_statement(struct msl_checker *checker, struct block *block,
                                           enum msl_statement_kind kind, source_location location);
void msl_append_expression(struct msl_checker *checker, struct block *block,
                           expression_ref expression);
void msl_check_statement(struct msl_checker *checker, const struct syntax_statement *syntax,
                         struct block *block);
const struct msl_statement *msl_finish_block(struct msl_checker *checker, struct block contents,
                                             source_location location);

// A statement expression that runs in place.
expression_ref msl_check_statement_expression(struct msl_checker *checker,
                                              const struct syntax_statement *body);

// Puts a value in a hidden local, and returns that.
expression_ref msl_store_in_hidden_local(struct msl_checker *checker, expression_ref value,
                                         struct block *block);
// Whether a switch, or with `is_loop` a loop, encloses the current statement.
bool msl_is_in_loop_or_switch(const struct msl_checker *checker, bool is_loop);
