// Opens the libraries that are too slow to load at every start.
#include "base/shared_library.h"

#include <dlfcn.h>
#include <string.h>

bool shared_library_open(const char *file, const char *names, void *functions, pw_error *error) {
    void *library = dlopen(file, RTLD_LAZY | RTLD_LOCAL);
    bool found = library != NULL;
    for (char *member = functions; found && *names; member += sizeof(void *)) {
        void *function = dlsym(library, names);
        memcpy(member, &function, sizeof function);
        found = function != NULL;
        names += strlen(names) + 1;
    }
    return found || error_set(error, RULE_LIBRARY_MISSING,
                              "this needs %s, which is not installed or cannot be used: %s", file,
                              dlerror());
}
