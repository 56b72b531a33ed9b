// The contents of textures as plain numbers, and the files that hold such numbers.
#pragma once

#include "base/formats/pixel_format.h"
#include "base/numbers/floats.h"
#include "job/resources/resources.h"

// One mipmap level, as stored values with no sRGB decoding. In scratch memory.
struct job_texels {
    pw_texture *texture;
    uint32_t level;
    uint32_t width, height;
    uint32_t layers; // Array elements, cube faces or depth planes.
    bool has_layers; // Even if there is only one.
    uint32_t channels;
    struct pixel_format format; // Of the depth or the stencil alone, if the texture has both.
    // If the texture is compressed, its own format. `format` is then what that decodes to.
    const struct pixel_format *compressed;
    pw_blit_option aspect;
    pw_scalar_type scalar; // float, or int or uint for an integer format.
    uint32_t *components;  // Their bits: layer by layer, row by row, in RGBA order.
    const void *stored;    // For writing: the texels in the format itself, instead of components.
                           // Reading a compressed texture leaves its blocks here.
};

static inline double job_component(const struct job_texels *texels, uint64_t index) {
    uint32_t bits = texels->components[index];
    if (texels->scalar == PW_SCALAR_TYPE_FLOAT) {
        return float_from_bits(bits);
    }
    return texels->scalar == PW_SCALAR_TYPE_INT ? (double)(int32_t)bits : bits;
}

// `scalar`, or half if the format's channels are halves.
static inline pw_scalar_type job_stored_scalar(const struct job_texels *texels) {
    const struct pixel_format *format = &texels->format;
    bool is_half = format->encoding == CHANNEL_FLOAT && format->channels[0].bits == 16;
    return is_half ? PW_SCALAR_TYPE_HALF : texels->scalar;
}

static inline bool job_is_cube(pw_texture_type type) {
    return type == PW_TEXTURE_TYPE_CUBE || type == PW_TEXTURE_TYPE_CUBE_ARRAY;
}

// The shape of a level, with no components yet.
struct job_texels job_describe_level(const pw_texture_descriptor *descriptor, uint32_t level,
                                     bool is_stencil);
uint64_t job_component_count(const struct job_texels *texels);

// Why a texture's contents cannot be read or written, or NULL if they can.
const char *job_why_no_contents(const pw_texture *texture);

struct job_texels job_read_texels(struct job *job, const struct job_resource *texture,
                                  const struct job_node *place, uint32_t level, bool is_stencil);
void job_write_texels(struct job *job, const struct job_node *place,
                      const struct job_texels *texels);

// Between components and texels in the format itself, tightly packed.
uint64_t job_stored_size(const struct job_texels *texels);
void job_unpack_texels(struct job *job, struct job_texels *texels, const void *stored);
void job_pack_texels(const struct job_texels *texels, void *stored);

// The largest stored integer of a normalised channel, which stands for 1; otherwise 0.
double job_channel_steps(const struct job_texels *texels, uint32_t channel);

// Reads a box of a level that has its `texture`, as a level of its own.
struct job_texels job_read_box(struct job *job, const struct job_node *place,
                               const struct job_texels *level, pw_origin origin, pw_size size);

// The contents of an image or .npy file, read for a texture. In scratch memory.
struct job_picture {
    const char *path;
    struct npy_array array;
    uint64_t width, height, layers, channels;
    const void *stored; // The texels in the texture's own format, if the file has them so.
    bool is_flat;       // One dimension only, which says nothing of the size.
};

// `shape` tells how to take the dimensions of an .npy.
struct job_picture job_load_picture(struct job *job, const struct job_node *file,
                                    const struct job_texels *shape);

// Fill a level from a list of numbers, or from files. `files` is one name, or a list that shares
// out the layers. `first` is the first of them if that is loaded already.
void job_fill_from_data(struct job *job, const struct job_node *data, struct job_texels *texels);
void job_fill_from_files(struct job *job, const struct job_node *files,
                         const struct job_picture *first, struct job_texels *texels);

// Whether it names a KTX, KTX2 or DDS file.
bool job_is_texture_file(const struct job_node *file);

// Grey counts as red, green and blue.
bool job_picture_has(const struct job_picture *picture, uint32_t channel);

// Whether the file's bytes are those of the texture, so that they need no conversion.
bool job_picture_is_stored_form(const struct job_picture *picture, const struct job_texels *shape);

// The stored value that the file means for a texture with that shape's format.
double job_picture_get(const struct job_picture *picture, const struct job_texels *shape,
                       uint64_t texel, uint32_t channel);

// Writes stored values to an .npy, or to an image with the layers one below another.
void job_save_texels(struct job *job, const struct job_node *place, const struct job_texels *texels,
                     const char *path);

// Writes a PNG for people, in which floats are sRGB-encoded.
void job_save_preview(struct job *job, const struct job_node *place,
                      const struct job_texels *texels, const char *path);
