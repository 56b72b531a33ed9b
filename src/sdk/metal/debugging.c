// What shaders log, what validation finds, and the capture manager.
#include "sdk/metal/bridge.h"

#include <dispatch/dispatch.h>
#include <pthread.h>
#include <stdio.h>
#include <string.h>

// Guards each log state's `handlers`. The array itself never changes: it is replaced.
static pthread_mutex_t handlers_lock = PTHREAD_MUTEX_INITIALIZER;

void *MTLDevice_newLogStateWithDescriptor_error(struct MTLDevice *self,
                                                struct MTLLogStateDescriptor *descriptor,
                                                struct NSError **error) {
    (void)self;
    // A shader's log does not keep the level of each message.
    if (REQUIRED(descriptor)->level > MTLLogLevelDebug) {
        report_unsupported(error, "a log level that leaves messages out");
        return NULL;
    }
    struct MTLLogState *state = NATIVE_NEW(MTLLogState);
    state->handlers = native_retain(ns_array(NULL, 0));
    return state;
}

void MTLLogState_addLogHandler(struct MTLLogState *self, void *handler) {
    void *copy = native_autorelease(native_copy_block(REQUIRED(handler)));
    pthread_mutex_lock(&handlers_lock);
    native_assign(&self->handlers, SEND(id, self->handlers, "arrayByAddingObject:", copy));
    pthread_mutex_unlock(&handlers_lock);
}

static void pass_on_log(struct MTLLogState *state, const char *log) {
    pthread_mutex_lock(&handlers_lock);
    void *handlers = state ? native_autorelease(native_retain(state->handlers)) : NULL;
    pthread_mutex_unlock(&handlers_lock);
    if (!ns_array_count(handlers)) {
        fputs(log, stderr);
        return;
    }
    while (*log) {
        int length = (int)strcspn(log, "\n");
        void *message = ns_string_format("%.*s", length, log);
        for (size_t i = 0; i < ns_array_count(handlers); i++) {
            BLOCK_CALL(void, ns_array_at(handlers, i), (id)nil, (id)nil, MTLLogLevelUndefined,
                       message);
        }
        log += length + (log[length] == '\n');
    }
}

void metal_report_commands(struct MTLCommandBuffer *commands) {
    pw_command_buffer *core = core_of(commands);
    if (*pw_command_buffer_log(core)) {
        pass_on_log(commands->log_state, pw_command_buffer_log(core));
    }
    bool has_printed_error = false;
    for (uint32_t i = 0; i < pw_command_buffer_report_count(core); i++) {
        const pw_shader_report *report = pw_command_buffer_report(core, i);
        metal_print("%s", report->message);
        has_printed_error |= report->is_error;
    }
    pw_error failure;
    if (!has_printed_error && !pw_command_buffer_check(core, &failure)) {
        metal_print("error: a command buffer failed: %s [%s]", failure.message, failure.rule);
    }
}

static void *function_log(const pw_shader_report *report) {
    struct MTLFunctionLogDebugLocation *location = NATIVE_NEW(MTLFunctionLogDebugLocation);
    location->functionName = native_retain(ns_string(report->function));
    location->URL = native_retain(ns_file_url(report->file));
    location->line = report->line;
    location->column = report->column;
    struct MTLFunctionLog *log = NATIVE_NEW(MTLFunctionLog);
    log->debugLocation = location;
    log->description = native_retain(ns_string(report->message));
    return native_autorelease(log);
}

// A log container can only be enumerated, as an array can.
void *MTLCommandBuffer_logs(struct MTLCommandBuffer *self) {
    void *logs = ns_mutable_array();
    for (uint32_t i = 0; i < pw_command_buffer_report_count(core_of(self)); i++) {
        ns_array_add(logs, function_log(pw_command_buffer_report(core_of(self), i)));
    }
    return logs;
}

static void create_capture_manager(void *manager) {
    *(void **)manager = NATIVE_NEW(MTLCaptureManager);
}

void *MTLCaptureManager_class_sharedCaptureManager(Class self) {
    (void)self;
    static dispatch_once_t once;
    static void *manager;
    dispatch_once_f(&once, &manager, create_capture_manager);
    return manager;
}

void *MTLCaptureManager_newCaptureScopeWithDevice(struct MTLCaptureManager *self,
                                                  struct MTLDevice *device) {
    (void)self;
    struct MTLCaptureScope *scope = NATIVE_NEW(MTLCaptureScope);
    scope->base.device = device;
    return scope;
}

void *MTLCaptureManager_newCaptureScopeWithCommandQueue(struct MTLCaptureManager *self,
                                                        struct MTLCommandQueue *queue) {
    struct MTLCaptureScope *scope =
        MTLCaptureManager_newCaptureScopeWithDevice(self, device_of(REQUIRED(queue)));
    scope->commandQueue = native_retain(queue);
    return scope;
}
