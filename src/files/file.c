// Reads a file whole, and writes one whole or not at all.
#include "files/file.h"

#include "base/error.h"
#include "base/memory.h"
#include <errno.h>
#include <fcntl.h>
#include <libgen.h>
#include <limits.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

static bool cannot_read(const char *path, pw_error *error) {
    return error_set(error, RULE_FILE_UNREADABLE, "cannot read '%s': %s", path, strerror(errno));
}

static bool cannot_write(const char *path, pw_error *error) {
    return error_set(error, RULE_FILE_UNWRITABLE, "cannot write '%s': %s", path, strerror(errno));
}

// A pipe does not know its size, so `expected` is only where the buffer starts.
static char *read_stream(FILE *stream, const char *path, size_t expected, size_t limit,
                         size_t *size, pw_error *error) {
    char *contents = NULL;
    *size = 0;
    for (size_t capacity = expected + 1; expected <= limit && *size <= limit; capacity *= 2) {
        capacity = MINIMUM(capacity, limit + 1);
        char *grown = memory_resize(contents, capacity, 1);
        if (!grown) {
            memory_free(contents);
            error_out_of_memory(error);
            return NULL;
        }
        contents = grown;
        *size += fread(contents + *size, 1, capacity - *size, stream);
        if (ferror(stream)) {
            cannot_read(path, error);
            memory_free(contents);
            return NULL;
        }
        if (*size < capacity) {
            contents[*size] = '\0';
            return contents;
        }
    }
    memory_free(contents);
    error_set(error, RULE_FILE_TOO_LARGE, "'%s' is over the limit of %zu MiB", path, limit >> 20);
    return NULL;
}

char *file_read(const char *path, size_t limit, size_t *size, pw_error *error) {
    FILE *stream = fopen(path, "rbe");
    if (!stream) {
        cannot_read(path, error);
        return NULL;
    }
    struct stat status;
    bool is_regular = fstat(fileno(stream), &status) == 0 && S_ISREG(status.st_mode);
    size_t expected = is_regular ? (size_t)status.st_size : 0;
    char *contents = read_stream(stream, path, expected, limit, size, error);
    fclose(stream);
    return contents;
}

// The temporary file must be in the target's folder, as a rename cannot cross file systems.
static int open_temporary(struct file_output *output) {
    static atomic_uint serial;
    char copy[PATH_MAX];
    snprintf(copy, sizeof copy, "%s", output->target);
    const char *folder = dirname(copy);
    snprintf(output->temporary, sizeof output->temporary, "%s/.pewter-%ld-%u", folder,
             (long)getpid(), serial++);
    int descriptor = open(folder, O_TMPFILE | O_WRONLY | O_CLOEXEC, 0666);
    output->is_unnamed = descriptor >= 0;
    if (output->is_unnamed) {
        return descriptor;
    }
    // Network and container file systems may lack unnamed files.
    return open(output->temporary, O_CREAT | O_EXCL | O_WRONLY | O_CLOEXEC, 0666);
}

static int open_descriptor(struct file_output *output) {
    struct stat existing;
    if (stat(output->path, &existing) != 0) {
        bool is_missing = errno == ENOENT && file_resolve(output->path, output->target) &&
                          output->path[strlen(output->path) - 1] != '/';
        return is_missing ? open_temporary(output) : -1;
    }
    if (!S_ISREG(existing.st_mode)) {
        return open(output->path, O_WRONLY | O_CLOEXEC);
    }
    // A link keeps pointing at the file, and the file keeps its permissions.
    if (access(output->path, W_OK) != 0 || !realpath(output->path, output->target)) {
        return -1;
    }
    int descriptor = open_temporary(output);
    if (descriptor >= 0) {
        fchmod(descriptor, existing.st_mode & ACCESSPERMS);
    }
    return descriptor;
}

bool file_output_open(struct file_output *output, const char *path, pw_error *error) {
    *output = (struct file_output){.path = path};
    int descriptor = open_descriptor(output);
    if (descriptor < 0) {
        return cannot_write(path, error);
    }
    output->stream = fdopen(descriptor, "wb");
    if (!output->stream) {
        close(descriptor);
        file_output_discard(output);
        return error_out_of_memory(error);
    }
    return true;
}

static bool replace_target(const struct file_output *output) {
    if (output->is_unnamed) {
        char self[64];
        snprintf(self, sizeof self, "/proc/self/fd/%d", fileno(output->stream));
        if (linkat(AT_FDCWD, self, AT_FDCWD, output->temporary, AT_SYMLINK_FOLLOW) != 0) {
            return false;
        }
    }
    return rename(output->temporary, output->target) == 0;
}

bool file_output_commit(struct file_output *output, pw_error *error) {
    bool done = fflush(output->stream) == 0 && !ferror(output->stream) &&
                (!output->target[0] || replace_target(output));
    if (!done) {
        cannot_write(output->path, error);
    }
    file_output_discard(output);
    return done;
}

void file_output_discard(struct file_output *output) {
    if (output->stream) {
        fclose(output->stream);
        output->stream = NULL;
    }
    if (output->temporary[0]) {
        unlink(output->temporary);
    }
}

bool file_write(const char *path, const void *bytes, size_t size, pw_error *error) {
    struct file_output output;
    if (!file_output_open(&output, path, error)) {
        return false;
    }
    if (size > 0) {
        fwrite(bytes, 1, size, output.stream);
    }
    return file_output_commit(&output, error);
}

bool file_is_folder(const char *path) {
    struct stat status;
    return stat(path, &status) == 0 && S_ISDIR(status.st_mode);
}

bool file_is_regular(const char *path) {
    struct stat status;
    return stat(path, &status) == 0 && S_ISREG(status.st_mode);
}

bool file_make_folder(const char *path, pw_error *error) {
    char partial[PATH_MAX];
    snprintf(partial, sizeof partial, "%s", path);
    for (char *slash = strchr(partial, '/'); slash; slash = strchr(slash + 1, '/')) {
        *slash = '\0';
        mkdir(partial, 0777); // A failure here shows in the last call.
        *slash = '/';
    }
    if (mkdir(path, 0777) == 0 || (errno == EEXIST && file_is_folder(path))) {
        return true;
    }
    return error_set(error, RULE_FILE_UNWRITABLE, "cannot create the folder '%s': %s", path,
                     strerror(errno));
}

bool file_make_folder_for(const char *path, pw_error *error) {
    char resolved[PATH_MAX];
    return file_resolve(path, resolved) ? file_make_folder(dirname(resolved), error)
                                        : cannot_write(path, error);
}

bool file_has_extension(const char *path, const char *extension) {
    const char *dot = strrchr(path, '.');
    return dot && strcasecmp(dot, extension) == 0;
}
