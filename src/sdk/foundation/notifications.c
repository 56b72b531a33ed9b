// Notifications. A centre keeps neither observers nor senders alive.
#include "sdk/foundation/collections.h"

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;

void *NSNotification_initWithName_object_userInfo(struct NSNotification *self,
                                                  NSNotificationName name, void *object,
                                                  struct NSDictionary *userInfo) {
    self->name = native_copy(name);
    self->object = native_retain(object);
    self->userInfo = native_copy(userInfo);
    return self;
}

static struct NSObservation *new_observation(NSNotificationName name, void *sender) {
    struct NSObservation *observation = native_autorelease(NATIVE_NEW(NSObservation));
    observation->name = native_copy(name);
    observation->sender_address = sender;
    NSObservation_setSender(observation, sender);
    return observation;
}

static void *add(struct NSNotificationCenter *self, struct NSObservation *observation,
                 void *observer) {
    observation->observer_address = observer;
    NSObservation_setObserver(observation, observer);
    HOLD_LOCK(&lock);
    if (!self->observations) {
        self->observations = native_retain(ns_mutable_array());
    }
    ns_array_add(self->observations, observation);
    return observer;
}

void NSNotificationCenter_addObserver_selector_name_object(struct NSNotificationCenter *self,
                                                           void *observer, SEL selector,
                                                           NSNotificationName name, void *sender) {
    struct NSObservation *observation = new_observation(name, sender);
    observation->selector = selector;
    add(self, observation, observer);
}

// The observation of a block is its own observer.
void *NSNotificationCenter_addObserverForName_object_queue_usingBlock(
    struct NSNotificationCenter *self, NSNotificationName name, void *sender,
    struct NSOperationQueue *queue, void *block) {
    struct NSObservation *observation = new_observation(name, sender);
    observation->block = native_copy_block(required(block));
    observation->queue = native_retain(queue);
    return add(self, observation, observation);
}

// A copy, so that observers can be called, and released, without the lock.
static struct NSArray *observations_of(struct NSNotificationCenter *self) {
    HOLD_LOCK(&lock);
    return self->observations ? array_duplicate(self->observations) : nil;
}

static void forget(struct NSNotificationCenter *self, struct NSObservation *observation) {
    NSObservation_setObserver(observation, nil);
    HOLD_LOCK(&lock);
    NSMutableArray_removeObjectIdenticalTo((struct NSMutableArray *)self->observations,
                                           observation);
}

void NSNotificationCenter_removeObserver_name_object(struct NSNotificationCenter *self,
                                                     void *observer, NSNotificationName name,
                                                     void *sender) {
    void *pool = native_push_pool();
    struct NSArray *observations = observations_of(self);
    for (size_t i = 0; i < ns_array_count(observations); i++) {
        struct NSObservation *observation = observations->objects[i];
        if (observation->observer_address == observer &&
            (!name || objects_equal(name, observation->name)) &&
            (!sender || sender == observation->sender_address)) {
            forget(self, observation);
        }
    }
    native_pop_pool(pool);
}

static void run_call(void *call) {
    call_run(call);
}

// Posting returns only when the observer has run, even on another queue.
static void deliver(struct NSObservation *observation, void *observer,
                    struct NSNotification *notification) {
    void *target = observation->block ? observation->block : observer;
    struct NSCall *call =
        native_autorelease(call_of_message(target, observation->selector, notification));
    dispatch_queue_t queue = observation->queue ? observation->queue->queue : NULL;
    if (!queue || is_inside_queue(queue)) {
        call_run(call);
    } else {
        dispatch_sync_f(queue, call, run_call);
    }
}

void NSNotificationCenter_postNotification(struct NSNotificationCenter *self,
                                           struct NSNotification *notification) {
    required(notification);
    void *pool = native_push_pool();
    struct NSArray *observations = observations_of(self);
    for (size_t i = 0; i < ns_array_count(observations); i++) {
        struct NSObservation *observation = observations->objects[i];
        void *observer = NSObservation_observer(observation),
             *sender = NSObservation_sender(observation);
        if (!observer) {
            forget(self, observation);
        } else if ((!observation->name || objects_equal(observation->name, notification->name)) &&
                   (!observation->sender_address || (sender && sender == notification->object))) {
            deliver(observation, observer, notification);
        }
    }
    native_pop_pool(pool);
}
