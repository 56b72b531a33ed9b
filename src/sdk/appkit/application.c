// The application's life and its loop of events. Timers and frames run on the main queue, which is
// served while an event is waited for.
#include "sdk/appkit/display.h"
#include "sdk/dispatch/main_queue.h"

#define ANNOUNCE(What)                                                      \
    announce(NSApp, NSApplication_delegate(NSApp), "application" #What ":", \
             NSApplication##What##Notification)

extern SDK_EXPORT struct NSApplication *NSApp;
struct NSApplication *NSApp;

void announce(void *sender, void *delegate, const char *method, const void *notification_name) {
    void *notification = SEND(void *, NATIVE_CLASS_OF(NSNotification),
                              "notificationWithName:object:", notification_name, sender);
    if (method && native_responds(delegate, method)) {
        perform(delegate, sel_registerName(method), notification, NULL);
    }
    SEND(void, SEND(void *, NATIVE_CLASS_OF(NSNotificationCenter), "defaultCenter"),
         "postNotification:", notification);
}

static void end_application(void) {
    if (NSApp->is_terminating) {
        return;
    }
    NSApp->is_terminating = YES;
    ANNOUNCE(WillTerminate);
    exit(EXIT_SUCCESS);
}

void *NSApplication_class_sharedApplication(Class self) {
    if (!NSApp) {
        NSApp = SEND(void *, self, "alloc");
        SEND(void *, NSApp, "init");
        presentation_set_handlers(display_redraw, end_application);
    }
    return NSApp;
}

struct NSApplication *application(void) {
    return NSApplication_class_sharedApplication(NATIVE_CLASS_OF(NSApplication));
}

int NSApplicationMain(int argc, const char **argv) {
    (void)argc;
    (void)argv;
    void *pool = native_push_pool();
    application();
    if (!load_main_interface() && !NSApplication_delegate(NSApp) && !NSApp->open_windows) {
        metal_print("error: the application has no delegate and no window: put its Main.storyboard "
                    "or MainMenu.xib beside it, as Xcode saved it");
        exit(EXIT_FAILURE);
    }
    SEND(void, NSApp, "run");
    native_pop_pool(pool);
    exit(EXIT_SUCCESS);
}

void application_set_active(bool is_active) {
    if (NSApp->active == is_active) {
        return;
    }
    NSApp->active = is_active;
    if (is_active) {
        ANNOUNCE(DidBecomeActive);
    } else {
        ANNOUNCE(DidResignActive);
    }
}

void NSApplication_finishLaunching(struct NSApplication *self) {
    if (self->has_launched) {
        return;
    }
    self->has_launched = YES;
    ANNOUNCE(WillFinishLaunching);
    ANNOUNCE(DidFinishLaunching);
    application_set_active(true);
}

static struct NSEvent *take_event(struct NSApplication *self, NSEventMask mask, BOOL dequeues) {
    FOR_EACH_OBJECT(struct NSEvent, event, self->events) {
        if (mask >> event->type & 1) {
            native_assign(&self->currentEvent, event);
            if (dequeues) {
                list_remove(self->events, event);
            }
            return native_autorelease(native_retain(event));
        }
    }
    return NULL;
}

// Returns whether the deadline is still ahead.
static bool serve_until(dispatch_time_t deadline) {
    void *pool = native_push_pool();
    dispatch_time_t next_poll =
        input_poll() ? deadline_after(SDL_POLL_MILLISECONDS / 1e3) : deadline;
    native_pop_pool(pool);
    main_queue_run(MINIMUM(deadline, next_poll));
    return mach_absolute_time() < deadline;
}

void *NSApplication_nextEventMatchingMask_untilDate_inMode_dequeue(struct NSApplication *self,
                                                                   NSEventMask mask,
                                                                   struct NSDate *date,
                                                                   struct NSString *mode,
                                                                   BOOL dequeues) {
    (void)mode;
    dispatch_time_t deadline = deadline_after(SEND(NSTimeInterval, date, "timeIntervalSinceNow"));
    bool was_running = self->running;
    struct NSEvent *event = take_event(self, mask, dequeues);
    for (bool has_time = true; !event && has_time && self->running == was_running;) {
        has_time = serve_until(deadline);
        event = take_event(self, mask, dequeues);
    }
    return event;
}

void NSApplication_run(struct NSApplication *self) {
    self->running = YES;
    void *pool = native_push_pool();
    SEND(void, self, "finishLaunching");
    native_pop_pool(pool);
    while (self->running) {
        pool = native_push_pool();
        void *event =
            SEND(void *, self, "nextEventMatchingMask:untilDate:inMode:dequeue:", NSEventMaskAny,
                 SEND(void *, NATIVE_CLASS_OF(NSDate), "distantFuture"), NSDefaultRunLoopMode,
                 (BOOL)YES);
        if (event) {
            SEND(void, self, "sendEvent:", event);
        }
        native_pop_pool(pool);
    }
}

void NSApplication_terminate(struct NSApplication *self, void *sender) {
    (void)sender;
    void *delegate = NSApplication_delegate(self);
    if (!native_responds(delegate, "applicationShouldTerminate:") ||
        SEND(NSUInteger, delegate, "applicationShouldTerminate:", self) == NSTerminateNow) {
        end_application();
    }
}

void NSApplication_replyToApplicationShouldTerminate(struct NSApplication *self,
                                                     BOOL shouldTerminate) {
    (void)self;
    if (shouldTerminate) {
        end_application();
    }
}

// A Mac keeps such an application in its dock. Here nothing could reach it again, not even to quit,
// so it is asked to terminate whatever its delegate would prefer.
static void terminate_if_unseen(void *unused) {
    FOR_EACH_OBJECT(struct NSWindow, window, NSApp->open_windows) {
        if (window->visible) {
            return;
        }
    }
    void *delegate = NSApplication_delegate(NSApp);
    const char *question = "applicationShouldTerminateAfterLastWindowClosed:";
    bool wants_to = native_responds(delegate, question) &&
                    SEND(BOOL, delegate, "applicationShouldTerminateAfterLastWindowClosed:", NSApp);
    if (wants_to || NSApp->running) {
        SEND(void, NSApp, "terminate:", unused);
    }
}

void application_note_closed_window(void) {
    on_main_queue(0, NULL, terminate_if_unseen);
}

static void wake(void *unused) {
    (void)unused;
}

void NSApplication_postEvent_atStart(struct NSApplication *self, struct NSEvent *event,
                                     BOOL atStart) {
    if (atStart && self->events) {
        SEND(void, self->events, "insertObject:atIndex:", event, (NSUInteger)0);
    } else {
        list_add(&self->events, event);
    }
    on_main_queue(0, NULL, wake);
}

void NSApplication_sendEvent(struct NSApplication *self, struct NSEvent *event) {
    event = event_after_monitors(event);
    if (!event) {
        return;
    }
    struct NSWindow *window = event->window ?: NSApplication_keyWindow(self);
    if (event->type == NSEventTypeKeyDown &&
        event->modifierFlags & (NSEventModifierFlagCommand | NSEventModifierFlagControl) &&
        window && SEND(BOOL, window->content, "performKeyEquivalent:", event)) {
        return;
    }
    if (event->type != NSEventTypeKeyDown ||
        !SEND(BOOL, self->mainMenu, "performKeyEquivalent:", event)) {
        SEND(void, window, "sendEvent:", event);
    }
}

static void *find_target(struct NSApplication *self, const char *action) {
    struct NSWindow *window = NSApplication_keyWindow(self);
    for (void *responder = SEND(void *, window, "firstResponder"); responder;
         responder = SEND(void *, responder, "nextResponder")) {
        if (native_responds(responder, action)) {
            return responder;
        }
    }
    void *others[] = {SEND(void *, window, "delegate"), self, NSApplication_delegate(self)};
    for (size_t i = 0; i < COUNT_OF(others); i++) {
        if (native_responds(others[i], action)) {
            return others[i];
        }
    }
    return NULL;
}

BOOL NSApplication_sendAction_to_from(struct NSApplication *self, SEL action, void *target,
                                      void *sender) {
    target = action ? target ?: find_target(self, sel_getName(action)) : NULL;
    if (target) {
        perform(target, action, sender, NULL);
    }
    return target != NULL;
}

void *NSApplication_windowWithWindowNumber(struct NSApplication *self, NSInteger number) {
    FOR_EACH_OBJECT(struct NSWindow, window, self->open_windows) {
        if (window->windowNumber == number) {
            return window;
        }
    }
    return NULL;
}
