// The part of AppKit that speaks to SDL. When frames go to files, there is no display, and windows
// exist only as objects.
#pragma once

#include "scene/sdl.h"
#include "sdk/appkit/appkit.h"

// display.c

// Connects at the first call. NULL if there is no display.
const struct sdl *display(void);
// Stops the program if there is nowhere to show frames.
void display_open_window(struct NSWindow *window);
void display_close_window(struct NSWindow *window);
void display_place_window(struct NSWindow *window);
void display_redraw(void);

// input.c

// Adds what the user has done to the application's queue of events. Returns false if no window is
// on a display, so that there is nothing to poll.
bool input_poll(void);

// keys.c

NSEventModifierFlags modifiers_from_sdl(uint16_t modifiers);
// Returns false for a key that a Mac lacks.
bool describe_key(struct NSEvent *event, SDL_Keysym symbol);

// desktop.c

void *system_cursor(SDL_SystemCursor shape);
void *color_create(CGFloat red, CGFloat green, CGFloat blue, CGFloat alpha);
