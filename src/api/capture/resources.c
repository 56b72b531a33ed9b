// Declares the buffers and textures that commands use.
//
// Heaps are left out, as the room that a resource takes in one depends on the device. What a
// resource inherits through an alias is captured as if the host had written it.
#include "api/capture/session.h"

#include "base/resource_kind.h"
#include <ctype.h>
#include <limits.h>

// A resource's name is also used for a file, so it keeps only the plain characters of the label.
static const char *make_name(struct capture *capture, const void *object, const char *kind) {
    char name[40] = "";
    size_t length = 0;
    for (const char *label = pw_label(object); *label && length + 1 < sizeof name; label++) {
        if (isalnum((unsigned char)*label)) {
            name[length++] = *label;
        } else if (length > 0 && name[length - 1] != '_') {
            name[length++] = '_';
        }
    }
    length -= length > 0 && name[length - 1] == '_';
    return arena_format(&capture->arena, "%.*s_%u", length ? (int)length : INT_MAX,
                        length ? name : kind, ++capture->name_count);
}

static struct captured_resource *begin_declaration(struct capture *capture,
                                                   struct backend_object *object, const char *kind,
                                                   struct text *text) {
    struct captured_resource *resource = ARENA_NEW(&capture->arena, struct captured_resource);
    resource->name = make_name(capture, object, kind);
    resource->object = object;
    text_format(text, "  %s: {", resource->name);
    if (*pw_label(object)) {
        text_append(text, "label: ");
        capture_string(text, pw_label(object));
        text_append(text, ", ");
    }
    return object->captured = resource;
}

static void use(struct capture *capture, struct captured_resource *resource, bool is_written) {
    if (resource->batch != capture->batch) {
        resource->batch = capture->batch;
        resource->is_written = resource->is_discarded = false;
        ARRAY_PUSH(&capture->scratch, &capture->used, resource);
        capture->uses_aliasable |= pw_resource_is_aliasable(resource->object);
        capture_changes(capture, resource, "write");
    }
    resource->is_written |= is_written;
}

// A buffer gets the scalar type that the shader gives it, so that a failed `expect` shows numbers
// and any NaN matches any other.
static pw_scalar_type element_type(const pw_buffer *buffer, const pw_type *type) {
    while (type && type->kind == PW_TYPE_KIND_ARRAY) {
        type = type->element;
    }
    bool is_number =
        type && type->kind != PW_TYPE_KIND_TEXTURE && type->scalar > PW_SCALAR_TYPE_BOOL;
    return is_number && buffer->descriptor.length % pw_scalar_type_size(type->scalar) == 0
               ? type->scalar
               : PW_SCALAR_TYPE_UCHAR;
}

const char *capture_buffer(struct capture *capture, pw_buffer *buffer, const pw_type *type,
                           bool is_written) {
    if (buffer->kind == PW_TYPE_KIND_VISIBLE_FUNCTION_TABLE) {
        return capture_function_table(capture, buffer);
    }
    struct captured_resource *resource = buffer->object.captured;
    if (buffer->kind != PW_TYPE_KIND_POINTER) {
        capture_end(capture, "a capture cannot hold %s, such as '%s'",
                    resource_kind_get(buffer->kind)->description, api_name(buffer));
    }
    if (!resource) {
        struct text *text = &capture->buffers.text;
        resource = begin_declaration(capture, &buffer->object, "buffer", text);
        resource->scalar = element_type(buffer, type);
        text_format(text, "type: %s, ", pw_scalar_type_name(resource->scalar));
        capture_number(text, "count",
                       buffer->descriptor.length / pw_scalar_type_size(resource->scalar), 0);
        capture_enum(text, "storageMode", PW_ENUM_STORAGE_MODE, buffer->descriptor.storage_mode);
        capture_close(text, "}\n");
        capture_start_contents(capture, resource);
    }
    use(capture, resource, is_written);
    return resource->name;
}

