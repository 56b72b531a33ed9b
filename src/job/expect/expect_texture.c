// Compares a texture with values or a file, and draws the difference.
#include "job/expect/expect.h"
#include "job/files.h"
#include "job/resources/texels.h"
#include <inttypes.h>
#include <math.h>
#include <pewter/image.h>
#include <string.h>
#include <unistd.h>

// The texels compared are `count` of a box, in reading order, from the one at `skipped`.
struct texture_comparison {
    struct job_comparison base;
    struct job_texels level;
    pw_origin origin;
    struct job_texels box;
    uint64_t skipped;
    struct job_picture picture;
    struct job_numbers listed;
    struct job_precision precisions[4];
    uint8_t *difference; // RGB, for the whole box.
};

static pw_origin read_origin(struct job *job, const struct job_node *at,
                             const struct job_texels *level) {
    uint32_t values[3] = {0};
    const uint32_t limits[3] = {level->width, level->height, level->layers};
    if (at && (job_item_count(at) < 1 || job_item_count(at) > 3)) {
        job_fail(job, at, "in a texture, 'at' is [x, y] or [x, y, layer]");
    }
    for (uint32_t i = 0; i < job_item_count(at); i++) {
        values[i] = job_read_integer(job, job_item(at, i), 0, limits[i] - 1);
    }
    return (pw_origin){values[0], values[1], values[2]};
}

static pw_size rest_of_level(const struct texture_comparison *comparison) {
    return (pw_size){comparison->level.width - comparison->origin.x,
                     comparison->level.height - comparison->origin.y,
                     comparison->level.layers - comparison->origin.z};
}

static void choose_box(struct texture_comparison *comparison, uint64_t width, uint64_t height,
                       uint64_t layers) {
    const struct job_expectation *expectation = comparison->base.expectation;
    pw_size rest = rest_of_level(comparison);
    if (width > rest.width || height > rest.height || layers > rest.depth) {
        job_fail(comparison->base.job, expectation->node,
                 "this compares %" PRIu64 "x%" PRIu64 "x%" PRIu64
                 " texels, but '%s' has only %ux%ux%u from there",
                 width, height, layers, expectation->subject.resource->name, rest.width,
                 rest.height, rest.depth);
    }
    comparison->box = job_read_box(comparison->base.job, expectation->node, &comparison->level,
                                   comparison->origin, (pw_size){width, height, layers});
    comparison->base.count = width * height * layers;
}

// The box has the expectation's `size`, or else reaches from `at` to the end of the level.
static void choose_default_box(struct texture_comparison *comparison) {
    pw_size size = comparison->base.expectation->size;
    size = size.width ? size : rest_of_level(comparison);
    choose_box(comparison, size.width, size.height, size.depth);
}

static void prepare_file(struct texture_comparison *comparison) {
    struct job *job = comparison->base.job;
    const struct job_expectation *expectation = comparison->base.expectation;
    const char *path = job_path(job, expectation->file);
    struct job_picture *picture = &comparison->picture;
    bool updates = comparison->base.is_updated = job_should_update(job, expectation);
    if (expectation->at && !expectation->size.width && access(path, F_OK) == 0) {
        *picture = job_load_picture(job, expectation->file, &comparison->level);
        choose_box(comparison, picture->width, picture->height, picture->layers);
    } else {
        choose_default_box(comparison);
    }
    if (updates) {
        job_save_texels(job, expectation->file, &comparison->box, path);
    }
    if (updates || !picture->path) {
        *picture = job_load_picture(job, expectation->file, &comparison->level);
    }
    const struct job_texels *box = &comparison->box;
    if (picture->width * picture->height * picture->layers != comparison->base.count ||
        (!picture->is_flat && picture->width != box->width)) {
        job_fail(job, expectation->file,
                 "'%s' is %" PRIu64 "x%" PRIu64 "x%" PRIu64 " texels, but '%s' is %ux%ux%u", path,
                 picture->width, picture->height, picture->layers,
                 expectation->subject.resource->name, box->width, box->height, box->layers);
    }
}

