// Functions, control flow, calls and memory accesses for the builder.
#include "cpu/jit/builder.h"

#include "cpu/jit/link.h"
#include "cpu/jit/llvm_library.h"
#include "cpu/jit/vector.h"
#include <string.h>

void cpu_fail(struct cpu_builder *b, enum rule rule, const char *format, ...) {
    if (b->failed) {
        return;
    }
    va_list arguments;
    va_start(arguments, format);
    error_set_list(b->error, rule, format, arguments);
    va_end(arguments);
    b->failed = true;
}

// ---- Functions

static LLVMAttributeRef flag_attribute(struct cpu_builder *b, const char *name) {
    return llvm.CreateEnumAttribute(b->context,
                                    llvm.GetEnumAttributeKindForName(name, strlen(name)), 0);
}

static LLVMAttributeRef text_attribute(struct cpu_builder *b, const char *key, const char *value) {
    return llvm.CreateStringAttribute(b->context, key, strlen(key), value, strlen(value));
}

static void add_function_attributes(struct cpu_builder *b, LLVMValueRef function) {
    static const char *const settings[][2] = {
        {"prefer-vector-width", "512"},
        {"min-legal-vector-width", "512"},
        {"frame-pointer", "all"},      // Without one, spilled vectors would straddle cache lines.
        {"no-builtins", ""},           // A call to memset would keep the code out of the cache.
        {"probe-stack", "inline-asm"}, // A large frame must not step over the stack's guard page.
        // The code runs under FLUSH_DENORMALS.
        {"denormal-fp-math-f32", "preserve-sign,preserve-sign"},
    };
    for (size_t i = 0; i < COUNT_OF(settings); i++) {
        llvm.AddAttributeAtIndex(function, LLVMAttributeFunctionIndex,
                                 text_attribute(b, settings[i][0], settings[i][1]));
    }
    llvm.AddAttributeAtIndex(function, LLVMAttributeFunctionIndex, flag_attribute(b, "nounwind"));
}

static void begin_function(struct cpu_builder *b, const char *name, LLVMTypeRef result,
                           const LLVMTypeRef *parameters, unsigned parameter_count) {
    LLVMTypeRef type = llvm.FunctionType(result, (LLVMTypeRef *)parameters, parameter_count, false);
    b->function = llvm.AddFunction(b->module, name, type);
    add_function_attributes(b, b->function);
    // The first block holds only variables.
    cpu_enter(b, cpu_new_block(b));
    LLVMBasicBlockRef body = cpu_new_block(b);
    cpu_jump(b, body);
    cpu_enter(b, body);
}

struct cpu_subroutine cpu_begin_subroutine(struct cpu_builder *b, unsigned parameter_count) {
    struct cpu_subroutine subroutine = {b->function, cpu_current_block(b)};
    LLVMTypeRef *parameters = ARENA_ARRAY(b->arena, LLVMTypeRef, parameter_count);
    for (unsigned i = 0; i < parameter_count; i++) {
        parameters[i] = b->pointer;
    }
    b->function = llvm.AddFunction(
        b->module, "subroutine", llvm.FunctionType(b->nothing, parameters, parameter_count, false));
    llvm.SetLinkage(b->function, LLVMInternalLinkage);
    add_function_attributes(b, b->function);
    cpu_enter(b, cpu_new_block(b));
    return subroutine;
}

LLVMValueRef cpu_end_subroutine(struct cpu_builder *b, struct cpu_subroutine subroutine) {
    LLVMValueRef function = b->function;
    llvm.BuildRetVoid(b->ir);
    b->function = subroutine.caller;
    cpu_enter(b, subroutine.caller_block);
    return function;
}

void cpu_begin_function(struct cpu_builder *b, LLVMTypeRef result, const LLVMTypeRef *parameters,
                        unsigned parameter_count) {
    begin_function(b, cpu_function_names[b->function_count++], result, parameters, parameter_count);
}

void cpu_begin_inner_function(struct cpu_builder *b, LLVMTypeRef result,
                              const LLVMTypeRef *parameters, unsigned parameter_count) {
    begin_function(b, "function", result, parameters, parameter_count);
    llvm.SetLinkage(b->function, LLVMInternalLinkage);
}

void cpu_mark_unaliased(struct cpu_builder *b, unsigned parameter) {
    llvm.AddAttributeAtIndex(b->function, parameter + 1, flag_attribute(b, "noalias"));
}

LLVMValueRef cpu_parameter(struct cpu_builder *b, unsigned index) {
    return llvm.GetParam(b->function, index);
}

