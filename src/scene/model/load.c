// Loads a model: checks the file, has assimp read it, and converts what assimp made.
#include "base/memory.h"
#include "scene/model/gltf.h"

#include <assimp/config.h>
#include <assimp/postprocess.h>
#include <errno.h>
#include <sys/stat.h>

bool loader_fail(struct loader *loader, const char *format, ...) {
    char problem[1024];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(problem, sizeof problem, format, arguments);
    va_end(arguments);
    return error_set(loader->error, PW_STATUS_INVALID, "model-invalid", "%s: %s", loader->path,
                     problem);
}

static bool check_file(struct loader *loader) {
    struct stat status;
    if (stat(loader->path, &status) != 0) {
        return error_set(loader->error, PW_STATUS_FILE, "file-read", "cannot read %s: %s",
                         loader->path, strerror(errno));
    }
    if (!S_ISREG(status.st_mode)) {
        return loader_fail(loader, "this is %s, not a model",
                           S_ISDIR(status.st_mode) ? "a folder" : "a device or a pipe");
    }
    const char *slash = strrchr(loader->path, '/');
    snprintf(loader->folder, sizeof loader->folder, "%.*s",
             slash ? (int)(slash - loader->path) + 1 : 0, loader->path);
    return status.st_size > 0 || loader_fail(loader, "the file is empty");
}

static bool run_assimp(struct loader *loader) {
    if (!shared_library_open(PEWTER_ASSIMP_LIBRARY, ASSIMP_FUNCTIONS(SHARED_FUNCTION_NAME),
                             &loader->assimp, loader->error)) {
        return false;
    }
    unsigned steps = aiProcess_Triangulate | aiProcess_SortByPType | aiProcess_FlipUVs;
    if (!loader->gltf) {
        // glTF is indexed already, and without normals it is flat by definition.
        steps |= aiProcess_ValidateDataStructure | aiProcess_GenSmoothNormals |
                 aiProcess_JoinIdenticalVertices;
    }
    struct aiPropertyStore *properties = loader->assimp.aiCreatePropertyStore();
    loader->assimp.aiSetImportPropertyFloat(properties, AI_CONFIG_PP_GSN_MAX_SMOOTHING_ANGLE, 50);
    loader->assimp.aiSetImportPropertyInteger(properties, AI_CONFIG_IMPORT_NO_SKELETON_MESHES, 1);
    struct aiFileIO files = loader_file_system(loader);
    loader->scene = loader->assimp.aiImportFileExWithProperties(
        loader->gltf ? GLTF_NAME_FOR_ASSIMP : loader->path, steps, &files, properties);
    loader->assimp.aiReleasePropertyStore(properties);
    if (!loader->scene) {
        const char *reason = loader->assimp.aiGetErrorString();
        return loader_fail(loader, "cannot load the model: %.*s", (int)strcspn(reason, "\r\n"),
                           reason);
    }
    if (loader->missing_material_file[0]) {
        model_warn(loader->model, "cannot find the material file %s",
                   loader->missing_material_file);
    }
    return true;
}

static void load(void *context) {
    struct loader *loader = context;
    loader->succeeded = check_file(loader) && gltf_open(loader) && run_assimp(loader) &&
                        import_scene(loader) && (!loader->gltf || gltf_read_scene(loader)) &&
                        (loader->model->instances.count > 0 ||
                         loader_fail(loader, "the model has nothing to draw"));
}

pw_model *pw_model_load(const char *path, pw_error *error) {
    struct loader loader = {
        .model = memory_allocate(1, sizeof *loader.model), .path = path, .error = error};
    if (!loader.model || !memory_guard(load, &loader)) {
        error_out_of_memory(error);
    }
    if (loader.scene) {
        loader.assimp.aiReleaseImport(loader.scene);
    }
    json_decref(loader.gltf);
    json_decref(loader.gltf_for_assimp);
    ARRAY_FOR_EACH(allocation, &loader.allocations) {
        memory_free(*allocation);
    }
    arena_release(&loader.scratch);
    if (!loader.succeeded) {
        pw_model_destroy(loader.model);
        return NULL;
    }
    return loader.model;
}
