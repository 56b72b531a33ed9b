// Which bytes of buffers and texels of textures hold what Metal leaves undefined.
//
// A texture's shadow is a texture of the same shape with a byte for each texel. It takes memory
// only while some texels are defined and others are not. Only a buffer in a private heap has a
// shadow, since Metal zeroes any other or the host can write it unseen; its pages are touched as
// the buffer's are written.
//
// While a command that can reach undefined contents runs, the device's tables hold each shadow
// under its resource's ID with one more bit set, and the shaders follow them (see lower/unset/).
#pragma once

#include "cpu/device/device.h"
#include "cpu/texture/texture.h"

enum {
    CPU_SHADOW_ID_BIT = BACKEND_RESOURCE_ID_COUNT / 2,
    // The ID with this bit set names a resource's marker. That of a buffer with a shadow is a word
    // that is not zero. That of a texture is a texture that holds 1 where the running pass draws to
    // it.
    CPU_MARKER_ID_BIT = BACKEND_RESOURCE_ID_COUNT / 4,
};

// ---- resources.c. Creation does nothing without validation, and fails only if memory runs out.

void cpu_shadow_heap_destroy(pw_heap *heap);
bool cpu_shadow_buffer_create(pw_buffer *buffer);
void cpu_shadow_buffer_destroy(pw_buffer *buffer);
bool cpu_shadow_texture_create(pw_texture *texture);
void cpu_shadow_texture_destroy(pw_texture *texture);
// The host has written the region.
bool cpu_shadow_replace_region(pw_texture *texture, pw_texture_region region);

bool cpu_find_undefined_byte(const pw_buffer *buffer, uint64_t offset, uint64_t length,
                             uint64_t *first);
bool cpu_find_undefined_texel(const pw_texture *texture, pw_texture_region region,
                              pw_origin *first);

// ---- commands.c

typedef bool cpu_command_runner(struct cpu_execution *execution,
                                const struct backend_command *command, pw_error *error);

// Keeps the shadows up to date while the commands of one command buffer run. Start it as zeros.
struct cpu_shadow_tracker {
    bool has_looked;
    bool is_needed;        // The command buffer has a resource with a shadow.
    bool has_no_spare_ids; // It has so many resources that their IDs reach those of shadows.
};
bool cpu_run_with_shadows(struct cpu_shadow_tracker *tracker, struct cpu_execution *execution,
                          const struct backend_command *command, cpu_command_runner *run,
                          pw_error *error);

// ---- passes.c

// The shadow of one row of an attachment, a byte for each pixel, or NULL if all is defined. The
// rasteriser zeroes the bytes that it draws to.
uint8_t *cpu_shadow_attachment_row(const pw_attachment *attachment, uint32_t layer, uint32_t sample,
                                   uint32_t y);