void cpu_promise_readable(struct cpu_builder *b, unsigned index, size_t size) {
    static const char name[] = "dereferenceable";
    unsigned kind = llvm.GetEnumAttributeKindForName(name, strlen(name));
    if (size) {
        llvm.AddAttributeAtIndex(b->function, index + 1,
                                 llvm.CreateEnumAttribute(b->context, kind, size));
    }
}

LLVMValueRef cpu_call(struct cpu_builder *b, LLVMValueRef function, LLVMTypeRef result,
                      const LLVMValueRef *arguments, unsigned argument_count) {
    LLVMTypeRef *parameters = ARENA_ARRAY(b->arena, LLVMTypeRef, argument_count);
    for (unsigned i = 0; i < argument_count; i++) {
        parameters[i] = llvm.TypeOf(arguments[i]);
    }
    LLVMTypeRef type = llvm.FunctionType(result, parameters, argument_count, false);
    return llvm.BuildCall2(b->ir, type, function, (LLVMValueRef *)arguments, argument_count, "");
}

#ifdef __x86_64__
static const char saves_registers[] = "no_caller_saved_registers";

// Builds a function that saves every register, and calls its last argument with the others.
static LLVMValueRef build_register_saver(struct cpu_builder *b, const LLVMValueRef *arguments,
                                         unsigned count) {
    LLVMTypeRef *types = ARENA_ARRAY(b->arena, LLVMTypeRef, count);
    LLVMValueRef *parameters = ARENA_ARRAY(b->arena, LLVMValueRef, count);
    for (unsigned i = 0; i < count; i++) {
        types[i] = llvm.TypeOf(arguments[i]);
    }
    LLVMValueRef saver = llvm.AddFunction(b->module, "save_registers",
                                          llvm.FunctionType(b->nothing, types, count, false));
    llvm.SetLinkage(saver, LLVMInternalLinkage);
    add_function_attributes(b, saver);
    llvm.AddAttributeAtIndex(saver, LLVMAttributeFunctionIndex,
                             text_attribute(b, saves_registers, ""));
    // Otherwise LLVM clears the upper halves of the vectors that it has just restored.
    llvm.AddAttributeAtIndex(saver, LLVMAttributeFunctionIndex,
                             text_attribute(b, "target-features", "-vzeroupper"));

    LLVMBasicBlockRef current = cpu_current_block(b);
    cpu_enter(b, llvm.AppendBasicBlockInContext(b->context, saver, ""));
    for (unsigned i = 0; i < count; i++) {
        parameters[i] = llvm.GetParam(saver, i);
    }
    if (b->target.has_upper_halves) {
        cpu_intrinsic(b, "llvm.x86.avx.vzeroupper", NULL, 0, NULL, 0);
    }
    cpu_call(b, parameters[count - 1], b->nothing, parameters, count - 1);
    llvm.BuildRetVoid(b->ir);
    cpu_enter(b, current);
    return saver;
}

void cpu_call_rarely(struct cpu_builder *b, LLVMValueRef function, const LLVMValueRef *arguments,
                     unsigned argument_count) {
    LLVMValueRef *all = ARENA_ARRAY(b->arena, LLVMValueRef, argument_count + 1);
    // The saver does not restore the registers of its arguments. LLVM tells the caller so only for
    // the part of a register that an argument fills: given an i32 in EDX, the caller would still
    // keep a 64-bit value in RDX across the call. So every argument fills a whole register.
    for (unsigned i = 0; i < argument_count; i++) {
        bool is_pointer = llvm.TypeOf(arguments[i]) == b->pointer;
        all[i] = is_pointer ? arguments[i] : cpu_resize(b, arguments[i], b->i64, false);
    }
    all[argument_count] = function;
    if (!b->register_saver) {
        b->register_saver = build_register_saver(b, all, argument_count + 1);
    }
    LLVMValueRef call = cpu_call(b, b->register_saver, b->nothing, all, argument_count + 1);
    llvm.AddCallSiteAttribute(call, LLVMAttributeFunctionIndex,
                              text_attribute(b, saves_registers, ""));
}
#else
void cpu_call_rarely(struct cpu_builder *b, LLVMValueRef function, const LLVMValueRef *arguments,
                     unsigned argument_count) {
    cpu_call(b, function, b->nothing, arguments, argument_count);
}
#endif

void cpu_separate_instructions(struct cpu_builder *b) {
    // This intrinsic only places a label, on any target, and LLVM schedules nothing across a label.
    LLVMValueRef no_text =
        llvm.MetadataAsValue(b->context, llvm.MDNodeInContext2(b->context, NULL, 0));
    cpu_intrinsic(b, "llvm.codeview.annotation", NULL, 0, CPU_VALUES(no_text));
}

