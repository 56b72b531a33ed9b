// The "track-unset" pass follows values that were never set, as MemorySanitizer does. Such a value
// may be copied and computed with, and is reported only where it decides a branch, an address or an
// output.
//
// A value's shadow says which of its bits are unset, and where they came from. Shadows are ordinary
// values and ordinary memory, so neither engine knows of them. An analysis first finds the values
// that can be unset at all, and the others cost nothing.
#pragma once

#include "cpu/lower/passes.h"
#include "cpu/validation/thread_rules.h"

// Where the unset bits of a value or a variable may come from.
struct unset_sources {
    uint32_t rules;  // A bit for each, from CPU_RULE_UNSET_VALUE up. Zero if it is always set.
    uint32_t origin; // A `cpu_unset_origin`, or UNSET_SEVERAL_ORIGINS.
};
#define UNSET_SEVERAL_ORIGINS UINT32_MAX

struct unset_shadow {
    struct ir_value *bits;   // For an integer, its unset bits. For anything else, a bool.
    struct ir_value *origin; // An IR_I32 `cpu_unset_origin`. It means nothing if all bits are set.
};

// A local variable, or a threadgroup variable or argument.
struct unset_memory {
    const struct ir_instruction *declaration;
    struct unset_sources sources;
    bool is_followed; // Every store to it can be identified in the code.
    bool escapes;
    const struct ir_variable *shadow; // NULL for an argument.
    struct ir_value *local_shadow;    // In the new code.
};

struct unset_tracker {
    struct ir_rewriter rewriter; // It has two variables for each old value: see `unset_shadow_of`.
    struct cpu_program *program;
    struct ir_origins origins;
    const bool *has_all_lanes;     // By old instruction, if the shader shuffles.
    struct unset_sources *sources; // By old value.
    struct map memories;
    // The local variables that are followed although a pointer of unknown origin may lead to them.
    ARRAY(struct unset_memory *) candidates;
    struct map origins_by_place;
    ARRAY(const struct ir_instruction *) outputs; // Those that have not been checked yet.
};

// ---- sources.c

// Fills in the tables. Returns whether any value can be unset.
bool unset_find_sources(struct unset_tracker *tracker);
// The variable that a load, a store or an atomic touches, if it is followed. Else NULL.
struct unset_memory *unset_memory_of(const struct unset_tracker *tracker,
                                     const struct ir_instruction *at);
struct unset_memory *unset_memory_named_by(const struct unset_tracker *tracker,
                                           const struct ir_instruction *origin);
// Whether an access goes through a pointer of unknown origin that may lead to this candidate.
bool unset_may_reach(const struct unset_tracker *tracker, const struct ir_instruction *at,
                     const struct unset_memory *candidate);
// Whether it is an access to a buffer, or to the texels of a texture, that may have a shadow.
bool unset_reaches_resource(const struct unset_tracker *tracker, const struct ir_instruction *at);
bool unset_may_meet_inactive_lane(const struct unset_tracker *tracker,
                                  const struct ir_instruction *at);
// The origin of what an instruction itself leaves unset. Copies of one source line share an origin.
uint32_t unset_origin_at(struct unset_tracker *tracker, enum cpu_rule rule,
                         const struct ir_instruction *at);

// ---- shadows.c

static inline bool unset_is_possible(const struct unset_tracker *tracker,
                                     const struct ir_value *old) {
    return old && tracker->sources[old->id].rules != 0;
}

static inline enum ir_type unset_bits_type(enum ir_type type) {
    return ir_is_integer(type) ? type : IR_BOOL;
}

// `old` may be NULL. A value that is always set has constants for its shadow.
struct unset_shadow unset_shadow_of(struct unset_tracker *tracker, const struct ir_value *old);
void unset_give_shadow(struct unset_tracker *tracker, const struct ir_value *old,
                       struct unset_shadow shadow);
// A bool: whether any of the bits is unset.
struct ir_value *unset_any(struct ir_builder *builder, struct ir_value *bits);
// Converts unset bits to that type, a bool or an integer. If the types differ, one unset bit makes
// all bits unset.
struct ir_value *unset_as_type(struct ir_builder *builder, struct ir_value *bits,
                               enum ir_type type);
// A bool shadow that is unset if either is. Its origin is that of the first that is unset.
struct unset_shadow unset_either(struct ir_builder *builder, struct unset_shadow a,
                                 struct unset_shadow b);
// The same for the operands from `first` up to `end`.
struct unset_shadow unset_of_operands(struct unset_tracker *tracker,
                                      const struct ir_instruction *old, uint32_t first,
                                      uint32_t end);

// ---- The shadows of an instruction's results, once it has been copied

void unset_follow_arithmetic(struct unset_tracker *tracker, const struct ir_instruction *old);
void unset_follow_cross_lane(struct unset_tracker *tracker, const struct ir_instruction *old);
// These also check addresses, and what is written.
void unset_follow_memory(struct unset_tracker *tracker, const struct ir_instruction *old);
void unset_follow_texture(struct unset_tracker *tracker, const struct ir_instruction *old);

// ---- track.c

struct unset_use {
    struct unset_shadow shadow;
    uint32_t rules;          // As in `struct unset_sources`.
    struct ir_value *detail; // An IR_I32 for the report, or NULL for CPU_UNSET_IN_VALUE.
    uint32_t flags;          // CPU_REPORT_IS_...
};
// The use of the operands from `first` up to `end`.
struct unset_use unset_use_of(struct unset_tracker *tracker, const struct ir_instruction *old,
                              uint32_t first, uint32_t end);
void unset_report(struct unset_tracker *tracker, struct unset_use use);
// The same, but bits that came from a resource are not reported if `is_copied` says that they go to
// another shadow.
void unset_report_unless_copied(struct unset_tracker *tracker, struct unset_use use,
                                struct ir_value *is_copied);
// Of a shadow's bits, those that are unset because a resource's were.
struct ir_value *unset_bits_from_resource(struct ir_builder *builder, struct unset_shadow shadow);
