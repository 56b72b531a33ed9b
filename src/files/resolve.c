// Finds where a path leads. `realpath` cannot, for a file that is yet to be written: it fails on a
// missing folder, and on a dangling link, which writing would follow.
#include "files/file.h"
#include <errno.h>
#include <string.h>
#include <unistd.h>

// As many as Linux follows.
#define LINK_LIMIT 40

struct resolver {
    char *resolved; // Has no links, and no slash at its end, so the root is empty.
    unsigned link_count;
};

static bool fail(int reason) {
    errno = reason;
    return false;
}

static bool follow(struct resolver *resolver, const char *path);

static void go_up(struct resolver *resolver) {
    char *slash = strrchr(resolver->resolved, '/');
    if (slash) {
        *slash = '\0';
    }
}

static bool go_down(struct resolver *resolver, const char *name, size_t length) {
    size_t used = strlen(resolver->resolved);
    if (used + 1 + length >= PATH_MAX) {
        return fail(ENAMETOOLONG);
    }
    snprintf(resolver->resolved + used, PATH_MAX - used, "/%.*s", (int)length, name);
    char target[PATH_MAX];
    ssize_t target_length = readlink(resolver->resolved, target, sizeof target - 1);
    if (target_length < 0) {
        return errno == EINVAL || errno == ENOENT; // It is no link, or it is not there yet.
    }
    if (++resolver->link_count > LINK_LIMIT) {
        return fail(ELOOP);
    }
    target[target_length] = '\0';
    go_up(resolver);
    return follow(resolver, target);
}

static bool follow(struct resolver *resolver, const char *path) {
    if (path[0] == '/') {
        resolver->resolved[0] = '\0';
    }
    for (path += strspn(path, "/"); *path; path += strspn(path, "/")) {
        size_t length = strcspn(path, "/");
        bool is_dots = length <= 2 && strspn(path, ".") == length;
        if (is_dots && length == 2) {
            go_up(resolver);
        } else if (!is_dots && !go_down(resolver, path, length)) {
            return false;
        }
        path += length;
    }
    return true;
}

bool file_resolve(const char *path, char resolved[PATH_MAX]) {
    if (!path[0]) {
        return fail(ENOENT);
    }
    if (path[0] != '/' && !getcwd(resolved, PATH_MAX)) {
        return false;
    }
    if (path[0] == '/' || strcmp(resolved, "/") == 0) {
        resolved[0] = '\0';
    }
    if (!follow(&(struct resolver){resolved}, path)) {
        return false;
    }
    if (!resolved[0]) {
        snprintf(resolved, PATH_MAX, "/");
    }
    return true;
}