// Values written as several rows, each of several texels, stand for a rectangle.
static bool is_rectangle(const struct job_node *values, uint32_t channels) {
    if (values->kind != JOB_NODE_LIST || values->count < 2 ||
        values->items[0]->kind != JOB_NODE_LIST) {
        return false;
    }
    const struct job_node *row = values->items[0];
    return row->count > 0 && (row->items[0]->kind == JOB_NODE_LIST || row->count > channels);
}

// A plain list runs on from row to row. Its box is the part of a row, the rows or the layers that
// it reaches.
static void choose_run(struct texture_comparison *comparison, uint64_t count) {
    const struct job_texels *level = &comparison->level;
    pw_origin *origin = &comparison->origin;
    uint64_t layer_size = (uint64_t)level->width * level->height;
    uint64_t in_layer = (uint64_t)origin->y * level->width + origin->x;
    count = CLAMP(count, 1, (level->layers - origin->z) * layer_size - in_layer);
    if (origin->x + count <= level->width) {
        choose_box(comparison, count, 1, 1);
    } else if (in_layer + count <= layer_size) {
        comparison->skipped = origin->x;
        origin->x = 0;
        choose_box(comparison, level->width,
                   divide_rounding_up(comparison->skipped + count, level->width), 1);
    } else {
        comparison->skipped = in_layer;
        origin->x = origin->y = 0;
        choose_box(comparison, level->width, level->height,
                   divide_rounding_up(in_layer + count, layer_size));
    }
    comparison->base.count = count;
}

static void prepare_values(struct texture_comparison *comparison) {
    struct job *job = comparison->base.job;
    const struct job_expectation *expectation = comparison->base.expectation;
    const struct job_texels *level = &comparison->level;
    const struct job_node *values = expectation->values ? expectation->values : expectation->every;
    comparison->listed = job_read_numbers(job, values);
    uint32_t given = comparison->listed.count;
    uint32_t texels = given / level->channels;
    if (expectation->every || expectation->size.width || !expectation->at) {
        choose_default_box(comparison);
    } else if (is_rectangle(values, level->channels)) {
        choose_box(comparison, texels / values->count, values->count, 1);
    } else {
        choose_run(comparison, texels);
    }
    uint64_t needed = (expectation->every ? 1 : comparison->base.count) * level->channels;
    if (given != needed || given == 0) {
        job_fail(job, values,
                 "there are %u values, but %" PRIu64 " are needed: %u for each texel%s", given,
                 needed, level->channels,
                 expectation->at || expectation->every ? "" : "; give 'at' to compare a part");
    }
}

// Packed float formats match no scalar type, so the spacing of their values is computed for each
// texel.
static void find_packed_float_steps(struct texture_comparison *comparison, const double *texel) {
    const struct pixel_format *format = &comparison->box.format;
    bool is_shared = format->encoding == CHANNEL_SHARED_EXPONENT;
    for (uint32_t c = 0; c < 3; c++) {
        double largest = is_shared ? fmax(texel[0], fmax(texel[1], texel[2])) : texel[c];
        int exponent = ilogb(fmax(fmin(largest, 0x1p15), is_shared ? 0x1p-16 : 0x1p-14));
        int fraction_bits = format->channels[c].bits - (is_shared ? 1 : 5);
        comparison->precisions[c].steps = ldexp(1, fraction_bits - exponent);
    }
}

static void describe_texel(struct texture_comparison *comparison, uint64_t index,
                           const double *actual, const double *expected) {
    const struct job_texels *box = &comparison->box;
    struct text *details = &comparison->base.details;
    text_format(details, "  %s[%" PRIu64 ", %" PRIu64,
                comparison->base.expectation->subject.resource->name,
                comparison->origin.x + index % box->width,
                comparison->origin.y + index / box->width % box->height);
    if (box->has_layers) {
        text_format(details, ", %" PRIu64, comparison->origin.z + index / box->width / box->height);
    }
    text_append(details, "]");
    job_describe_values(
        &comparison->base, (scalar_value[]){actual[0], actual[1], actual[2], actual[3]},
        (scalar_value[]){expected[0], expected[1], expected[2], expected[3]}, box->channels);
}

// A channel that the file lacks is not compared.
static double expected_component(const struct texture_comparison *comparison, uint64_t position,
                                 uint32_t channel, double actual) {
    if (comparison->listed.count > 0) {
        uint64_t texel = comparison->base.expectation->every ? 0 : position;
        return (double)comparison->listed.items[texel * comparison->box.channels + channel];
    }
    return job_picture_has(&comparison->picture, channel)
               ? job_picture_get(&comparison->picture, &comparison->box, position, channel)
               : actual;
}

