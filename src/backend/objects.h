// The API's objects as the back ends see them.
//
// The API validates a descriptor and fills in its defaults before a back end meets it, so no
// `_DEFAULT` enumerator and no zero that stands for something else arrives here. Masks hold only
// their real bits. `native` is the back end's own part of an object.
#pragma once

#include "backend/formats.h"
#include "base/common.h"
#include "base/formats/pixel_format.h"
#include "ir/interface/interface.h"
#include <pewter/pewter.h>
#include <stdatomic.h>

struct ir_shader;

enum backend_object_kind {
    BACKEND_OBJECT_OTHER,
    BACKEND_OBJECT_BUFFER,
    BACKEND_OBJECT_TEXTURE,
    BACKEND_OBJECT_HEAP,
};

// The first member of everything that is retained and released.
struct backend_object {
    atomic_uint references;
    enum backend_object_kind kind;
    void (*destroy)(void *object); // Frees what it owns, but not the object's own memory.
    const char *_Atomic label;
    struct backend_label *later_labels; // Those that were set after its creation.
    void *captured;                     // What a capture knows of it, once it has met it.
    pw_device *device;                  // Retained. NULL for what belongs to no device.
    // The command buffer that retained it last, so that using it again costs one comparison.
    _Atomic uint64_t last_user;
    uint64_t gpu_id; // Of a pipeline that indirect commands can name, or else 0.
};

enum {
    BACKEND_MAX_EXPOSED_SAMPLERS = 256
};

struct pw_device {
    struct backend_object object;
    const struct backend *backend;
    pw_device_descriptor options;
    pw_device_info info;
    // The states of the samplers whose IDs were asked for, which argument buffers may therefore
    // hold, up to the first zero. If it is full, some may be missing.
    _Atomic uint64_t exposed_samplers[BACKEND_MAX_EXPOSED_SAMPLERS];
    void *native;
};

struct pw_heap {
    struct backend_object object;
    pw_heap_descriptor descriptor;
    void *native;
    struct cpu_heap_shadow *shadow; // For the CPU device's validation, or NULL.
};

// Buffers and textures have small numbers, from 1, which are reused once they are destroyed.
enum {
    BACKEND_RESOURCE_ID_BITS = 20,
    BACKEND_RESOURCE_ID_COUNT = 1 << BACKEND_RESOURCE_ID_BITS,
    BACKEND_FIRST_RESERVED_ID = 0xff000, // From here up they are a back end's own.
};

struct pw_buffer {
    struct backend_object object;
    pw_buffer_descriptor descriptor; // In a heap, `heap_offset` is where it was placed.
    uint32_t id;
    // PW_TYPE_KIND_POINTER, unless it holds an opaque resource (base/resource_kind.h).
    pw_type_kind kind;
    bool holds_inline_bytes; // It is a command buffer's own, and the host never reads it.
    // Set by the back end.
    uint8_t *contents; // May be NULL for private storage.
    uint64_t address;
    void *native;
};

struct pw_texture {
    struct backend_object object;
    pw_texture_descriptor descriptor; // A view's has its own sizes, format and whole swizzle.
    uint32_t id;                      // Also its GPU resource ID.
    pw_texture *root;                 // The owner of the storage: itself, unless it is a view.
    uint32_t first_level;             // In the root.
    uint32_t first_slice;
    void *native;
    struct cpu_texture_shadow *shadow; // For the CPU device's validation, or NULL.
    uint32_t declared_usage; // Without the debug layer, its descriptor has all that is possible.
};

// It has no part in the back end: its GPU resource ID is its `union ir_sampler` bits.
struct pw_sampler {
    struct backend_object object;
    uint64_t bits;
};

struct pw_depth_stencil_state {
    struct backend_object object;
    pw_depth_stencil_descriptor descriptor;
};

// A pipeline owns its shaders, which were lowered for it alone. A back end may run passes on them
// while it creates the pipeline, but must leave their bindings as they are.
// What a pipeline or a pass keeps in each tile, beside attachments and threadgroup arguments.
struct backend_tile_use {
    bool is_used; // It has a tile function, or a fragment function that `ir_uses_tiles`.
    // The largest of its explicit imageblocks: those of their own, and aliases of the attachments.
    uint32_t sample_sizes[2], alignments[2];
    uint32_t variable_length; // The most that a tile function declares.
};

