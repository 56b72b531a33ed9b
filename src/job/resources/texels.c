// Moves the contents of textures to and from plain numbers.
#include "job/resources/texels.h"

#include "base/formats/blocks/blocks.h"
#include "base/formats/texel.h"
#include <string.h>

struct job_texels job_describe_level(const pw_texture_descriptor *descriptor, uint32_t level,
                                     bool is_stencil) {
    pw_texture_type type = descriptor->texture_type;
    bool is_cube = job_is_cube(type);
    struct job_texels texels = {
        .level = level,
        .width = MAXIMUM(descriptor->width >> level, 1),
        .height = MAXIMUM(descriptor->height >> level, 1),
        .layers = MAXIMUM(descriptor->depth >> level, 1) * MAXIMUM(descriptor->array_length, 1) *
                  (is_cube ? 6 : 1),
        .has_layers = is_cube || type == PW_TEXTURE_TYPE_3D || type == PW_TEXTURE_TYPE_1D_ARRAY ||
                      type == PW_TEXTURE_TYPE_2D_ARRAY,
        .format = *pixel_format_get(descriptor->pixel_format),
    };
    if (texels.format.has_depth && texels.format.has_stencil) {
        texels.aspect = is_stencil ? PW_BLIT_OPTION_STENCIL_FROM_DEPTH_STENCIL
                                   : PW_BLIT_OPTION_DEPTH_FROM_DEPTH_STENCIL;
        texels.format = *pixel_format_get(is_stencil ? PW_PIXEL_FORMAT_STENCIL8
                                                     : PW_PIXEL_FORMAT_DEPTH32_FLOAT);
    }
    if (pixel_format_is_compressed(&texels.format)) {
        texels.compressed = pixel_format_get(descriptor->pixel_format);
        texels.format = *texels.compressed->decoded;
        texels.format.name = texels.compressed->name;
    }
    texels.format.is_srgb = false;
    texels.channels = texels.format.channel_count;
    texels.scalar = texels.format.encoding == CHANNEL_UINT   ? PW_SCALAR_TYPE_UINT
                    : texels.format.encoding == CHANNEL_SINT ? PW_SCALAR_TYPE_INT
                                                             : PW_SCALAR_TYPE_FLOAT;
    return texels;
}

static uint64_t texel_count(const struct job_texels *texels) {
    return (uint64_t)texels->width * texels->height * texels->layers;
}

uint64_t job_component_count(const struct job_texels *texels) {
    return texel_count(texels) * texels->channels;
}

uint64_t job_stored_size(const struct job_texels *texels) {
    return texels->layers *
           pixel_format_image_size(texels->compressed ? texels->compressed : &texels->format,
                                   texels->width, texels->height);
}

// Only a8Unorm does not start at red.
static uint32_t first_channel(const struct job_texels *texels) {
    return texels->format.channels[0].bits ? 0 : 3;
}

double job_channel_steps(const struct job_texels *texels, uint32_t channel) {
    enum channel_encoding encoding = texels->format.encoding;
    if (encoding == CHANNEL_UNORM || encoding == CHANNEL_SNORM) {
        return pixel_format_code_of_one(&texels->format, (int)(first_channel(texels) + channel));
    }
    return encoding == CHANNEL_EXTENDED_RANGE ? EXTENDED_STEPS : 0;
}

const char *job_why_no_contents(const pw_texture *texture) {
    const pw_texture_descriptor *descriptor = pw_texture_get_descriptor(texture);
    if (descriptor->storage_mode == PW_STORAGE_MODE_MEMORYLESS) {
        return "it is memoryless, so it has no contents outside a render pass";
    }
    if (descriptor->sample_count > 1) {
        return "it is multisampled; resolve it, or read its samples in a kernel";
    }
    if (descriptor->pixel_format == PW_PIXEL_FORMAT_X32_STENCIL8) {
        return "it is a stencil view; use its parent, with 'aspect: stencil'";
    }
    return NULL;
}

static void transfer(struct job *job, const struct job_node *place, const struct job_texels *texels,
                     pw_origin origin, pw_buffer *staging,
                     void (*copy)(pw_blit_encoder *, const pw_buffer_texture_copy *)) {
    bool is_3d = pw_texture_get_descriptor(texels->texture)->texture_type == PW_TEXTURE_TYPE_3D;
    uint32_t slices = is_3d ? 1 : texels->layers;
    pw_command_buffer *commands = NULL;
    pw_blit_encoder *encoder = job_begin_transfer(job, place, &commands);
    for (uint32_t slice = 0; slice < slices; slice++) {
        copy(encoder, &(pw_buffer_texture_copy){
                          .buffer = staging,
                          .offset = pw_buffer_length(staging) / slices * slice,
                          .texture = texels->texture,
                          .region = {texels->level,
                                     is_3d ? 0 : origin.z + slice,
                                     {origin.x, origin.y, is_3d ? origin.z : 0},
                                     {texels->width, texels->height, is_3d ? texels->layers : 1}},
                          .option = texels->aspect,
                      });
    }
    job_finish_transfer(job, place, encoder, commands);
}

