// Keeps the host program's floating-point mode and locale apart from Pewter's.
//
// Pewter rounds to nearest, keeps subnormals, never traps, and reads and writes text in the C
// locale. Each public function that computes with floats or handles text begins with `HOST_CALL()`.
#pragma once

#include "base/common.h"
#include <fenv.h>
#include <locale.h>

struct host_mode {
    fenv_t floating_point; // With its exception flags.
    locale_t locale;
};

// Switches to Pewter's mode until the enclosing block ends. Only the outermost use on a thread does
// any work. A compiler may move arithmetic on a result past that end, so a function that returns
// what it computed from floats passes it through a volatile variable.
#define HOST_CALL() \
    __attribute__((cleanup(host_leave), unused)) const bool is_outermost_call = host_enter()

// Makes a call into the host's code, in `mode`.
#define HOST_HANDLER(mode, call)                                          \
    do {                                                                  \
        const struct host_visit handler_visit = host_begin_handler(mode); \
        call;                                                             \
        host_end_handler(&handler_visit);                                 \
    } while (0)

// The mode in which the host called.
struct host_mode host_mode(void);

// The same for a handler that runs after the call has returned. It has the process's locale, since
// the host may have freed its thread's by then.
struct host_mode host_lasting_mode(void);

// Begins a thread that works for a host in that mode, and switches it to Pewter's.
void host_adopt_thread(struct host_mode mode);

// The rest is for the macros.

struct host_visit {
    bool was_inside;
    struct host_mode host;
};

bool host_enter(void);
void host_leave(const bool *is_outermost);
struct host_visit host_begin_handler(struct host_mode mode);
void host_end_handler(const struct host_visit *visit);
