// Reads a glTF file's URIs, buffers and buffer views.
#include "scene/model/gltf/reader.h"

#include <ctype.h>

bool gltf_is_data_uri(const char *uri) {
    return strncmp(uri, "data:", 5) == 0;
}

struct byte_span gltf_decode_data_uri(struct gltf *gltf, const char *uri) {
    static const char digits[] = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
    uint8_t *bytes = arena_allocate(gltf->scratch, strlen(uri), 1);
    size_t size = 0;
    uint32_t bits = 0;
    int bit_count = 0;
    for (const char *at = uri + strcspn(uri, ","); *at; at++) {
        const char *digit = strchr(digits, *at);
        if (digit) {
            bits = bits << 6 | (uint32_t)(digit - digits);
            bit_count += 6;
        }
        if (bit_count >= 8) {
            bit_count -= 8;
            bytes[size++] = (uint8_t)(bits >> bit_count);
        }
    }
    return (struct byte_span){bytes, size};
}

const char *gltf_decode_file_uri(struct gltf *gltf, const char *uri) {
    char *path = arena_allocate(gltf->scratch, strlen(uri) + 1, 1);
    for (char *end = path; *uri; end++) {
        if (uri[0] == '%' && isxdigit((unsigned char)uri[1]) && isxdigit((unsigned char)uri[2])) {
            *end = (char)strtol((char[]){uri[1], uri[2], '\0'}, NULL, 16);
            uri += 3;
        } else {
            *end = *uri++;
        }
    }
    return path;
}

static struct byte_span read_uri(struct gltf *gltf, struct gltf_value buffer, const char *uri) {
    if (gltf_is_data_uri(uri)) {
        return gltf_decode_data_uri(gltf, uri);
    }
    char found[PATH_MAX];
    if (!loader_find_file(gltf->loader, gltf_decode_file_uri(gltf, uri), found)) {
        gltf_fail(gltf, buffer, "is in %s, which cannot be found", uri);
    }
    struct byte_span file;
    if (!loader_read_file(gltf->loader, found, &file)) {
        gltf_stop(gltf);
    }
    return file;
}

void gltf_read_buffers(struct gltf *gltf, struct byte_span binary_chunk) {
    struct gltf_value buffers = gltf_member(gltf, gltf->root, "buffers");
    gltf->buffers = ARENA_ARRAY(gltf->scratch, struct byte_span, gltf_count(gltf, buffers));
    for (uint32_t index = 0; index < gltf_count(gltf, buffers); index++) {
        struct gltf_value buffer = gltf_item(gltf, buffers, index);
        const char *uri = gltf_string(gltf, buffer, "uri", NULL);
        // A fallback buffer has no data. It is only a placeholder for what compressed views decode
        // to.
        if (gltf_flag(gltf, gltf_extension(gltf, buffer, GLTF_MESHOPT), "fallback") ||
            (!uri && (index > 0 || !binary_chunk.bytes))) {
            continue;
        }
        struct byte_span bytes = uri ? read_uri(gltf, buffer, uri) : binary_chunk;
        uint32_t size = gltf_size_or(gltf, buffer, "byteLength", 0);
        if (bytes.size < size) {
            gltf_fail(gltf, buffer, "has %zu of its %u bytes; the file may be cut short",
                      bytes.size, size);
        }
        gltf->buffers[index] = bytes;
        gltf->file_bytes += bytes.size;
    }
}

struct byte_span gltf_slice_buffer(struct gltf *gltf, struct gltf_value object) {
    struct gltf_value source = gltf_follow(gltf, gltf_member(gltf, object, "buffer"), "buffers");
    struct byte_span buffer = gltf->buffers[source.index];
    uint64_t offset = gltf_size_or(gltf, object, "byteOffset", 0);
    uint32_t size = gltf_size(gltf, object, "byteLength");
    if (!buffer.bytes) {
        gltf_fail(gltf, object, "is in %s, which has no data", source.place);
    }
    if (offset + size > buffer.size) {
        gltf_fail(gltf, object, "reaches past the end of %s, which has %zu bytes", source.place,
                  buffer.size);
    }
    return (struct byte_span){buffer.bytes + offset, size};
}

struct byte_span gltf_read_view(struct gltf *gltf, struct gltf_value view) {
    struct byte_span *bytes = &gltf->views[view.index];
    if (!bytes->bytes) {
        struct gltf_value compression = gltf_extension(gltf, view, GLTF_MESHOPT);
        *bytes = compression.json ? gltf_decode_meshopt(gltf, compression)
                                  : gltf_slice_buffer(gltf, view);
    }
    return *bytes;
}
