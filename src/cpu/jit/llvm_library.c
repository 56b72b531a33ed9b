// Looks for LLVM's shared library, which may not be where it was on the machine that built Pewter.
//
// Trying `dlopen` on each name would be simpler. But the disk cache's key must say which LLVM made
// the code, and a run whose code is all in the cache should not pay 20 ms to load LLVM.
#include "cpu/jit/llvm_library.h"

#include "base/memory.h"
#include "cpu/jit/jit.h"
#include <dlfcn.h>
#include <limits.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <xxhash.h>

// From cmake/LLVM.cmake, with the version that Pewter was built with first.
static const unsigned versions[] = {PEWTER_LLVM_VERSIONS};

// What is before and after the major version in the library's soname. LLVM has used the first form
// since version 18. Before that, Debian used the second and LLVM the third.
static const struct {
    const char *prefix, *suffix;
} sonames[] = {{"libLLVM.so.", ".1"}, {"libLLVM-", ".so.1"}, {"libLLVM-", ".so"}};

static pthread_once_t searched = PTHREAD_ONCE_INIT;
static char path[PATH_MAX]; // Empty if there is no library.
static uint64_t identity;

// The path gives only the major version, and an update replaces the file under the same name.
static bool try_file(const char *candidate) {
    struct stat file;
    if (stat(candidate, &file) != 0 || !S_ISREG(file.st_mode) || !realpath(candidate, path)) {
        path[0] = '\0';
        return false;
    }
    int64_t stamp[] = {file.st_size, file.st_mtim.tv_sec, file.st_mtim.tv_nsec};
    identity = XXH3_64bits_withSeed(path, strlen(path), XXH3_64bits(stamp, sizeof stamp));
    return true;
}

static bool try_folder(const char *folder, unsigned version) {
    for (size_t i = 0; i < COUNT_OF(sonames); i++) {
        char candidate[PATH_MAX];
        snprintf(candidate, sizeof candidate, "%s/%s%u%s", folder, sonames[i].prefix, version,
                 sonames[i].suffix);
        if (try_file(candidate)) {
            return true;
        }
    }
    return false;
}

// The folders in which the dynamic loader looks on behalf of this code: the run paths,
// LD_LIBRARY_PATH and the system's. The caller frees the list, which may be NULL.
static Dl_serinfo *list_loader_folders(void) {
    Dl_info unused;
    void *own_handle = NULL;
    Dl_serinfo sizes;
    if (!dladdr1(versions, &unused, &own_handle, RTLD_DL_LINKMAP) ||
        dlinfo(own_handle, RTLD_DI_SERINFOSIZE, &sizes) != 0) {
        return NULL;
    }
    Dl_serinfo *folders = memory_allocate(1, MAXIMUM(sizes.dls_size, sizeof sizes));
    if (folders) {
        *folders = sizes;
        if (dlinfo(own_handle, RTLD_DI_SERINFO, folders) != 0) {
            folders->dls_cnt = 0;
        }
    }
    return folders;
}

static bool try_version(const Dl_serinfo *folders, unsigned version) {
    const Dl_serpath *entries = folders ? folders->dls_serpath : NULL;
    for (unsigned i = 0; folders && i < folders->dls_cnt; i++) {
        if (try_folder(entries[i].dls_name, version)) {
            return true;
        }
    }
    // The loader knows this folder only through its cache, which it does not list.
    return try_folder("/usr/local/lib", version);
}

static void search(void) {
    const char *chosen = secure_getenv("PEWTER_LLVM");
    if (chosen && chosen[0]) {
        try_file(chosen);
        return;
    }
    if (try_file(PEWTER_LLVM_LIBRARY)) {
        return;
    }
    Dl_serinfo *folders = list_loader_folders();
    for (size_t i = 0; i < COUNT_OF(versions) && !try_version(folders, versions[i]); i++) {
    }
    memory_free(folders);
}

// Only once: a process keeps the library that it has loaded, whatever becomes of the file.
const char *cpu_llvm_path(void) {
    pthread_once(&searched, search);
    return path[0] ? path : NULL;
}

uint64_t cpu_llvm_identity(void) {
    return cpu_llvm_path() ? identity : 0;
}

const char *cpu_llvm_description(void) {
    return cpu_llvm_path() ? basename(path) : "only interprets: LLVM was not found";
}

bool cpu_llvm_version_is_supported(unsigned major_version) {
    for (size_t i = 0; i < COUNT_OF(versions); i++) {
        if (versions[i] == major_version) {
            return true;
        }
    }
    return false;
}
