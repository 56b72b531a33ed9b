// Loads a model: checks the file, and gives it to the reader for its format.
#include "base/containers/text.h"
#include "base/memory.h"
#include "base/system/host.h"
#include "files/file.h"
#include "scene/model/loader.h"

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
    return error_set(loader->error, RULE_MODEL_INVALID, "%s: %s", loader->path, problem);
}

static bool check_file(struct loader *loader) {
    struct stat status;
    if (stat(loader->path, &status) != 0) {
        return error_set(loader->error, RULE_FILE_READ, "cannot read %s: %s", loader->path,
                         strerror(errno));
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

static bool refuse_usd(struct loader *loader) {
    return error_set(loader->error, RULE_MODEL_FORMAT,
                     "%s: Pewter does not read USD or USDZ; convert it to glTF, for example by "
                     "importing it into Blender and exporting a .glb",
                     loader->path);
}

// Any other format goes to assimp as it is.
static bool open_format(struct loader *loader) {
    static const struct {
        const char *extension;
        bool (*open)(struct loader *loader);
    } formats[] = {
        {".gltf", gltf_open},     {".glb", gltf_open},   {".vrm", gltf_open},
        {".obj", wavefront_open}, {".ply", ply_open},    {".stl", stl_open},
        {".off", off_open},       {".usdz", refuse_usd}, {".usd", refuse_usd},
        {".usda", refuse_usd},    {".usdc", refuse_usd},
    };
    for (size_t index = 0; index < COUNT_OF(formats); index++) {
        if (file_has_extension(loader->path, formats[index].extension)) {
            return formats[index].open(loader);
        }
    }
    return true;
}

static bool open_assimp(struct loader *loader) {
    return shared_library_open(PEWTER_ASSIMP_LIBRARY, ASSIMP_FUNCTIONS(SHARED_FUNCTION_NAME),
                               &loader->assimp, loader->error);
}

// Replaces `scene` with what assimp makes of the file, after these post-processing steps.
static bool run_assimp(struct loader *loader, unsigned steps) {
    if (loader->scene) {
        loader->assimp.aiReleaseImport(loader->scene);
    }
    struct aiPropertyStore *properties = loader->assimp.aiCreatePropertyStore();
    loader->assimp.aiSetImportPropertyFloat(properties, AI_CONFIG_PP_GSN_MAX_SMOOTHING_ANGLE, 50);
    loader->assimp.aiSetImportPropertyInteger(properties, AI_CONFIG_IMPORT_NO_SKELETON_MESHES, 1);
    struct aiFileIO files = loader_file_system(loader);
    loader->scene =
        loader->assimp.aiImportFileExWithProperties(loader->path, steps, &files, properties);
    loader->assimp.aiReleasePropertyStore(properties);
    if (!loader->scene) {
        const char *reason = loader->assimp.aiGetErrorString();
        return loader_fail(loader, "cannot load the model: %.*s", (int)strcspn(reason, "\r\n"),
                           reason);
    }
    return true;
}

// assimp's validation refuses a mesh with no faces, so a cloud of points is read without it.
static bool import_points(struct loader *loader) {
    bool is_cloud = run_assimp(loader, 0);
    for (unsigned index = 0; is_cloud && index < loader->scene->mNumMeshes; index++) {
        is_cloud = loader->scene->mMeshes[index] && loader->scene->mMeshes[index]->mNumFaces == 0;
    }
    return is_cloud;
}

static bool import_file(struct loader *loader) {
    const unsigned steps = aiProcess_Triangulate | aiProcess_SortByPType |
                           aiProcess_ValidateDataStructure | aiProcess_GenUVCoords |
                           aiProcess_TransformUVCoords | aiProcess_GenSmoothNormals |
                           aiProcess_JoinIdenticalVertices;
    return open_assimp(loader) && (run_assimp(loader, steps) || import_points(loader)) &&
           import_scene(loader);
}

int32_t loader_find_variant(struct loader *loader) {
    const pw_model *model = loader->model;
    int32_t by_index = -1;
    for (int32_t index = 0; loader->variant && index < (int32_t)model->variants.count; index++) {
        if (strcmp(loader->variant, model->variants.items[index]) == 0) {
            return index;
        }
        if (strcmp(loader->variant, arena_format(&loader->scratch, "%d", index)) == 0) {
            by_index = index;
        }
    }
    return by_index;
}

static bool check_variant(struct loader *loader) {
    if (!loader->variant || loader_find_variant(loader) >= 0) {
        return true;
    }
    struct text choices = {.arena = &loader->scratch};
    for (uint32_t index = 0; index < loader->model->variants.count; index++) {
        text_format(&choices, "%s%u '%s'", index ? ", " : "", index,
                    loader->model->variants.items[index]);
    }
    return error_set(loader->error, RULE_VARIANT_MISSING,
                     "the model has no variant '%s'; it has %s", loader->variant,
                     choices.length ? text_string(&choices) : "none");
}

static void load(void *context) {
    struct loader *loader = context;
    loader_note_file(loader, loader->path);
    loader->succeeded = check_file(loader) && open_format(loader) &&
                        (loader->gltf || import_file(loader)) && check_variant(loader) &&
                        (loader->model->instances.count > 0 ||
                         loader_fail(loader, "the model has nothing to draw"));
}

pw_model *pw_model_load_with_options(const char *path, const pw_model_options *options,
                                     pw_error *error) {
    HOST_CALL();
    const pw_model_options given = options ? *options : (pw_model_options){0};
    // The caller's error is not used, because a first attempt may fail where a second succeeds.
    pw_error failure;
    struct loader loader = {
        .model = memory_allocate(1, sizeof *loader.model), .path = path, .error = &failure};
    loader.keeps_normals = given.keeps_normals;
    loader.variant = given.variant;
    loader.confinement = (struct confinement){given.owner_path ? given.owner_path : path, NULL,
                                              given.allowed_folders, given.allowed_folder_count};
    if (!loader.model || !memory_guard(load, &loader)) {
        error_out_of_memory(&failure);
    }
    if (loader.refusal.status != PW_STATUS_OK) {
        failure = loader.refusal;
        loader.succeeded = false;
    }
    if (loader.scene) {
        loader.assimp.aiReleaseImport(loader.scene);
    }
    json_decref(loader.gltf);
    ARRAY_FOR_EACH(allocation, &loader.allocations) {
        memory_free(*allocation);
    }
    arena_release(&loader.scratch);
    arena_release(&loader.transient);
    if (!loader.succeeded) {
        pw_model_destroy(loader.model);
        error_forward(error, failure.status, failure.rule, "%s", failure.message);
        return NULL;
    }
    return loader.model;
}

pw_model *pw_model_load(const char *path, pw_error *error) {
    return pw_model_load_with_options(path, NULL, error);
}
