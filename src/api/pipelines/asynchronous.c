// Creates libraries and pipelines in the background. Threads start as requests come, up to a limit,
// and end when none is left.
#include "api/library/links.h"

#include "backend/thread.h"
#include "base/containers/arena.h"
#include "base/memory.h"
#include <string.h>

// A program may ask for hundreds of pipelines at once, and each compilation takes much memory.
enum {
    MAX_THREADS = 8
};

struct request {
    void *(*create)(struct request *request, pw_error *error);
    pw_creation_handler handler;
    void *context;
    struct host_mode mode;
    pw_device *device;                                // Retained.
    pw_function *functions[PW_RENDER_STAGE_COUNT];    // Retained.
    pw_linked_functions links[PW_RENDER_STAGE_COUNT]; // Those that have been copied and retained.
    ARRAY(pw_library *) libraries;                    // Retained.
    struct arena arena;                               // For what the descriptor points at.
    union {
        pw_library_descriptor library;
        pw_render_pipeline_descriptor render;
        pw_compute_pipeline_descriptor compute;
    };
    struct request *next;
};

// Under the process lock.
static struct backlog {
    uint32_t generation; // The requests and threads of a parent process are its own.
    uint32_t thread_count;
    struct request *first, *last;
} backlog;

static void destroy_request(struct request *request) {
    pw_release(request->device);
    for (size_t i = 0; i < COUNT_OF(request->functions); i++) {
        pw_release(request->functions[i]);
    }
    for (size_t i = 0; i < COUNT_OF(request->links); i++) {
        api_release_linked_functions(&request->links[i]);
    }
    ARRAY_FOR_EACH(library, &request->libraries) {
        pw_release(*library);
    }
    arena_release(&request->arena);
    memory_free(request);
}

// The request's references are released before the handler runs, so that the handler can destroy
// the device.
static void fulfil(struct request *request) {
    pw_error error;
    host_adopt_thread(request->mode);
    void *object = request->create(request, &error);
    pw_creation_handler handler = request->handler;
    void *context = request->context;
    destroy_request(request);
    HOST_HANDLER(host_mode(), handler(object, object ? NULL : &error, context));
}

static void *serve(void *unused) {
    (void)unused;
    process_lock();
    while (backlog.first) {
        struct request *request = backlog.first;
        backlog.first = request->next;
        process_unlock();
        fulfil(request);
        process_lock();
    }
    backlog.thread_count--;
    process_unlock();
    return NULL;
}

static bool add_to_backlog(struct request *request, pw_error *error) {
    process_lock();
    if (backlog.generation != process_generation()) {
        backlog = (struct backlog){process_generation()};
    }
    pthread_t thread;
    if (backlog.thread_count < MAX_THREADS &&
        backend_start_thread(&thread, serve, NULL, backlog.thread_count ? NULL : error)) {
        pthread_detach(thread);
        backlog.thread_count++;
    }
    bool is_served = backlog.thread_count > 0;
    if (is_served) {
        *(backlog.first ? &backlog.last->next : &backlog.first) = request;
        backlog.last = request;
    }
    process_unlock();
    return is_served;
}

// `copy` makes the request independent of the caller's memory, under a memory guard.
static bool submit(const struct request *given, void (*copy)(void *request), pw_error *error) {
    if (!api_require(given->handler, "the handler", error)) {
        return false;
    }
    struct request *request = memory_allocate(1, sizeof *request);
    if (!request) {
        return error_out_of_memory(error);
    }
    *request = *given;
    request->mode = host_lasting_mode();
    pw_retain(request->device);
    for (size_t i = 0; i < COUNT_OF(request->functions); i++) {
        pw_retain(request->functions[i]);
    }
    bool is_submitted = (memory_guard(copy, request) || error_out_of_memory(error)) &&
                        add_to_backlog(request, error);
    if (!is_submitted) {
        destroy_request(request);
    }
    return is_submitted;
}

static const char *copy_string(struct arena *arena, const char *string) {
    return string ? arena_copy_string(arena, string, strlen(string)) : NULL;
}

static const char *const *copy_strings(struct arena *arena, const char *const *strings,
                                       size_t count) {
    const char **copies = ARENA_ARRAY(arena, const char *, count);
    for (size_t i = 0; i < count; i++) {
        copies[i] = copy_string(arena, strings[i]);
    }
    return copies;
}

