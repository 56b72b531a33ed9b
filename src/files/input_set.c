// Recognises an input under any of its names.
#include "files/input_set.h"

#include "base/error.h"
#include "files/file.h"
#include <string.h>
#include <sys/stat.h>

struct inode {
    uint64_t device, number;
};

static bool find_inode(const char *path, struct inode *inode) {
    struct stat status;
    if (stat(path, &status) != 0 || !S_ISREG(status.st_mode)) {
        return false;
    }
    *inode = (struct inode){status.st_dev, status.st_ino};
    return true;
}

void input_set_add(struct input_set *inputs, const char *path) {
    char *name = arena_copy_string(inputs->arena, path, strlen(path));
    char resolved[PATH_MAX];
    if (file_resolve(path, resolved)) {
        map_insert(inputs->arena, &inputs->by_resolved_path, resolved, strlen(resolved))->value =
            name;
    }
    struct inode inode;
    if (find_inode(path, &inode)) {
        map_insert(inputs->arena, &inputs->by_inode, &inode, sizeof inode)->value = name;
    }
}

const char *input_set_find(const struct input_set *inputs, const char *path) {
    char resolved[PATH_MAX];
    struct inode inode;
    if (!file_resolve(path, resolved) || !find_inode(resolved, &inode)) {
        return NULL;
    }
    // An input that was rewritten has a new inode, and another file may have its old one, so a
    // match is checked again.
    const char *name = map_get(&inputs->by_inode, &inode, sizeof inode);
    struct inode present;
    if (name && find_inode(name, &present) && memcmp(&inode, &present, sizeof inode) == 0) {
        return name;
    }
    return map_get(&inputs->by_resolved_path, resolved, strlen(resolved));
}

bool input_set_check_output(const struct input_set *inputs, const char *path, pw_error *error) {
    const char *input = input_set_find(inputs, path);
    return !input ||
           error_set(error, RULE_OUTPUT_REPLACES_INPUT,
                     "writing '%s' would replace the input '%s'; choose another name", path, input);
}
