// A job's textures: their descriptions, their views, and where their first contents come from.
#include "base/formats/blocks/blocks.h"
#include "job/files.h"
#include "job/resources/texels.h"
#include <pewter/image_texture.h>
#include <pewter/texture_file.h>

struct description {
    pw_texture_descriptor texture;
    const struct job_node *like, *data, *file, *levels;
    pw_texture *parent;
    uint32_t parent_level, parent_slice;
    bool makes_aliasable;
};

#define AT(member) offsetof(struct description, member)
const struct job_key job_texture_keys[] = {
    {"pixelFormat", JOB_KEY_ENUM, AT(texture.pixel_format), PW_ENUM_PIXEL_FORMAT},
    {"textureType", JOB_KEY_ENUM, AT(texture.texture_type), PW_ENUM_TEXTURE_TYPE},
    {"width", JOB_KEY_POSITIVE, AT(texture.width)},
    {"height", JOB_KEY_POSITIVE, AT(texture.height)},
    {"depth", JOB_KEY_POSITIVE, AT(texture.depth)},
    {"mipmapLevelCount", JOB_KEY_POSITIVE, AT(texture.mipmap_level_count)},
    {"sampleCount", JOB_KEY_POSITIVE, AT(texture.sample_count)},
    {"arrayLength", JOB_KEY_POSITIVE, AT(texture.array_length)},
    {"storageMode", JOB_KEY_ENUM, AT(texture.storage_mode), PW_ENUM_STORAGE_MODE},
    {"usage", JOB_KEY_FLAGS, AT(texture.usage), PW_ENUM_TEXTURE_USAGE},
    {"swizzle", JOB_KEY_SWIZZLE, AT(texture.swizzle), PW_ENUM_TEXTURE_SWIZZLE},
    {"like", JOB_KEY_NODE, AT(like)},
    {"data", JOB_KEY_NODE, AT(data)},
    {"file", JOB_KEY_NODE, AT(file)},
    {"levels", JOB_KEY_LIST, AT(levels)},
    {"heap", JOB_KEY_HEAP, AT(texture.heap)},
    {"heapOffset", JOB_KEY_BYTES, AT(texture.heap_offset)},
    {"makeAliasable", JOB_KEY_BOOL, AT(makes_aliasable)},
    {"buffer", JOB_KEY_BUFFER, AT(texture.buffer)},
    {"bufferOffset", JOB_KEY_BYTES, AT(texture.buffer_offset)},
    {"bufferBytesPerRow", JOB_KEY_BYTES, AT(texture.bytes_per_row)},
    {"parent", JOB_KEY_TEXTURE, AT(parent)},
    {"parentRelativeLevel", JOB_KEY_UINT, AT(parent_level)},
    {"parentRelativeSlice", JOB_KEY_UINT, AT(parent_slice)},
    {"label", JOB_KEY_STRING, AT(texture.label)},
    {"allowGPUOptimizedContents", JOB_KEY_BOOL, JOB_HINT},
    {"compressionType", JOB_KEY_WORD, JOB_HINT, .words = JOB_WORDS("lossless", "lossy")},
    JOB_RESOURCE_KEYS(texture.hazard_tracking_mode),
    {0},
};

static pw_texture *create_view(struct job *job, const struct job_resource *texture,
                               const struct description *description) {
    const struct job_node *node = texture->node;
    job_forbid_keys(job, node,
                    JOB_WORDS("width", "height", "depth", "sampleCount", "storageMode", "usage",
                              "like", "data", "file", "levels", "heap", "heapOffset",
                              "makeAliasable", "buffer", "bufferOffset", "bufferBytesPerRow"),
                    "to a view, which has its parent's");
    const pw_texture_descriptor *given = &description->texture;
    const pw_texture_descriptor *parent = pw_texture_get_descriptor(description->parent);
    pw_texture_view_descriptor view = {
        .label = given->label,
        .pixel_format = job_find(node, "pixelFormat") ? given->pixel_format : parent->pixel_format,
        .texture_type = job_find(node, "textureType") ? given->texture_type : parent->texture_type,
        .first_level = description->parent_level,
        .level_count = given->mipmap_level_count,
        .first_slice = description->parent_slice,
    };
    uint64_t slices = (uint64_t)given->array_length * (job_is_cube(view.texture_type) ? 6 : 1);
    view.slice_count = MINIMUM(slices, UINT32_MAX);
    memcpy(view.swizzle, given->swizzle, sizeof view.swizzle);
    return pw_texture_create_view(description->parent, &view, &job->api_error);
}

