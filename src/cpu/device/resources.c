// Allocates and lays out the CPU device's heaps, buffers and textures.
#include "cpu/device/resources.h"

#include "base/memory.h"
#include "cpu/device/compressed.h"
#include "cpu/validation/shadows/shadows.h"
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

enum {
    ALIGNMENT = 64,
    SMALLEST_MAPPING = 128 << 10, // From this size up, memory comes straight from the system.
    HUGE_PAGE_SIZE = 2 << 20,
};

struct texture_storage {
    struct cpu_texture texture;
    struct cpu_texture unswizzled; // Of a root, for its views to start from.
    void *owned;                   // NULL if the memory is not the texture's own.
    size_t owned_size;
    struct cpu_compressed *compressed; // Set in a root texture only.
};

static void *map_pages(size_t size, int flags) {
    void *pages = memory_should_fail() ? MAP_FAILED
                                       : mmap(NULL, size, PROT_READ | PROT_WRITE,
                                              MAP_PRIVATE | MAP_ANONYMOUS | flags, -1, 0);
    return pages == MAP_FAILED ? NULL : pages;
}

void *cpu_reserve_pages(size_t size) {
    return map_pages(size, MAP_NORESERVE);
}

void cpu_release_pages(void *pages, size_t size) {
    if (pages) {
        munmap(pages, size);
    }
}

// The size is not rounded up to the page, so the allocator puts other things in the rest of it.
static void *allocate_at_page(size_t size) {
    void *memory = NULL;
    bool fails = memory_should_fail() ||
                 posix_memalign(&memory, sysconf(_SC_PAGESIZE), align_up(size, ALIGNMENT)) != 0;
    return fails ? NULL : memory;
}

void *cpu_allocate_zeroed(uint64_t size, const void *owner, pw_error *error) {
    void *memory = size >= SMALLEST_MAPPING ? map_pages(size, 0) : allocate_at_page(size);
    if (!memory) {
        error_set(error, RULE_OUT_OF_MEMORY,
                  "out of memory: cannot allocate %" PRIu64 " bytes for '%s'", size,
                  ((const struct backend_object *)owner)->label);
    } else if (size < SMALLEST_MAPPING) {
        memset(memory, 0, size);
    } else if (size >= HUGE_PAGE_SIZE) {
        // A tile touches a different page in every row, which would soon empty the TLB.
        madvise(memory, size, MADV_HUGEPAGE);
    }
    return memory;
}

void cpu_release_memory(void *memory, uint64_t size) {
    if (size >= SMALLEST_MAPPING) {
        cpu_release_pages(memory, size);
    } else {
        memory_free(memory);
    }
}

bool cpu_heap_create(pw_heap *heap, pw_error *error) {
    heap->native = cpu_allocate_zeroed(heap->descriptor.size, heap, error);
    return heap->native != NULL;
}

void cpu_heap_destroy(pw_heap *heap) {
    cpu_shadow_heap_destroy(heap);
    cpu_release_memory(heap->native, heap->descriptor.size);
}

pw_size_and_align cpu_measure_buffer(pw_device *device, uint64_t length) {
    (void)device;
    return (pw_size_and_align){align_up(length, ALIGNMENT), ALIGNMENT};
}

bool cpu_buffer_create(pw_buffer *buffer, pw_error *error) {
    const pw_buffer_descriptor *descriptor = &buffer->descriptor;
    buffer->address = (uint64_t)buffer->id << CPU_POINTER_OFFSET_BITS;
    if (descriptor->bytes_no_copy) {
        // Generated code loads small elements as whole words.
        buffer->contents = descriptor->bytes_no_copy;
        return descriptor->length >= 4 || (uintptr_t)buffer->contents % 4 == 0 ||
               error_set(
                   error, RULE_MISSING_FEATURE,
                   "memory of less than 4 bytes can be used in place only at a multiple of 4");
    }
    if (descriptor->heap) {
        buffer->contents = (uint8_t *)descriptor->heap->native + descriptor->heap_offset;
    } else {
        buffer->native = cpu_allocate_zeroed(descriptor->length, buffer, error);
        buffer->contents = buffer->native;
    }
    if (buffer->contents && descriptor->bytes) {
        memcpy(buffer->contents, descriptor->bytes, descriptor->length);
    }
    return buffer->contents && (cpu_shadow_buffer_create(buffer) || error_out_of_memory(error));
}

void cpu_buffer_destroy(pw_buffer *buffer) {
    if (buffer->descriptor.heap) {
        cpu_shadow_buffer_destroy(buffer);
    } else {
        cpu_release_memory(buffer->native, buffer->descriptor.length);
    }
}

static size_t lay_out(struct cpu_texture *texture, const pw_texture_descriptor *descriptor,
                      const struct pixel_format *format) {
    struct cpu_texture_layout layout = {
        .format = format,
        .shape = backend_texture_shape(descriptor->texture_type),
        .width = descriptor->width,
        .height = descriptor->height,
        .depth = descriptor->depth,
        .level_count = descriptor->mipmap_level_count,
        .layer_count = backend_slice_count(descriptor),
        .sample_count = descriptor->sample_count,
        .bytes_per_row = descriptor->buffer ? descriptor->bytes_per_row : 0,
    };
    return cpu_texture_initialize(texture, &layout);
}

