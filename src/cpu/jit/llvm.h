// LLVM's C API, opened at the first code generation: linking it would cost every start 15 to 20 ms.
// Write `llvm.BuildSelect(...)` for LLVMBuildSelect. The table is filled before any build callback
// of jit.h runs, and never changes afterwards.
#pragma once

#include "cpu/jit/jit.h"
#include <llvm-c/Analysis.h>
#include <llvm-c/Core.h>
#include <llvm-c/LLJIT.h>
#include <llvm-c/OrcEE.h>
#include <llvm-c/TargetMachine.h>
#include <llvm-c/Transforms/PassBuilder.h>

struct cpu_llvm_functions {
// NOLINTNEXTLINE(bugprone-macro-parentheses): `name` is being declared.
#define LLVM_FUNCTION(name) __typeof__(LLVM##name) *name;
#include "cpu/jit/llvm_functions.inc"
#undef LLVM_FUNCTION
};

extern struct cpu_llvm_functions llvm;