static const void *decode_blocks(struct job *job, const struct job_texels *texels,
                                 const uint8_t *blocks) {
    size_t row_size = (size_t)texels->width * texels->format.size;
    uint8_t *decoded =
        arena_allocate(&job->scratch.arena, texel_count(texels), texels->format.size);
    uint64_t layer_size = job_stored_size(texels) / texels->layers;
    for (size_t layer = 0; layer < texels->layers; layer++) {
        blocks_decode(
            (struct block_plane){texels->compressed, blocks + layer * layer_size, texels->width},
            (struct block_window){0, 0, texels->width, texels->height},
            decoded + layer * texels->height * row_size, row_size);
    }
    return decoded;
}

// Channels of 32 bits are their own components, and halves need no packing either.
void job_unpack_texels(struct job *job, struct job_texels *texels, const void *stored) {
    uint64_t count = job_component_count(texels);
    texels->components = ARENA_ARRAY(&job->scratch.arena, uint32_t, count);
    if (texels->compressed) {
        texels->stored = stored;
        stored = decode_blocks(job, texels, stored);
    }
    if (texels->format.channels[0].bits == 32) {
        memcpy(texels->components, stored, count * sizeof *texels->components);
    } else if (job_stored_scalar(texels) == PW_SCALAR_TYPE_HALF && !texels->compressed) {
        for (uint64_t i = 0; i < count; i++) {
            texels->components[i] = float_to_bits(half_to_float(((const uint16_t *)stored)[i]));
        }
    } else {
        for (uint64_t i = 0; i < texel_count(texels); i++) {
            uint32_t bits[4];
            texel_unpack(&texels->format, (const char *)stored + i * texels->format.size, bits);
            memcpy(texels->components + i * texels->channels, bits + first_channel(texels),
                   texels->channels * sizeof bits[0]);
        }
    }
}

void job_pack_texels(const struct job_texels *texels, void *stored) {
    uint64_t count = job_component_count(texels);
    if (texels->stored) {
        memcpy(stored, texels->stored, job_stored_size(texels));
    } else if (texels->format.channels[0].bits == 32) {
        memcpy(stored, texels->components, count * sizeof *texels->components);
    } else if (job_stored_scalar(texels) == PW_SCALAR_TYPE_HALF) {
        for (uint64_t i = 0; i < count; i++) {
            ((uint16_t *)stored)[i] = half_from_float(float_from_bits(texels->components[i]));
        }
    } else {
        for (uint64_t i = 0; i < texel_count(texels); i++) {
            uint32_t bits[4] = {0};
            memcpy(bits + first_channel(texels), texels->components + i * texels->channels,
                   texels->channels * sizeof bits[0]);
            texel_pack(&texels->format, bits, (char *)stored + i * texels->format.size);
        }
    }
}

void job_write_texels(struct job *job, const struct job_node *place,
                      const struct job_texels *texels) {
    pw_buffer *staging = job_staging_buffer(job, place, job_stored_size(texels));
    job_pack_texels(texels, pw_buffer_contents(staging));
    transfer(job, place, texels, (pw_origin){0}, staging, pw_blit_encoder_copy_buffer_to_texture);
}

static struct job_texels crop(struct job *job, const struct job_texels *texels, pw_origin origin,
                              pw_size size) {
    struct job_texels box = *texels;
    box.width = size.width;
    box.height = size.height;
    box.layers = size.depth;
    if (texel_count(&box) == texel_count(texels)) {
        return box;
    }
    box.stored = NULL;
    box.components = ARENA_ARRAY(&job->scratch.arena, uint32_t, job_component_count(&box));
    size_t row_length = (size_t)box.width * box.channels;
    uint32_t *row = box.components;
    for (uint64_t z = origin.z; z < origin.z + size.depth; z++) {
        for (uint64_t y = origin.y; y < origin.y + size.height; y++, row += row_length) {
            uint64_t first = (z * texels->height + y) * texels->width + origin.x;
            memcpy(row, texels->components + first * box.channels, row_length * sizeof *row);
        }
    }
    return box;
}

static struct job_texels download(struct job *job, const struct job_node *place,
                                  struct job_texels texels, pw_origin origin) {
    pw_buffer *staging = job_staging_buffer(job, place, job_stored_size(&texels));
    transfer(job, place, &texels, origin, staging, pw_blit_encoder_copy_texture_to_buffer);
    job_unpack_texels(job, &texels, pw_buffer_contents(staging));
    return texels;
}

struct job_texels job_read_box(struct job *job, const struct job_node *place,
                               const struct job_texels *level, pw_origin origin, pw_size size) {
    // A copy of a compressed texture takes whole blocks.
    const struct pixel_format *format = level->compressed;
    uint32_t block_width = format ? format->block_width : 1;
    uint32_t block_height = format ? format->block_height : 1;
    pw_origin margin = {origin.x % block_width, origin.y % block_height};
    pw_origin start = {origin.x - margin.x, origin.y - margin.y, origin.z};
    struct job_texels blocks = *level;
    blocks.width = MINIMUM(divide_rounding_up(margin.x + size.width, block_width) * block_width,
                           level->width - start.x);
    blocks.height = MINIMUM(divide_rounding_up(margin.y + size.height, block_height) * block_height,
                            level->height - start.y);
    blocks.layers = size.depth;
    blocks = download(job, place, blocks, start);
    return crop(job, &blocks, margin, size);
}

struct job_texels job_read_texels(struct job *job, const struct job_resource *texture,
                                  const struct job_node *place, uint32_t level, bool is_stencil) {
    struct job_texels texels =
        job_describe_level(pw_texture_get_descriptor(texture->handle), level, is_stencil);
    texels.texture = texture->handle;
    return download(job, place, texels, (pw_origin){0});
}
