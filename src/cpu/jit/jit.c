// From a request to running code: look in the cache, or else build, optimise, compile and link.
#include "cpu/jit/jit.h"

#include "base/memory.h"
#include "base/system/process.h"
#include "cpu/jit/builder.h"
#include "cpu/jit/cache.h"
#include "cpu/jit/link.h"
#include <inttypes.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

// The shader has been optimised already, so these only tidy what lanes and masks added.
static const char final_passes[] =
    "function(mem2reg,adce,early-cse,simplifycfg,adce,loop-mssa(licm),instsimplify,early-cse)";

struct processor {
    const char *name;
    const char *features;
};

// Code is tuned for a class of processors, so that the cache key needs only the instruction set.
static const struct processor processors[] = {
#ifdef __x86_64__
    [CPU_ISA_BASELINE] = {"x86-64", ""},
    [CPU_ISA_AVX2] = {"x86-64-v3", "+fast-gather"},
    [CPU_ISA_AVX512] = {"x86-64-v4", ""},
#else
    [CPU_ISA_BASELINE] = {"generic", "+neon,-outline-atomics"},
#endif
};

struct compilation {
    const struct cpu_code_request *request;
    struct disk_cache_key key;
    struct arena arena;
    struct cpu_builder builder;
};

static bool fail_with_message(char *message, pw_error *error) {
    error_set(error, RULE_LLVM_FAILED, "LLVM failed: %s", message);
    llvm.DisposeMessage(message);
    return false;
}

static bool open_module(struct cpu_builder *b) {
    b->context = llvm.ContextCreate();
    llvm.ContextSetDiscardValueNames(b->context, true);
    b->module = llvm.ModuleCreateWithNameInContext("pewter", b->context);
    b->ir = llvm.CreateBuilderInContext(b->context);
    b->i1 = llvm.IntTypeInContext(b->context, 1);
    b->i8 = llvm.IntTypeInContext(b->context, 8);
    b->i16 = llvm.IntTypeInContext(b->context, 16);
    b->i32 = llvm.IntTypeInContext(b->context, 32);
    b->i64 = llvm.IntTypeInContext(b->context, 64);
    b->f32 = llvm.FloatTypeInContext(b->context);
    b->f64 = llvm.DoubleTypeInContext(b->context);
    b->pointer = llvm.PointerTypeInContext(b->context, 0);
    b->nothing = llvm.VoidTypeInContext(b->context);

    char *triple = llvm.GetDefaultTargetTriple();
    llvm.SetTarget(b->module, triple);
    LLVMTargetRef target = NULL;
    char *message = NULL;
    if (!llvm.GetTargetFromTriple(triple, &target, &message)) {
        const struct processor *processor = &processors[b->target.isa];
        b->machine =
            llvm.CreateTargetMachine(target, triple, processor->name, processor->features,
                                     LLVMCodeGenLevelLess, LLVMRelocPIC, LLVMCodeModelSmall);
    }
    llvm.DisposeMessage(triple);
    if (!b->machine) {
        return fail_with_message(message, b->error);
    }
    LLVMTargetDataRef layout = llvm.CreateTargetDataLayout(b->machine);
    llvm.SetModuleDataLayout(b->module, layout);
    llvm.DisposeTargetData(layout);
    return true;
}

static void close_module(struct cpu_builder *b) {
    if (b->machine) {
        llvm.DisposeTargetMachine(b->machine);
    }
    llvm.DisposeBuilder(b->ir);
    llvm.ContextDispose(b->context); // This disposes of the module too.
}