struct pw_render_pipeline {
    struct backend_object object;
    pw_render_pipeline_descriptor descriptor;         // Without its functions.
    struct ir_shader *shaders[IR_RENDER_STAGE_COUNT]; // NULL for a stage that it lacks.
    uint32_t fetched_buffers; // A bit for each buffer index that a used attribute comes from.
    // A tile function is the tile stage, or else the fragment stage after a vertex function that
    // covers a layer for each instance.
    bool is_for_tiles;
    struct backend_tile_use tiles;
    struct api_links *links; // This member and the next are private to the API.
    struct api_attachment_variants *attachment_variants;
    bool takes_draw_values; // One of its shaders uses IR_SUPPLY_DRAW_VALUES.
    void *native;
};

// The first stage from `stage` on that the pipeline has, or IR_RENDER_STAGE_COUNT.
static inline enum ir_stage backend_next_stage(const pw_render_pipeline *pipeline,
                                               enum ir_stage stage) {
    while (stage < IR_RENDER_STAGE_COUNT && !pipeline->shaders[stage]) {
        stage++;
    }
    return stage;
}

// NOLINTBEGIN(bugprone-macro-parentheses): `stage` is a name being declared.
#define BACKEND_FOR_EACH_STAGE(stage, pipeline)                                                \
    for (enum ir_stage stage = backend_next_stage(pipeline, 0); stage < IR_RENDER_STAGE_COUNT; \
         stage = backend_next_stage(pipeline, stage + 1))
// NOLINTEND(bugprone-macro-parentheses)

// The function whose outputs are rasterized: the vertex or the mesh function. A tile pipeline has
// none.
static inline struct ir_shader *backend_vertex_source(const pw_render_pipeline *pipeline) {
    struct ir_shader *mesh = pipeline->shaders[IR_STAGE_MESH];
    return mesh ? mesh : pipeline->shaders[IR_STAGE_VERTEX];
}

struct pw_compute_pipeline {
    struct backend_object object;
    struct ir_shader *kernel;
    uint32_t max_threads;
    struct api_links *links; // Private to the API.
    void *native;
};

// The resource whose memory this is: itself, unless it is a view or a texture over a buffer.
static inline const struct backend_object *
backend_memory_owner(const struct backend_object *resource) {
    if (resource->kind != BACKEND_OBJECT_TEXTURE) {
        return resource;
    }
    const pw_texture *root = ((const pw_texture *)resource)->root;
    return root->descriptor.buffer ? &root->descriptor.buffer->object : &root->object;
}

static inline bool backend_texture_is_cube(const pw_texture_descriptor *descriptor) {
    return descriptor->texture_type == PW_TEXTURE_TYPE_CUBE ||
           descriptor->texture_type == PW_TEXTURE_TYPE_CUBE_ARRAY;
}

static inline bool backend_texture_is_swizzled(const pw_texture_descriptor *descriptor) {
    const pw_texture_swizzle *swizzle = descriptor->swizzle;
    return swizzle[0] != PW_TEXTURE_SWIZZLE_RED || swizzle[1] != PW_TEXTURE_SWIZZLE_GREEN ||
           swizzle[2] != PW_TEXTURE_SWIZZLE_BLUE || swizzle[3] != PW_TEXTURE_SWIZZLE_ALPHA;
}

// A cube counts as six.
static inline uint32_t backend_slice_count(const pw_texture_descriptor *descriptor) {
    return descriptor->array_length * (backend_texture_is_cube(descriptor) ? 6 : 1);
}

static inline pw_size backend_level_size(const pw_texture_descriptor *descriptor, uint32_t level) {
    return (pw_size){MAXIMUM(descriptor->width >> level, 1U),
                     MAXIMUM(descriptor->height >> level, 1U),
                     MAXIMUM(descriptor->depth >> level, 1U)};
}
