// Opens LLVM's shared library and fills the table of its functions.
#include "cpu/jit/llvm.h"

#include "base/system/process.h"
#include <dlfcn.h>
#include <gnu/lib-names.h>
#include <pthread.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>
#include <xxhash.h>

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

static pthread_once_t identified = PTHREAD_ONCE_INIT;
static uint64_t identity;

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
static bool has_other_llvm(void) {
    return is_interposed(PEWTER_LLVM_LIBRARY, "LLVMContextCreate") ||
           is_interposed(PEWTER_LLVM_LIBRARY, "_ZN4llvm11LLVMContextC1Ev");
}

// Binding at once keeps out an LLVM that is loaded later.
static bool load_library(bool binds_deeply) {
    void *library = dlopen(PEWTER_LLVM_LIBRARY, RTLD_NOW | (binds_deeply ? RTLD_DEEPBIND : 0));
    if (!library) {
        return false;
    }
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

// Deep binding also hides a replaced allocator from LLVM, which would then free memory in the wrong
// heap. So it is used only where it is needed, and never with one.
static void open_once(void) {
    bool binds_deeply = has_other_llvm();
    if (binds_deeply && is_interposed(LIBC_SO, "malloc")) {
        snprintf(failure, sizeof failure,
                 "machine code needs %s, which cannot be kept apart from the other LLVM in this "
                 "process, because the process replaces malloc",
                 PEWTER_LLVM_LIBRARY);
    } else if (!load_library(binds_deeply)) {
        snprintf(failure, sizeof failure,
                 "machine code needs LLVM's shared library; install it (%s)", dlerror());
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

// The path gives only the major version, and an update replaces the file under the same name.
static void identify(void) {
    struct stat file = {0};
    stat(PEWTER_LLVM_LIBRARY, &file);
    int64_t stamp[] = {file.st_size, file.st_mtim.tv_sec, file.st_mtim.tv_nsec};
    identity = XXH3_64bits_withSeed(PEWTER_LLVM_LIBRARY, sizeof PEWTER_LLVM_LIBRARY,
                                    XXH3_64bits(stamp, sizeof stamp));
}

// Only once: a process keeps the library that it has loaded, whatever becomes of the file.
uint64_t cpu_llvm_identity(void) {
    pthread_once(&identified, identify);
    return identity;
}
