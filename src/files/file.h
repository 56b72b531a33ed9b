// Reads a file whole, writes one whole or not at all, and lists folders.
#pragma once

#include "base/containers/array.h"
#include <limits.h>
#include <pewter/error.h>
#include <stdio.h>

// The contents are followed by a zero byte, and are the caller's to `memory_free`. A file of more
// than `limit` bytes is refused before it is read.
char *file_read(const char *path, size_t limit, size_t *size, pw_error *error);

// A file being written. It has no name until it is complete, so that not even a killed process
// leaves a part of it behind.
struct file_output {
    FILE *stream;
    const char *path;
    char target[PATH_MAX];    // The regular file to replace, or empty for a device or a pipe.
    char temporary[PATH_MAX]; // The name that it has just before it replaces the target.
    bool is_unnamed;
};

bool file_output_open(struct file_output *output, const char *path, pw_error *error);
// Both close the output. After a failure an existing file is as it was.
bool file_output_commit(struct file_output *output, pw_error *error);
void file_output_discard(struct file_output *output);

bool file_write(const char *path, const void *bytes, size_t size, pw_error *error);

bool file_is_folder(const char *path);
bool file_is_regular(const char *path);

// The absolute path, with no links, "." or "..", that `path` leads to, or would lead to once its
// missing folders were made. Returns false with `errno` set.
bool file_resolve(const char *path, char resolved[PATH_MAX]);

// Creates a folder and those above it. One that exists is fine.
bool file_make_folder(const char *path, pw_error *error);
// The same, for the folder that a file will be in once its path is resolved.
bool file_make_folder_for(const char *path, pw_error *error);

// `extension` includes its dot, and matches in any case.
bool file_has_extension(const char *path, const char *extension);

struct file_list {
    const char **items;
    uint32_t count;
    uint32_t capacity;
};

// Appends a path that is not a folder as it is. For a folder, appends the files in and below it
// that have one of the extensions, in order of name; finding none is an error. `extensions` ends
// with NULL. Hidden entries and links to folders are passed over.
bool file_list_add(struct arena *arena, struct file_list *list, const char *path,
                   const char *const *extensions, pw_error *error);
