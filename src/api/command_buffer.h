// A command buffer, and what its encoders record with.
//
// While it is being recorded, the first failure goes into `failure`, and everything after that is
// ignored. So an encoder passes `&commands->failure` to a check, and gives up if it fails.
#pragma once

#include "api/device.h"
#include "api/workspace.h"

struct api_event_command {
    uint32_t position; // It comes before the command with this index.
    pw_event *event;
    uint64_t value;
    bool is_wait;
};

struct api_handler {
    pw_command_buffer_handler function;
    void *context;
};

// The first member of each kind of encoder.
struct api_encoder {
    pw_command_buffer *commands;
    bool is_open;
};

enum api_encoder_kind {
    API_ENCODER_RENDER,
    API_ENCODER_COMPUTE,
    API_ENCODER_BLIT,
    API_ENCODER_KIND_COUNT,
};

struct pw_command_buffer {
    struct backend_object object;
    pw_command_queue *queue;
    uint64_t serial;
    _Atomic pw_command_buffer_status status;
    pw_error failure;
    bool failed_in_encoding;
    atomic_bool was_encoded_late; // After its commit, when `failure` is the queue's to write.
    bool collects_statistics;

    struct arena arena; // For encoders and labels, which outlive the run.
    // Each is made when first needed, and serves all the passes of its kind.
    struct api_encoder *encoders[API_ENCODER_KIND_COUNT];
    // These grow with `API_APPEND`.
    ARRAY(struct backend_command) commands;
    ARRAY(struct backend_object *) objects;
    ARRAY(pw_texture *) declared_textures;
    ARRAY(struct api_event_command) events;
    ARRAY(struct api_handler) handlers;
    ARRAY(pw_pass_statistics) passes;
    uint32_t first_declared;         // By the last encoder.
    struct api_workspace *workspace; // NULL once the commands have run.

    struct backend_execution execution;
    double start_time, end_time;
    pw_command_buffer *next_in_queue;
    bool has_left_queue; // Its handlers have returned. Under the queue's lock.
};

// Whether an encoder is there to record. Using one that has ended is the failure.
bool api_is_recording(void *encoder);

// Whether something may be recorded outside any encoder.
bool api_is_between_encoders(pw_command_buffer *commands);

// Returns the command buffer's encoder of that kind, open and otherwise zeroed; or NULL.
void *api_begin_encoder(pw_command_buffer *commands, enum api_encoder_kind kind, size_t size,
                        const char *label);
void api_end_encoder(void *encoder);

// Recycled memory was last read by the queue's thread, and takes long to get back for writing.
static inline void api_prefetch_after(const void *memory) {
    const uintptr_t distance = 512;
    __builtin_prefetch((const void *)((uintptr_t)memory + distance), 1);
}

// These return NULL or false after a failure, which they have recorded.

// Memory that lives until the commands have run. It is not zeroed.
static inline void *api_record_allocate(pw_command_buffer *commands, size_t size) {
    struct api_blocks *blocks = &commands->workspace->snapshots;
    uint32_t offset = 0;
    if (!api_take_room(blocks, size, NULL, &offset, &commands->failure)) {
        return NULL;
    }
    api_prefetch_after(blocks->current->bytes + offset);
    return blocks->current->bytes + offset;
}

void *api_record_copy(pw_command_buffer *commands, const void *bytes, size_t size);
bool api_record_command(pw_command_buffer *commands, struct backend_command command);
bool api_record_blit(pw_command_buffer *commands, const struct backend_blit *blit);

// Checks that the object is there and of this device, and keeps it alive. `what` names it.
bool api_use(pw_command_buffer *commands, void *object, const char *what);

// The same for a range of a buffer, which it describes as a binding.
const struct backend_binding *api_use_range(pw_command_buffer *commands, pw_buffer *buffer,
                                            uint64_t offset, uint64_t length, uint32_t alignment,
                                            const char *what);

// Copies bytes into a buffer of the command buffer's, and describes them as a binding.
bool api_record_inline_bytes(pw_command_buffer *commands, const void *bytes, uint32_t length,
                             struct backend_binding *binding);

// What every kind of encoder offers.
void api_encode_use_resource(void *encoder, void *resource);
void api_encode_use_heap(void *encoder, pw_heap *heap);
void api_encode_fence(void *encoder, pw_fence *fence);

// Lets go of everything that the commands used.
void api_release_recording(pw_command_buffer *commands);

static inline struct backend_binding api_buffer_binding(pw_buffer *buffer, uint64_t offset) {
    return (struct backend_binding){
        .memory = buffer->contents ? buffer->contents + offset : NULL,
        .value = buffer->address + offset,
        .length = buffer->descriptor.length - offset,
        .offset = offset,
        .resource = buffer,
    };
}

// `items` points at the pointer to a full array.
bool api_grow(pw_command_buffer *commands, void *items, uint32_t *capacity, size_t item_size);

// Appends to one of the command buffer's arrays, and is true if that worked.
#define API_APPEND(commands, array, ...)                                                  \
    (((array)->count < (array)->capacity ||                                               \
      api_grow(commands, &(array)->items, &(array)->capacity, sizeof *(array)->items)) && \
     ((array)->items[(array)->count++] = (__VA_ARGS__), true))
