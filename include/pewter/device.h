// Devices: the CPU, or a GPU through Vulkan.
#ifndef PEWTER_DEVICE_H
#define PEWTER_DEVICE_H

#include <pewter/types.h>

typedef enum pw_device_kind {
    PW_DEVICE_KIND_CPU,
    PW_DEVICE_KIND_VULKAN,
} pw_device_kind;

// The order in which the CPU device lets threadgroups, SIMD-groups and the lanes of an atomic take
// their turns. Metal promises none, so a right kernel is right under all of them.
typedef enum pw_schedule {
    PW_SCHEDULE_FORWARD, // Rising, on all of the device's threads. The fastest.
    PW_SCHEDULE_REVERSE, // Falling, on one thread.
    PW_SCHEDULE_RANDOM,  // Shuffled and interleaved, on one thread. A seed gives one order.
} pw_schedule;

// Called on the thread that broke the rule. The warning is valid only during the call.
typedef void (*pw_warning_handler)(const pw_error *warning, void *context);

typedef struct pw_device_descriptor {
    pw_device_kind kind;
    uint32_t index;        // Among the devices of that kind. The most capable is first.
    uint32_t thread_count; // For the CPU device. 0 is one for each processor.
    // Look for faults while shaders run, and list them as `pw_command_buffer_report`s. On Vulkan
    // this only keeps buffer accesses in bounds.
    bool shader_validation;
    // Run SIMD-group functions although the device's groups are not 32 wide.
    bool allows_any_simd_width;
    // A command buffer that runs for longer fails with PW_STATUS_TIMEOUT. 0 is no limit.
    double timeout_seconds;
    // Record, as `pw_command_buffer_trace`, what the thread or pixel at `trace_position` does.
    bool traces;
    pw_origin trace_position;
    // Where only Metal's debug layer would stop a program, go on as a Mac does, with every access
    // bounded, and tell the handler once for each rule. The handler may be NULL.
    bool relaxes_debug_rules;
    pw_warning_handler warning_handler;
    void *warning_context;
    // For timing. The CPU device otherwise interprets a shader until compiling it has proved
    // worthwhile. PEWTER_TIER overrides this.
    bool waits_for_machine_code;
    pw_schedule schedule;
    uint32_t schedule_seed;
    // Count what each line of the shaders does, for `pw_command_buffer_site`.
    bool counts_lines;
} pw_device_descriptor;

// Sets the kind and the index from "cpu", "vulkan" or "vulkan:INDEX". False for any other name.
PW_API bool pw_device_descriptor_set_name(pw_device_descriptor *descriptor, const char *name);

// Sets the schedule and its seed from "forward", "reverse" or "random:SEED". "random" draws a seed.
// False for any other name.
PW_API bool pw_device_descriptor_set_schedule(pw_device_descriptor *descriptor, const char *name);

// What not every device has. Using a feature that is missing fails with PW_STATUS_UNSUPPORTED.
typedef enum pw_feature {
    PW_FEATURE_SIMD_WIDTH_32 = 1 << 0,
    PW_FEATURE_SMALL_TYPES = 1 << 1, // char, short and half.
    PW_FEATURE_INT64 = 1 << 2,
    PW_FEATURE_MSAA_2X = 1 << 3,
    PW_FEATURE_MSAA_4X = 1 << 4,
    PW_FEATURE_FRAMEBUFFER_READS = 1 << 5,
    PW_FEATURE_RASTER_ORDER_GROUPS = 1 << 6,
    PW_FEATURE_ARGUMENT_BUFFER_TEXTURES = 1 << 7,
    PW_FEATURE_NO_COPY_BUFFERS = 1 << 8,
    PW_FEATURE_SHADER_REPORTS = 1 << 9,
    PW_FEATURE_SHADER_LOG = 1 << 10,
    PW_FEATURE_TRACE = 1 << 11,
    PW_FEATURE_DRAW_INSPECTION = 1 << 12,
    PW_FEATURE_LINE_COUNTS = 1 << 13,
} pw_feature;

typedef struct pw_device_info {
    pw_device_kind kind;
    uint32_t index;
    char name[256];
    char driver[256];  // The instruction set, or the Vulkan driver and its version.
    uint32_t features; // pw_feature bits.
    uint32_t counters; // Bit n is set if the device counts pw_counter n.
    uint32_t simd_width;
    uint32_t thread_count; // 0 for a GPU.
    uint64_t max_buffer_length;
    uint64_t recommended_max_working_set_size; // The bytes of memory that the device has.
    bool has_unified_memory;
    uint32_t capabilities;            // Bit n is set if the device has pw_capability n.
    uint32_t read_write_texture_tier; // 0 for none, or Metal's tier: 1 or 2.
    uint32_t argument_buffers_tier;   // Metal's tier: 1 or 2.
    // What the offset and rows of a texture over a buffer are best aligned to. Metal's
    // minimumLinearTextureAlignment, which suits every format.
    uint32_t linear_texture_alignment;
} pw_device_info;