// In the difference image, a texel that matches is a dim grey and one that does not is red.
static void compare_texel(struct texture_comparison *comparison, uint64_t position) {
    const struct job_texels *box = &comparison->box;
    uint64_t index = comparison->skipped + position;
    double actual[4] = {0};
    double expected[4] = {0};
    for (uint32_t c = 0; c < box->channels; c++) {
        actual[c] = job_component(box, index * box->channels + c);
        expected[c] = expected_component(comparison, position, c, actual[c]);
    }
    if (box->format.encoding == CHANNEL_SMALL_FLOAT ||
        box->format.encoding == CHANNEL_SHARED_EXPONENT) {
        find_packed_float_steps(comparison, actual);
    }
    bool matches = true;
    for (uint32_t c = 0; c < box->channels; c++) {
        matches &=
            job_value_matches(&comparison->base, comparison->precisions[c], actual[c], expected[c]);
    }
    uint8_t *pixel = comparison->difference + 3 * index;
    if (matches) {
        float brightness = (float)actual[box->channels > 1];
        memset(pixel, brightness > 0 ? (int)(MINIMUM(brightness, 1) * 80) : 0, 3);
        return;
    }
    pixel[0] = UINT8_MAX;
    if (job_count_difference(&comparison->base)) {
        describe_texel(comparison, index, actual, expected);
    }
}

static void save_difference(struct texture_comparison *comparison) {
    struct job *job = comparison->base.job;
    const struct job_texels *box = &comparison->box;
    const char *name = comparison->base.expectation->subject.resource->name;
    const char *file_name = basename(job->path);
    int stem_length = (int)(file_name - job->path + strcspn(file_name, "."));
    const char *path =
        job->options.output_folder
            ? arena_format(job->arena, "%s/%s.diff.png", job->options.output_folder, name)
            : arena_format(job->arena, "%.*s.%s.diff.png", stem_length, job->path, name);
    const pw_image image = {MINIMUM(box->width, PW_IMAGE_MAX_SIZE),
                            MINIMUM(box->height * box->layers, PW_IMAGE_MAX_SIZE), 3,
                            PW_IMAGE_TYPE_UINT8, comparison->difference};
    pw_error *error = &job->api_error;
    if (job_may_write(job, path, error) && job_inputs_check_output(job->inputs, path, error) &&
        job_inputs_check_output(job_batch_inputs(job, path), path, error) &&
        pw_image_save(&image, path, error)) {
        text_format(&comparison->base.details, "  they are red in the difference image %s\n", path);
    } else {
        text_format(&comparison->base.details, "  no difference image: %s\n", error->message);
    }
}

void job_expect_texture(struct job *job, const struct job_expectation *expectation) {
    const struct job_subject *subject = &expectation->subject;
    struct texture_comparison comparison = {
        .base = {job, expectation, "texels"},
        .level = job_describe_level(pw_texture_get_descriptor(subject->resource->handle),
                                    subject->level, subject->is_stencil),
    };
    comparison.level.texture = subject->resource->handle;
    comparison.origin = read_origin(job, expectation->at, &comparison.level);
    if (expectation->file) {
        prepare_file(&comparison);
    } else {
        prepare_values(&comparison);
    }
    for (uint32_t c = 0; c < comparison.box.channels; c++) {
        comparison.precisions[c] = (struct job_precision){job_stored_scalar(&comparison.box),
                                                          job_channel_steps(&comparison.box, c)};
    }
    comparison.difference = arena_allocate(
        &job->scratch.arena, job_component_count(&comparison.box) / comparison.box.channels, 3);
    for (uint64_t position = 0; position < comparison.base.count; position++) {
        compare_texel(&comparison, position);
    }
    if (job_comparison_failed(&comparison.base) && !comparison.base.is_updated &&
        !job->expects_failure) {
        save_difference(&comparison);
    }
    job_check_texels_defined(
        &comparison.base, comparison.origin,
        (pw_size){comparison.box.width, comparison.box.height, comparison.box.layers},
        comparison.skipped);
    job_finish_comparison(&comparison.base);
}
