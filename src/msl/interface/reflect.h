// Describes types and entry points in the terms of <pewter/reflection.h>.
#pragma once

#include "msl/interface/interface.h"
#include <pewter/reflection.h>

struct msl_pending_pointer {
    pw_type *pointer;
    const struct msl_type *pointee;
};

struct msl_reflector {
    struct arena *arena; // The library's.
    struct map types;
    uint32_t depth;
    ARRAY(struct msl_pending_pointer) pointers;
    ARRAY(const pw_function_constant *) constants;
};

// The component type of a scalar, an enumeration, a vector or a matrix.
pw_scalar_type msl_public_scalar(const struct msl_type *type);

const pw_type *msl_public_type(struct msl_reflector *reflector, struct msl_checker *checker,
                               const struct msl_type *type);

// Whether memory that is laid out for one is right for the other.
bool msl_have_same_layout(const pw_type *a, const pw_type *b);

// Fills in `constants`, and reports two in one file that have the same index.
void msl_reflect_constants(struct msl_reflector *reflector, struct msl_program *program);

const pw_function_reflection *msl_reflect_interface(struct msl_reflector *reflector,
                                                    const struct msl_interface *interface);
