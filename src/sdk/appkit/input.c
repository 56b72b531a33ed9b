// From SDL's events to AppKit's.
#include "sdk/appkit/display.h"

enum button_action {
    BUTTON_DOWN,
    BUTTON_UP,
    BUTTON_DRAGGED,
};

static NSEventType button_event_type(NSInteger button, enum button_action action) {
    static const NSEventType types[][3] = {
        {NSEventTypeLeftMouseDown, NSEventTypeLeftMouseUp, NSEventTypeLeftMouseDragged},
        {NSEventTypeRightMouseDown, NSEventTypeRightMouseUp, NSEventTypeRightMouseDragged},
        {NSEventTypeOtherMouseDown, NSEventTypeOtherMouseUp, NSEventTypeOtherMouseDragged},
    };
    return types[MINIMUM(button, 2)][action];
}

static struct NSEvent *new_event(struct NSWindow *window, NSEventType type) {
    return event_create(type, window->pointer, input_state.modifiers, CACurrentMediaTime(),
                        window->windowNumber);
}

static struct NSEvent *post(struct NSEvent *event) {
    NSApplication_postEvent_atStart(application(), event, NO);
    return event;
}

static void move_pointer(struct NSWindow *window, int x, int y) {
    window->pointer = CGPointMake(x, window->frame.size.height - y);
    input_state.location = NSWindow_convertPointToScreen(window, window->pointer);
}

static void on_button(struct NSWindow *window, const SDL_MouseButtonEvent *from) {
    NSInteger button = from->button == SDL_BUTTON_RIGHT    ? 1
                       : from->button == SDL_BUTTON_MIDDLE ? 2
                                                           : from->button - 1;
    NSUInteger bit = 1UL << (button & 31);
    bool is_down = from->state == SDL_PRESSED;
    input_state.buttons = is_down ? input_state.buttons | bit : input_state.buttons & ~bit;
    move_pointer(window, from->x, from->y);
    struct NSEvent *event =
        post(new_event(window, button_event_type(button, is_down ? BUTTON_DOWN : BUTTON_UP)));
    event->buttonNumber = button;
    event->clickCount = from->clicks;
}

static void on_motion(struct NSWindow *window, const SDL_MouseMotionEvent *from) {
    move_pointer(window, from->x, from->y);
    NSInteger button = input_state.buttons ? __builtin_ctzl(input_state.buttons) : 0;
    struct NSEvent *event =
        post(new_event(window, input_state.buttons ? button_event_type(button, BUTTON_DRAGGED)
                                                   : NSEventTypeMouseMoved));
    event->buttonNumber = button;
    event->deltaX = from->xrel;
    event->deltaY = from->yrel;
}

static void on_wheel(struct NSWindow *window, const SDL_MouseWheelEvent *from) {
    struct NSEvent *event = post(new_event(window, NSEventTypeScrollWheel));
    event->deltaX = -from->x;
    event->deltaY = from->y;
}

static void on_key(struct NSWindow *window, const SDL_KeyboardEvent *from) {
    SDL_Scancode key = from->keysym.scancode;
    bool is_modifier =
        (key >= SDL_SCANCODE_LCTRL && key <= SDL_SCANCODE_RGUI) || key == SDL_SCANCODE_CAPSLOCK;
    input_state.modifiers = modifiers_from_sdl(from->keysym.mod);
    struct NSEvent *event = new_event(window, is_modifier                  ? NSEventTypeFlagsChanged
                                              : from->state == SDL_PRESSED ? NSEventTypeKeyDown
                                                                           : NSEventTypeKeyUp);
    event->ARepeat = from->repeat != 0;
    if (describe_key(event, from->keysym)) {
        post(event);
    }
}

