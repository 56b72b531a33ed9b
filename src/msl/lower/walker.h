// The walk over the typed tree, which both lowers and evaluates it.
//
// Every value is taken apart into scalars, and every call is inlined. When lowering, the scalars
// are IR values. When evaluating there is no shader: they are all constants, branches and loops
// run at once, and memory is a list of objects on the host. One walk does both, so an expression
// cannot mean one thing at compile time and another at run time.
#pragma once

#include "ir/builder.h"
#include "msl/evaluate/constant.h"
#include <setjmp.h>

enum {
    MSL_LOWERING_STEP_LIMIT = 16 << 20, // Expressions and scalars, once everything is inlined.
    MSL_INSTRUCTION_LIMIT = 1 << 20,
    MSL_WALK_DEPTH_LIMIT = 16 << 10, // Expressions and statements within one another.
    MSL_VARIABLE_SIZE_LIMIT = 16 << 20,
    MSL_RECURSION_LIMIT = 64, // The depth of calls past which a function may not call itself.
    MSL_SMALL_VALUE = 256,    // Values of more scalars than this are copied by a loop.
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

// One inlined call.
struct msl_frame {
    struct msl_frame *caller;
    struct msl_checker *checker;
    const struct msl_function *function; // NULL for an initializer or a lone expression.
    source_location call_location;
    uint32_t call_depth;
    struct msl_place *slots;
    uint8_t *usage; // enum msl_usage, for each slot.

    const struct ir_position *call_position;
    const struct ir_position *position;
    source_location position_location;

    const struct msl_place
        *target; // Where the result is built, or NULL if it is passed as a value.
    const struct msl_type *result_type;  // Of what is passed, so void if there is a target.
    struct msl_value result;             // Of a return that is in no construct.
    struct ir_instruction *exit;         // The block that other returns leave.
    uint32_t construct_depth;            // IR constructs that its statements are now inside.
    struct ir_instruction *break_target; // NULL where the jump is followed at once.
    struct ir_instruction *continue_target;
    bool returns_from_kernel;

    struct msl_value update_old;
    struct msl_value update_right;
};

// Memory on the host, while evaluating.
struct msl_object {
    uint8_t *bytes;
    uint64_t size;
    bool is_read_only;
};

struct msl_walker {
    struct arena *arena;                 // Released after the walk.
    struct msl_environment *environment; // NULL while the source is being checked.
    struct msl_frame *frame;
    source_location location; // Of what is being walked.
    uint64_t steps;
    uint32_t depth;
    struct map globals;  // The pointers or IR variables of those that are in memory.
    struct map computed; // The values of those that are not known as bytes.
    struct map usages;   // By function.
    jmp_buf on_fault;

    // Evaluating only.
    ARRAY(struct msl_object) objects;
    bool calls_any_function;
    bool has_read_function_constants;
    enum msl_fault fault;
    struct msl_evaluation_failure failure;

