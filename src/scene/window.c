// A window through SDL2. Drawables are ordinary textures, copied to the window's surface.
#include "base/memory.h"
#include "base/system/host.h"
#include "scene/sdl.h"
#include <pewter/pewter.h>
#include <pewter/window.h>

struct pw_window {
    struct sdl sdl;
    SDL_Window *window;
    pw_device *device;
    pw_texture *drawable;
    void *pixels;
};

static bool open_window(pw_window *window, const pw_window_descriptor *descriptor,
                        pw_error *error) {
    if (!sdl_open(&window->sdl, error)) {
        return false;
    }
    window->window = window->sdl.SDL_CreateWindow(
        descriptor->title ? descriptor->title : "Pewter", SDL_WINDOWPOS_UNDEFINED,
        SDL_WINDOWPOS_UNDEFINED, descriptor->width ? descriptor->width : 1280,
        descriptor->height ? descriptor->height : 720, SDL_WINDOW_RESIZABLE);
    return window->window || sdl_fail(&window->sdl, "open a window", error);
}

pw_window *pw_window_create(pw_device *device, const pw_window_descriptor *descriptor,
                            pw_error *error) {
    HOST_CALL();
    pw_window *window = memory_allocate(1, sizeof *window);
    if (!window) {
        error_out_of_memory(error);
        return NULL;
    }
    window->device = pw_retain(device);
    if (!open_window(window, descriptor ? descriptor : &(pw_window_descriptor){0}, error)) {
        pw_window_destroy(window);
        return NULL;
    }
    return window;
}

void pw_window_destroy(pw_window *window) {
    if (!window) {
        return;
    }
    if (window->window) {
        window->sdl.SDL_DestroyWindow(window->window);
    }
    sdl_close(&window->sdl);
    pw_release(window->drawable);
    pw_release(window->device);
    memory_free(window->pixels);
    memory_free(window);
}

void pw_window_set_title(pw_window *window, const char *title) {
    window->sdl.SDL_SetWindowTitle(window->window, title);
}

static bool translate_event(const SDL_Event *from, pw_window_event *event) {
    switch (from->type) {
    case SDL_QUIT:
        *event = (pw_window_event){PW_WINDOW_EVENT_CLOSE};
        return true;
    case SDL_KEYDOWN:
        *event = (pw_window_event){PW_WINDOW_EVENT_KEY, from->key.keysym.sym};
        return (from->key.keysym.sym & SDLK_SCANCODE_MASK) == 0;
    case SDL_MOUSEMOTION:
        *event = (pw_window_event){PW_WINDOW_EVENT_DRAG, 0, from->motion.xrel, from->motion.yrel,
                                   __builtin_ffs((int)from->motion.state)};
        return from->motion.state != 0;
    case SDL_MOUSEWHEEL:
        *event = (pw_window_event){PW_WINDOW_EVENT_SCROLL, 0, from->wheel.x, from->wheel.y};
        return true;
    case SDL_WINDOWEVENT:
        *event = (pw_window_event){PW_WINDOW_EVENT_REDRAW};
        return from->window.event == SDL_WINDOWEVENT_EXPOSED ||
               from->window.event == SDL_WINDOWEVENT_SIZE_CHANGED;
    default:
        return false;
    }
}

bool pw_window_next_event(pw_window *window, pw_window_event *event, double timeout_seconds) {
    HOST_CALL();
    for (uint64_t waited = 0;; waited += SDL_POLL_MILLISECONDS) {
        SDL_Event from;
        while (window->sdl.SDL_PollEvent(&from)) {
            if (translate_event(&from, event)) {
                return true;
            }
        }
        if (!(waited < 1000 * timeout_seconds)) {
            return false;
        }
        window->sdl.SDL_Delay(SDL_POLL_MILLISECONDS);
    }
}

pw_texture *pw_window_next_drawable(pw_window *window, pw_error *error) {
    HOST_CALL();
    int width;
    int height;
    window->sdl.SDL_GetWindowSize(window->window, &width, &height);
    pw_texture_descriptor wanted = {"drawable",
                                    PW_TEXTURE_TYPE_2D,
                                    PW_PIXEL_FORMAT_BGRA8_UNORM,
                                    MAXIMUM(width, 1),
                                    MAXIMUM(height, 1),
                                    .usage = PW_TEXTURE_USAGE_RENDER_TARGET |
                                             PW_TEXTURE_USAGE_SHADER_READ};
    const pw_texture_descriptor *has =
        window->drawable ? pw_texture_get_descriptor(window->drawable) : NULL;
    if (has && has->width == wanted.width && has->height == wanted.height) {
        return window->drawable;
    }
    pw_release(window->drawable);
    memory_free(window->pixels);
    window->pixels = memory_allocate((size_t)wanted.width * wanted.height, 4);
    window->drawable = window->pixels || error_out_of_memory(error)
                           ? pw_texture_create(window->device, &wanted, error)
                           : NULL;
    return window->drawable;
}

bool pw_window_present(pw_window *window, pw_command_buffer *commands, pw_error *error) {
    HOST_CALL();
    if (!window->drawable) {
        return error_set(error, RULE_WINDOW_NO_DRAWABLE,
                         "call pw_window_next_drawable before presenting");
    }
    if (!pw_command_buffer_commit(commands, error) ||
        !pw_command_buffer_wait_until_completed(commands, error) ||
        !pw_texture_get_bytes(window->drawable, (pw_texture_region){0}, window->pixels,
                              (pw_texel_layout){0}, error)) {
        return false;
    }
    const pw_texture_descriptor *drawn = pw_texture_get_descriptor(window->drawable);
    const pw_image image = {drawn->width, drawn->height, 4, PW_IMAGE_TYPE_UINT8, window->pixels};
    bool shown = sdl_draw(&window->sdl, window->window, &image, SDL_PIXELFORMAT_BGRA32,
                          (SDL_Rect){0, 0, (int)image.width, (int)image.height}) &&
                 window->sdl.SDL_UpdateWindowSurface(window->window) == 0;
    return shown || sdl_fail(&window->sdl, "show the drawable", error);
}

bool pw_window_save(const pw_window *window, const char *path, pw_error *error) {
    HOST_CALL();
    if (!window->drawable) {
        return error_set(error, RULE_WINDOW_NO_DRAWABLE, "the window has shown nothing yet");
    }
    const pw_texture_descriptor *drawn = pw_texture_get_descriptor(window->drawable);
    pw_image image;
    if (!pw_image_create(&image, drawn->width, drawn->height, 3, PW_IMAGE_TYPE_UINT8, error)) {
        return false;
    }
    const uint8_t *bgra = window->pixels;
    uint8_t *rgb = image.pixels;
    for (size_t index = 0; index < pw_image_byte_size(&image); index++) {
        rgb[index] = bgra[index / 3 * 4 + 2 - index % 3];
    }
    bool succeeded = pw_image_save(&image, path, error);
    pw_image_release(&image);
    return succeeded;
}
