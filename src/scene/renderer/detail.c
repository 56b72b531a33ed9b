// Levels of detail: a mesh with far more triangles than pixels is drawn from a simplified copy,
// which meshoptimizer makes when a frame first needs it.
#include "base/shared_library.h"
#include "scene/renderer/renderer.h"

#include <meshoptimizer.h>

#define MESHOPTIMIZER_FUNCTIONS(X) X(meshopt_simplify)

enum {
    FEWEST_TRIANGLES = 256 // Below this, simplifying saves nothing.
};

static bool simplify(pw_renderer *renderer, const struct model_mesh *mesh, uint32_t level,
                     struct detail_level *result, pw_error *error) {
    struct {
        MESHOPTIMIZER_FUNCTIONS(SHARED_FUNCTION_MEMBER)
    } library;
    if (!shared_library_open(PEWTER_MESHOPTIMIZER_LIBRARY,
                             MESHOPTIMIZER_FUNCTIONS(SHARED_FUNCTION_NAME), &library, error)) {
        return false;
    }
    uint32_t *indices = memory_allocate(mesh->index_count, sizeof *indices);
    if (!indices) {
        return error_out_of_memory(error);
    }
    // A level is used when it covers about one pixel for each triangle, so the allowed error is
    // half a pixel.
    size_t triangles = mesh->index_count / 3 >> 2 * level;
    result->index_count = library.meshopt_simplify(
        indices, mesh->indices, mesh->index_count, mesh->positions->raw, mesh->vertex_count,
        sizeof *mesh->positions, 3 * triangles, 0.5F / sqrtf(triangles), 0, NULL);
    result->indices =
        pw_buffer_create(renderer->device,
                         &(pw_buffer_descriptor){"simplified indices",
                                                 MAXIMUM(result->index_count, 1) * sizeof *indices,
                                                 .bytes = indices},
                         error);
    memory_free(indices);
    return result->indices != NULL;
}

bool choose_detail(pw_renderer *renderer, struct draw_item *item, float pixels, pw_error *error) {
    const struct model_mesh *mesh = &renderer->model->meshes.items[item->mesh];
    item->level = 0;
    while (mesh->primitive_type == PW_PRIMITIVE_TYPE_TRIANGLE &&
           item->level + 1 < DETAIL_LEVEL_COUNT &&
           (mesh->index_count / 3 >> 2 * (item->level + 1)) >= fmaxf(pixels, FEWEST_TRIANGLES)) {
        item->level++;
    }
    struct detail_level *level = &renderer->meshes[item->mesh].levels[item->level];
    return level->indices || simplify(renderer, mesh, item->level, level, error);
}