bool cpu_lay_out_texels(const pw_texture *root, const struct pixel_format *format,
                        struct cpu_texture *texels, size_t *size, pw_error *error) {
    *size = lay_out(texels, &root->descriptor, format);
    return *size > 0 ||
           error_set(error, RULE_MISSING_FEATURE,
                     "texture '%s' has 2^31 texels or more, which is the CPU device's limit",
                     root->descriptor.label);
}

pw_size_and_align cpu_measure_texture(pw_device *device, const pw_texture_descriptor *descriptor) {
    const struct pixel_format *format = pixel_format_get(descriptor->pixel_format);
    struct cpu_texture texture;
    return cpu_measure_buffer(device, pixel_format_is_compressed(format)
                                          ? backend_size_of_blocks(descriptor)
                                          : lay_out(&texture, descriptor, format));
}

struct cpu_compressed *cpu_compressed_of(const pw_texture *texture) {
    return ((const struct texture_storage *)texture->root->native)->compressed;
}

static bool create_storage(const pw_texture *texture, struct texture_storage *storage,
                           pw_error *error) {
    const pw_texture_descriptor *descriptor = &texture->descriptor;
    const struct pixel_format *format = backend_format_of(texture);
    size_t size = 0;
    if (!cpu_lay_out_texels(texture, pixel_format_decoded(format), &storage->unswizzled, &size,
                            error)) {
        return false;
    }
    uint8_t **data = &storage->unswizzled.data;
    if (pixel_format_is_compressed(format)) {
        storage->compressed = memory_allocate(1, sizeof *storage->compressed);
        if (!storage->compressed) {
            return error_out_of_memory(error);
        }
        data = &storage->compressed->blocks;
        size = backend_size_of_blocks(descriptor);
    }
    if (descriptor->buffer) {
        *data = descriptor->buffer->contents + descriptor->buffer_offset;
    } else if (descriptor->heap) {
        *data = (uint8_t *)descriptor->heap->native + descriptor->heap_offset;
    } else if (descriptor->storage_mode != PW_STORAGE_MODE_MEMORYLESS) {
        *data = storage->owned = cpu_allocate_zeroed(size, texture, error);
        storage->owned_size = size;
        return *data != NULL;
    }
    return true;
}

static void view_storage(const pw_texture *texture, struct cpu_texture *result,
                         const struct cpu_texture *storage) {
    static const uint8_t swizzles[] = {
        [PW_TEXTURE_SWIZZLE_ZERO] = CPU_SWIZZLE_ZERO,
        [PW_TEXTURE_SWIZZLE_ONE] = CPU_SWIZZLE_ONE,
        [PW_TEXTURE_SWIZZLE_RED] = CPU_SWIZZLE_RED,
        [PW_TEXTURE_SWIZZLE_GREEN] = CPU_SWIZZLE_GREEN,
        [PW_TEXTURE_SWIZZLE_BLUE] = CPU_SWIZZLE_BLUE,
        [PW_TEXTURE_SWIZZLE_ALPHA] = CPU_SWIZZLE_ALPHA,
    };
    const pw_texture_descriptor *descriptor = &texture->descriptor;
    struct cpu_texture_view view = {
        .format = pixel_format_decoded(backend_format_of(texture)),
        .shape = backend_texture_shape(descriptor->texture_type),
        .first_level = texture->first_level,
        .level_count = descriptor->mipmap_level_count,
        .first_layer = texture->first_slice,
        .layer_count = backend_slice_count(descriptor),
    };
    for (int i = 0; i < 4; i++) {
        view.swizzle[i] = swizzles[descriptor->swizzle[i]];
    }
    cpu_texture_initialize_view(result, storage, &view);
}

bool cpu_texture_create(pw_texture *texture, pw_error *error) {
    struct texture_storage *storage = memory_allocate(1, sizeof *storage);
    texture->native = storage;
    if (!storage) {
        return error_out_of_memory(error);
    }
    if (texture->root == texture && !create_storage(texture, storage, error)) {
        return false;
    }
    const struct texture_storage *root = texture->root->native;
    const struct cpu_texture *whole =
        root->compressed ? cpu_decoded_texels(texture, error) : &root->unswizzled;
    if (!whole) {
        return false;
    }
    if (texture->root == texture && !backend_texture_is_swizzled(&texture->descriptor)) {
        storage->texture = *whole;
    } else {
        view_storage(texture, &storage->texture, whole);
    }
    return cpu_shadow_texture_create(texture) || error_out_of_memory(error);
}

void cpu_texture_destroy(pw_texture *texture) {
    struct texture_storage *storage = texture->native;
    cpu_shadow_texture_destroy(texture);
    if (storage && storage->compressed) {
        cpu_release_decodings(storage->compressed);
        memory_free(storage->compressed);
    }
    if (storage && storage->owned) {
        cpu_release_memory(storage->owned, storage->owned_size);
    }
    memory_free(storage);
}
