// Opens LLVM's shared library and fills the table of its functions.
#include "cpu/jit/llvm.h"

#include "base/system/process.h"
#include "cpu/jit/llvm_library.h"
#include <dlfcn.h>
#include <gnu/lib-names.h>
#include <llvm/Config/llvm-config.h>
#include <pthread.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#ifdef __x86_64__
#define TARGET_NAME "X86"
#else
#define TARGET_NAME "AArch64"
#endif

struct cpu_llvm_functions llvm;

static const struct {
    const char *name;
    size_t offset;
} functions[] = {
#define LLVM_FUNCTION(name) {"LLVM" #name, offsetof(struct cpu_llvm_functions, name)},
#include "cpu/jit/llvm_functions.inc"
#undef LLVM_FUNCTION
};

static const char *const initializers[] = {
    "LLVMInitialize" TARGET_NAME "TargetInfo",
    "LLVMInitialize" TARGET_NAME "Target",
    "LLVMInitialize" TARGET_NAME "TargetMC",
    "LLVMInitialize" TARGET_NAME "AsmPrinter",
};

static pthread_once_t opened = PTHREAD_ONCE_INIT;
static char failure[512]; // Empty if the library opened.
static unsigned major_version;

static bool find_function(void *library, const char *name, void *function_pointer) {
    void *address = dlsym(library, name);
    memcpy(function_pointer, &address, sizeof address);
    return address != NULL;
}

// Whether the process's global scope has this symbol, and from another library than that one.
static bool is_interposed(const char *path, const char *symbol) {
    void *global = dlsym(RTLD_DEFAULT, symbol);
    void *library = global ? dlopen(path, RTLD_LAZY | RTLD_NOLOAD) : NULL;
    void *own = library ? dlsym(library, symbol) : NULL;
    if (library) {
        dlclose(library);
    }
    return global != own;
}

// A library takes its symbols from the global scope before its own, and PoCL for one puts its LLVM
// there. The second name is for an LLVM that was linked in without its C API.
static bool has_other_llvm(const char *path) {
    return is_interposed(path, "LLVMContextCreate") ||
           is_interposed(path, "_ZN4llvm11LLVMContextC1Ev");
}

static bool has_supported_version(void *library) {
    __typeof__(LLVMGetVersion) *get_version = NULL;
    if (find_function(library, "LLVMGetVersion", &get_version)) {
        get_version(&major_version, NULL, NULL);
    }
    return cpu_llvm_version_is_supported(major_version);
}

static bool find_functions(void *library) {
    for (size_t i = 0; i < COUNT_OF(functions); i++) {
        if (!find_function(library, functions[i].name, (char *)&llvm + functions[i].offset)) {
            return false;
        }
    }
    for (size_t i = 0; i < COUNT_OF(initializers); i++) {
        void (*initialize)(void) = NULL;
        if (!find_function(library, initializers[i], &initialize)) {
            return false;
        }
        initialize();
    }
    return true;
}

// Returns why the library cannot be used, or NULL.
static const char *load_library(const char *path) {
    // Deep binding also hides a replaced allocator from LLVM, which would then free memory in the
    // wrong heap. So it is used only where it is needed, and never with one.
    bool binds_deeply = has_other_llvm(path);
    if (binds_deeply && is_interposed(LIBC_SO, "malloc")) {
        return "it cannot be kept apart from the other LLVM in this process, because the process "
               "replaces malloc";
    }
    // Binding at once keeps out an LLVM that is loaded later.
    void *library = dlopen(path, RTLD_NOW | (binds_deeply ? RTLD_DEEPBIND : 0));
    if (library && !has_supported_version(library)) {
        return "it is not LLVM " PEWTER_LLVM_RANGE;
    }
    return library && find_functions(library) ? NULL : dlerror();
}

static void open_once(void) {
    const char *path = cpu_llvm_path();
    const char *problem = path ? load_library(path) : NULL;
    const char *chosen = secure_getenv("PEWTER_LLVM");
    if (problem) {
        snprintf(failure, sizeof failure, "machine code needs LLVM, but %s cannot be used: %s",
                 path, problem);
    } else if (!path && chosen && chosen[0]) {
        snprintf(failure, sizeof failure,
                 "machine code needs LLVM, but PEWTER_LLVM is '%s', which is not a file", chosen);
    } else if (!path) {
        snprintf(failure, sizeof failure,
                 "machine code needs the shared library of LLVM " PEWTER_LLVM_RANGE
                 ", and none was found. Install one, as with 'apt install libllvm%d', or set "
                 "PEWTER_LLVM to its path",
                 LLVM_VERSION_MAJOR);
    }
    process_watch_for_exit();
}

static bool open_library(pw_error *error) {
    if (process_is_exiting()) {
        return error_set(error, RULE_EXITING,
                         "no code can be generated once the process has begun to exit");
    }
    pthread_once(&opened, open_once);
    if (failure[0]) {
        return error_set(error, RULE_LLVM_MISSING, "%s", failure);
    }
    return true;
}

bool cpu_can_compile(pw_error *error) {
    process_begin_compiling();
    bool is_open = open_library(error);
    process_end_compiling();
    return is_open;
}

unsigned cpu_llvm_version(void) {
    return major_version;
}

void cpu_warn_if_llvm_is_missing(void) {
    static atomic_flag has_warned = ATOMIC_FLAG_INIT;
    pw_error error;
    if (!cpu_can_compile(&error) && error.status == PW_STATUS_UNSUPPORTED &&
        !atomic_flag_test_and_set(&has_warned)) {
        fprintf(stderr,
                "pewter: warning: %s. Shaders are only interpreted, which gives the same results "
                "but can be ten times slower. PEWTER_TIER=interpret hides this warning.\n",
                error.message);
    }
}
