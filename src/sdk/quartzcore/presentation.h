// Where presented frames go: to PNG files with PEWTER_PRESENT, and otherwise to whatever shows the
// layer. PEWTER_FRAMES ends the program after that many.
#pragma once

#include "sdk/foundation/helpers.h"
#include "sdk/generated/QuartzCore.h"
#include "sdk/metal/bridge.h"
#include <pewter/image.h>

enum {
    DISPLAY_FRAMES_PER_SECOND = 60
};

// presentation.c

// Whether frames go to files, so that no window opens.
bool presentation_is_to_files(void);
bool presentation_has_frame_limit(void);
bool presentation_has_finished(void);
CFTimeInterval presentation_last_time(void);

// Both run on the main thread: `show` after a layer has got a new picture, and `end`, which does
// not return, after the last frame.
void presentation_set_handlers(void (*show)(void), void (*end)(void));

// Takes a texture whose commands have completed.
void presentation_deliver(struct CAMetalLayer *layer, struct MTLTexture *texture);

// Called before a frame is begun, for programs that never let the main queue run.
void presentation_catch_up(void);

// The layer's latest frame in RGBA, which lasts as long as the autorelease pool. Returns false if
// there has been none.
bool presentation_get_picture(struct CAMetalLayer *layer, pw_image *picture);

// drawable.c

// Waits until every drawable that has been sent `present` is shown.
void drawables_wait(void);

// display_link.c

// Ticks keep to a grid, so that lateness does not add up. Those that a slow frame missed are
// dropped.
double time_to_next_tick(double period);

// layer.c

// Where a rectangle goes when its parent changes size. The mask is a CAAutoresizingMask, whose bits
// are those of a view's too.
CGRect autoresized_frame(CGRect frame, NSUInteger mask, CGSize before, CGSize after);

// Calls the function with the object on the main queue, in an autorelease pool.
void on_main_queue(CFTimeInterval delay, void *object, void (*function)(void *object));