LLVMValueRef cpu_intrinsic(struct cpu_builder *b, const char *name, const LLVMTypeRef *overloads,
                           unsigned overload_count, const LLVMValueRef *arguments,
                           unsigned argument_count) {
    LLVMValueRef function =
        llvm.GetIntrinsicDeclaration(b->module, llvm.LookupIntrinsicID(name, strlen(name)),
                                     (LLVMTypeRef *)overloads, overload_count);
    return llvm.BuildCall2(b->ir, llvm.GlobalGetValueType(function), function,
                           (LLVMValueRef *)arguments, argument_count, "");
}

// ---- Control flow

LLVMBasicBlockRef cpu_new_block(struct cpu_builder *b) {
    return llvm.AppendBasicBlockInContext(b->context, b->function, "");
}

LLVMBasicBlockRef cpu_current_block(struct cpu_builder *b) {
    return llvm.GetInsertBlock(b->ir);
}

void cpu_enter(struct cpu_builder *b, LLVMBasicBlockRef block) {
    // Keeps the blocks in the order of the program, along which partition.c cuts.
    LLVMBasicBlockRef last = llvm.GetLastBasicBlock(llvm.GetBasicBlockParent(block));
    if (block != last && !llvm.GetFirstInstruction(block)) {
        llvm.MoveBasicBlockAfter(block, last);
    }
    llvm.PositionBuilderAtEnd(b->ir, block);
}

void cpu_jump(struct cpu_builder *b, LLVMBasicBlockRef target) {
    llvm.BuildBr(b->ir, target);
}

static void set_metadata(struct cpu_builder *b, LLVMValueRef instruction, const char *kind,
                         LLVMMetadataRef *operands, size_t count) {
    LLVMMetadataRef node = llvm.MDNodeInContext2(b->context, operands, count);
    llvm.SetMetadata(instruction, llvm.GetMDKindIDInContext(b->context, kind, strlen(kind)),
                     llvm.MetadataAsValue(b->context, node));
}

void cpu_branch(struct cpu_builder *b, LLVMValueRef condition, enum cpu_odds odds,
                LLVMBasicBlockRef if_true, LLVMBasicBlockRef if_false) {
    cpu_set_odds(b, llvm.BuildCondBr(b->ir, condition, if_true, if_false), odds);
}

void cpu_set_odds(struct cpu_builder *b, LLVMValueRef choice, enum cpu_odds odds) {
    if (odds == CPU_EVEN) {
        return;
    }
    static const char label[] = "branch_weights";
    LLVMMetadataRef weights[] = {
        llvm.MDStringInContext2(b->context, label, strlen(label)),
        llvm.ValueAsMetadata(cpu_i32(b, odds == CPU_LIKELY ? 2000 : 1)),
        llvm.ValueAsMetadata(cpu_i32(b, odds == CPU_LIKELY ? 1 : 2000)),
    };
    set_metadata(b, choice, "prof", weights, COUNT_OF(weights));
}

struct cpu_if cpu_if(struct cpu_builder *b, LLVMValueRef condition, enum cpu_odds odds) {
    LLVMBasicBlockRef then = cpu_new_block(b);
    struct cpu_if branch = {.otherwise = cpu_new_block(b)};
    branch.end = branch.otherwise;
    cpu_branch(b, condition, odds, then, branch.otherwise);
    cpu_enter(b, then);
    return branch;
}

void cpu_else(struct cpu_builder *b, struct cpu_if *branch) {
    branch->end = cpu_new_block(b);
    cpu_jump(b, branch->end);
    cpu_enter(b, branch->otherwise);
}

void cpu_end_if(struct cpu_builder *b, struct cpu_if *branch) {
    cpu_jump(b, branch->end);
    cpu_enter(b, branch->end);
}

struct cpu_for cpu_for(struct cpu_builder *b, LLVMValueRef first, LLVMValueRef limit) {
    struct cpu_for loop = {.counter = cpu_variable(b, llvm.TypeOf(first))};
    loop.test = cpu_new_block(b);
    LLVMBasicBlockRef body = cpu_new_block(b);
    loop.next = cpu_new_block(b);
    loop.end = cpu_new_block(b);
    cpu_set(b, loop.counter, first);
    cpu_jump(b, loop.test);
    cpu_enter(b, loop.test);
    loop.index = cpu_get(b, loop.counter);
    cpu_branch(b, cpu_compare(b, LLVMIntULT, loop.index, limit), CPU_EVEN, body, loop.end);
    cpu_enter(b, body);
    return loop;
}

void cpu_end_for(struct cpu_builder *b, struct cpu_for *loop) {
    cpu_jump(b, loop->next);
    cpu_enter(b, loop->next);
    cpu_set(b, loop->counter, cpu_add(b, loop->index, cpu_integer_like(loop->index, 1)));
    cpu_jump(b, loop->test);
    cpu_enter(b, loop->end);
}

