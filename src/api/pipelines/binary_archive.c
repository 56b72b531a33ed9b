// Binary archives. Machine code is cached without them, so an archive's file is only its signature.
#include "api/object.h"

#include <errno.h>
#include <stdio.h>
#include <string.h>

struct pw_binary_archive {
    struct backend_object object;
};

static const char signature[] = "Pewter binary archive 1\n";

static bool fail_on_file(const char *verb, const char *path, pw_error *error) {
    return api_fail(error, RULE_ARCHIVE_FILE, "cannot %s '%s': %s", verb, path, strerror(errno));
}

static bool check_file(const char *path, pw_error *error) {
    FILE *file = fopen(path, "rbe");
    if (!file) {
        return fail_on_file("open", path, error);
    }
    char start[sizeof signature] = "";
    size_t length = fread(start, 1, sizeof start, file);
    fclose(file);
    return (length == strlen(signature) && strcmp(start, signature) == 0) ||
           api_fail(error, RULE_ARCHIVE_FILE, "'%s' is not a binary archive that Pewter wrote",
                    path);
}

pw_binary_archive *pw_binary_archive_create(pw_device *device, const char *path, pw_error *error) {
    HOST_CALL();
    if (!api_require(device, "the device", error) || (path && !check_file(path, error))) {
        return NULL;
    }
    return api_object_create(sizeof(pw_binary_archive), device, path, NULL, error);
}

static bool discard(void *pipeline) {
    bool was_made = pipeline != NULL;
    pw_release(pipeline);
    return was_made;
}

bool pw_binary_archive_add_render_pipeline(pw_binary_archive *archive,
                                           const pw_render_pipeline_descriptor *descriptor,
                                           pw_error *error) {
    return api_require(archive, "the archive", error) &&
           discard(pw_render_pipeline_create(archive->object.device, descriptor, error));
}

bool pw_binary_archive_add_compute_pipeline(pw_binary_archive *archive,
                                            const pw_compute_pipeline_descriptor *descriptor,
                                            pw_error *error) {
    return api_require(archive, "the archive", error) &&
           discard(pw_compute_pipeline_create(archive->object.device, descriptor, error));
}

bool pw_binary_archive_write(pw_binary_archive *archive, const char *path, pw_error *error) {
    HOST_CALL();
    if (!api_require(archive, "the archive", error) || !api_require(path, "the path", error)) {
        return false;
    }
    FILE *file = fopen(path, "wbe");
    if (!file) {
        return fail_on_file("create", path, error);
    }
    bool was_written = fputs(signature, file) != EOF;
    return (fclose(file) == 0 && was_written) || fail_on_file("write", path, error);
}
