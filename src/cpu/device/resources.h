// The CPU device's memory: heaps, buffers and textures, as the back-end table calls for them.
#pragma once

#include "cpu/device/device.h"

// Zeroed pages that take no memory until they are touched. NULL on failure.
void *cpu_reserve_pages(size_t size);
void cpu_release_pages(void *pages, size_t size);

bool cpu_heap_create(pw_heap *heap, pw_error *error);
void cpu_heap_destroy(pw_heap *heap);

pw_size_and_align cpu_measure_buffer(pw_device *device, uint64_t length);
bool cpu_buffer_create(pw_buffer *buffer, pw_error *error);
void cpu_buffer_destroy(pw_buffer *buffer);

// A texture's `native` points at a `struct cpu_texture`.
pw_size_and_align cpu_measure_texture(pw_device *device, const pw_texture_descriptor *descriptor);
bool cpu_texture_create(pw_texture *texture, pw_error *error);
void cpu_texture_destroy(pw_texture *texture);