static void copy_library(void *context) {
    struct request *request = context;
    struct arena *arena = &request->arena;
    pw_library_descriptor *library = &request->library;
    library->label = copy_string(arena, library->label);
    pw_source *sources = ARENA_ARRAY(arena, pw_source, library->source_count);
    for (size_t i = 0; i < library->source_count; i++) {
        const pw_source *source = &library->sources[i];
        sources[i] = *source;
        sources[i].path = copy_string(arena, source->path);
        sources[i].text = source->text && source->length
                              ? arena_copy_string(arena, source->text, source->length)
                              : copy_string(arena, source->text);
    }
    library->sources = sources;
    library->install_name = copy_string(arena, library->install_name);
    for (size_t i = 0; library->libraries && i < library->library_count; i++) {
        ARRAY_PUSH(arena, &request->libraries, library->libraries[i]);
        pw_retain(library->libraries[i]);
    }
    library->libraries = request->libraries.items;
    pw_compile_options *options = &library->options;
    options->include_folders =
        copy_strings(arena, options->include_folders, options->include_folder_count);
    options->definitions = copy_strings(arena, options->definitions, options->definition_count);
    options->forced_includes =
        copy_strings(arena, options->forced_includes, options->forced_include_count);
}

static void *create_library(struct request *request, pw_error *error) {
    return pw_library_create(&request->library, error);
}

bool pw_library_create_async(const pw_library_descriptor *descriptor, pw_creation_handler handler,
                             void *context, pw_error *error) {
    return api_require(descriptor, "the descriptor", error) &&
           api_require(descriptor->sources, "the list of sources", error) &&
           submit(&(struct request){create_library, handler, context, .library = *descriptor},
                  copy_library, error);
}

static bool check_links(const pw_linked_functions *links, size_t count, pw_error *error) {
    return count == 0 ||
           (api_check_linked_lists(links, error) && check_links(links + 1, count - 1, error));
}

static void copy_links(struct request *request, pw_linked_functions *links, size_t count) {
    for (size_t i = 0; i < count; i++) {
        api_copy_linked_functions(&request->arena, &links[i]);
        request->links[i] = links[i];
    }
}

static void copy_render_pipeline(void *context) {
    struct request *request = context;
    request->render.label = copy_string(&request->arena, request->render.label);
    copy_links(request, request->render.linked_functions, PW_RENDER_STAGE_COUNT);
}

static void *create_render_pipeline(struct request *request, pw_error *error) {
    return pw_render_pipeline_create(request->device, &request->render, error);
}

bool pw_render_pipeline_create_async(pw_device *device,
                                     const pw_render_pipeline_descriptor *descriptor,
                                     pw_creation_handler handler, void *context, pw_error *error) {
    return api_require(descriptor, "the descriptor", error) &&
           check_links(descriptor->linked_functions, PW_RENDER_STAGE_COUNT, error) &&
           submit(&(struct request){create_render_pipeline, handler, context, .device = device,
                                    .functions = {descriptor->vertex_function,
                                                  descriptor->object_function,
                                                  descriptor->mesh_function,
                                                  descriptor->fragment_function,
                                                  descriptor->tile_function},
                                    .render = *descriptor},
                  copy_render_pipeline, error);
}

static void copy_compute_pipeline(void *context) {
    struct request *request = context;
    request->compute.label = copy_string(&request->arena, request->compute.label);
    copy_links(request, &request->compute.linked_functions, 1);
}

static void *create_compute_pipeline(struct request *request, pw_error *error) {
    return pw_compute_pipeline_create(request->device, &request->compute, error);
}

bool pw_compute_pipeline_create_async(pw_device *device,
                                      const pw_compute_pipeline_descriptor *descriptor,
                                      pw_creation_handler handler, void *context, pw_error *error) {
    return api_require(descriptor, "the descriptor", error) &&
           check_links(&descriptor->linked_functions, 1, error) &&
           submit(&(struct request){create_compute_pipeline, handler, context, .device = device,
                                    .functions = {descriptor->compute_function},
                                    .compute = *descriptor},
                  copy_compute_pipeline, error);
}
