// Runs a request on the compiler's own stack, and turns its diagnostics into an error.
#include "base/error.h"
#include "base/memory.h"
#include "base/system/host.h"
#include "ir/ir.h"
#include "msl/driver/library.h"
#include <pthread.h>
#include <string.h>

enum {
    // Holds the deepest source that the limits allow. Pages that are not touched cost nothing.
    STACK_SIZE = 256 << 20,
};

static void set_error(struct msl_request *request) {
    const struct diagnostics *diagnostics = &request->library->diagnostics;
    struct text text = {.arena = &request->scratch};
    bool is_shown = false;
    ARRAY_FOR_EACH(item, &diagnostics->items) {
        if (item->severity != DIAGNOSTIC_NOTE) {
            is_shown = item->severity != DIAGNOSTIC_WARNING;
        }
        size_t length = text.length;
        if (is_shown) {
            diagnostic_render(diagnostics->sources, item, false, &text);
        }
        if (text.length >= sizeof request->error->message && length > 0) {
            text.length = length;
            break;
        }
    }
    bool is_invalid = diagnostics->error_count > 0;
    int length =
        (int)MINIMUM(text.length > 0 ? text.length - 1 : 0, sizeof request->error->message);
    error_set(request->error, is_invalid ? RULE_SHADER_INVALID : RULE_SHADER_UNSUPPORTED, "%.*s",
              length, text_string(&text));
    request->has_failed = true;
}

static void work(void *context) {
    struct msl_request *request = context;
    struct diagnostics *diagnostics = &request->library->diagnostics;
    diagnostics->items.count = 0;
    diagnostics->error_count = 0;
    diagnostics->unsupported_count = 0;
    diagnostics->warning_count = 0;
    request->work(request);
    if (diagnostics_have_failed(diagnostics) && !request->has_failed) {
        set_error(request);
    }
}

static void report(const struct msl_request *request) {
    const struct diagnostics *diagnostics = &request->library->diagnostics;
    if (request->listener && request->listener->report && diagnostics->items.count > 0) {
        request->listener->report(request->listener->context, diagnostics);
    }
}

static void finish(void *context) {
    struct msl_request *request = context;
    request->finish(request);
}

static void *run(void *context) {
    struct msl_request *request = context;
    struct msl_library *library = request->library;
    host_adopt_thread(request->host);
    process_mutex_lock(&library->lock);
    process_begin_compiling();
    bool had_memory = !library->is_broken && memory_guard(work, request);
    library->is_broken = !had_memory;
    process_end_compiling();
    if (had_memory) {
        report(request);
    }
    process_mutex_unlock(&library->lock);
    if (had_memory && !request->has_failed && request->finish) {
        had_memory = memory_guard(finish, request);
    }
    if (!had_memory) {
        request->has_failed = !error_out_of_memory(request->error);
    }
    return NULL;
}

bool msl_run_request(struct msl_request *request) {
    request->host = host_mode();
    pthread_attr_t attributes;
    pthread_t thread;
    pthread_attr_init(&attributes);
    pthread_attr_setstacksize(&attributes, STACK_SIZE);
    int failure = pthread_create(&thread, &attributes, run, request);
    pthread_attr_destroy(&attributes);
    if (failure) {
        return error_set(request->error, RULE_OUT_OF_MEMORY,
                         "cannot start the compiler's thread: %s", strerror(failure));
    }
    pthread_join(thread, NULL);
    arena_release(&request->scratch);
    if (request->has_failed) {
        ir_shader_destroy(request->shader);
    }
    return !request->has_failed;
}
