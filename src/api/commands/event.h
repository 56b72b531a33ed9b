// Events, as queues see them.
#pragma once

#include "api/object.h"

// A wait that can be made in several short calls, without missing a value that the event has only
// briefly.
struct api_event_waiter {
    pw_event *event;
    uint64_t value;
    bool has_reached;
    struct api_event_waiter *next;
};

// The last two return whether the event has reached the value.
void api_event_begin_waiting(struct api_event_waiter *waiter);
bool api_event_wait(struct api_event_waiter *waiter, double timeout_seconds);
bool api_event_end_waiting(struct api_event_waiter *waiter);

// Signals from a handler of `fork`, which must not call the host's code. Listeners are therefore
// called only at the next signal.
void api_event_signal_in_child(pw_event *event, uint64_t value);
