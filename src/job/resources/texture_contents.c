// Turns the numbers of a job, or of its files, into the texels of one level.
#include "job/resources/texels.h"
#include "job/yaml/buffer_arguments.h"
#include <inttypes.h>

static void store_component(struct job *job, const struct job_node *place,
                            struct job_texels *texels, uint64_t index, double value) {
    if (texels->scalar == PW_SCALAR_TYPE_FLOAT) {
        // A half is rounded here, so that packing does not round a second time.
        texels->components[index] = float_to_bits(scalar_round(job_stored_scalar(texels), value));
        return;
    }
    const struct pixel_format *format = &texels->format;
    bool is_signed = texels->scalar == PW_SCALAR_TYPE_INT;
    double limit = (double)(1ULL << (format->channels[index % texels->channels].bits - is_signed));
    if (value >= limit || value < (is_signed ? -limit : 0)) {
        job_fail(job, place, "%.0f does not fit in %s", value, format->name);
    }
    job_store_scalar(job, place, texels->scalar, value, &texels->components[index]);
}

static void fill_from_bytes(struct job *job, const struct job_node *data,
                            struct job_texels *texels) {
    struct job_bytes blocks = job_pack_data(job, &job->scratch.arena, PW_SCALAR_TYPE_UCHAR, data);
    if (blocks.length != job_stored_size(texels)) {
        job_fail(job, data,
                 "there are %" PRIu64 " values, but level %u needs %" PRIu64
                 ": the bytes of its %s blocks",
                 blocks.length, texels->level, job_stored_size(texels), texels->format.name);
    }
    texels->stored = blocks.bytes;
}

void job_fill_from_data(struct job *job, const struct job_node *data, struct job_texels *texels) {
    if (texels->compressed) {
        fill_from_bytes(job, data, texels);
        return;
    }
    struct job_leaves leaves = job_flatten(job, data);
    if (leaves.count != job_component_count(texels)) {
        job_fail(job, data,
                 "there are %u values, but level %u needs %" PRIu64
                 ": %ux%ux%u texels of %u channels",
                 leaves.count, texels->level, job_component_count(texels), texels->width,
                 texels->height, texels->layers, texels->channels);
    }
    texels->components = ARENA_ARRAY(&job->scratch.arena, uint32_t, leaves.count);
    int lowest = texels->format.encoding == CHANNEL_SNORM ? -1 : 0;
    bool is_normalised = lowest < 0 || texels->format.encoding == CHANNEL_UNORM;
    for (uint32_t i = 0; i < leaves.count; i++) {
        double value = (double)job_read_number(job, leaves.items[i]);
        if (is_normalised && !((float)value >= lowest && (float)value <= 1)) {
            job_fail(job, leaves.items[i], "%s is normalised, so its data runs from %d to 1",
                     texels->format.name, lowest);
        }
        store_component(job, leaves.items[i], texels, i, value);
    }
}

void job_fill_from_files(struct job *job, const struct job_node *files,
                         const struct job_picture *first, struct job_texels *texels) {
    uint32_t file_count = job_item_count(files);
    uint32_t layers = texels->layers / file_count;
    uint64_t count = (uint64_t)texels->width * texels->height * layers;
    uint64_t index = 0;
    for (uint32_t i = 0; i < file_count; i++) {
        const struct job_node *file = job_item(files, i);
        struct job_picture picture = i == 0 && first ? *first : job_load_picture(job, file, texels);
        if (picture.width * picture.height * picture.layers != count ||
            texels->layers % file_count != 0 || (picture.layers > 1 && picture.layers != layers) ||
            (!picture.is_flat && picture.width != texels->width)) {
            job_fail(job, file,
                     "'%s' is %" PRIu64 "x%" PRIu64 "x%" PRIu64 " texels, but level %u is %ux%ux%u",
                     picture.path, picture.width, picture.height, picture.layers * file_count,
                     texels->level, texels->width, texels->height, texels->layers);
        }
        if (file_count == 1 && (picture.stored || job_picture_is_stored_form(&picture, texels))) {
            texels->stored = picture.stored ? picture.stored : picture.array.data;
            return;
        }
        if (texels->compressed) {
            job_fail(job, file,
                     "Pewter does not compress images into %s: give one .bin file of blocks, or a "
                     "KTX, KTX2 or DDS file as the texture's 'file'",
                     texels->format.name);
        }
        if (i == 0) {
            texels->components =
                ARENA_ARRAY(&job->scratch.arena, uint32_t, job_component_count(texels));
        }
        for (uint64_t texel = 0; texel < count; texel++) {
            for (uint32_t channel = 0; channel < texels->channels; channel++) {
                store_component(job, file, texels, index++,
                                job_picture_has(&picture, channel)
                                    ? job_picture_get(&picture, texels, texel, channel)
                                    : channel == 3);
            }
        }
    }
}
