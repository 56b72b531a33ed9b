// Locks, threads, and calls that are made later or on another thread.
#include "sdk/description/fields.h"
#include "sdk/foundation/foundation.h"

struct NSCall *call_of_message(const void *target, SEL selector, const void *argument) {
    struct NSCall *call = NATIVE_NEW(NSCall);
    call->target = native_retain(target);
    call->selector = selector;
    call->argument = native_retain(argument);
    return call;
}

struct NSCall *call_of_block(const void *block) {
    struct NSCall *call = NATIVE_NEW(NSCall);
    call->target = native_copy_block(required(block));
    return call;
}

void call_run_with(struct NSCall *call, const void *argument) {
    if (call->selector) {
        perform(call->target, call->selector, argument, nil);
    } else {
        BLOCK_CALL(void, call->target, argument);
    }
}

void call_run(struct NSCall *call) {
    call_run_with(call, call->argument);
}

static void run_and_release(void *call) {
    call_run(call);
    native_release(call);
}

void NSObject_performSelectorOnMainThread_withObject_waitUntilDone(struct NSObject *self,
                                                                   SEL selector, void *argument,
                                                                   BOOL waits) {
    struct NSCall *call = call_of_message(self, selector, argument);
    if (waits && is_main_thread()) {
        run_and_release(call);
    } else {
        (waits ? dispatch_sync_f : dispatch_async_f)(dispatch_get_main_queue(), call,
                                                     run_and_release);
    }
}

void NSObject_performSelector_withObject_afterDelay(struct NSObject *self, SEL selector,
                                                    void *argument, NSTimeInterval seconds) {
    require_run_loop();
    dispatch_after_f(deadline_after(seconds), dispatch_get_main_queue(),
                     call_of_message(self, selector, argument), run_and_release);
}

dispatch_time_t deadline_of(struct NSDate *limit) {
    return deadline_after(limit ? NSDate_timeIntervalSinceNow(limit) : 0);
}

BOOL NSMutex_lockBeforeDate(struct NSMutex *self, struct NSDate *limit) {
    double seconds = CLAMP(NSDate_timeIntervalSince1970(required(limit)), 0, 1e10);
    struct timespec time = timespec_of((uint64_t)(seconds * 1e9));
    return pthread_mutex_timedlock(&self->mutex, &time) == 0;
}

bool condition_lock_take(struct NSConditionLock *self, const NSInteger *wanted,
                         dispatch_time_t deadline) {
    HOLD_LOCK(&self->mutex);
    while (self->is_held || (wanted && self->value != *wanted)) {
        if (!condition_wait(&self->changed, &self->mutex, deadline)) {
            return false;
        }
    }
    return self->is_held = true;
}

void NSConditionLock_unlockWithCondition(struct NSConditionLock *self, NSInteger condition) {
    HOLD_LOCK(&self->mutex);
    self->value = condition;
    self->is_held = false;
    pthread_cond_broadcast(&self->changed);
}

NSInteger NSConditionLock_condition(struct NSConditionLock *self) {
    HOLD_LOCK(&self->mutex);
    return self->value;
}

enum {
    THREAD_STARTED = 1,
    THREAD_FINISHED = 2,
    THREAD_CANCELLED = 4
};

static _Atomic int *state_of(struct NSThread *thread) {
    return (_Atomic int *)&thread->state;
}

// The key's value owns the NSThread of each thread but the main one.
static pthread_key_t current_thread_key;
static struct NSThread main_thread = {.base = {NATIVE_CLASS_OF(NSThread), ENDLESS_REFERENCES},
                                      .is_main = YES,
                                      .state = THREAD_STARTED};

static void end_thread(void *context) {
    struct NSThread *thread = context;
    native_assign(&thread->call, nil);
    *state_of(thread) |= THREAD_FINISHED;
    native_release(thread);
}

__attribute__((constructor)) static void create_key(void) {
    pthread_key_create(&current_thread_key, end_thread);
}

static void *run_thread(void *thread) {
    pthread_setspecific(current_thread_key, thread);
    void *pool = native_push_pool();
    if (!NSThread_isCancelled(thread)) {
        SEND(void, thread, "main");
    }
    native_pop_pool(pool);
    return NULL;
}

void NSThread_start(struct NSThread *self) {
    if (atomic_fetch_or(state_of(self), THREAD_STARTED) & THREAD_STARTED) {
        ns_raise("NSInvalidArgumentException", "a thread was started twice");
    }
    start_thread(run_thread, native_retain(self));
}

void NSThread_cancel(struct NSThread *self) {
    *state_of(self) |= THREAD_CANCELLED;
}

BOOL NSThread_isCancelled(struct NSThread *self) {
    return *state_of(self) & THREAD_CANCELLED;
}

BOOL NSThread_isExecuting(struct NSThread *self) {
    return (*state_of(self) & (THREAD_STARTED | THREAD_FINISHED)) == THREAD_STARTED;
}

BOOL NSThread_isFinished(struct NSThread *self) {
    return *state_of(self) & THREAD_FINISHED;
}

static void *new_dictionary(void) {
    return native_new(NATIVE_CLASS_OF(NSMutableDictionary));
}

void *NSThread_threadDictionary(struct NSThread *self) {
    return field_child(&self->dictionary, new_dictionary);
}

void *NSThread_class_mainThread(Class self) {
    (void)self;
    return &main_thread;
}

void *NSThread_class_currentThread(Class self) {
    (void)self;
    struct NSThread *thread =
        is_main_thread() ? &main_thread : pthread_getspecific(current_thread_key);
    if (!thread) {
        thread = NATIVE_NEW(NSThread);
        thread->state = THREAD_STARTED;
        pthread_setspecific(current_thread_key, thread);
    }
    return thread;
}

void *NSOperationQueue_init(struct NSOperationQueue *self) {
    self->group = dispatch_group_create();
    self->queue = dispatch_queue_create("NSOperationQueue", DISPATCH_QUEUE_CONCURRENT);
    return self;
}

static void init_main_queue(void *context) {
    struct NSOperationQueue *queue = context;
    queue->group = dispatch_group_create();
    queue->queue = dispatch_get_main_queue();
    queue->is_serial = YES;
}

void *NSOperationQueue_class_mainQueue(Class self) {
    (void)self;
    static dispatch_once_t once;
    struct NSOperationQueue *queue = SINGLETON(NSOperationQueue);
    dispatch_once_f(&once, queue, init_main_queue);
    return queue;
}

void NSOperationQueue_setMaxConcurrentOperationCount(struct NSOperationQueue *self,
                                                     NSInteger value) {
    if (value != 1 && value != -1) {
        sdk_unsupported("an NSOperationQueue that runs at most %ld operations", value);
    }
    self->is_serial = value == 1;
    dispatch_queue_t target =
        self->is_serial ? dispatch_queue_create(NULL, DISPATCH_QUEUE_SERIAL) : NULL;
    dispatch_set_target_queue(self->queue, target);
    native_release(target);
}
