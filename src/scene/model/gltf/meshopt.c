// Decodes the buffer views of EXT_meshopt_compression.
#include "scene/model/gltf/reader.h"

#include <meshoptimizer.h>

// clang-format off
#define MESHOPTIMIZER_FUNCTIONS(X) \
    X(meshopt_decodeVertexBuffer) X(meshopt_decodeIndexBuffer) X(meshopt_decodeIndexSequence) \
    X(meshopt_decodeFilterOct) X(meshopt_decodeFilterQuat) X(meshopt_decodeFilterExp)
// clang-format on

enum mode {
    MODE_ATTRIBUTES,
    MODE_TRIANGLES,
    MODE_INDICES
};
enum filter {
    FILTER_NONE,
    FILTER_OCTAHEDRAL,
    FILTER_QUATERNION,
    FILTER_EXPONENTIAL
};

enum {
    BEST_RATIO = 64 // At best, two bits stand for sixteen bytes.
};

// meshoptimizer checks these conditions only with assertions, so they must be checked here.
static bool is_allowed(int mode, int filter, size_t count, size_t stride) {
    if (mode < 0 || filter < 0 || count == 0) {
        return false;
    }
    if (mode != MODE_ATTRIBUTES) {
        return filter == FILTER_NONE && (stride == 2 || stride == 4) &&
               (mode == MODE_INDICES || count % 3 == 0);
    }
    return stride > 0 && stride % 4 == 0 && stride <= (filter == FILTER_OCTAHEDRAL ? 8 : 256) &&
           (filter != FILTER_QUATERNION || stride == 8);
}

struct byte_span gltf_decode_meshopt(struct gltf *gltf, struct gltf_value compression) {
    static const char *const modes[] = {"ATTRIBUTES", "TRIANGLES", "INDICES", NULL};
    static const char *const filters[] = {"NONE", "OCTAHEDRAL", "QUATERNION", "EXPONENTIAL", NULL};
    struct byte_span packed = gltf_slice_buffer(gltf, compression);
    int mode = gltf_choice(gltf, compression, "mode", "", modes);
    int filter = gltf_choice(gltf, compression, "filter", "NONE", filters);
    size_t count = gltf_size(gltf, compression, "count");
    size_t stride = gltf_size(gltf, compression, "byteStride");
    if (!is_allowed(mode, filter, count, stride)) {
        gltf_fail(gltf, compression,
                  "has a mode, filter, count and byteStride that do not go together");
    }
    if (count * stride > BEST_RATIO * packed.size) {
        gltf_fail(gltf, compression, "has too few bytes for its count");
    }
    struct {
        MESHOPTIMIZER_FUNCTIONS(SHARED_FUNCTION_MEMBER)
    } library;
    if (!shared_library_open(PEWTER_MESHOPTIMIZER_LIBRARY,
                             MESHOPTIMIZER_FUNCTIONS(SHARED_FUNCTION_NAME), &library,
                             gltf->loader->error)) {
        gltf_stop(gltf);
    }
    int (*const decoders[])(void *, size_t, size_t, const unsigned char *, size_t) = {
        library.meshopt_decodeVertexBuffer, library.meshopt_decodeIndexBuffer,
        library.meshopt_decodeIndexSequence};
    void (*const unfilters[])(void *, size_t, size_t) = {NULL, library.meshopt_decodeFilterOct,
                                                         library.meshopt_decodeFilterQuat,
                                                         library.meshopt_decodeFilterExp};
    uint8_t *bytes = arena_allocate(gltf->scratch, count, stride);
    if (decoders[mode](bytes, count, stride, packed.bytes, packed.size) != 0) {
        gltf_fail(gltf, compression, "has damaged data");
    }
    if (filter != FILTER_NONE) {
        unfilters[filter](bytes, count, stride);
    }
    return (struct byte_span){bytes, count * stride};
}
