// Carries out blits, and shares large ones among the workers.
#include "cpu/device/blit.h"

#include "cpu/device/compressed.h"
#include "cpu/validation/shadows/shadows.h"
#include <string.h>

// A blit of this size is worth handing to another thread.
enum {
    BYTES_PER_SHARE = 256 << 10
};

// A box of texels in memory. The blocks of a compressed texture count as its texels here.
struct box {
    uint8_t *first;
    size_t texel_pitch, row_pitch, image_pitch;
};

struct copy {
    struct box from, to;
    pw_size size;
    uint32_t texel_size;
    uint32_t rows_per_share;
};

struct reduction {
    const struct cpu_texture *texture;
    uint32_t level;
    uint32_t rows_per_share;
    uint32_t shares_per_slice;
};

static struct box texture_box(const pw_texture *texture, pw_texture_region region,
                              pw_blit_option option) {
    const struct cpu_compressed *compressed = cpu_compressed_of(texture);
    if (compressed) {
        struct backend_block_box box = backend_locate_blocks(texture, region);
        return (struct box){compressed->blocks + box.offset, backend_format_of(texture)->size,
                            box.layout.bytes_per_row, box.layout.bytes_per_image};
    }
    const struct cpu_texture *storage = texture->native;
    uint32_t slice = region.slice * storage->sample_count + region.origin.z;
    uint8_t *row = cpu_texture_row(storage, region.level, slice, region.origin.y);
    uint32_t part =
        option == PW_BLIT_OPTION_STENCIL_FROM_DEPTH_STENCIL ? storage->format->stencil_offset : 0;
    return (struct box){
        .first = row + (size_t)region.origin.x * storage->texel_size + part,
        .texel_pitch = storage->texel_size,
        .row_pitch = cpu_texture_row_bytes(storage, region.level),
        .image_pitch = (size_t)storage->slice_pitch[region.level] * storage->texel_size,
    };
}

static struct box end_box(const struct backend_blit_end *end, pw_blit_option option,
                          uint32_t texel_size) {
    if (end->texture) {
        return texture_box(end->texture, end->region, option);
    }
    return (struct box){end->buffer->contents + end->offset, texel_size, end->layout.bytes_per_row,
                        end->layout.bytes_per_image};
}

// Copies only the depth or only the stencil of texels that have both. `size` is a constant at each
// call.
static inline void copy_parts(const struct copy *copy, const uint8_t *from, uint8_t *to,
                              size_t size) {
    size_t from_pitch = copy->from.texel_pitch;
    size_t to_pitch = copy->to.texel_pitch;
    for (size_t x = 0, width = copy->size.width; x < width; x++) {
        memmove(to + x * to_pitch, from + x * from_pitch, size);
    }
}

// Rows are numbered through all the images. Resources can alias, so the copies may overlap.
static void copy_rows(const struct copy *copy, uint64_t first, uint64_t end) {
    bool is_packed =
        copy->from.texel_pitch == copy->texel_size && copy->to.texel_pitch == copy->texel_size;
    size_t row_bytes = (size_t)copy->size.width * copy->texel_size;
    bool has_gaps = copy->from.row_pitch != row_bytes || copy->to.row_pitch != row_bytes;
    for (uint64_t row = first, count = 1; row < end; row += count) {
        size_t y = row % copy->size.height;
        size_t z = row / copy->size.height;
        const uint8_t *from =
            copy->from.first + z * copy->from.image_pitch + y * copy->from.row_pitch;
        uint8_t *to = copy->to.first + z * copy->to.image_pitch + y * copy->to.row_pitch;
        if (is_packed) {
            count = has_gaps ? 1 : MINIMUM(end - row, copy->size.height - y);
            memmove(to, from, count * row_bytes);
        } else if (copy->texel_size == sizeof(float)) {
            copy_parts(copy, from, to, sizeof(float));
        } else {
            copy_parts(copy, from, to, 1);
        }
    }
}

static uint64_t row_count(const struct copy *copy) {
    return (uint64_t)copy->size.height * copy->size.depth;
}

