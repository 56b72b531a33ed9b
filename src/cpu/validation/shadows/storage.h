// How shadows are kept. The host may create, write and release resources while commands run, so all
// of this needs `cpu_shadow_lock`. Only the thread that runs commands frees a live texture's
// texels.
#pragma once

#include "base/system/process.h"
#include "cpu/validation/shadows/shadows.h"

extern struct process_mutex cpu_shadow_lock;

enum {
    SHADOW_UNDEFINED_TEXEL = 0xff,
    SHADOW_DEFINED_BYTE = 0xff, // In a buffer's shadow, so that untouched pages are undefined.
};

// A resource in a heap.
struct shadow_allocation {
    struct shadow_allocation *next, **link;
    uint64_t start, end;
    bool has_been_overlapped;
    struct cpu_texture_shadow *texture;
    uint8_t *bytes; // A buffer's shadow, or NULL.
};

struct cpu_heap_shadow {
    struct shadow_allocation *first;
    // In a placement heap, buffers that overlap share their contents, and so their shadow.
    uint8_t *bytes;
};

// Views have none: they use their root's.
struct cpu_texture_shadow {
    struct cpu_texture texels; // Its data is NULL while all texels are alike.
    bool is_undefined;         // What they all are, in that case.
    size_t size;
    struct shadow_allocation allocation;
};

// A box of a root texture's texels. Its slices are those of `cpu_texture_row`.
struct shadow_box {
    struct cpu_texture_shadow *shadow; // NULL if the texture has none, and is all defined.
    uint32_t level;
    pw_origin origin;
    pw_size size;
};

// ---- texels.c

// `layer_count` layers from the region's own.
struct shadow_box shadow_box_of(const pw_texture *texture, pw_texture_region region,
                                uint32_t layer_count);
bool shadow_is_all_defined(const struct cpu_texture_shadow *shadow);
// These give the shadow a byte for each texel if they must, and return false if memory runs out.
bool shadow_expand(struct cpu_texture_shadow *shadow);
bool shadow_fill(struct shadow_box box, bool is_undefined);
// The shadow must be expanded. `y` and `z` count from the box's corner.
uint8_t *shadow_row(struct shadow_box box, uint32_t y, uint32_t z);
bool shadow_find_undefined(struct shadow_box box, pw_origin *first);
// Frees the bytes of the texels if all are defined.
void shadow_shrink(struct cpu_texture_shadow *shadow);
void shadow_set_all(struct cpu_texture_shadow *shadow, bool is_undefined);
// Makes the texture that shaders read as the shadow of a texture or a view, given `texels` for its
// root.
void shadow_view(struct cpu_texture *view, const struct cpu_texture *texels,
                 const pw_texture *texture);

// ---- resources.c

// NULL if it has none.
uint8_t *shadow_bytes_of(const pw_buffer *buffer);
// A command has written to a buffer or a texture, which makes the resources that alias it in its
// heap undefined.
void shadow_note_write(const struct backend_object *resource);

// ---- blits.c and passes.c. These return false if memory runs out.

bool shadow_blit(const struct backend_blit *blit);
bool shadow_begin_pass(struct cpu_execution *execution, const struct backend_render_pass *pass);
bool shadow_end_pass(const struct backend_render_pass *pass);
// Whether the pass changes an attachment of that texture. If so and `marker` is not NULL, marks the
// attachments in it.
bool shadow_mark_attachments(const struct backend_render_pass *pass, const pw_texture *root,
                             struct cpu_texture_shadow *marker);
