// The one table of functions through which the API drives a device.
#pragma once

#include "backend/execution.h"

// A `create` function is given the object with its common part filled in. Its `destroy` is called
// whether or not it succeeded. All may be called from any thread, but a device is in one `submit`
// or `finish` at a time.
struct backend {
    bool is_gpu;
    uint32_t (*list_devices)(pw_device_info *infos, uint32_t capacity, pw_error *error);

    bool (*create_device)(pw_device *device, pw_error *error); // Fills in `info` too.
    void (*destroy_device)(pw_device *device);
    // Fails once the driver is gone, and with it the memory that encoders write. May be NULL.
    bool (*check_driver)(pw_error *error);

    bool (*create_heap)(pw_heap *heap, pw_error *error);
    void (*destroy_heap)(pw_heap *heap);
    pw_size_and_align (*measure_buffer)(pw_device *device, uint64_t length);
    pw_size_and_align (*measure_texture)(pw_device *device,
                                         const pw_texture_descriptor *descriptor);
    // Only a device with PW_CAPABILITY_RAYTRACING has this, and is given structure commands.
    uint64_t (*measure_structure)(const pw_device *device,
                                  const pw_acceleration_structure_descriptor *descriptor);

    // Memory of its own starts as `descriptor.bytes`, or else as zeros.
    bool (*create_buffer)(pw_buffer *buffer, pw_error *error);
    void (*destroy_buffer)(pw_buffer *buffer);
    // Called only for a buffer whose `address` was left at zero. If it returns zero too, command
    // buffers that use the buffer fail.
    uint64_t (*find_buffer_address)(const pw_buffer *buffer);

    bool (*create_texture)(pw_texture *texture, pw_error *error); // Views too.
    void (*destroy_texture)(pw_texture *texture);
    // Copies between a texture and the host's memory, now.
    bool (*transfer_texels)(pw_texture *texture, pw_texture_region region, void *bytes,
                            pw_texel_layout layout, bool to_texture, pw_error *error);

    // Optional. As the public functions of these names, on a range or region that is inside.
    bool (*find_undefined_byte)(const pw_buffer *buffer, uint64_t offset, uint64_t length,
                                uint64_t *first);
    bool (*find_undefined_texel)(const pw_texture *texture, pw_texture_region region,
                                 pw_origin *first);

    bool (*create_render_pipeline)(pw_render_pipeline *pipeline, pw_error *error);
    void (*destroy_render_pipeline)(pw_render_pipeline *pipeline);
    bool (*create_compute_pipeline)(pw_compute_pipeline *pipeline, pw_error *error);
    void (*destroy_compute_pipeline)(pw_compute_pipeline *pipeline);

    // Generates code for a shader of any stage, and throws it away.
    bool (*check_shader)(pw_device *device, struct ir_shader *shader, pw_error *error);

    // Makes ready the code that the commands need, before `submit` is called for them. It may run
    // beside the `submit` of other commands. May be NULL.
    bool (*prepare)(pw_device *device, struct backend_execution *execution,
                    const struct backend_command *commands, uint32_t count, pw_error *error);

    // Optional. The names of the device's own passes, with NULL after the last, and the shader as
    // text in `arena` once they have run up to one of them.
    const char *(*pass_name)(uint32_t number);
    const char *(*print_shader)(pw_device *device, const struct ir_shader *shader,
                                const char *last_pass, const uint32_t threadgroup_size[3],
                                struct arena *arena, pw_error *error);

    // Starts the commands, after all that were submitted before. If it returns while they run, it
    // sets the execution's `submission`, and `finish` follows with the same `error`.
    bool (*submit)(pw_device *device, struct backend_execution *execution,
                   const struct backend_command *commands, uint32_t count, pw_error *error);
    bool (*finish)(struct backend_execution *execution, pw_error *error);
};

extern const struct backend cpu_backend;
extern const struct backend vulkan_backend;
