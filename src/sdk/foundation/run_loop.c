// The main thread's run loop, which runs the main queue, and its timers.
#include "sdk/foundation/foundation.h"

static _Atomic bool is_stopped;

void require_run_loop(void) {
    if (!is_main_thread()) {
        sdk_unsupported("a run loop on another thread than the main one");
    }
}

void *NSRunLoop_class_currentRunLoop(Class self) {
    require_run_loop();
    return NSRunLoop_class_mainRunLoop(self);
}

CFRunLoopRunResult run_loop_run(dispatch_time_t deadline, bool once) {
    require_run_loop();
    do {
        bool has_worked = main_queue_run(deadline);
        if (atomic_exchange(&is_stopped, false)) {
            return kCFRunLoopRunStopped;
        }
        if (has_worked && once) {
            return kCFRunLoopRunHandledSource;
        }
    } while (mach_absolute_time() < deadline);
    return kCFRunLoopRunTimedOut;
}

CFRunLoopRef CFRunLoopGetMain(void) {
    return NSRunLoop_class_mainRunLoop(Nil);
}

CFRunLoopRef CFRunLoopGetCurrent(void) {
    return NSRunLoop_class_currentRunLoop(Nil);
}

void CFRunLoopRun(void) {
    run_loop_run(DISPATCH_TIME_FOREVER, false);
}

CFRunLoopRunResult CFRunLoopRunInMode(CFStringRef mode, CFTimeInterval seconds, Boolean once) {
    (void)mode;
    return run_loop_run(deadline_after(seconds), once);
}

static void wake(void *unused) {
    (void)unused;
}

void CFRunLoopStop(CFRunLoopRef loop) {
    (void)loop;
    is_stopped = true;
    dispatch_async_f(dispatch_get_main_queue(), NULL, wake);
}

void *new_timer(NSTimeInterval seconds, struct NSCall *call, const void *user_info, bool repeats) {
    static const NSTimeInterval shortest = 1e-4;
    struct NSTimer *timer = NATIVE_NEW(NSTimer);
    timer->call = call;
    timer->userInfo = native_retain(user_info);
    timer->repeats = repeats;
    timer->timeInterval = repeats ? MAXIMUM(seconds, shortest) : 0;
    timer->due = deadline_after(seconds);
    return native_autorelease(timer);
}

void NSTimer_fire(struct NSTimer *self) {
    struct NSCall *call = native_retain(self->call);
    if (call) {
        call_run_with(call, self);
    }
    if (!self->repeats) {
        NSTimer_invalidate(self);
    }
    native_release(call);
}

// A repeating timer keeps to its first schedule, and skips the times that it has missed.
static void on_due(void *context) {
    struct NSTimer *timer = context;
    NSTimer_fire(timer);
    if (!timer->call) {
        native_release(timer);
        return;
    }
    double late = (mach_absolute_time() - timer->due) / 1e9;
    timer->due = deadline_after(timer->timeInterval - fmod(late, timer->timeInterval));
    dispatch_after_f(timer->due, dispatch_get_main_queue(), timer, on_due);
}

void NSRunLoop_addTimer_forMode(struct NSRunLoop *self, struct NSTimer *timer, NSRunLoopMode mode) {
    (void)self, (void)mode;
    if (!timer->is_scheduled) {
        timer->is_scheduled = YES;
        dispatch_after_f(timer->due, dispatch_get_main_queue(), native_retain(timer), on_due);
    }
}

void *timer_schedule(struct NSTimer *timer) {
    NSRunLoop_addTimer_forMode(NSRunLoop_class_currentRunLoop(Nil), timer, NSDefaultRunLoopMode);
    return timer;
}
