#include "scene/sdl.h"

bool sdl_fail(const struct sdl *sdl, const char *action, pw_error *error) {
    return error_set(error, RULE_WINDOW, "cannot %s: %s", action, sdl->SDL_GetError());
}

bool sdl_open(struct sdl *sdl, pw_error *error) {
    if (!shared_library_open("libSDL2-2.0.so.0", SDL_FUNCTIONS(SHARED_FUNCTION_NAME), sdl, error)) {
        return false;
    }
    sdl->SDL_SetHint(SDL_HINT_NO_SIGNAL_HANDLERS, "1");
    // Otherwise SDL loads an OpenGL driver only to copy pixels.
    sdl->SDL_SetHint(SDL_HINT_FRAMEBUFFER_ACCELERATION, getenv("WAYLAND_DISPLAY") ? "1" : "0");
    sdl->has_video = sdl->SDL_InitSubSystem(SDL_INIT_VIDEO) == 0;
    if (!sdl->has_video) {
        return sdl_fail(sdl, "reach a display", error);
    }
    // With no display SDL falls back to a driver that shows nothing, unless that was asked for.
    if (strcmp(sdl->SDL_GetCurrentVideoDriver(), "offscreen") == 0 && !getenv("SDL_VIDEODRIVER")) {
        return error_set(error, RULE_WINDOW,
                         "there is no display to open a window on; set DISPLAY");
    }
    return true;
}

void sdl_close(struct sdl *sdl) {
    if (sdl->has_video) {
        sdl->SDL_QuitSubSystem(SDL_INIT_VIDEO);
    }
    sdl->has_video = false;
}

bool sdl_draw(const struct sdl *sdl, SDL_Window *window, const pw_image *image, uint32_t format,
              SDL_Rect place) {
    SDL_Surface *target = sdl->SDL_GetWindowSurface(window);
    SDL_Surface *source = sdl->SDL_CreateRGBSurfaceWithFormatFrom(
        image->pixels, (int)image->width, (int)image->height, 32, (int)image->width * 4, format);
    bool drawn = target && source &&
                 sdl->SDL_SetSurfaceBlendMode(source, SDL_BLENDMODE_NONE) == 0 &&
                 sdl->SDL_UpperBlitScaled(source, NULL, target, &place) == 0;
    sdl->SDL_FreeSurface(source);
    return drawn;
}