// Describes up to `capacity` devices of a kind and returns how many there are. If there are none,
// the error says why.
PW_API uint32_t pw_list_devices(pw_device_kind kind, pw_device_info *infos, uint32_t capacity,
                                pw_error *error);

// A NULL descriptor gives the CPU device.
PW_API pw_device *pw_device_create(const pw_device_descriptor *descriptor, pw_error *error);
PW_API const pw_device_info *pw_device_get_info(const pw_device *device);
PW_API bool pw_device_supports_sample_count(const pw_device *device, uint32_t sample_count);

// Writes an x and a y, from 0 to 1, for each sample. Returns false for a count that it lacks.
PW_API bool pw_device_get_default_sample_positions(const pw_device *device, uint32_t sample_count,
                                                   float *positions);

// The values are those of MTLGPUFamily.
typedef enum pw_gpu_family {
    PW_GPU_FAMILY_APPLE1 = 1001,
    PW_GPU_FAMILY_APPLE2 = 1002,
    PW_GPU_FAMILY_APPLE3 = 1003,
    PW_GPU_FAMILY_APPLE4 = 1004,
    PW_GPU_FAMILY_APPLE5 = 1005,
    PW_GPU_FAMILY_APPLE6 = 1006,
    PW_GPU_FAMILY_APPLE7 = 1007,
    PW_GPU_FAMILY_APPLE8 = 1008,
    PW_GPU_FAMILY_APPLE9 = 1009,
    PW_GPU_FAMILY_MAC1 = 2001,
    PW_GPU_FAMILY_MAC2 = 2002,
    PW_GPU_FAMILY_COMMON1 = 3001,
    PW_GPU_FAMILY_COMMON2 = 3002,
    PW_GPU_FAMILY_COMMON3 = 3003,
    PW_GPU_FAMILY_METAL3 = 5001,
} pw_gpu_family;

// Whether the device has that family's limits and SIMD-group functions. False for any other number.
PW_API bool pw_device_supports_family(const pw_device *device, pw_gpu_family family);

// What Metal asks about apart from the family.
typedef enum pw_capability {
    PW_CAPABILITY_32_BIT_FLOAT_FILTERING,
    PW_CAPABILITY_32_BIT_MSAA,
    PW_CAPABILITY_QUERY_TEXTURE_LOD,
    PW_CAPABILITY_RASTER_ORDER_GROUPS,
    PW_CAPABILITY_PULL_MODEL_INTERPOLATION,
    PW_CAPABILITY_BARYCENTRIC_COORDINATES,
    PW_CAPABILITY_PROGRAMMABLE_SAMPLE_POSITIONS,
    PW_CAPABILITY_DEPTH24_STENCIL8,
    PW_CAPABILITY_BC_TEXTURE_COMPRESSION,
    PW_CAPABILITY_RAYTRACING,
    PW_CAPABILITY_PRIMITIVE_MOTION_BLUR,
    PW_CAPABILITY_FUNCTION_POINTERS,
    PW_CAPABILITY_DYNAMIC_LIBRARIES,
    PW_CAPABILITY_VERTEX_AMPLIFICATION,
    PW_CAPABILITY_RASTERIZATION_RATE_MAPS,
    PW_CAPABILITY_COUNTER_SAMPLING,
} pw_capability;

PW_API bool pw_device_supports(const pw_device *device, pw_capability capability);

// Between these two, the device acts as if it had been made with `relaxes_debug_rules` and this
// handler. They do not nest, and no other thread may use the device meanwhile. On Vulkan the first
// fails without `shader_validation`, which is what bounds the accesses.
PW_API bool pw_device_begin_relaxing_rules(pw_device *device, pw_warning_handler handler,
                                           void *context, pw_error *error);
PW_API void pw_device_end_relaxing_rules(pw_device *device);

// The bytes that the device's live buffers, textures and heaps occupy.
PW_API uint64_t pw_device_allocated_size(const pw_device *device);

// Waits for every command buffer that has been committed so far, and for its handlers. In a handler
// it leaves out that handler's queue.
PW_API void pw_device_wait_until_idle(pw_device *device);

// Makes every running and future command buffer of the device fail promptly with
// PW_STATUS_CANCELLED. Safe to call from a signal handler.
PW_API void pw_device_cancel(pw_device *device);

#endif
