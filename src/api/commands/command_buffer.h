// A command buffer, and what its encoders record with.
//
// While it is being recorded, the first failure goes into `failure`, and everything after that is
// ignored. So an encoder passes `&commands->failure` to a check, and gives up if it fails.
#pragma once

#include "api/device.h"
#include "api/encoders/workspace.h"
#include "base/system/prefetch.h"

struct api_event_command {
    uint32_t position; // It comes before the command with this index.
    pw_event *event;
    uint64_t value;
    bool is_wait;
};

struct api_handler {
    pw_command_buffer_handler function;
    void *context;
    struct host_mode mode;  // The mode of the thread that added the handler.
    bool awaits_completion; // If false, it runs when the command buffer is scheduled.
};

struct api_debug_group {
    const struct api_debug_group *outer;
    const char *name;
};

// The first member of each kind of encoder.
struct api_encoder {
    pw_command_buffer *commands;
    bool is_open;
    uint32_t pass;
    // The command buffer's open group, which the encoder may not pop.
    const struct api_debug_group *outer_group;
};

struct api_arguments;

struct pw_command_buffer {
    struct backend_object object;
    pw_command_queue *queue;
    uint64_t serial;
    _Atomic pw_command_buffer_status status;
    pw_error failure;
    bool failed_in_encoding;
    // Something was encoded after the commit, when only the queue may write `failure`.
    atomic_bool was_encoded_late;
    bool collects_statistics;

    struct arena arena;          // For encoders and labels, which outlive the run.
    struct api_encoder *encoder; // The latest.
    // The tables are large, so each encoder reuses those of the one before.
    struct api_arguments *argument_tables;
    const struct api_debug_group *debug_group; // The innermost.
    // These grow with `API_APPEND`.
    ARRAY(struct backend_command) commands;
    ARRAY(struct backend_object *) objects;
    ARRAY(pw_texture *) declared_textures;
    ARRAY(struct api_event_command) events;
    ARRAY(struct backend_fence_use) fence_uses;
    ARRAY(struct api_handler) handlers;
    ARRAY(pw_pass_statistics) passes;
    ARRAY(pw_residency_set *) residency_sets; // Kept alive by `objects`.
    ARRAY(uint32_t) barriers; // In the open render pass: how many draws come before each.
    // Each encoder of a parallel render pass records into a command buffer of its own, which is
    // never committed. They are retained.
    ARRAY(pw_command_buffer *) parts;
    // In one of `parts`: the command buffer that has taken its draws, and that gets the error if
    // the part is used afterwards.
    pw_command_buffer *whole;
    uint32_t first_declared; // Where the latest encoder's entries start in `declared_textures`.
    pw_buffer *empty_buffer; // Made when first needed.
    struct api_workspace *workspace; // NULL once the commands have run.

    struct backend_execution execution;
    double start_time, end_time;
    bool was_submitted_early; // Its commands were submitted while the one before it ran.

    // These belong to the queue, and are guarded by the process lock.
    pw_command_buffer *next_in_queue;
    uint64_t commit_number;  // In the whole process, from 1.
    bool is_being_scheduled; // `scheduler` is calling its scheduled handlers.
    pthread_t scheduler;
    bool has_left_queue; // Its completed handlers have returned.
};

// As `pw_command_buffer_create`, without waiting for the queue's limit.
pw_command_buffer *api_create_command_buffer(pw_command_queue *queue,
                                             const pw_command_buffer_descriptor *descriptor,
                                             pw_error *error);

// Whether it has neither failed nor been committed.
bool api_accepts_commands(pw_command_buffer *commands);

// Whether the encoder may record. Using one that has ended fails its command buffer.
bool api_is_recording(void *encoder);

// Whether something may be recorded outside any encoder.
bool api_is_between_encoders(pw_command_buffer *commands);

// Returns a new encoder, open and otherwise zeroed; or NULL.
void *api_begin_encoder(pw_command_buffer *commands, size_t size, const char *label);
void api_end_encoder(void *encoder);

// Adds the open debug groups to the message of a failure in encoding.
void api_locate_failure(pw_command_buffer *commands);

// Prefetches ahead of a write. Recycled memory was last read by the queue's thread, so writing it
// would wait for the other processor's cache.
static inline void api_prefetch_after(const void *memory) {
    const uintptr_t distance = 2048;
    prefetch_for_writing((uintptr_t)memory + distance);
    prefetch_for_writing((uintptr_t)memory + distance + 64);
}

// These return NULL or false after a failure, which they have recorded.

// Zeroed memory, and a string, that live as long as the command buffer. A NULL string becomes "".
void *api_keep_memory(pw_command_buffer *commands, size_t size);
const char *api_keep_string(pw_command_buffer *commands, const char *string);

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

// A new buffer that lives until the commands have run. `bytes` may be NULL.
pw_buffer *api_record_buffer(pw_command_buffer *commands, const char *label, const void *bytes,
                             uint64_t length);

// Keeps a buffer, a texture, or a heap and its resources alive, and lets shaders reach them.
void api_declare(pw_command_buffer *commands, void *allocation);

// What every kind of encoder offers.
void api_encode_use(void *encoder, void *allocation);
void api_encode_fence(void *encoder, pw_fence *fence, bool is_wait);

// Sets each pass's pointer to its draws. Call it once the array of draws can no longer move.
void api_point_passes_at_draws(pw_command_buffer *commands);

// Runs the commands from `first` to before `end`.
typedef bool api_executor(pw_command_buffer *commands, uint32_t first, uint32_t end);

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

// Enlarges an array that is full. `items` is the address of its pointer.
bool api_grow(pw_command_buffer *commands, void *items, uint32_t *capacity, size_t item_size);

// Appends to one of the command buffer's arrays, and is true if that worked.
#define API_APPEND(commands, array, ...)                                                  \
    (((array)->count < (array)->capacity ||                                               \
      api_grow(commands, &(array)->items, &(array)->capacity, sizeof *(array)->items)) && \
     ((array)->items[(array)->count++] = (__VA_ARGS__), true))