void cpu_run_passes(struct cpu_builder *b, const char *passes) {
    if (b->failed) {
        return;
    }
    // LLVM's passes assume valid input, and would otherwise crash or give wrong code.
    char *message = NULL;
    if (llvm.VerifyModule(b->module, LLVMReturnStatusAction, &message)) {
        b->failed = !fail_with_message(message, b->error);
        return;
    }
    llvm.DisposeMessage(message);
    LLVMPassBuilderOptionsRef options = llvm.CreatePassBuilderOptions();
    b->failed =
        !cpu_check_llvm_error(llvm.RunPasses(b->module, passes, b->machine, options), b->error);
    llvm.DisposePassBuilderOptions(options);
}

// Writes the LLVM IR and the object file, for people who tune the generated code.
static void dump(const struct compilation *compilation, LLVMMemoryBufferRef object) {
    const char *folder = getenv("PEWTER_DUMP");
    if (!folder) {
        return;
    }
    char path[PATH_MAX];
    snprintf(path, sizeof path, "%s/%s-%08" PRIx32 ".%s", folder, compilation->request->name,
             (uint32_t)compilation->key.words[0], object ? "o" : "ll");
    if (!object) {
        char *message = NULL;
        llvm.PrintModuleToFile(compilation->builder.module, path, &message);
        llvm.DisposeMessage(message);
        return;
    }
    FILE *file = fopen(path, "we");
    if (file) {
        fwrite(llvm.GetBufferStart(object), 1, llvm.GetBufferSize(object), file);
        fclose(file);
    }
}

static void build(void *context) {
    struct compilation *compilation = context;
    compilation->request->build(&compilation->builder, compilation->request->context);
    if (!compilation->builder.failed) {
        cpu_cut_large_functions(&compilation->builder);
    }
}

static void widen_masks(void *builder) {
    cpu_widen_masks(builder);
}

static bool compile(struct compilation *compilation, struct cpu_code *code, pw_error *error) {
    struct cpu_builder *b = &compilation->builder;
    if (!memory_guard(build, compilation)) {
        return error_out_of_memory(error);
    }
    cpu_run_passes(b, final_passes);
    if (!memory_guard(widen_masks, b)) {
        return error_out_of_memory(error);
    }
    dump(compilation, NULL);
    if (b->failed) {
        return false;
    }
    char *message = NULL;
    LLVMMemoryBufferRef object = NULL;
    if (llvm.TargetMachineEmitToMemoryBuffer(b->machine, b->module, LLVMObjectFile, &message,
                                             &object)) {
        return fail_with_message(message, error);
    }
    dump(compilation, object);

    struct cpu_image_layout layout = {.function_count = b->function_count};
    memcpy(layout.metadata, b->metadata, sizeof layout.metadata);
    bool movable = false;
    if (!cpu_link(object, code, &layout, &movable, error)) {
        return false;
    }
    if (movable) {
        cpu_cache_store(compilation->key, &layout, code->memory);
    }
    return cpu_image_seal(code, &layout) ||
           error_set(error, RULE_EXECUTABLE_MEMORY,
                     "the system refuses executable memory, which the CPU device needs");
}

static bool load_or_compile(struct cpu_code *code, const struct cpu_code_request *request,
                            pw_error *error) {
    struct cpu_target target = cpu_target_current();
    struct compilation compilation = {.request = request, .key = cpu_cache_key_of(request, target)};
    *code = (struct cpu_code){0};
    if (cpu_cache_load(compilation.key, code)) {
        return true;
    }
    if (!cpu_can_compile(error)) {
        return false;
    }
    compilation.builder = (struct cpu_builder){
        .arena = &compilation.arena, .target = target, .lanes = IR_LANE_COUNT, .error = error};
    bool compiled = open_module(&compilation.builder) && compile(&compilation, code, error);
    close_module(&compilation.builder);
    arena_release(&compilation.arena);
    if (!compiled) {
        cpu_code_release(code);
    }
    return compiled;
}

bool cpu_code_create(struct cpu_code *code, const struct cpu_code_request *request,
                     pw_error *error) {
    process_begin_compiling();
    bool succeeded = load_or_compile(code, request, error);
    process_end_compiling();
    return succeeded;
}
