// Devices: the CPU, or a GPU through Vulkan.
#ifndef PEWTER_DEVICE_H
#define PEWTER_DEVICE_H

#include <pewter/types.h>

typedef enum pw_device_kind {
    PW_DEVICE_KIND_CPU,
    PW_DEVICE_KIND_VULKAN,
} pw_device_kind;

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
} pw_device_descriptor;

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
} pw_device_info;

// Describes up to `capacity` devices of a kind and returns how many there are. If there are none,
// the error says why.
PW_API uint32_t pw_list_devices(pw_device_kind kind, pw_device_info *infos, uint32_t capacity,
                                pw_error *error);

// A NULL descriptor gives the CPU device.
PW_API pw_device *pw_device_create(const pw_device_descriptor *descriptor, pw_error *error);
PW_API const pw_device_info *pw_device_get_info(const pw_device *device);
PW_API bool pw_device_supports_sample_count(const pw_device *device, uint32_t sample_count);

// The bytes that the device's live buffers, textures and heaps occupy.
PW_API uint64_t pw_device_allocated_size(const pw_device *device);

// Makes every running and future command buffer of the device fail promptly with
// PW_STATUS_CANCELLED. Safe to call from a signal handler.
PW_API void pw_device_cancel(pw_device *device);

#endif
