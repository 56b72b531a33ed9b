// Finds and opens the files that a model names, for assimp and for its images.
#include "base/memory.h"
#include "image/file.h"
#include "scene/model/loader.h"

#include <dirent.h>
#include <stb_image.h>
#include <sys/stat.h>
#include <unistd.h>

static bool is_regular_file(const char *path) {
    struct stat status;
    return stat(path, &status) == 0 && S_ISREG(status.st_mode);
}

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
    return is_regular_file(found);
}

bool loader_find_file(const struct loader *loader, const char *name, char found[PATH_MAX]) {
    if (name[0] == '/' && find_in("", name, found)) {
        return true;
    }
    // Ever shorter ends of the path, from the model's folder.
    for (const char *end = name; *end; end += strspn(end, "/\\")) {
        if (find_in(loader->folder, end, found)) {
            return true;
        }
        end += strcspn(end, "/\\");
    }
    return false;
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

// Older models keep their textures as TGA, BMP and GIF, which nothing else in Pewter reads.
static bool decode_texture(pw_image *image, const char *name, struct byte_span file,
                           pw_error *error) {
    if (!file_has_extension(name, ".tga") && !file_has_extension(name, ".bmp") &&
        !file_has_extension(name, ".gif")) {
        return pw_image_decode(image, file.bytes, file.size, name, error);
    }
    int width = 0;
    int height = 0;
    int channels;
    int size = (int)MINIMUM(file.size, INT_MAX);
    bool fits = stbi_info_from_memory(file.bytes, size, &width, &height, &channels) &&
                MAXIMUM(width, abs(height)) <= PW_IMAGE_MAX_SIZE;
    uint8_t *pixels =
        fits ? stbi_load_from_memory(file.bytes, size, &width, &height, &channels, 4) : NULL;
    if (!pixels) {
        return error_set(error, PW_STATUS_INVALID, "image-invalid", "'%s' is damaged, or too large",
                         name);
    }
    bool succeeded =
        pw_image_convert(image, &(pw_image){width, height, 4, PW_IMAGE_TYPE_UINT8, pixels}, 4,
                         PW_IMAGE_TYPE_UINT8, PW_IMAGE_TRANSFER_NONE, error);
    stbi_image_free(pixels);
    return succeeded;
}

static bool load_texture(const struct loader *loader, pw_image *image, const char *name,
                         pw_error *error) {
    char found[PATH_MAX];
    if (!loader_find_file(loader, name, found)) {
        return error_set(error, PW_STATUS_FILE, "file-read", "cannot find '%s'", name);
    }
    size_t size;
    char *bytes = file_read(found, INT_MAX, &size, error);
    bool succeeded =
        bytes &&
        decode_texture(image, name, (struct byte_span){(const uint8_t *)bytes, size}, error);
    memory_free(bytes);
    return succeeded;
}

static const struct model_image *read_image(struct loader *loader, const char *name,
                                            const struct byte_span *file) {
    struct model_image *image = map_get(&loader->images_by_name, name, strlen(name));
    if (!image) {
        image = model_add_image(loader->model, name);
        map_insert(&loader->scratch, &loader->images_by_name, image->name, strlen(name))->value =
            image;
        pw_error error;
        if (file ? !decode_texture(&image->pixels, name, *file, &error)
                 : !load_texture(loader, &image->pixels, name, &error)) {
            if (error.status == PW_STATUS_OUT_OF_MEMORY) {
                memory_exhausted();
            }
            model_warn(loader->model, "a texture is left out: %s", error.message);
        }
    }
    return image->pixels.pixels ? image : NULL;
}

const struct model_image *loader_load_image(struct loader *loader, const char *name) {
    return read_image(loader, name, NULL);
}

const struct model_image *loader_decode_image(struct loader *loader, const char *name,
                                              struct byte_span file) {
    return read_image(loader, name, &file);
}
