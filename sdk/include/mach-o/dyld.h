// Programs find the files that lie beside them through this.
#pragma once

#include <limits.h>
#include <stdint.h>
#include <string.h>
#include <unistd.h>

// Gives 0, or else -1 and the size that is needed.
static inline int _NSGetExecutablePath(char *buffer, uint32_t *size) {
    char path[PATH_MAX];
    ssize_t length = readlink("/proc/self/exe", path, sizeof path);
    if (length < 0 || (size_t)length >= *size) {
        *size = (uint32_t)(length + 1);
        return -1;
    }
    memcpy(buffer, path, (size_t)length);
    buffer[length] = 0;
    return 0;
}
