// LLVM's shared library as a file: which one this process uses, and what it says if there is none.
#pragma once

#include "base/common.h"

// Finds the file without loading it. NULL if there is none. The answer never changes in a process.
const char *cpu_llvm_path(void);

// For the device's description: the file's name, or words that say that there is none.
const char *cpu_llvm_description(void);

bool cpu_llvm_version_is_supported(unsigned major_version);

// The major version, which may not be that of the headers. The library must have been opened.
unsigned cpu_llvm_version(void);

// Call when a shader should have become machine code and did not. If the reason is that LLVM cannot
// be opened, the first call says so on stderr, since the only other sign is a slow program.
void cpu_warn_if_llvm_is_missing(void);
