// The screen, and the pictures in its windows.
#include "sdk/appkit/display.h"

static struct sdl sdl;
static pw_error connection_failure;

const struct sdl *display(void) {
    static bool has_tried;
    static bool is_connected;
    if (!has_tried && !presentation_is_to_files()) {
        has_tried = true;
        is_connected = sdl_open(&sdl, &connection_failure);
    }
    return is_connected ? &sdl : NULL;
}

void *NSScreen_class_mainScreen(Class self) {
    static struct NSScreen *screen;
    if (!screen) {
        SDL_DisplayMode mode = {.w = 1920, .h = 1080};
        if (display()) {
            sdl.SDL_GetDesktopDisplayMode(0, &mode);
        }
        screen = native_new(self);
        screen->frame = CGRectMake(0, 0, mode.w, mode.h);
    }
    return screen;
}

void *NSScreen_deviceDescription(struct NSScreen *self) {
    (void)self;
    void *description = ns_mutable_dictionary();
    ns_dictionary_set(description, NATIVE_STRING("NSScreenNumber"), ns_unsigned(CGMainDisplayID()));
    return description;
}

// SDL measures y from the top of the enclosing window or screen, and AppKit from the bottom.
static SDL_Rect from_top(NSRect rect, CGFloat outer_height) {
    return (SDL_Rect){(int)rect.origin.x, (int)(outer_height - CGRectGetMaxY(rect)),
                      (int)fmax(rect.size.width, 1), (int)fmax(rect.size.height, 1)};
}

static SDL_Rect place_on_screen(struct NSWindow *window) {
    return from_top(window->frame, ((struct NSScreen *)NSWindow_screen(window))->frame.size.height);
}

void display_open_window(struct NSWindow *window) {
    if (presentation_is_to_files()) {
        return;
    }
    pw_error error;
    if (!display()) {
        error_set(&error, RULE_WINDOW,
                  "%s. To write the frames to PNG files instead, set PEWTER_PRESENT=DIR, and "
                  "PEWTER_FRAMES=N to stop after N",
                  connection_failure.message);
        metal_refuse(&error);
    }
    SDL_Rect place = place_on_screen(window);
    uint32_t flags =
        (window->styleMask & NSWindowStyleMaskResizable ? SDL_WINDOW_RESIZABLE : 0) |
        (window->styleMask & NSWindowStyleMaskTitled ? 0 : SDL_WINDOW_BORDERLESS) |
        (window->styleMask & NSWindowStyleMaskFullScreen ? SDL_WINDOW_FULLSCREEN_DESKTOP : 0);
    window->surface = sdl.SDL_CreateWindow(ns_string_text(window->own_title), place.x,
                                           MAXIMUM(place.y, 0), place.w, place.h, flags);
    if (!window->surface) {
        sdl_fail(&sdl, "open a window", &error);
        metal_refuse(&error);
    }
    sdl.SDL_SetWindowMinimumSize(window->surface, (int)fmax(window->minSize.width, 1),
                                 (int)fmax(window->minSize.height, 1));
}

void display_close_window(struct NSWindow *window) {
    if (window->surface) {
        sdl.SDL_DestroyWindow(window->surface);
        window->surface = NULL;
    }
}

void display_place_window(struct NSWindow *window) {
    if (window->surface) {
        SDL_Rect place = place_on_screen(window);
        sdl.SDL_SetWindowSize(window->surface, place.w, place.h);
        sdl.SDL_SetWindowPosition(window->surface, place.x, MAXIMUM(place.y, 0));
    }
}

// `frame` is in the window's coordinates.
static void draw_layer(struct NSWindow *window, struct CALayer *layer, NSRect frame) {
    if (!layer || layer->hidden) {
        return;
    }
    pw_image picture;
    if (native_is_kind(layer, NATIVE_CLASS_OF(CAMetalLayer)) &&
        presentation_get_picture((struct CAMetalLayer *)layer, &picture)) {
        sdl_draw(&sdl, window->surface, &picture, SDL_PIXELFORMAT_RGBA32,
                 from_top(frame, window->frame.size.height));
    }
    FOR_EACH_OBJECT(struct CALayer, child, layer->children) {
        draw_layer(window, child, CGRectOffset(child->place, frame.origin.x, frame.origin.y));
    }
}

static void draw_view(struct NSWindow *window, struct NSView *view) {
    if (!view || view->hidden) {
        return;
    }
    draw_layer(window, view->own_layer, convert_rect(NSView_bounds(view), view, NULL));
    FOR_EACH_OBJECT(struct NSView, child, view->children) {
        draw_view(window, child);
    }
}

static void draw_window(struct NSWindow *window) {
    SDL_Surface *surface = sdl.SDL_GetWindowSurface(window->surface);
    if (!surface) {
        pw_error error;
        sdl_fail(&sdl, "draw in the window", &error);
        metal_refuse(&error);
        return;
    }
    const struct NSColor *color = window->backgroundColor ?: color_create(0, 0, 0, 1);
    sdl.SDL_FillRect(surface, NULL,
                     sdl.SDL_MapRGB(surface->format, (uint8_t)(255 * color->redComponent),
                                    (uint8_t)(255 * color->greenComponent),
                                    (uint8_t)(255 * color->blueComponent)));
    draw_view(window, window->content);
    sdl.SDL_UpdateWindowSurface(window->surface);
}

void display_redraw(void) {
    FOR_EACH_OBJECT(struct NSWindow, window, application()->open_windows) {
        if (window->surface) {
            draw_window(window);
        }
    }
}
