// Initializes, copies and assigns objects.
#pragma once

#include "msl/check/calls/call.h"

// initialize.c. The results are as those of `msl_coerce`.

// NULL if default initialization does nothing.
expression_ref msl_default_initialize(struct msl_checker *checker, type_ref type,
                                      source_location location);
expression_ref msl_value_initialize(struct msl_checker *checker, type_ref type,
                                    source_location location);
expression_ref msl_direct_initialize(struct msl_checker *checker, type_ref type,
                                     const expression_ref *arguments, uint32_t count,
                                     source_location location);
// An array of unknown length takes the length of the result.
expression_ref msl_check_initializer(struct msl_checker *checker, type_ref type,
                                     const struct syntax_initializer *syntax);
expression_ref msl_construct(struct msl_checker *checker, type_ref type,
                             const expression_ref *arguments, uint32_t count, bool is_direct,
                             source_location location);
void msl_find_constructors(struct msl_checker *checker, struct msl_record *record,
                           struct msl_overloads *overloads);
// The constructors for the address space of `type` are tried before those for `thread`.
struct resolution msl_resolve_constructor(struct msl_checker *checker, type_ref type,
                                          struct msl_overloads *overloads, struct call *call);
// Reports an array that is too long for each element to be constructed by an expression of its own.
bool msl_check_constructed_length(struct msl_checker *checker, type_ref array,
                                  source_location location);
// The constructor may be one that the record inherits.
expression_ref msl_call_constructor(struct msl_checker *checker, struct msl_record *record,
                                    struct msl_function *constructor, const struct call *call);

// copy.c

// The implicit copy constructor.
expression_ref msl_copy_members(struct msl_checker *checker, expression_ref from);
// From an object of the type, or of one derived from it.
expression_ref msl_copy_object(struct msl_checker *checker, expression_ref from, type_ref type);
// Whether a constructor or an `operator=` that is a template takes an object of its own class
// better than the implicit one, which adds `const`.
bool msl_beats_implicit_copy(const struct resolution *resolution, expression_ref from);
// Copies with such a constructor. NULL if there is none.
expression_ref msl_copy_by_template(struct msl_checker *checker, expression_ref from, type_ref type,
                                    bool is_direct);
// The implicit `operator=`.
expression_ref msl_assign_object(struct msl_checker *checker, expression_ref place,
                                 expression_ref from, source_location location);

// list.c

expression_ref msl_list_initialize(struct msl_checker *checker, type_ref type, expression_ref list,
                                   bool is_direct);
// Also true of a reference to one.
bool msl_is_initializer_list(struct msl_checker *checker, type_ref type);
expression_ref msl_initialize_from_string(struct msl_checker *checker, type_ref type,
                                          expression_ref string);
// The value of a field that an aggregate's list, or an inherited constructor, says nothing of.
expression_ref msl_omitted_field(struct msl_checker *checker, const struct msl_record *record,
                                 const struct msl_field *field, source_location location);
