// The Vulkan device, which this build refuses by name.
#include "backend/backend.h"
#include "base/error.h"
#include "vulkan/translate.h"

static bool refuse(pw_error *error) {
    return error_set(error, PW_STATUS_UNSUPPORTED, "missing-feature",
                     "Vulkan is not supported yet");
}

static uint32_t list_devices(pw_device_info *infos, uint32_t capacity, pw_error *error) {
    (void)infos, (void)capacity;
    return refuse(error);
}

static bool create_device(pw_device *device, pw_error *error) {
    (void)device;
    return refuse(error);
}

static void destroy_device(pw_device *device) {
    (void)device;
}

const void *vulkan_translate(struct arena *arena, struct ir_shader *shader, size_t *size,
                             pw_error *error) {
    (void)arena, (void)shader;
    *size = refuse(error);
    return NULL;
}

const struct backend vulkan_backend = {true, list_devices, create_device, destroy_device};
