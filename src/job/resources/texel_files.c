// Texels in image and .npy files.
#include "base/memory.h"
#include "job/files.h"
#include "job/resources/texels.h"
#include <inttypes.h>
#include <pewter/image.h>

// The channels come last if they are there at all; before them come width, height and layers.
static void interpret_dimensions(struct job_picture *picture, const struct job_texels *shape) {
    const struct npy_array *array = &picture->array;
    uint32_t axes = array->dimensions;
    picture->is_flat = axes <= 1;
    bool has_channels = axes > 2U + shape->has_layers ||
                        (axes >= 2 && shape->channels > 1 && array->shape[axes - 1] <= 4);
    picture->channels = picture->is_flat ? shape->channels
                        : has_channels   ? array->shape[--axes]
                                         : 1;
    picture->width = picture->is_flat ? npy_count(array) / shape->channels : array->shape[--axes];
    picture->height = !picture->is_flat && axes > 0 ? array->shape[--axes] : 1;
    picture->layers = 1;
    while (!picture->is_flat && axes > 0) {
        picture->layers *= array->shape[--axes];
    }
}

// A file of raw texels has no header, so it takes the size and format of the texture.
static void load_stored_texels(struct job *job, const struct job_node *file,
                               struct job_texels texels, struct job_picture *picture) {
    struct npy_array bytes = job_load_array(job, file, PW_SCALAR_TYPE_UCHAR);
    if (npy_count(&bytes) != job_stored_size(&texels)) {
        job_fail(job, file, "'%s' has %" PRIu64 " bytes, and %ux%ux%u texels of %s take %" PRIu64,
                 picture->path, npy_count(&bytes), texels.width, texels.height, texels.layers,
                 texels.format.name, job_stored_size(&texels));
    }
    job_unpack_texels(job, &texels, bytes.data);
    picture->stored = bytes.data;
    picture->array =
        job_array_of(job, texels.scalar, texels.components, job_component_count(&texels));
    picture->width = texels.width;
    picture->height = texels.height;
    picture->layers = texels.layers;
    picture->channels = texels.channels;
}

struct job_picture job_load_picture(struct job *job, const struct job_node *file,
                                    const struct job_texels *shape) {
    struct job_picture picture = {.path = job_path_to_read(job, file)};
    if (file_has_extension(picture.path, ".bin")) {
        load_stored_texels(job, file, *shape, &picture);
        return picture;
    }
    if (file_has_extension(picture.path, ".npy")) {
        picture.array = job_load_array(job, file, PW_SCALAR_TYPE_UCHAR);
        interpret_dimensions(&picture, shape);
        if (picture.channels > 4 || npy_count(&picture.array) == 0 ||
            npy_count(&picture.array) % picture.channels != 0) {
            job_fail(job, file, "the shape of '%s' is not %sheight x width x 1 to 4 channels",
                     picture.path, shape->has_layers ? "layers x " : "");
        }
        return picture;
    }
    static const pw_scalar_type scalars[] = {[PW_IMAGE_TYPE_UINT8] = PW_SCALAR_TYPE_UCHAR,
                                             [PW_IMAGE_TYPE_UINT16] = PW_SCALAR_TYPE_USHORT,
                                             [PW_IMAGE_TYPE_FLOAT32] = PW_SCALAR_TYPE_FLOAT};
    pw_image image;
    pw_image_load(&image, picture.path, &job->api_error);
    job_register(job, &job->scratch, file, image.pixels, memory_free);
    picture.width = image.width;
    picture.height = image.height;
    picture.layers = 1;
    picture.channels = image.channels;
    picture.array = job_array_of(job, scalars[image.type], image.pixels,
                                 picture.width * picture.height * picture.channels);
    return picture;
}

bool job_is_texture_file(const struct job_node *file) {
    return file && file->kind == JOB_NODE_SCALAR &&
           (file_has_extension(file->text, ".ktx") || file_has_extension(file->text, ".ktx2") ||
            file_has_extension(file->text, ".dds"));
}

bool job_picture_has(const struct job_picture *picture, uint32_t channel) {
    return channel < picture->channels || (picture->channels == 1 && channel < 3);
}

bool job_picture_is_stored_form(const struct job_picture *picture, const struct job_texels *shape) {
    const struct pixel_format *format = &shape->format;
    enum channel_encoding encoding = format->encoding;
    uint32_t bits = 8 * picture->array.item_size;
    bool is_same_kind =
        picture->array.kind == 'f'
            ? encoding == CHANNEL_FLOAT
            : picture->array.kind == 'u' && (encoding == CHANNEL_UNORM || encoding == CHANNEL_UINT);
    return is_same_kind && !shape->compressed && !format->is_packed &&
           picture->channels == shape->channels && format->channels[0].offset == 0 &&
           format->channels[0].bits == bits;
}

