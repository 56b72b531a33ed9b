// Events, as queues see them.
#pragma once

#include "api/object.h"

// A wait that can be taken in slices, and still not miss a value that is soon lowered again.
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

// For a handler of `fork`, which must not call the host: listeners hear of it at the next signal.
void api_event_signal_in_child(pw_event *event, uint64_t value);
