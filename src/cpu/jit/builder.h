// Builds LLVM functions: their control flow, variables, calls and memory accesses. vector.h has the
// operations on values.
#pragma once

#include "base/containers/arena.h"
#include "base/rules.h"
#include "cpu/jit/jit.h"
#include "cpu/jit/llvm.h"
#include "cpu/target.h"
#include "ir/types.h"

enum {
    CPU_MOST_LANES = 2 * IR_LANE_COUNT, // See cpu/lower/wide_fragments.c.
};

struct cpu_builder {
    struct arena *arena; // Lasts as long as the build.
    struct cpu_target target;
    uint32_t lanes; // Of the code being built.
    LLVMContextRef context;
    LLVMModuleRef module;
    LLVMTargetMachineRef machine;
    LLVMBuilderRef ir; // At the end of the block being filled.
    LLVMValueRef function;
    LLVMValueRef register_saver; // See `cpu_call_rarely`.
    LLVMTypeRef i1, i8, i16, i32, i64, f32, f64, pointer, nothing;
    uint32_t function_count;
    uint32_t
        metadata[CPU_CODE_METADATA_COUNT]; // Numbers for the code's caller, cached with the code.
    pw_error *error;
    bool failed;
};

// Makes the whole build fail. Only the first failure is kept; building may go on.
void cpu_fail(struct cpu_builder *b, enum rule rule, const char *format, ...) PRINTF_LIKE(3, 4);

// Optimises what has been built so far, which must be whole functions. (jit.c)
void cpu_run_passes(struct cpu_builder *b, const char *passes);

// Widens masks to 32-bit lanes on processors without mask registers. It must follow all passes that
// simplify. (masks.c)
void cpu_widen_masks(struct cpu_builder *b);

// Bounds the size of each function, and so makes LLVM's time linear. (partition.c)
void cpu_cut_large_functions(struct cpu_builder *b);

// ---- Functions and control flow (builder.c)

// Starts the next of the code's functions. End it with llvm.BuildRetVoid or llvm.BuildRet.
void cpu_begin_function(struct cpu_builder *b, LLVMTypeRef result, const LLVMTypeRef *parameters,
                        unsigned parameter_count);
// The same for a function that only the code itself calls.
void cpu_begin_inner_function(struct cpu_builder *b, LLVMTypeRef result,
                              const LLVMTypeRef *parameters, unsigned parameter_count);
// Promises that nothing else reaches the memory that a pointer parameter does.
void cpu_mark_unaliased(struct cpu_builder *b, unsigned parameter);
LLVMValueRef cpu_parameter(struct cpu_builder *b, unsigned index);
// Lets LLVM move loads of a parameter's first `size` bytes out of loops and branches.
void cpu_promise_readable(struct cpu_builder *b, unsigned index, size_t size);

// A function of pointers that only this code calls. It may be built in the middle of another.
struct cpu_subroutine {
    LLVMValueRef caller;
    LLVMBasicBlockRef caller_block;
};
struct cpu_subroutine cpu_begin_subroutine(struct cpu_builder *b, unsigned parameter_count);
LLVMValueRef cpu_end_subroutine(struct cpu_builder *b, struct cpu_subroutine subroutine);

enum cpu_odds {
    CPU_EVEN,
    CPU_LIKELY,
    CPU_UNLIKELY,
};

LLVMBasicBlockRef cpu_new_block(struct cpu_builder *b);
LLVMBasicBlockRef cpu_current_block(struct cpu_builder *b);
void cpu_enter(struct cpu_builder *b, LLVMBasicBlockRef block);
void cpu_jump(struct cpu_builder *b, LLVMBasicBlockRef target);
// `condition` is a scalar.
void cpu_branch(struct cpu_builder *b, LLVMValueRef condition, enum cpu_odds odds,
                LLVMBasicBlockRef if_true, LLVMBasicBlockRef if_false);

// Says how likely the first successor of a branch is, or the first value of a select.
void cpu_set_odds(struct cpu_builder *b, LLVMValueRef choice, enum cpu_odds odds);

// A branch on a scalar: `struct cpu_if branch = cpu_if(...); ... cpu_else(...); ... cpu_end_if`.
struct cpu_if {
    LLVMBasicBlockRef otherwise;
    LLVMBasicBlockRef end;
};
struct cpu_if cpu_if(struct cpu_builder *b, LLVMValueRef condition, enum cpu_odds odds);
void cpu_else(struct cpu_builder *b, struct cpu_if *branch);
void cpu_end_if(struct cpu_builder *b, struct cpu_if *branch);

