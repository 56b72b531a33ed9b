// The walk over the typed tree, which both lowers and evaluates it.
//
// Every value is taken apart into scalars, and a call is expanded in place unless calls/function.c
// makes a function of the IR for it. When lowering, the scalars are IR values. When evaluating
// there is no shader: they are all constants, branches and loops run at once, and memory is a list
// of objects on the host. One walk does both, so an expression cannot mean one thing at compile
// time and another at run time.
#pragma once

#include "ir/builder/builder.h"
#include "msl/environment.h"
#include "msl/scalars.h"
#include <setjmp.h>

enum {
    MSL_EVALUATION_STEP_LIMIT = 4 << 20, // Expressions evaluated for one constant.
    MSL_CALL_DEPTH_LIMIT = 512,
    MSL_LOWERING_STEP_LIMIT = 4 << 20, // Expressions and scalars, once everything is inlined.
    MSL_WALK_DEPTH_LIMIT = 16 << 10,   // Expressions and statements within one another.
    MSL_VARIABLE_SIZE_LIMIT = 16 << 20,
    // A recursion is expanded in place up to this depth of calls, and for this many steps.
    MSL_RECURSION_LIMIT = 64,
    MSL_RECURSION_STEP_LIMIT = 50000,
    MSL_SMALL_VALUE = 256, // Values of more scalars than this are copied by a loop.
};

// The scalars of a value, in order of address. Never changed once made, so it may be shared.
struct msl_value {
    struct ir_value **scalars;
    uint32_t count;
};

// Somewhere that holds a value. A variable that is never written and whose address is never taken
// needs no memory: it is `held`, which keeps constants visible and the IR small.
struct msl_place {
    const struct msl_type *type;
    struct ir_value *pointer; // NULL if it is held.
    struct ir_value **held;
    uint32_t alignment;
    const struct msl_field *bit_field;

    // Parts of `vector`, which is then what `pointer` points at: a swizzle, or one component
    // chosen at run time.
    const struct msl_type *vector;
    const uint8_t *components;
    struct ir_value *component_index;
};

enum msl_usage {
    MSL_USAGE_NEEDS_MEMORY = 1, // It is written, or its address is taken.
    MSL_USAGE_INDEXED = 2,      // It has an array or a matrix that is indexed by a variable.
    MSL_USAGE_RESERVED = 4,     // It got its memory ahead of a switch, for all the cases to share.
};

// What a BOUND node stands for.
struct msl_binding {
    const struct msl_binding *outer;
    const void *key;
    struct msl_value value;
};

// One expanded call, or one function of the IR.
struct msl_frame {
    struct msl_frame *caller;
    struct msl_checker *checker;
    const struct msl_function *function; // NULL for an initializer or a lone expression.
    source_location call_location;
    uint32_t call_depth;
    uint64_t first_step; // The walk's `steps` when the call began.
    struct msl_place *slots;
    uint8_t *usage; // enum msl_usage, for each slot.

    const struct ir_position *call_position;
    const struct ir_position *position;
    source_location position_location;

    const struct msl_place *target;     // Where the result is built, or NULL to pass it back.
    const struct msl_type *result_type; // Of what is passed back: void if there is a target.
    struct msl_value result;            // Of a return that is in no construct.
    struct ir_instruction *exit;        // The block that other returns leave.
    uint32_t construct_depth;           // IR constructs that its statements are now inside.
    struct ir_instruction *break_target;
    struct ir_instruction *continue_target;
    bool returns_from_kernel; // A return ends the thread, so barriers stop waiting for it.

    // What UPDATE_OLD and UPDATE_RIGHT stand for.
    struct msl_value update_old;
    struct msl_value update_right;
};

// Memory on the host, while evaluating.
struct msl_object {
    uint8_t *bytes;
    uint64_t size;
    bool is_read_only;
    // Set if only the variable's address is known, and not its value.
    const struct msl_variable *unknown;
};

struct msl_walker {
    struct arena *arena;                 // Released after the walk.
    struct msl_environment *environment; // NULL while the source is being checked.
    struct msl_frame *frame;
    const struct msl_binding *bindings; // The innermost.
    source_location location;           // Of what is being walked.
    uint64_t steps;
    uint32_t depth;
    struct map globals;  // By variable in memory: its pointer or IR variable.
    struct map computed; // By global that the shader has to compute: its value.
    struct map usages;   // By function.
    jmp_buf on_fault;

    // Evaluating only.
    ARRAY(struct msl_object) objects;
    struct msl_addresses *addresses; // Without an environment. NULL until one is taken.
    bool calls_any_function;         // Functions that are not constexpr may be called too.
    bool has_read_function_constants;
    enum msl_fault fault;
    struct msl_evaluation_failure failure;

    // Lowering only.
    struct ir_shader *shader;
    struct ir_builder builder;
    struct msl_interface *interface;
    const struct msl_expression *addressed;    // The place whose address is being taken, if any.
    const struct msl_expression *dereferenced; // The pointer that is being walked for an access.
    // While counting lines in a speculated arm of `?:`, `&&` or `||`: the condition that selects
    // that arm.
    struct ir_value *arm_condition;
    struct map summaries;     // By function. See calls/function.c.
    struct map undefined;     // Functions already reported as undefined.
    struct map constant_data; // IR variables, by their bytes.
    struct map names;         // Copies in the shader, by the address of the original.
    ARRAY(const struct msl_variable *) missing_constants;
};

static inline bool msl_is_evaluating(const struct msl_walker *walker) {
    return walker->shader == NULL;
}

static inline bool msl_is_validated(const struct msl_walker *walker) {
    return !msl_is_evaluating(walker) && walker->environment->specialization->is_validated;
}

// Ends the walk. When lowering, it first reports the fault with the calls that led there.
_Noreturn void msl_fail(struct msl_walker *walker, enum msl_fault fault, const char *format, ...)
    PRINTF_LIKE(3, 4);
// Reports an error while lowering, and lets the walk go on to find more.
void msl_report_error(struct msl_walker *walker, const char *message);
// Fails unless lowering: `what` cannot be part of a constant.
void msl_require_lowering(struct msl_walker *walker, const char *what);
void msl_count_steps(struct msl_walker *walker, uint64_t steps);
void msl_descend(struct msl_walker *walker);            // The caller decrements `depth` afterwards.
void msl_check_branch_depth(struct msl_walker *walker); // Before opening a construct.
// Instructions and faults are attributed to `location` from now on.
void msl_set_location(struct msl_walker *walker, source_location location);
const char *msl_shader_name(struct msl_walker *walker, const char *name);