static uint32_t saturate(uint64_t value) {
    return CLAMP(value, 1, UINT32_MAX);
}

// Fills in the sizes that the job leaves out. An image holds its layers one below another.
static void take_size(const struct job_node *node, const struct job_picture *picture,
                      uint32_t file_count, pw_texture_descriptor *texture) {
    pw_texture_type type = texture->texture_type;
    bool is_1d = type == PW_TEXTURE_TYPE_1D || type == PW_TEXTURE_TYPE_1D_ARRAY ||
                 type == PW_TEXTURE_TYPE_TEXTURE_BUFFER;
    if (picture->is_flat && !is_1d) {
        return;
    }
    uint64_t layers = picture->layers * file_count * (is_1d ? picture->height : 1);
    if (layers > 1 && type == PW_TEXTURE_TYPE_3D && !job_find(node, "depth")) {
        texture->depth = saturate(layers);
    } else if (layers > 1 && type != PW_TEXTURE_TYPE_3D && !job_find(node, "arrayLength") &&
               job_describe_level(texture, 0, false).has_layers) {
        texture->array_length = saturate(job_is_cube(type) ? layers / 6 : layers);
    }
    if (!job_find(node, "width")) {
        texture->width = saturate(picture->width);
    }
    if (!job_find(node, "height") && !is_1d) {
        uint32_t stacked = layers > 1 ? 1 : saturate(job_describe_level(texture, 0, false).layers);
        texture->height = saturate(picture->height / stacked);
    }
}

// An entry of `levels` is a list of numbers, or a file's name, which has an extension.
static bool is_file_name(const struct job_node *node) {
    const char *dot = node->kind == JOB_NODE_SCALAR ? strrchr(node->text, '.') : NULL;
    return dot && dot != node->text && dot[1] > '9';
}

static void fill_levels(struct job *job, const struct job_resource *texture,
                        const struct description *description, const struct job_picture *picture) {
    const struct job_node *levels = description->levels;
    const struct job_node *whole = description->file ? description->file : description->data;
    const pw_texture_descriptor *descriptor = pw_texture_get_descriptor(texture->handle);
    if (levels && levels->count != descriptor->mipmap_level_count) {
        job_fail(job, levels, "there are %u levels here, but 'mipmapLevelCount' is %u",
                 levels->count, descriptor->mipmap_level_count);
    }
    for (uint32_t level = 0; level < (levels ? levels->count : whole != NULL); level++) {
        const struct job_node *contents = levels ? levels->items[level] : whole;
        if (job_why_no_contents(texture->handle)) {
            job_fail(job, contents, "cannot fill '%s': %s", texture->name,
                     job_why_no_contents(texture->handle));
        }
        struct job_texels texels = job_describe_level(descriptor, level, false);
        texels.texture = texture->handle;
        if (description->file || (levels && is_file_name(contents))) {
            job_fill_from_files(job, contents, level == 0 ? picture : NULL, &texels);
        } else {
            job_fill_from_data(job, contents, &texels);
        }
        job_write_texels(job, contents, &texels);
    }
}