// Counts a scalar `index` from `first` while it is below `limit`, unsigned.
struct cpu_for {
    LLVMValueRef index;
    LLVMValueRef counter;
    LLVMBasicBlockRef test;
    LLVMBasicBlockRef next; // Jump here to continue.
    LLVMBasicBlockRef end;  // Jump here to break.
};
struct cpu_for cpu_for(struct cpu_builder *b, LLVMValueRef first, LLVMValueRef limit);
void cpu_end_for(struct cpu_builder *b, struct cpu_for *loop);

// Variables end up in registers. `cpu_set` broadcasts a scalar if the variable is a vector.
LLVMValueRef cpu_variable(struct cpu_builder *b, LLVMTypeRef type);
LLVMValueRef cpu_get(struct cpu_builder *b, LLVMValueRef variable);
void cpu_set(struct cpu_builder *b, LLVMValueRef variable, LLVMValueRef value);

// Room on the stack, aligned to 64 bytes and not cleared.
LLVMValueRef cpu_stack(struct cpu_builder *b, size_t size);

// Calls a C function through a pointer. The arguments are scalars of at least 32 bits.
LLVMValueRef cpu_call(struct cpu_builder *b, LLVMValueRef function, LLVMTypeRef result,
                      const LLVMValueRef *arguments, unsigned argument_count);

// The same, with no result, for a call that is seldom made. The callee saves every register, which
// is slower, but spares LLVM from spilling all vectors around each such call: in a large kernel
// that was most of the code. All such calls in one module must have arguments of the same types.
void cpu_call_rarely(struct cpu_builder *b, LLVMValueRef function, const LLVMValueRef *arguments,
                     unsigned argument_count);

// Keeps LLVM's scheduler from mixing the instructions before this point with those after it, as it
// likes to do however many registers that takes. It costs nothing when the code runs.
void cpu_separate_instructions(struct cpu_builder *b);

// `overloads` are the types that the intrinsic's full name lists.
LLVMValueRef cpu_intrinsic(struct cpu_builder *b, const char *name, const LLVMTypeRef *overloads,
                           unsigned overload_count, const LLVMValueRef *arguments,
                           unsigned argument_count);

// These spell out an array and its length, for the functions above.
#define CPU_VALUES(...) \
    (const LLVMValueRef[]){__VA_ARGS__}, COUNT_OF(((const LLVMValueRef[]){__VA_ARGS__}))
#define CPU_TYPES(...) \
    (const LLVMTypeRef[]){__VA_ARGS__}, COUNT_OF(((const LLVMTypeRef[]){__VA_ARGS__}))

// ---- Memory (builder.c). Nothing here checks bounds, or assumes more than byte alignment.

LLVMValueRef cpu_at(struct cpu_builder *b, LLVMValueRef pointer, int64_t bytes);
// `bytes` is signed, of any width. A vector of offsets gives a vector of pointers.
LLVMValueRef cpu_offset(struct cpu_builder *b, LLVMValueRef pointer, LLVMValueRef bytes);
LLVMValueRef cpu_load(struct cpu_builder *b, LLVMTypeRef type, LLVMValueRef pointer);
// For memory that never changes while the function runs: LLVM may then load it again, rather than
// keep it in a register.
LLVMValueRef cpu_load_invariant(struct cpu_builder *b, LLVMTypeRef type, LLVMValueRef pointer);
void cpu_store(struct cpu_builder *b, LLVMValueRef value, LLVMValueRef pointer);
// Lanes that are off are not touched, and load zero. The first takes vectors of any length.
void cpu_store_masked(struct cpu_builder *b, LLVMValueRef value, LLVMValueRef pointer,
                      LLVMValueRef mask);
LLVMValueRef cpu_gather(struct cpu_builder *b, LLVMTypeRef element, LLVMValueRef pointers,
                        LLVMValueRef mask);
void cpu_scatter(struct cpu_builder *b, LLVMValueRef value, LLVMValueRef pointers,
                 LLVMValueRef mask);

#define CPU_LOAD_MEMBER(b, llvm_type, pointer, struct_type, member) \
    cpu_load(b, llvm_type, cpu_at(b, pointer, offsetof(struct_type, member)))