static void copy_share(void *context, uint32_t index, uint32_t worker) {
    (void)worker;
    const struct copy *copy = context;
    uint64_t first = (uint64_t)index * copy->rows_per_share;
    copy_rows(copy, first, MINIMUM(first + copy->rows_per_share, row_count(copy)));
}

static void copy_texels(struct cpu_pool *pool, const struct backend_blit *blit) {
    const struct backend_blit_end *textured =
        blit->source.texture ? &blit->source : &blit->destination;
    uint32_t texel_size = backend_copied_texel_size(textured->texture, blit->option);
    struct copy copy = {
        .from = end_box(&blit->source, blit->option, texel_size),
        .to = end_box(&blit->destination, blit->option, texel_size),
        .size = backend_size_in_blocks(textured->texture, textured->region.size),
        .texel_size = texel_size,
    };
    copy.size.depth *= textured->texture->descriptor.sample_count;
    copy.rows_per_share =
        divide_rounding_up(BYTES_PER_SHARE, (uint64_t)copy.size.width * texel_size);
    cpu_pool_for_each(pool, divide_rounding_up(row_count(&copy), copy.rows_per_share), copy_share,
                      &copy);
    if (blit->destination.texture && cpu_compressed_of(blit->destination.texture)) {
        cpu_decode_again(blit->destination.texture, blit->destination.region);
    }
}

static void reduce_share(void *context, uint32_t index, uint32_t worker) {
    (void)worker;
    const struct reduction *reduction = context;
    uint32_t first = index % reduction->shares_per_slice * reduction->rows_per_share;
    uint32_t rest = reduction->texture->height[reduction->level] - first;
    CPU_SIMD_SELECT(cpu_texture_reduce_rows)
    (reduction->texture, reduction->level, index / reduction->shares_per_slice, first,
     MINIMUM(rest, reduction->rows_per_share));
}

static void generate_mipmaps(struct cpu_pool *pool, const struct cpu_texture *texture) {
    const uint32_t texels_per_share = 8192;
    for (uint32_t level = 1; level < texture->level_count; level++) {
        struct reduction reduction = {texture, level};
        reduction.rows_per_share = divide_rounding_up(texels_per_share, texture->width[level]);
        reduction.shares_per_slice =
            divide_rounding_up(texture->height[level], reduction.rows_per_share);
        cpu_pool_for_each(pool,
                          reduction.shares_per_slice * cpu_texture_slice_count(texture, level),
                          reduce_share, &reduction);
    }
}

void cpu_blit_execute(struct cpu_device *device, const struct backend_blit *blit) {
    const struct backend_blit_end *from = &blit->source;
    const struct backend_blit_end *to = &blit->destination;
    switch (blit->kind) {
    case BACKEND_BLIT_FILL:
        memset(to->buffer->contents + to->offset, blit->value, blit->length);
        break;
    case BACKEND_BLIT_COPY_BUFFER:
        memmove(to->buffer->contents + to->offset, from->buffer->contents + from->offset,
                blit->length);
        break;
    case BACKEND_BLIT_GENERATE_MIPMAPS:
        generate_mipmaps(device->pool, to->texture->native);
        break;
    default:
        copy_texels(device->pool, blit);
        break;
    }
}

bool cpu_transfer_texels(pw_texture *texture, pw_texture_region region, void *bytes,
                         pw_texel_layout layout, bool to_texture, pw_error *error) {
    struct box stored = texture_box(texture, region, PW_BLIT_OPTION_NONE);
    struct box host = {bytes, stored.texel_pitch, layout.bytes_per_row, layout.bytes_per_image};
    struct copy copy = {to_texture ? host : stored, to_texture ? stored : host,
                        backend_size_in_blocks(texture, region.size), stored.texel_pitch};
    copy_rows(&copy, 0, row_count(&copy));
    if (to_texture && cpu_compressed_of(texture)) {
        cpu_decode_again(texture, region);
    }
    return !to_texture || cpu_shadow_replace_region(texture, region) || error_out_of_memory(error);
}
