// Reads from /proc which of the process's memory is pinned.
#include "vulkan/paging/pins.h"

#include <dirent.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static void add_range(struct paging_pins *pins, uintptr_t start, uintptr_t end) {
    pins->start = pins->end ? MINIMUM(pins->start, start) : start;
    pins->end = MAXIMUM(pins->end, end);
}

// The process's status counts pinned memory without saying where it is. A ring lists each of its
// buffers as "0: 0x7f2e977b7000/4096", and those of a privileged process are not in the count.
static void add_from_file(struct paging_pins *pins, const char *path) {
    FILE *file = fopen(path, "re");
    if (!file) {
        return;
    }
    for (char line[256]; fgets(line, sizeof line, file);) {
        char *rest = strstr(line, ": 0x");
        uintptr_t start = rest ? strtoull(rest + 1, &rest, 16) : 0;
        if (rest && *rest == '/') {
            add_range(pins, start, start + strtoull(rest + 1, NULL, 10));
        } else if (strncmp(line, "VmPin:", 6) == 0 && strtoull(line + 6, NULL, 10) > 0) {
            add_range(pins, 0, UINTPTR_MAX);
        }
    }
    fclose(file);
}

static void add_from_rings(struct paging_pins *pins) {
    DIR *files = opendir("/proc/self/fd");
    if (!files) {
        return;
    }
    for (const struct dirent *entry; (entry = readdir(files));) {
        char text[NAME_MAX + 32] = {0};
        if (readlinkat(dirfd(files), entry->d_name, text, sizeof text - 1) > 0 &&
            strcmp(text, "anon_inode:[io_uring]") == 0) {
            snprintf(text, sizeof text, "/proc/self/fdinfo/%s", entry->d_name);
            add_from_file(pins, text);
        }
    }
    closedir(files);
}

bool paging_may_be_pinned(struct paging_pins *pins, const void *memory, uint64_t size) {
    if (!pins->is_known) {
        add_from_file(pins, "/proc/self/status");
        add_from_rings(pins);
        pins->is_known = true;
    }
    return (uintptr_t)memory < pins->end && (uintptr_t)memory + size > pins->start;
}