static pw_texture_descriptor default_descriptor(struct job *job,
                                                const struct job_resource *texture) {
    pw_texture_descriptor descriptor = {.pixel_format = PW_PIXEL_FORMAT_RGBA8_UNORM,
                                        .usage = PW_TEXTURE_USAGE_UNKNOWN};
    const struct job_node *like = job_find(texture->node, "like");
    if (like) {
        descriptor = *pw_texture_get_descriptor(job_find_resource(job, like, JOB_TEXTURE)->handle);
        descriptor.heap = NULL;
        descriptor.buffer = NULL;
        descriptor.heap_offset = descriptor.buffer_offset = descriptor.bytes_per_row = 0;
    }
    if (!like || job_find(texture->node, "heap")) {
        descriptor.storage_mode = job_default_storage_mode(job, texture->node);
    }
    const struct job_node *buffer = job_find(texture->node, "buffer");
    if (buffer) {
        descriptor.storage_mode =
            pw_resource_storage_mode(job_find_resource(job, buffer, JOB_BUFFER)->handle);
    }
    descriptor.label = texture->name;
    return descriptor;
}

// Without `textureType`, the other keys say which type is meant.
static void infer_type(const struct job_node *node, pw_texture_descriptor *texture) {
    pw_texture_type type = texture->texture_type;
    bool is_array =
        type == PW_TEXTURE_TYPE_2D_ARRAY || type == PW_TEXTURE_TYPE_2D_MULTISAMPLE_ARRAY;
    bool is_plain = type == PW_TEXTURE_TYPE_2D || type == PW_TEXTURE_TYPE_2D_MULTISAMPLE;
    if (job_find(node, "textureType") || !(is_array || is_plain)) {
        return;
    }
    bool has_samples = texture->sample_count > 1;
    if (texture->depth > 1) {
        texture->texture_type = PW_TEXTURE_TYPE_3D;
    } else if (is_array || texture->array_length > 1) {
        texture->texture_type =
            has_samples ? PW_TEXTURE_TYPE_2D_MULTISAMPLE_ARRAY : PW_TEXTURE_TYPE_2D_ARRAY;
    } else {
        texture->texture_type = has_samples ? PW_TEXTURE_TYPE_2D_MULTISAMPLE : PW_TEXTURE_TYPE_2D;
    }
}

// Each of these formats has four channels, because the file's shape was read on that assumption.
static pw_pixel_format format_that_holds(const struct npy_array *array) {
    bool is_signed = array->kind == 'i';
    if (array->kind == 'f') {
        return array->item_size == 2 ? PW_PIXEL_FORMAT_RGBA16_FLOAT : PW_PIXEL_FORMAT_RGBA32_FLOAT;
    }
    if (array->item_size == 1) {
        return is_signed ? PW_PIXEL_FORMAT_RGBA8_SNORM : PW_PIXEL_FORMAT_RGBA8_UNORM;
    }
    if (array->item_size == 2) {
        return is_signed ? PW_PIXEL_FORMAT_RGBA16_SNORM : PW_PIXEL_FORMAT_RGBA16_UNORM;
    }
    return is_signed ? PW_PIXEL_FORMAT_RGBA32_SINT : PW_PIXEL_FORMAT_RGBA32_UINT;
}

static void create_from_image(struct job *job, struct job_resource *texture) {
    const pw_image_texture_options options = {texture->name, texture->is_srgb,
                                              .generates_mipmaps = true};
    texture->handle = job_keep(
        job, texture->place,
        pw_texture_create_from_image(job->queue, &texture->image, &options, &job->api_error));
}

static void create(struct job *job, struct job_resource *texture,
                   const struct description *description) {
    texture->handle =
        job_keep(job, texture->place,
                 pw_texture_create(job->device, &description->texture, &job->api_error));
    if (description->makes_aliasable) {
        pw_texture_make_aliasable(texture->handle);
    }
}

