// Every call into the driver passes through here, since there are times when none may be made.
//
// A driver tears itself down in exit handlers, which run before the destructors of any static
// object that was made before the driver was loaded. And the child of a fork has neither the
// driver's threads nor its hold on the GPU. In both cases the gate is closed: what is released then
// is left to the operating system, and everything else fails.
#pragma once

#include "base/error.h"

struct vulkan_visit {
    bool is_outermost_call; // As for `HOST_CALL`.
    bool has_blocked_signals;
};

// Returns false if the gate is closed. Otherwise the thread has the default floating-point mode,
// which drivers assume and the threads that they start inherit, until it leaves.
bool vulkan_enter(struct vulkan_visit *visit, pw_error *error);
void vulkan_leave(const struct vulkan_visit *visit);

// Commands that were left running get half a second at exit. During that time their thread can
// still enter, to wait for them.
void vulkan_count_running_commands(int change);
bool vulkan_enter_to_finish(struct vulkan_visit *visit, pw_error *error);

// From now on, signals wait until their thread has left. A handler that touched a paged buffer
// would wait for the pager, and the pager for a lock that the thread holds, here or in the driver.
void vulkan_defer_signals(void);
// Lets deferred signals run. It is for a thread that stays inside for long, at a moment when it
// holds no lock that the pager needs.
void vulkan_deliver_signals(void);

// A thread that has entered should give up soon if this is false.
bool vulkan_is_gate_open(pw_error *error);

// Makes the gate close before any exit handler runs that the driver has registered so far. Call it
// whenever the driver may have loaded more of itself.
void vulkan_close_gate_at_exit(void);
