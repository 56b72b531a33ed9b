// Links an object file with ORC.
#pragma once

#include "cpu/jit/image.h"
#include "cpu/jit/llvm.h"

// The symbol of each of a code's functions.
extern const char *const cpu_function_names[CPU_CODE_MAX_FUNCTIONS];

// Consumes `object`. Reserves and fills the code's memory, and sets the layout's size and offsets.
// `*movable` is false if the code calls the C library, as it does where the processor lacks an
// instruction: it then holds addresses of this process.
bool cpu_link(LLVMMemoryBufferRef object, struct cpu_code *code, struct cpu_image_layout *layout,
              bool *movable, pw_error *error);

// Consumes one of LLVM's errors. Returns true if there was none.
bool cpu_check_llvm_error(LLVMErrorRef failure, pw_error *error);
