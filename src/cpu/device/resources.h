// The CPU device's memory: heaps, buffers and textures, as the back-end table calls for them.
#pragma once

#include "cpu/device/device.h"

// Zeroed pages that take no memory until they are touched. NULL on failure.
void *cpu_reserve_pages(size_t size);
void cpu_release_pages(void *pages, size_t size);

// The memory starts at a page, as programs written for Metal expect of a buffer's contents. `owner`
// is the object that an error message names.
void *cpu_allocate_zeroed(uint64_t size, const void *owner, pw_error *error);
void cpu_release_memory(void *memory, uint64_t size);

// Fills in all of `texels` but their memory, for a texture of the root's shape in that format.
struct cpu_texture;
bool cpu_lay_out_texels(const pw_texture *root, const struct pixel_format *format,
                        struct cpu_texture *texels, size_t *size, pw_error *error);

bool cpu_heap_create(pw_heap *heap, pw_error *error);
void cpu_heap_destroy(pw_heap *heap);

pw_size_and_align cpu_measure_buffer(pw_device *device, uint64_t length);
bool cpu_buffer_create(pw_buffer *buffer, pw_error *error);
void cpu_buffer_destroy(pw_buffer *buffer);

// A texture's `native` points at a `struct cpu_texture`.
pw_size_and_align cpu_measure_texture(pw_device *device, const pw_texture_descriptor *descriptor);
bool cpu_texture_create(pw_texture *texture, pw_error *error);
void cpu_texture_destroy(pw_texture *texture);