static void describe_format(struct text *text, const pw_texture_descriptor *descriptor) {
    text_format(text, "textureType: %s, pixelFormat: %s, ",
                pw_enum_name(PW_ENUM_TEXTURE_TYPE, descriptor->texture_type),
                pw_enum_name(PW_ENUM_PIXEL_FORMAT, descriptor->pixel_format));
    if (backend_texture_is_swizzled(descriptor)) {
        text_append(text, "swizzle: [");
        for (int i = 0; i < 4; i++) {
            text_format(text, "%s, ",
                        pw_enum_name(PW_ENUM_TEXTURE_SWIZZLE, descriptor->swizzle[i]));
        }
        capture_close(text, "], ");
    }
}

static void describe_storage(struct text *text, const pw_texture_descriptor *descriptor) {
    capture_number(text, "width", descriptor->width, 0);
    capture_number(text, "height", descriptor->height, 0);
    capture_number(text, "depth", descriptor->depth, 1);
    capture_number(text, "mipmapLevelCount", descriptor->mipmap_level_count, 1);
    capture_number(text, "sampleCount", descriptor->sample_count, 1);
    capture_number(text, "arrayLength", descriptor->array_length, 1);
    capture_enum(text, "storageMode", PW_ENUM_STORAGE_MODE, descriptor->storage_mode);
    if (descriptor->buffer) {
        const struct captured_resource *buffer = descriptor->buffer->object.captured;
        text_format(text, "buffer: %s, ", buffer->name);
        capture_number(text, "bufferOffset", descriptor->buffer_offset, 0);
        capture_number(text, "bufferBytesPerRow", descriptor->bytes_per_row, 0);
    }
}

static void describe_view(struct text *text, const pw_texture *view) {
    const struct captured_resource *root = view->root->object.captured;
    text_format(text, "parent: %s, ", root->name);
    capture_number(text, "parentRelativeLevel", view->first_level, 0);
    capture_number(text, "mipmapLevelCount", view->descriptor.mipmap_level_count, 0);
    capture_number(text, "parentRelativeSlice", view->first_slice, 0);
    capture_number(text, "arrayLength", view->descriptor.array_length, 0);
}

// The swizzle of a view already includes that of its root texture, so the job declares the root
// without one. A root that has a swizzle is declared a second time, as a view.
static void declare_texture(struct capture *capture, pw_texture *texture) {
    struct text *text = &capture->textures.text;
    struct captured_resource *resource =
        begin_declaration(capture, &texture->object, "texture", text);
    pw_texture_descriptor descriptor = texture->descriptor;
    if (texture->root == texture) {
        for (uint32_t i = 0; i < 4; i++) {
            descriptor.swizzle[i] = PW_TEXTURE_SWIZZLE_RED + i;
        }
        describe_format(text, &descriptor);
        describe_storage(text, &descriptor);
        capture_close(text, "}\n");
        if (!descriptor.buffer) {
            capture_start_contents(capture, resource);
        }
        if (!backend_texture_is_swizzled(&texture->descriptor)) {
            return;
        }
        resource->swizzled_name = arena_format(&capture->arena, "%s_swizzled", resource->name);
        text_format(text, "  %s: {", resource->swizzled_name);
    }
    describe_format(text, &texture->descriptor);
    describe_view(text, texture);
    capture_close(text, "}\n");
}

const char *capture_texture(struct capture *capture, pw_texture *texture, bool is_written) {
    if (texture->root != texture) {
        capture_texture(capture, texture->root, is_written);
    } else if (texture->descriptor.buffer) {
        capture_buffer(capture, texture->descriptor.buffer, NULL, is_written);
    }
    if (!texture->object.captured) {
        declare_texture(capture, texture);
    }
    struct captured_resource *resource = texture->object.captured;
    use(capture, resource, is_written);
    return resource->swizzled_name ? resource->swizzled_name : resource->name;
}

void capture_discard(pw_texture *texture) {
    ((struct captured_resource *)texture->root->object.captured)->is_discarded = true;
}
