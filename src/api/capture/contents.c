// Finds what has changed in a resource since the capture last looked at it.
#include "api/capture/session.h"

#include "api/resources/resources.h"
#include <inttypes.h>
#include <string.h>
#include <xxhash.h>

enum {
    BLOCK_SIZE = 4096,
    ASPECT_COUNT = 2, // A texture's depth and its stencil.
};

// Bytes that are all zero have the digest 0, since a job's resources start as zeros.
static uint64_t digest_of(const uint8_t *bytes, uint64_t size) {
    bool is_zero = bytes[0] == 0 && memcmp(bytes, bytes + 1, size - 1) == 0;
    return is_zero ? 0 : XXH3_64bits(bytes, size) | 1;
}

static bool has_changed(uint64_t *digest, const uint8_t *bytes, uint64_t size) {
    uint64_t old = *digest;
    *digest = digest_of(bytes, size);
    return *digest != old;
}

static uint64_t block_count(const pw_buffer *buffer) {
    return (buffer->descriptor.length + BLOCK_SIZE - 1) / BLOCK_SIZE;
}

// Whether the host can read the contents. Other resources are changed only by commands, so the
// capture need not look at them.
static bool is_readable(const struct backend_object *object) {
    if (object->kind == BACKEND_OBJECT_BUFFER) {
        return ((const pw_buffer *)object)->contents != NULL;
    }
    const pw_texture_descriptor *texture = &((const pw_texture *)object)->descriptor;
    return texture->sample_count == 1 && texture->storage_mode != PW_STORAGE_MODE_MEMORYLESS;
}

void capture_start_contents(struct capture *capture, struct captured_resource *resource) {
    const struct backend_object *object = resource->object;
    if (is_readable(object)) {
        uint64_t count =
            object->kind == BACKEND_OBJECT_BUFFER
                ? block_count((const pw_buffer *)object)
                : (uint64_t)((const pw_texture *)object)->descriptor.mipmap_level_count *
                      ASPECT_COUNT;
        resource->digests = ARENA_ARRAY(&capture->arena, uint64_t, count);
    }
}

static void write_range(struct capture *capture, struct captured_resource *resource,
                        const char *step, uint64_t start, uint64_t end) {
    const pw_buffer *buffer = (const pw_buffer *)resource->object;
    end = MINIMUM(end, buffer->descriptor.length);
    // GPU addresses and resource IDs differ when the job runs. A buffer that holds them gets no
    // `expect`, and its references must be written again.
    if (resource->holds_references) {
        resource->references = (struct map){0};
        if (strcmp(step, "expect") == 0) {
            return;
        }
    }
    text_format(&capture->steps.text, "  - %s: {buffer: %s, at: %" PRIu64 ", file: %s}\n", step,
                resource->name, start / pw_scalar_type_size(resource->scalar),
                capture_store(capture, buffer->contents + start, end - start, "bin"));
}

static void find_buffer_changes(struct capture *capture, struct captured_resource *resource,
                                const char *step) {
    const pw_buffer *buffer = (const pw_buffer *)resource->object;
    uint64_t count = block_count(buffer);
    uint64_t first = 0;
    for (uint64_t block = 0; block <= count; block++) {
        uint64_t start = block * BLOCK_SIZE;
        if (block < count && has_changed(&resource->digests[block], buffer->contents + start,
                                         MINIMUM(buffer->descriptor.length - start, BLOCK_SIZE))) {
            continue;
        }
        if (first < block) {
            write_range(capture, resource, step, first * BLOCK_SIZE, start);
        }
        first = block + 1;
    }
}

// Every slice of a level, tightly packed. The blocks of a compressed one count as its texels.
struct level {
    uint8_t *bytes;
    uint64_t texel_count;
    uint32_t texel_size;
};

static struct level read_level(struct capture *capture, pw_texture *texture, uint32_t number) {
    pw_size size = backend_level_size(&texture->descriptor, number);
    uint32_t slices = backend_slice_count(&texture->descriptor);
    struct level level = {.texel_size = api_format_of(texture)->size};
    pw_size blocks = backend_size_in_blocks(texture, size);
    pw_texel_layout layout = {(uint64_t)blocks.width * level.texel_size};
    layout.bytes_per_image = layout.bytes_per_row * blocks.height;
    level.texel_count = (uint64_t)blocks.width * blocks.height * blocks.depth * slices;
    level.bytes = arena_allocate(&capture->texels, level.texel_count, level.texel_size);
    for (uint32_t slice = 0; slice < slices; slice++) {
        pw_error error;
        if (!texture->object.device->backend->transfer_texels(
                texture, (pw_texture_region){number, slice, .size = size},
                level.bytes + slice * layout.bytes_per_image * size.depth, layout, false, &error)) {
            capture_end(capture, "cannot read texture '%s': %s", api_name(texture), error.message);
        }
    }
    return level;
}

static struct level take_aspect(struct capture *capture, struct level whole, bool is_stencil) {
    struct level aspect = {NULL, whole.texel_count, is_stencil ? 1 : sizeof(float)};
    aspect.bytes = arena_allocate(&capture->texels, aspect.texel_count, aspect.texel_size);
    for (uint64_t i = 0; i < whole.texel_count; i++) {
        memcpy(aspect.bytes + i * aspect.texel_size,
               whole.bytes + i * whole.texel_size + (is_stencil ? sizeof(float) : 0),
               aspect.texel_size);
    }
    return aspect;
}

static void find_level_changes(struct capture *capture, struct captured_resource *resource,
                               const char *step, uint32_t number) {
    static const char *const aspects[] = {"aspect: depth, ", "aspect: stencil, "};
    pw_texture *texture = (pw_texture *)resource->object;
    bool has_both = api_format_of(texture)->has_depth && api_format_of(texture)->has_stencil;
    const struct level whole = read_level(capture, texture, number);
    for (uint32_t i = 0; i < (has_both ? ASPECT_COUNT : 1); i++) {
        const struct level level = has_both ? take_aspect(capture, whole, i == 1) : whole;
        uint64_t size = level.texel_count * level.texel_size;
        if (has_changed(&resource->digests[number * ASPECT_COUNT + i], level.bytes, size) && step) {
            struct text *text = &capture->steps.text;
            text_format(text, "  - %s: {texture: %s, ", step, resource->name);
            capture_number(text, "level", number, 0);
            text_format(text, "%sfile: %s}\n", has_both ? aspects[i] : "",
                        capture_store(capture, level.bytes, size, "bin"));
        }
    }
    arena_release(&capture->texels);
}

void capture_changes(struct capture *capture, struct captured_resource *resource,
                     const char *step) {
    if (!resource->digests) {
        return;
    }
    if (resource->object->kind == BACKEND_OBJECT_BUFFER) {
        find_buffer_changes(capture, resource, step);
        return;
    }
    const pw_texture *texture = (const pw_texture *)resource->object;
    for (uint32_t level = 0; level < texture->descriptor.mipmap_level_count; level++) {
        find_level_changes(capture, resource, step, level);
    }
}
