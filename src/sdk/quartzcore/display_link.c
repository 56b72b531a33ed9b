// Timers at the rate of a display: CADisplayLink on the main queue, and CVDisplayLink on its own.
#include "sdk/dispatch/main_queue.h"
#include "sdk/quartzcore/presentation.h"

static const int64_t period_nanoseconds = NSEC_PER_SEC / DISPLAY_FRAMES_PER_SECOND;

CFTimeInterval CACurrentMediaTime(void) {
    return (double)mach_absolute_time() / NSEC_PER_SEC;
}

void *CADisplayLink_class_displayLinkWithTarget_selector(Class self, void *target, SEL selector) {
    struct CADisplayLink *link = native_new(self);
    link->target = native_retain(target);
    link->selector = selector;
    return native_autorelease(link);
}

static double period_of(const struct CADisplayLink *link) {
    float rate = link->preferredFrameRateRange.preferred ?: link->preferredFrameRateRange.maximum;
    return 1 / (rate > 0 ? fmin(rate, DISPLAY_FRAMES_PER_SECOND) : DISPLAY_FRAMES_PER_SECOND);
}

double time_to_next_tick(double period) {
    return period - fmod(CACurrentMediaTime(), period);
}

static void tick(void *object) {
    struct CADisplayLink *link = object;
    link->has_timer = link->is_running && link->target && !presentation_has_finished();
    if (!link->has_timer) {
        return;
    }
    on_main_queue(time_to_next_tick(period_of(link)), link, tick);
    if (!link->paused) {
        link->timestamp = CACurrentMediaTime();
        link->targetTimestamp = link->timestamp + period_of(link);
        perform(native_autorelease(native_retain(link->target)), link->selector, link, NULL);
    }
}

void CADisplayLink_addToRunLoop_forMode(struct CADisplayLink *self, struct NSRunLoop *loop,
                                        struct NSString *mode) {
    (void)loop;
    (void)mode;
    self->is_running = YES;
    if (!self->has_timer) {
        self->has_timer = YES;
        on_main_queue(time_to_next_tick(period_of(self)), self, tick);
    }
}

void CADisplayLink_invalidate(struct CADisplayLink *self) {
    self->is_running = NO;
    native_assign(&self->target, NULL);
}

CVReturn CVDisplayLinkCreateWithActiveCGDisplays(CVDisplayLinkRef *link) {
    *link = NATIVE_NEW(CVDisplayLink);
    (*link)->queue = dispatch_queue_create("display link", DISPATCH_QUEUE_SERIAL);
    dispatch_queue_set_specific((*link)->queue, *link, *link, NULL);
    return kCVReturnSuccess;
}

CVReturn CVDisplayLinkCreateWithCGDisplay(CGDirectDisplayID display, CVDisplayLinkRef *link) {
    (void)display;
    return CVDisplayLinkCreateWithActiveCGDisplays(link);
}

CVReturn CVDisplayLinkSetCurrentCGDisplay(CVDisplayLinkRef link, CGDirectDisplayID display) {
    (void)display;
    return link ? kCVReturnSuccess : kCVReturnInvalidArgument;
}

CVReturn CVDisplayLinkSetOutputCallback(CVDisplayLinkRef link, CVDisplayLinkOutputCallback callback,
                                        void *context) {
    link->callback = callback;
    link->context = context;
    return kCVReturnSuccess;
}

static CVTimeStamp time_stamp(uint64_t time) {
    return (CVTimeStamp){0, NSEC_PER_SEC, (int64_t)time, time, 1, period_nanoseconds};
}

static void call_back(void *context);

static void schedule_callback(CVDisplayLinkRef link) {
    dispatch_after_f(deadline_after(time_to_next_tick(1.0 / DISPLAY_FRAMES_PER_SECOND)),
                     link->queue, link, call_back);
}

// The timer holds a reference to the link, until it finds the link stopped.
static void call_back(void *context) {
    CVDisplayLinkRef link = context;
    link->has_timer = link->is_running && !presentation_has_finished();
    if (!link->has_timer) {
        native_release(link);
        return;
    }
    CVTimeStamp now = time_stamp(mach_absolute_time());
    CVTimeStamp output = time_stamp(now.hostTime + period_nanoseconds);
    CVOptionFlags flags = 0;
    link->callback(link, &now, &output, 0, &flags, link->context);
    schedule_callback(link);
}

static void start_timer(void *context) {
    CVDisplayLinkRef link = context;
    if (!link->has_timer) {
        link->has_timer = YES;
        schedule_callback(native_retain(link));
    }
}

// Waits for a callback that is running, unless this is called from it.
static void between_callbacks(CVDisplayLinkRef link, dispatch_function_t function) {
    if (dispatch_get_specific(link)) {
        function(link);
    } else {
        dispatch_sync_f(link->queue, link, function);
    }
}

CVReturn CVDisplayLinkStart(CVDisplayLinkRef link) {
    if (!link || !link->callback) {
        return link ? kCVReturnDisplayLinkCallbacksNotSet : kCVReturnInvalidArgument;
    }
    if (link->is_running) {
        return kCVReturnDisplayLinkAlreadyRunning;
    }
    link->is_running = YES;
    between_callbacks(link, start_timer);
    return kCVReturnSuccess;
}

static void mark_stopped(void *link) {
    ((CVDisplayLinkRef)link)->is_running = NO;
}

CVReturn CVDisplayLinkStop(CVDisplayLinkRef link) {
    if (!CVDisplayLinkIsRunning(link)) {
        return kCVReturnDisplayLinkNotRunning;
    }
    between_callbacks(link, mark_stopped);
    return kCVReturnSuccess;
}

Boolean CVDisplayLinkIsRunning(CVDisplayLinkRef link) {
    return link && link->is_running;
}

double CVDisplayLinkGetActualOutputVideoRefreshPeriod(CVDisplayLinkRef link) {
    return link ? 1.0 / DISPLAY_FRAMES_PER_SECOND : 0;
}

CVDisplayLinkRef CVDisplayLinkRetain(CVDisplayLinkRef link) {
    if (link) {
        link->extra_owner_count++;
    }
    return native_retain(link);
}

void CVDisplayLinkRelease(CVDisplayLinkRef link) {
    if (link && link->extra_owner_count-- == 0) {
        CVDisplayLinkStop(link);
    }
    native_release(link);
}
