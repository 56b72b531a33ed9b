#include "base/system/host.h"

static _Thread_local bool is_inside;        // The thread is in Pewter's mode.
static _Thread_local struct host_mode host; // While it is.

static void install(const struct host_mode *mode) {
    fesetenv(&mode->floating_point);
    uselocale(mode->locale);
}

struct host_mode host_mode(void) {
    if (is_inside) {
        return host;
    }
    struct host_mode mode = {.locale = uselocale(NULL)};
    fegetenv(&mode.floating_point);
    return mode;
}

struct host_mode host_lasting_mode(void) {
    struct host_mode mode = host_mode();
    mode.locale = LC_GLOBAL_LOCALE;
    return mode;
}

// The C library keeps one static object for the C locale, so asking for it allocates nothing.
void host_adopt_thread(struct host_mode mode) {
    host = mode;
    is_inside = true;
    fesetenv(FE_DFL_ENV);
    uselocale(newlocale(LC_ALL_MASK, "C", NULL));
}

bool host_enter(void) {
    if (is_inside) {
        return false;
    }
    host_adopt_thread(host_mode());
    return true;
}

void host_leave(const bool *is_outermost) {
    if (*is_outermost) {
        is_inside = false;
        install(&host);
    }
}

struct host_visit host_begin_handler(struct host_mode mode) {
    struct host_visit visit = {is_inside, host_mode()};
    is_inside = false;
    install(&mode);
    return visit;
}

void host_end_handler(const struct host_visit *visit) {
    if (visit->was_inside) {
        host_adopt_thread(visit->host);
    } else {
        install(&visit->host);
    }
}
