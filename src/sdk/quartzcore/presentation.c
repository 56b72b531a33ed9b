#include "sdk/quartzcore/presentation.h"

#include "base/formats/texel.h"
#include "base/numbers/floats.h"
#include "sdk/dispatch/main_queue.h"

#include <stdatomic.h>

enum {
    // A program that draws this many frames past the last is not running the main queue.
    OVERDUE_FRAMES = 8,
};

static pthread_once_t settings_once = PTHREAD_ONCE_INIT;
static char *folder;
static unsigned long frame_limit;

static void (*_Atomic show_handler)(void);
static void (*_Atomic end_handler)(void);
static _Atomic unsigned long frame_count;
static _Atomic CFTimeInterval last_time;
static _Atomic bool has_unshown_picture;
static _Atomic bool has_finished;
static pw_device *_Atomic last_device;
static pthread_mutex_t picture_lock = PTHREAD_MUTEX_INITIALIZER;

// Exit handlers would wait for the very presentation that has failed.
static _Noreturn void give_up(void) {
    fflush(NULL);
    _exit(EXIT_FAILURE);
}

static void read_settings(void) {
    const char *path = getenv("PEWTER_PRESENT");
    folder = path && *path ? sdk_copy_text(path) : NULL;
    const char *frames = getenv("PEWTER_FRAMES");
    if (frames && *frames) {
        char *end;
        frame_limit = strtoul(frames, &end, 10);
        if (*end || !isdigit((unsigned char)*frames) || frame_limit == 0) {
            metal_print("error: PEWTER_FRAMES is \"%s\", but must be a number from 1 up", frames);
            give_up();
        }
    }
}

bool presentation_is_to_files(void) {
    pthread_once(&settings_once, read_settings);
    return folder != NULL;
}

bool presentation_has_frame_limit(void) {
    pthread_once(&settings_once, read_settings);
    return frame_limit > 0;
}

bool presentation_has_finished(void) {
    return has_finished;
}

CFTimeInterval presentation_last_time(void) {
    return last_time;
}

void presentation_set_handlers(void (*show)(void), void (*end)(void)) {
    show_handler = show;
    end_handler = end;
}

static uint8_t to_byte(float value, bool is_linear) {
    double clamped_value = fmin(fmax(value, 0), 1);
    return (uint8_t)lrint(255 * (is_linear ? srgb_from_linear(clamped_value) : clamped_value));
}

// A display takes the stored values as sRGB, unless the layer's colour space is a linear one.
static void convert_texels(const struct CAMetalLayer *layer, pw_pixel_format pixel_format,
                           const uint8_t *texels, const pw_image *picture) {
    const struct pixel_format *format = pixel_format_get(pixel_format);
    const char *space =
        layer->color_space ? ns_string_text(CGColorSpaceGetName(layer->color_space)) : NULL;
    bool is_linear = format->is_srgb || (space && strstr(space, "Linear"));
    bool is_copied = format->channels[0].bits == 8 && is_linear == format->is_srgb;
    uint8_t *pixel = picture->pixels;
    for (size_t count = (size_t)picture->width * picture->height; count > 0; count--) {
        uint32_t bits[4];
        if (!is_copied) {
            texel_unpack(format, texels, bits);
        }
        for (int i = 0; i < 4; i++) {
            pixel[i] = is_copied ? texels[format->channels[i].offset / 8]
                                 : to_byte(float_from_bits(bits[i]), is_linear && i < 3);
        }
        pixel[3] = layer->base.opaque ? UINT8_MAX : pixel[3];
        pixel += 4;
        texels += format->size;
    }
}

// The caller frees the pixels.
static pw_image read_picture(const struct CAMetalLayer *layer, pw_texture *texture) {
    const pw_texture_descriptor *shape = pw_texture_get_descriptor(texture);
    size_t count = (size_t)shape->width * shape->height;
    uint8_t *texels = sdk_allocate(count, pixel_format_get(shape->pixel_format)->size);
    MUST_SUCCEED(pw_texture_get_bytes, texture, (pw_texture_region){0}, texels,
                 (pw_texel_layout){0});
    pw_image picture = {shape->width, shape->height, 4, PW_IMAGE_TYPE_UINT8,
                        sdk_allocate(count, 4)};
    convert_texels(layer, shape->pixel_format, texels, &picture);
    free(texels);
    return picture;
}

static void save(const pw_image *picture, unsigned long number) {
    // If this fails, so does saving, which then gives the reason.
    SEND(BOOL, SEND(void *, NATIVE_CLASS_OF(NSFileManager), "defaultManager"),
         "createDirectoryAtPath:withIntermediateDirectories:attributes:error:", ns_string(folder),
         (BOOL)YES, (id)nil, (void *)NULL);
    pw_error error;
    if (!pw_image_save(picture,
                       ns_string_text(ns_string_format("%s/frame-%04lu.png", folder, number)),
                       &error)) {
        metal_print("error: PEWTER_PRESENT: %s", error.message);
        give_up();
    }
}

static void show(void *unused) {
    (void)unused;
    if (has_unshown_picture && show_handler) {
        has_unshown_picture = false;
        show_handler();
    }
}

// The main thread may be far behind, so a layer keeps only its latest picture.
static void keep_picture(struct CAMetalLayer *layer, const pw_image *picture) {
    void *data = ns_data(picture->pixels, pw_image_byte_size(picture));
    pthread_mutex_lock(&picture_lock);
    native_assign(&layer->picture, data);
    layer->picture_size = (MTLSize){picture->width, picture->height, 1};
    pthread_mutex_unlock(&picture_lock);
    if (!atomic_exchange(&has_unshown_picture, true)) {
        on_main_queue(0, NULL, show);
    }
}

bool presentation_get_picture(struct CAMetalLayer *layer, pw_image *picture) {
    pthread_mutex_lock(&picture_lock);
    void *data = native_autorelease(native_retain(layer->picture));
    MTLSize size = layer->picture_size;
    pthread_mutex_unlock(&picture_lock);
    size_t length;
    *picture = (pw_image){size.width, size.height, 4, PW_IMAGE_TYPE_UINT8,
                          (void *)ns_data_bytes(data, &length)};
    return data != NULL;
}

static void end(void *unused) {
    pw_device_wait_until_idle(last_device);
    drawables_wait();
    show(unused);
    if (end_handler) {
        end_handler();
    }
    exit(EXIT_SUCCESS);
}

void presentation_deliver(struct CAMetalLayer *layer, struct MTLTexture *texture) {
    last_device = core_of(device_of(texture));
    last_time = CACurrentMediaTime();
    unsigned long number = ++frame_count;
    if (presentation_has_frame_limit() && number > frame_limit) {
        return;
    }
    pw_image picture = read_picture(layer, core_of(texture));
    if (folder) {
        save(&picture, number);
    } else {
        keep_picture(layer, &picture);
    }
    free(picture.pixels);
    if (number == frame_limit) {
        has_finished = true;
        on_main_queue(0, NULL, end);
    }
}

void presentation_catch_up(void) {
    if (!is_main_thread()) {
        return;
    }
    show(NULL);
    // The program is in the middle of a frame, so its delegate is not told.
    if (has_finished && frame_count >= frame_limit + OVERDUE_FRAMES) {
        end_handler = NULL;
        end(NULL);
    }
}