// SDL reports what a key typed just after the key. Composed text comes with no key.
static void on_text(struct NSWindow *window, const SDL_TextInputEvent *from) {
    struct NSEvent *event = SEND(void *, application()->events, "lastObject");
    if (!event || event->type != NSEventTypeKeyDown) {
        event = post(new_event(window, NSEventTypeKeyDown));
        event->keyCode = UINT16_MAX;
    }
    native_assign(&event->characters, ns_string(from->text));
    native_assign(&event->charactersIgnoringModifiers, event->characters);
}

static void on_geometry(struct NSWindow *window, const SDL_WindowEvent *from) {
    NSRect frame = window->frame;
    CGFloat top = CGRectGetMaxY(frame);
    if (from->event == SDL_WINDOWEVENT_MOVED) {
        frame.origin.x = from->data1;
        top = ((struct NSScreen *)NSWindow_screen(window))->frame.size.height - from->data2;
    } else {
        frame.size = CGSizeMake(from->data1, from->data2);
    }
    frame.origin.y = top - frame.size.height;
    window_note_frame(window, frame);
}

static void set_miniaturized(struct NSWindow *window, BOOL is_miniaturized) {
    if (window->miniaturized == is_miniaturized) {
        return;
    }
    window->miniaturized = is_miniaturized;
    if (is_miniaturized) {
        ANNOUNCE_WINDOW(window, DidMiniaturize);
    } else {
        ANNOUNCE_WINDOW(window, DidDeminiaturize);
    }
    ANNOUNCE_WINDOW(window, DidChangeOcclusionState);
}

static void on_window(struct NSWindow *window, const SDL_WindowEvent *from) {
    switch (from->event) {
    case SDL_WINDOWEVENT_CLOSE:
        SEND(void, window, "performClose:", (id)nil);
        break;
    case SDL_WINDOWEVENT_MOVED:
    case SDL_WINDOWEVENT_RESIZED:
        on_geometry(window, from);
        break;
    case SDL_WINDOWEVENT_EXPOSED:
        display_redraw();
        break;
    case SDL_WINDOWEVENT_MINIMIZED:
    case SDL_WINDOWEVENT_RESTORED:
        set_miniaturized(window, from->event == SDL_WINDOWEVENT_MINIMIZED);
        break;
    case SDL_WINDOWEVENT_FOCUS_GAINED:
        application_set_active(true);
        NSWindow_makeKeyWindow(window);
        break;
    case SDL_WINDOWEVENT_FOCUS_LOST:
        window_resign_key(window);
        application_set_active(false);
        break;
    case SDL_WINDOWEVENT_LEAVE:
        post(new_event(window, NSEventTypeMouseExited));
        break;
    default:
        break;
    }
}

static void translate(struct NSWindow *window, const SDL_Event *from) {
    switch (from->type) {
    case SDL_WINDOWEVENT:
        on_window(window, &from->window);
        break;
    case SDL_KEYDOWN:
    case SDL_KEYUP:
        on_key(window, &from->key);
        break;
    case SDL_TEXTINPUT:
        on_text(window, &from->text);
        break;
    case SDL_MOUSEMOTION:
        on_motion(window, &from->motion);
        break;
    case SDL_MOUSEBUTTONDOWN:
    case SDL_MOUSEBUTTONUP:
        on_button(window, &from->button);
        break;
    case SDL_MOUSEWHEEL:
        on_wheel(window, &from->wheel);
        break;
    default:
        break;
    }
}

// With an identifier of 0, any window that is on the display.
static struct NSWindow *find_window(uint32_t identifier) {
    FOR_EACH_OBJECT(struct NSWindow, window, application()->open_windows) {
        if (window->surface &&
            (!identifier || display()->SDL_GetWindowID(window->surface) == identifier)) {
            return native_autorelease(native_retain(window));
        }
    }
    return NULL;
}

bool input_poll(void) {
    if (!find_window(0)) {
        return false;
    }
    for (SDL_Event from; display()->SDL_PollEvent(&from);) {
        // Every kind of event that `translate` reads has its window in the same place.
        struct NSWindow *window = find_window(from.window.windowID);
        if (window) {
            translate(window, &from);
        }
    }
    return true;
}