// ---- Variables

LLVMValueRef cpu_variable(struct cpu_builder *b, LLVMTypeRef type) {
    LLVMBasicBlockRef current = cpu_current_block(b);
    llvm.PositionBuilderBefore(b->ir,
                               llvm.GetBasicBlockTerminator(llvm.GetEntryBasicBlock(b->function)));
    LLVMValueRef variable = llvm.BuildAlloca(b->ir, type, "");
    llvm.SetAlignment(variable, 64);
    cpu_enter(b, current);
    return variable;
}

LLVMValueRef cpu_get(struct cpu_builder *b, LLVMValueRef variable) {
    return cpu_load(b, llvm.GetAllocatedType(variable), variable);
}

void cpu_set(struct cpu_builder *b, LLVMValueRef variable, LLVMValueRef value) {
    bool is_vector = llvm.GetTypeKind(llvm.GetAllocatedType(variable)) == LLVMVectorTypeKind;
    cpu_store(b, is_vector ? cpu_widen(b, value) : value, variable);
}

LLVMValueRef cpu_stack(struct cpu_builder *b, size_t size) {
    return cpu_variable(b, llvm.ArrayType2(b->i8, size));
}

// ---- Memory

LLVMValueRef cpu_at(struct cpu_builder *b, LLVMValueRef pointer, int64_t bytes) {
    return bytes ? cpu_offset(b, pointer, cpu_i64(b, bytes)) : pointer;
}

LLVMValueRef cpu_offset(struct cpu_builder *b, LLVMValueRef pointer, LLVMValueRef bytes) {
    return llvm.BuildGEP2(b->ir, b->i8, pointer, &bytes, 1, "");
}

LLVMValueRef cpu_load(struct cpu_builder *b, LLVMTypeRef type, LLVMValueRef pointer) {
    LLVMValueRef load = llvm.BuildLoad2(b->ir, type, pointer, "");
    llvm.SetAlignment(load, 1);
    return load;
}

LLVMValueRef cpu_load_invariant(struct cpu_builder *b, LLVMTypeRef type, LLVMValueRef pointer) {
    LLVMValueRef load = cpu_load(b, type, pointer);
    set_metadata(b, load, "invariant.load", NULL, 0);
    return load;
}

void cpu_store(struct cpu_builder *b, LLVMValueRef value, LLVMValueRef pointer) {
    llvm.SetAlignment(llvm.BuildStore(b->ir, value, pointer), 1);
}

static bool is_constant_true(LLVMValueRef mask) {
    return mask == llvm.ConstAllOnes(llvm.TypeOf(mask));
}

// The operands of a masked access have a NULL where LLVM before version 22 takes the alignment.
// Later versions have no such operand, and assume byte alignment.
static LLVMValueRef masked_access(struct cpu_builder *b, const char *name, LLVMTypeRef type,
                                  LLVMValueRef pointers, const LLVMValueRef *operands,
                                  unsigned operand_count) {
    LLVMValueRef arguments[4];
    unsigned count = 0;
    for (unsigned i = 0; i < operand_count; i++) {
        if (operands[i] || cpu_llvm_version() < 22) {
            arguments[count++] = operands[i] ? operands[i] : cpu_i32(b, 1);
        }
    }
    return cpu_intrinsic(b, name, CPU_TYPES(type, llvm.TypeOf(pointers)), arguments, count);
}

void cpu_store_masked(struct cpu_builder *b, LLVMValueRef value, LLVMValueRef pointer,
                      LLVMValueRef mask) {
    value = cpu_widen(b, value);
    if (is_constant_true(mask)) {
        cpu_store(b, value, pointer);
        return;
    }
    masked_access(b, "llvm.masked.store", llvm.TypeOf(value), pointer,
                  CPU_VALUES(value, pointer, NULL, cpu_widen(b, mask)));
}

LLVMValueRef cpu_gather(struct cpu_builder *b, LLVMTypeRef element, LLVMValueRef pointers,
                        LLVMValueRef mask) {
    pointers = cpu_widen(b, pointers);
    LLVMTypeRef type = cpu_shaped_like(pointers, element);
    return masked_access(b, "llvm.masked.gather", type, pointers,
                         CPU_VALUES(pointers, NULL, cpu_widen(b, mask), llvm.ConstNull(type)));
}

void cpu_scatter(struct cpu_builder *b, LLVMValueRef value, LLVMValueRef pointers,
                 LLVMValueRef mask) {
    value = cpu_widen(b, value);
    pointers = cpu_widen(b, pointers);
    masked_access(b, "llvm.masked.scatter", llvm.TypeOf(value), pointers,
                  CPU_VALUES(value, pointers, NULL, cpu_widen(b, mask)));
}
