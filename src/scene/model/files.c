// Finds and opens the files that a model names, for assimp and for the loader itself.
#include "base/memory.h"
#include "files/file.h"
#include "scene/model/loader.h"

#include <dirent.h>
#include <unistd.h>

// Respells the last part of `path`, which starts at `part`, as its folder spells it.
static void match_case(char *path, char *part) {
    char first = *part;
    *part = '\0';
    DIR *folder = opendir(part == path ? "." : path);
    *part = first;
    if (!folder) {
        return;
    }
    for (const struct dirent *entry = readdir(folder); entry; entry = readdir(folder)) {
        if (strcasecmp(entry->d_name, part) == 0) {
            memcpy(part, entry->d_name, strlen(part));
            break;
        }
    }
    closedir(folder);
}

static bool find_in(const char *folder, const char *name, char found[PATH_MAX]) {
    size_t length = snprintf(found, PATH_MAX, "%s", folder);
    while (*name) {
        size_t part = strcspn(name, "/\\");
        if (length + part + 2 > PATH_MAX) {
            return false;
        }
        snprintf(found + length, part + 1, "%s", name);
        if (part > 0 && access(found, F_OK) != 0) {
            match_case(found, found + length);
        }
        length += part;
        name += part;
        if (*name) {
            found[length++] = '/';
            found[length] = '\0';
            name++;
        }
    }
    return file_is_regular(found);
}

static bool search(const struct loader *loader, const char *name, char found[PATH_MAX]) {
    if (name[0] == '/' && find_in("", name, found)) {
        return true;
    }
    // Tries ever shorter suffixes of the path, relative to the model's folder.
    for (const char *end = name; *end; end += strspn(end, "/\\")) {
        if (find_in(loader->folder, end, found)) {
            return true;
        }
        end += strcspn(end, "/\\");
    }
    return false;
}

void loader_note_file(struct loader *loader, const char *path) {
    struct map_entry *entry =
        map_insert(&loader->scratch, &loader->files_by_path, path, strlen(path));
    if (!entry->value) {
        pw_model *model = loader->model;
        entry->value = arena_copy_string(&model->arena, path, strlen(path));
        ARRAY_PUSH(&model->arena, &model->files, entry->value);
    }
}

struct found_file {
    struct loader *loader;
    const char *path;
};

static void note_found_file(void *context) {
    const struct found_file *file = context;
    loader_note_file(file->loader, file->path);
}

bool loader_find_file(struct loader *loader, const char *name, char found[PATH_MAX]) {
    if (loader->refusal.status != PW_STATUS_OK || !search(loader, name, found)) {
        return false;
    }
    // The caller chose the model's own file, wherever a link may take it.
    pw_error error;
    if (strcmp(found, loader->path) != 0 &&
        !confinement_check_read(&loader->confinement, found, &error)) {
        return error_forward(&loader->refusal, error.status, error.rule, "%s: %s", loader->path,
                             error.message);
    }
    return memory_guard(note_found_file, &(struct found_file){loader, found}) ||
           error_out_of_memory(&loader->refusal);
}

bool loader_read_file(struct loader *loader, const char *path, struct byte_span *file) {
    static const char pointer[] = "version https://git-lfs";
    ARRAY_PUSH(&loader->scratch, &loader->allocations, NULL);
    ARRAY_LAST(&loader->allocations) = file_read(path, UINT32_MAX, &file->size, loader->error);
    file->bytes = ARRAY_LAST(&loader->allocations);
    if (file->bytes && strncmp((const char *)file->bytes, pointer, strlen(pointer)) == 0) {
        return loader_fail(loader, "'%s' is only a Git LFS pointer; fetch it with 'git lfs pull'",
                           path);
    }
    return file->bytes != NULL;
}

bool loader_read_text(struct loader *loader, const char *path, struct byte_span *file) {
    if (!loader_read_file(loader, path, file)) {
        return false;
    }
    const char *text = (const char *)file->bytes;
    if (strncmp(text, "\xff\xfe", 2) == 0 || strncmp(text, "\xfe\xff", 2) == 0) {
        return loader_fail(loader, "'%s' is UTF-16; save it as UTF-8", path);
    }
    size_t mark_size = strncmp(text, "\xef\xbb\xbf", 3) == 0 ? 3 : 0;
    *file = (struct byte_span){file->bytes + mark_size, file->size - mark_size};
    return true;
}

void loader_substitute(struct loader *loader, const char *name, struct byte_span contents) {
    ARRAY_PUSH(&loader->scratch, &loader->memory_files, {name, contents});
}

static size_t read_file(struct aiFile *file, char *bytes, size_t size, size_t count) {
    return fread(bytes, size, count, (FILE *)file->UserData);
}

static size_t tell_position(struct aiFile *file) {
    return ftell((FILE *)file->UserData);
}

static enum aiReturn seek(struct aiFile *file, size_t offset, enum aiOrigin origin) {
    static const int origins[] = {
        [aiOrigin_SET] = SEEK_SET, [aiOrigin_CUR] = SEEK_CUR, [aiOrigin_END] = SEEK_END};
    return fseek((FILE *)file->UserData, (long)offset, origins[origin]) == 0 ? aiReturn_SUCCESS
                                                                             : aiReturn_FAILURE;
}

static size_t measure_file(struct aiFile *file) {
    size_t position = tell_position(file);
    seek(file, 0, aiOrigin_END);
    size_t size = tell_position(file);
    seek(file, position, aiOrigin_SET);
    return size;
}

// assimp puts the model's folder before a name itself.
static FILE *open_stream(struct loader *loader, const char *name) {
    ARRAY_FOR_EACH(file, &loader->memory_files) {
        if (strcmp(file->name, name) == 0) {
            return fmemopen((void *)file->contents.bytes, file->contents.size, "rb");
        }
    }
    size_t folder_length = strlen(loader->folder);
    const char *relative =
        strncmp(name, loader->folder, folder_length) == 0 ? name + folder_length : name;
    char found[PATH_MAX];
    return loader_find_file(loader, relative, found) ? fopen(found, "rb") : NULL;
}

// These run inside assimp, so they must not use an arena, which would jump out of it.
static struct aiFile *open_file(struct aiFileIO *files, const char *name, const char *mode) {
    FILE *stream = mode[0] == 'r' ? open_stream((struct loader *)files->UserData, name) : NULL;
    struct aiFile *file = stream ? memory_allocate(1, sizeof *file) : NULL;
    if (file) {
        *file = (struct aiFile){read_file, NULL, tell_position, measure_file,
                                seek,      NULL, (char *)stream};
    } else if (stream) {
        fclose(stream);
    }
    return file;
}

static void close_file(struct aiFileIO *files, struct aiFile *file) {
    (void)files;
    fclose((FILE *)file->UserData);
    memory_free(file);
}

struct aiFileIO loader_file_system(struct loader *loader) {
    return (struct aiFileIO){open_file, close_file, (char *)loader};
}
