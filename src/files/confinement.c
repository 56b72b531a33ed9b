// Decides which files a job or a model may read and write.
#include "files/confinement.h"

#include "base/error.h"
#include "files/file.h"
#include <errno.h>
#include <libgen.h>
#include <string.h>
#include <sys/stat.h>

// One kind of access, and where it needs no permission.
struct access {
    const char *verb;
    const char *folders[2]; // The second may be NULL.
    const char *description;
};

static bool is_under(const char *resolved_path, const char *folder) {
    char resolved[PATH_MAX];
    if (!folder || !file_resolve(folder, resolved)) {
        return false;
    }
    size_t length = strcmp(resolved, "/") == 0 ? 0 : strlen(resolved);
    return strncmp(resolved_path, resolved, length) == 0 &&
           (resolved_path[length] == '/' || resolved_path[length] == '\0');
}

static bool is_special_file(const char *path) {
    struct stat status;
    return stat(path, &status) == 0 && !S_ISREG(status.st_mode) && !S_ISDIR(status.st_mode);
}

static bool check(const struct confinement *confinement, const struct access *access,
                  const char *path, pw_error *error) {
    char resolved[PATH_MAX];
    if (!file_resolve(path, resolved)) {
        return error_set(error, RULE_FILE_UNRESOLVED, "cannot %s '%s': %s", access->verb, path,
                         strerror(errno));
    }
    for (size_t i = 0; i < confinement->allowed_folder_count; i++) {
        if (is_under(resolved, confinement->allowed_folders[i])) {
            return true;
        }
    }
    bool is_inside =
        is_under(resolved, access->folders[0]) || is_under(resolved, access->folders[1]);
    if (is_inside && !is_special_file(resolved)) {
        return true;
    }
    return error_set(error, RULE_FILE_NOT_ALLOWED,
                     "may not %s '%.600s': it leads to '%.600s', which is %s; to permit that, give "
                     "its folder with --allow DIR",
                     access->verb, path, resolved,
                     is_inside ? "a device, a pipe or a socket" : access->description);
}

// The folder in which the owner was named, which its relative paths start from too.
static void find_own_folder(const struct confinement *confinement, const char *suffix,
                            char folder[PATH_MAX]) {
    char copy[PATH_MAX];
    snprintf(copy, sizeof copy, "%s", confinement->owner_path);
    if (snprintf(folder, PATH_MAX, "%s%s", dirname(copy), suffix) >= PATH_MAX) {
        folder[0] = '\0'; // Nothing is under it.
    }
}

bool confinement_check_read(const struct confinement *confinement, const char *path,
                            pw_error *error) {
    char above[PATH_MAX];
    find_own_folder(confinement, "/..", above);
    const struct access reading = {
        "read", {above, "."}, "outside both the folder above its own and the current folder"};
    return check(confinement, &reading, path, error);
}

bool confinement_check_write(const struct confinement *confinement, const char *path,
                             pw_error *error) {
    char own[PATH_MAX];
    find_own_folder(confinement, "", own);
    const struct access writing = {
        "write", {own, confinement->output_folder}, "outside both its own folder and --out"};
    return check(confinement, &writing, path, error);
}
