// Decides whether two function templates whose patterns are equal declare the same template.
#pragma once

#include "msl/templates/template.h"

enum equivalence {
    TEMPLATES_DIFFER,
    TEMPLATES_MAY_BE_SAME, // They differ in the spelling of something that their patterns leave
                           // out.
    TEMPLATES_ARE_SAME,
};

// `b` is the later declaration. Their template parameters must be alike in number and kind.
enum equivalence msl_compare_templates(struct msl_checker *checker, struct msl_template *a,
                                       struct msl_template *b);