double job_picture_get(const struct job_picture *picture, const struct job_texels *shape,
                       uint64_t texel, uint32_t channel) {
    const struct npy_array *array = &picture->array;
    const struct pixel_format *format = &shape->format;
    bool is_alpha_only = !format->channels[0].bits && picture->channels == 4;
    uint32_t stored_channel = is_alpha_only ? 3 : picture->channels == 1 ? 0 : channel;
    uint64_t index = texel * picture->channels + stored_channel;
    if (array->kind == 'u' && array->item_size == 1 &&
        (format->encoding == CHANNEL_UNORM || format->encoding == CHANNEL_FLOAT)) {
        return ((const uint8_t *)array->data)[index] / 255.0F; // By far the commonest case.
    }
    double value = npy_get(array, index);
    if (array->kind == 'f' || array->kind == 'b' || array->item_size > 2) {
        return value;
    }
    // Integers of 8 or 16 bits are read as an image's are: as raw bits if the format's channels
    // have that size, and otherwise scaled to 0 to 1.
    double values = array->item_size == 1 ? 256 : 65536;
    bool is_signed = array->kind == 'i';
    if (format->channels[0].bits == 8 * array->item_size &&
        (format->encoding == CHANNEL_SNORM || format->encoding == CHANNEL_SINT)) {
        is_signed = true;
        value -= value >= values / 2 ? values : 0;
    }
    if (shape->scalar != PW_SCALAR_TYPE_FLOAT) {
        return value;
    }
    return MAXIMUM((float)value / (float)(is_signed ? values / 2 - 1 : values - 1), -1);
}

static pw_image image_of(const struct job_texels *texels, pw_image_type type, void *pixels) {
    return (pw_image){texels->width, texels->height * texels->layers, texels->channels, type,
                      pixels};
}

// Integers are saved as they are, so they are clamped to what the image can hold.
static pw_image integer_image(struct job *job, const struct job_texels *texels, bool is_wide) {
    uint64_t count = job_component_count(texels);
    void *pixels = arena_allocate(&job->scratch.arena, count, is_wide ? 2 : 1);
    for (uint64_t i = 0; i < count; i++) {
        double value = job_component(texels, i);
        if (is_wide) {
            ((uint16_t *)pixels)[i] = (uint16_t)CLAMP(value, 0, UINT16_MAX);
        } else {
            ((uint8_t *)pixels)[i] = (uint8_t)CLAMP(value, 0, UINT8_MAX);
        }
    }
    return image_of(texels, is_wide ? PW_IMAGE_TYPE_UINT16 : PW_IMAGE_TYPE_UINT8, pixels);
}

static void save_converted(struct job *job, const struct job_node *place, const pw_image *image,
                           pw_image_type type, pw_image_transfer transfer, const char *path) {
    pw_image converted;
    pw_image_convert(&converted, image, image->channels, type, transfer, &job->api_error);
    job_register(job, &job->scratch, place, converted.pixels, memory_free);
    job_check(job, place, pw_image_save(&converted, path, &job->api_error));
}

static void save_array(struct job *job, const struct job_node *place,
                       const struct job_texels *texels, const char *path) {
    struct npy_array array = job_array_of(job, texels->scalar, texels->components, 0);
    const uint64_t shape[] = {texels->layers, texels->height, texels->width, texels->channels};
    array.dimensions = 3 + texels->has_layers;
    memcpy(array.shape, shape + !texels->has_layers, array.dimensions * sizeof shape[0]);
    job_check(job, place, npy_save(&array, path, &job->api_error));
}

void job_save_texels(struct job *job, const struct job_node *place, const struct job_texels *texels,
                     const char *path) {
    if (file_has_extension(path, ".npy")) {
        save_array(job, place, texels, path);
        return;
    }
    if (file_has_extension(path, ".bin")) {
        if (texels->compressed && !texels->stored) {
            job_fail(job, place, "a .bin file holds a whole level of a compressed texture");
        }
        void *stored = arena_allocate(&job->scratch.arena, job_stored_size(texels), 1);
        job_pack_texels(texels, stored);
        job_check(job, place, file_write(path, stored, job_stored_size(texels), &job->api_error));
        return;
    }
    bool is_png = file_has_extension(path, ".png");
    bool is_wide = texels->format.channels[0].bits > 8;
    pw_image image = image_of(texels, PW_IMAGE_TYPE_FLOAT32, texels->components);
    if (texels->scalar != PW_SCALAR_TYPE_FLOAT) {
        if (!is_png) {
            job_fail(job, place, "a texture of integers is saved as .npy or .png");
        }
        image = integer_image(job, texels, is_wide);
    } else if (is_png && is_wide && texels->format.encoding == CHANNEL_UNORM) {
        save_converted(job, place, &image, PW_IMAGE_TYPE_UINT16, PW_IMAGE_TRANSFER_NONE, path);
        return;
    }
    job_check(job, place, pw_image_save(&image, path, &job->api_error));
}

void job_save_preview(struct job *job, const struct job_node *place,
                      const struct job_texels *texels, const char *path) {
    struct job_texels shown = *texels;
    shown.layers = MINIMUM(shown.layers, PW_IMAGE_MAX_SIZE / shown.height);
    shown.width = MINIMUM(shown.width, PW_IMAGE_MAX_SIZE); // A texture buffer can be wider.
    pw_image image = shown.scalar == PW_SCALAR_TYPE_FLOAT
                         ? image_of(&shown, PW_IMAGE_TYPE_FLOAT32, shown.components)
                         : integer_image(job, &shown, false);
    bool is_linear = shown.scalar == PW_SCALAR_TYPE_FLOAT && job_channel_steps(&shown, 0) == 0 &&
                     !shown.format.has_depth;
    save_converted(job, place, &image, PW_IMAGE_TYPE_UINT8,
                   is_linear ? PW_IMAGE_TRANSFER_ENCODE_SRGB : PW_IMAGE_TRANSFER_NONE, path);
}