// The job may read the file's bytes as another format, or as another type with as many slices, and
// may have another number of levels.
static void take_shape(struct job *job, const struct job_node *node, const pw_texture_file *file,
                       pw_texture_descriptor *texture) {
    job_forbid_keys(job, node,
                    JOB_WORDS("width", "height", "depth", "arrayLength", "sampleCount", "like"),
                    "with a KTX, KTX2 or DDS file, which has its own");
    const pw_texture_descriptor *own = &file->descriptor;
    texture->width = own->width;
    texture->height = own->height;
    texture->depth = own->depth;
    texture->pixel_format =
        job_find(node, "pixelFormat") ? texture->pixel_format : own->pixel_format;
    texture->texture_type =
        job_find(node, "textureType") ? texture->texture_type : own->texture_type;
    uint32_t faces = job_is_cube(texture->texture_type) ? 6 : 1;
    texture->array_length = pw_texture_file_slice_count(file) / faces;
    if (!job_find(node, "mipmapLevelCount")) {
        texture->mipmap_level_count = own->mipmap_level_count;
    }
    if (!job_find(node, "swizzle")) {
        memcpy(texture->swizzle, own->swizzle, sizeof texture->swizzle);
    }
    const struct pixel_format *stored = pixel_format_get(own->pixel_format);
    const struct pixel_format *wanted = pixel_format_get(texture->pixel_format);
    if (!blocks_are_alike(stored, wanted)) {
        job_fail(job, job_find(node, "pixelFormat"),
                 "the file holds %s, which cannot be read as %s", stored->name, wanted->name);
    }
    if (pw_texture_file_slice_count(file) % faces != 0) {
        job_fail(job, job_find(node, "textureType"), "the file's %u slices do not make whole cubes",
                 pw_texture_file_slice_count(file));
    }
}

static void release_file(void *file) {
    pw_texture_file_release(file);
}

static void create_from_texture_file(struct job *job, struct job_resource *texture,
                                     struct description *description) {
    const struct job_node *name = description->file;
    pw_texture_file *file = ARENA_NEW(job->arena, pw_texture_file);
    job_check(job, name, pw_texture_file_load(file, job_path_to_read(job, name), &job->api_error));
    job_register(job, &job->scratch, name, file, release_file);
    take_shape(job, texture->node, file, &description->texture);
    create(job, texture, description);
    const pw_texture_descriptor *descriptor = pw_texture_get_descriptor(texture->handle);
    uint32_t count = MINIMUM(descriptor->mipmap_level_count, file->descriptor.mipmap_level_count);
    for (uint32_t level = 0; level < count; level++) {
        struct job_texels texels = job_describe_level(descriptor, level, false);
        texels.texture = texture->handle;
        texels.stored = file->levels[level];
        job_write_texels(job, name, &texels);
    }
}

void job_create_texture(struct job *job, struct job_resource *texture) {
    if (texture->image.pixels) {
        create_from_image(job, texture);
        return;
    }
    const struct job_node *node = texture->node;
    struct description description = {default_descriptor(job, texture)};
    job_read_keys(job, node, job_texture_keys, &description);
    if (description.parent) {
        texture->handle = job_keep(job, texture->place, create_view(job, texture, &description));
        return;
    }
    job_forbid_keys(job, node, JOB_WORDS("parentRelativeLevel", "parentRelativeSlice"),
                    "without 'parent'");
    job_choose_key(job, node, JOB_WORDS("data", "file", "levels"), false);
    if (description.texture.pixel_format == PW_PIXEL_FORMAT_INVALID) {
        job_fail(job, node, "a texture's 'pixelFormat' cannot be 'invalid'");
    }
    if (job_is_texture_file(description.file)) {
        create_from_texture_file(job, texture, &description);
        return;
    }
    infer_type(node, &description.texture);
    const struct job_node *files = description.file;
    const struct job_node *levels = description.levels;
    if ((files && job_item_count(files) == 0) || (levels && levels->count == 0)) {
        job_fail(job, files ? files : levels, "this list is empty");
    }
    if (levels) {
        files = is_file_name(levels->items[0]) ? levels->items[0] : NULL;
        if (!job_find(node, "mipmapLevelCount")) {
            description.texture.mipmap_level_count = levels->count;
        }
    }
    struct job_picture picture;
    if (files) {
        struct job_texels shape = job_describe_level(&description.texture, 0, false);
        picture = job_load_picture(job, job_item(files, 0), &shape);
        take_size(node, &picture, job_item_count(files), &description.texture);
        if (!description.like && !job_find(node, "pixelFormat") && !picture.stored) {
            description.texture.pixel_format = format_that_holds(&picture.array);
        }
    }
    create(job, texture, &description);
    fill_levels(job, texture, &description, files ? &picture : NULL);
}