    // Lowering only.
    struct ir_shader *shader;
    struct ir_builder builder;
    struct msl_interface *interface;
    struct map constant_data; // IR variables, by their bytes.
    struct map names;         // Copies in the shader, by the address of the original.
    ARRAY(const struct msl_variable *) missing_constants;
};

static inline bool msl_is_evaluating(const struct msl_walker *walker) {
    return walker->shader == NULL;
}

// walker.c

// Ends the walk. When lowering, it first reports the fault with the calls that led there.
_Noreturn void msl_fail(struct msl_walker *walker, enum msl_fault fault, const char *format, ...)
    PRINTF_LIKE(3, 4);
// Fails unless lowering: `what` cannot be part of a constant.
void msl_require_lowering(struct msl_walker *walker, const char *what);
void msl_count_steps(struct msl_walker *walker, uint64_t steps);
void msl_descend(struct msl_walker *walker); // The caller decrements `depth` afterwards.
// Instructions and faults are attributed to `location` from now on.
void msl_move_to(struct msl_walker *walker, source_location location);
const char *msl_shader_name(struct msl_walker *walker, const char *name);

// scalar.c: the builder's operations, which fold without a builder when evaluating.

struct ir_value *msl_constant(struct msl_walker *walker, enum ir_type type, uint64_t bits);
struct ir_value *msl_compute(struct msl_walker *walker, enum ir_opcode opcode,
                             union ir_immediate immediate, struct ir_value *const *operands);
struct ir_value *msl_unary(struct msl_walker *walker, enum ir_opcode opcode, struct ir_value *a);
struct ir_value *msl_binary(struct msl_walker *walker, enum ir_opcode opcode, struct ir_value *a,
                            struct ir_value *b);
struct ir_value *msl_select(struct msl_walker *walker, struct ir_value *condition,
                            struct ir_value *if_true, struct ir_value *if_false);
struct ir_value *msl_reinterpret(struct msl_walker *walker, enum ir_type type,
                                 struct ir_value *value);
struct ir_value *msl_convert(struct msl_walker *walker, struct ir_value *value, bool from_signed,
                             enum ir_type type, bool to_signed);
struct ir_value *msl_offset(struct msl_walker *walker, struct ir_value *pointer, int64_t bytes);
struct ir_value *msl_index(struct msl_walker *walker, struct ir_value *pointer,
                           struct ir_value *index, bool is_signed, uint64_t stride);

// layout.c: how a type is taken apart.

// Consecutive scalars of one type.
struct msl_run {
    uint64_t offset;
    enum ir_type type;
    uint32_t count;
};
typedef ARRAY(struct msl_run) msl_runs;

// Of a scalar or a pointer, or of the components of a vector or a matrix.
enum ir_type msl_ir_type(struct msl_walker *walker, const struct msl_type *type);
enum ir_type msl_pointer_ir_type(struct msl_walker *walker, enum msl_address_space space);
// Whether the scalars of a record are not those of its fields: a union, say, is plain words.
bool msl_is_opaque_record(const struct msl_type *type);
bool msl_holds_pointers(const struct msl_type *type);
uint64_t msl_scalar_count(const struct msl_type *type);
uint64_t msl_scalars_before(const struct msl_record *record, const struct msl_field *field);
msl_runs msl_runs_of(struct msl_walker *walker, const struct msl_type *type);
const enum ir_type *msl_scalar_types(struct msl_walker *walker, const struct msl_type *type);

struct msl_value msl_new_value(struct msl_walker *walker, uint64_t count);
struct msl_value msl_single_value(struct msl_walker *walker, struct ir_value *scalar);
struct msl_value msl_zero_value(struct msl_walker *walker, const struct msl_type *type);
struct msl_value msl_results_of(struct msl_walker *walker, struct ir_instruction *instruction);
bool msl_is_constant_value(struct msl_value value);
struct msl_value msl_value_from_bytes(struct msl_walker *walker, const struct msl_type *type,
                                      const uint8_t *bytes);
void msl_value_to_bytes(struct msl_walker *walker, const struct msl_type *type,
                        struct msl_value value, uint8_t *bytes);

// memory.c

struct msl_place msl_held_place(const struct msl_type *type, struct msl_value value);
struct msl_place msl_place_at(const struct msl_type *type, struct ir_value *pointer);
// The part of a place in memory that is `offset` bytes in.
struct msl_place msl_part_of(struct msl_walker *walker, struct msl_place whole,
                             const struct msl_type *type, uint64_t offset);
struct ir_variable *msl_new_variable(struct msl_walker *walker, const char *name,
                                     const struct msl_type *type, enum ir_type pointer_type);
struct msl_place msl_new_local(struct msl_walker *walker, const char *name,
                               const struct msl_type *type);
// Read-only memory in the constant address space.
struct msl_place msl_constant_data(struct msl_walker *walker, const char *name,
                                   const struct msl_type *type, const uint8_t *bytes);
// The bytes that a pointer into such memory points at, if they are known, and how many follow.
const uint8_t *msl_known_bytes(const struct ir_value *pointer, uint64_t *size);
// A copy of a held place in memory. Unless it `may_be_written`, that may be constant data.
struct msl_place msl_spill(struct msl_walker *walker, const char *name, struct msl_place place,
                           bool may_be_written);
struct msl_value msl_load(struct msl_walker *walker, struct msl_place place);
void msl_store(struct msl_walker *walker, struct msl_place place, struct msl_value value);
// The address of a constant that the shader computes is really in the thread's memory. It may be
// passed down and followed, but this refuses it where the IR needs the type that was declared.
void msl_require_ir_types(struct msl_walker *walker, struct msl_value value,
                          const enum ir_type *types);
// Leaves a construct with a value of `type`.
void msl_break(struct msl_walker *walker, struct ir_instruction *target,
               const struct msl_type *type, struct msl_value value);
// Copies `size` bytes, or writes zeros if `source` is NULL.
void msl_copy_bytes(struct msl_walker *walker, struct msl_place target,
                    const struct msl_place *source, uint64_t size);

// place.c

// With `needs_memory`, the result has a pointer, in the address space of the expression.
struct msl_place msl_walk_place(struct msl_walker *walker, const struct msl_expression *expression,
                                bool needs_memory);
struct msl_place msl_member_place(struct msl_walker *walker, struct msl_place record,
                                  const struct msl_field *field);
struct ir_value *msl_walk_address(struct msl_walker *walker, const struct msl_expression *place);
// Returns the place that an UPDATE wrote, and gives the value that it had.
struct msl_place msl_walk_update(struct msl_walker *walker, const struct msl_expression *update,
                                 struct msl_value *old);
// Whether a value is too large to move about, or may point into itself.
bool msl_is_built_in_place(const struct msl_type *type);
// Gives new memory its first value.
void msl_initialize(struct msl_walker *walker, struct msl_place place,
                    const struct msl_expression *value);

// global.c: variables that live outside the current call.

struct msl_place msl_outer_variable_place(struct msl_walker *walker, struct msl_variable *variable,
                                          bool needs_memory);
struct msl_place msl_threadgroup_place(struct msl_walker *walker,
                                       const struct msl_variable *variable);
struct ir_value *msl_is_constant_defined(struct msl_walker *walker,
                                         const struct msl_variable *variable);

// expression.c

struct msl_value msl_walk_value(struct msl_walker *walker, const struct msl_expression *expression);
struct ir_value *msl_walk_scalar(struct msl_walker *walker,
                                 const struct msl_expression *expression);
void msl_discard(struct msl_walker *walker, const struct msl_expression *expression);

// arithmetic.c

struct msl_value msl_apply_unary(struct msl_walker *walker, enum msl_operation operation,
                                 const struct msl_type *type, struct msl_value operand);
struct msl_value msl_apply_binary(struct msl_walker *walker, enum msl_operation operation,
                                  const struct msl_type *type, struct msl_value left,
                                  struct msl_value right);
struct msl_value msl_multiply_matrices(struct msl_walker *walker, const struct msl_type *left_type,
                                       struct msl_value left, struct msl_value right);
struct msl_value msl_convert_value(struct msl_walker *walker, struct msl_value value,
                                   const struct msl_type *from, const struct msl_type *to);
struct msl_value msl_bitcast_value(struct msl_walker *walker, struct msl_value value,
                                   const struct msl_type *from, const struct msl_type *to);

// statement.c

// How a statement ended, for the jumps that are followed at once instead of being emitted.
enum msl_flow {
    MSL_FLOW_NEXT,
    MSL_FLOW_BREAK,
    MSL_FLOW_CONTINUE,
    MSL_FLOW_RETURN,
};

enum msl_flow msl_walk_statement(struct msl_walker *walker, const struct msl_statement *statement);
// Where a local variable or a parameter of `frame` lives, given its first value.
struct msl_place msl_bind_value(struct msl_walker *walker, const struct msl_frame *frame,
                                const struct msl_variable *variable, struct msl_value value);
struct msl_place msl_bind_expression(struct msl_walker *walker, const struct msl_frame *frame,
                                     const struct msl_variable *variable,
                                     const struct msl_expression *initializer);

// call.c

// Prepares a call of a function that has been checked. The caller fills in the parameters' slots.
struct msl_frame *msl_new_frame(struct msl_walker *walker, struct msl_checker *checker,
                                const struct msl_function *function);
struct msl_value msl_run_frame(struct msl_walker *walker, struct msl_frame *frame);
// A CALL or a CONSTRUCT. With a `target`, which a CONSTRUCT needs, the result is built there.
struct msl_value msl_walk_call(struct msl_walker *walker, const struct msl_expression *call,
                               const struct msl_place *target);

// usage.c

// Visits every expression in a list of statements, at any depth.
typedef void msl_visitor(void *context, const struct msl_expression *expression);
void msl_visit_expressions(const struct msl_statement *statement, msl_visitor *visit,
                           void *context);
// An `enum msl_usage` for each slot of the function.
const uint8_t *msl_find_usage(struct msl_walker *walker, const struct msl_function *function);
// Whether a statement of this kind is in `statement`. Loops inside it keep their own CONTINUEs.
bool msl_contains_jump(const struct msl_statement *statement, enum msl_statement_kind kind);

// intrinsic.c, texture.c

struct msl_value msl_walk_intrinsic(struct msl_walker *walker, const struct msl_expression *call);
struct msl_value msl_walk_texture_call(struct msl_walker *walker,
                                       const struct msl_expression *expression);
bool msl_needs_fragment_stage(uint32_t intrinsic);
const char *msl_walk_string(struct msl_walker *walker, const struct msl_expression *expression);
// The position of the string in `names`.
uint32_t msl_walk_name(struct msl_walker *walker, const struct msl_expression *expression,
                       const char *const *names, size_t name_count);
enum ir_operation msl_walk_operation(struct msl_walker *walker,
                                     const struct msl_expression *expression, bool is_unsigned);

// message.c

void msl_walk_log(struct msl_walker *walker, const struct msl_expression *call);
// These do nothing unless the shader is traced.
void msl_trace_line(struct msl_walker *walker);
void msl_trace_variable(struct msl_walker *walker, const struct msl_variable *variable,
                        struct msl_place place);
void msl_trace_assignment(struct msl_walker *walker, const struct msl_expression *target,
                          struct msl_value value);

// arguments.c

// The value of a program-scope variable that the pipeline supplies, if it is one.
bool msl_read_bound_global(struct msl_walker *walker, const struct msl_variable *variable,
                           struct msl_value *value);
// The scalar built-in input that an attribute of this name asks for.
struct ir_value *msl_read_builtin(struct msl_walker *walker, const char *name);
// Declares the inputs and bindings of the interface in the shader, and gives them to the call.
void msl_read_arguments(struct msl_walker *walker, struct msl_frame *frame);
void msl_write_results(struct msl_walker *walker, struct msl_value result);
