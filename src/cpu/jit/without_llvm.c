// In a build without LLVM, takes the place of all that generates machine code.
#include "cpu/compute/kernel.h"
#include "cpu/jit/llvm_library.h"
#include "cpu/raster/shaders/shaders.h"

bool cpu_can_compile(pw_error *error) {
    return error_set(error, RULE_LLVM_MISSING,
                     "this build of Pewter has no LLVM, so it can only interpret shaders");
}

uint64_t cpu_llvm_identity(void) {
    return 0;
}

const char *cpu_llvm_description(void) {
    return "only interprets: built without LLVM";
}

// Whoever builds without LLVM has chosen the interpreter.
void cpu_warn_if_llvm_is_missing(void) {
}

bool cpu_compile_kernel(struct cpu_code *code, struct cpu_code_request request, pw_error *error) {
    (void)code;
    (void)request;
    return cpu_can_compile(error);
}

bool raster_generate(struct cpu_code *code, struct cpu_code_request request, pw_error *error) {
    return cpu_compile_kernel(code, request, error);
}
