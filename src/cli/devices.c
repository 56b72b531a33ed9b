// `pewter devices`: the devices of this machine, and what each has.
#include "cli/cli.h"
#include <stdio.h>

#define MAX_DEVICES 32

static void print_features(const char *heading, uint32_t features) {
    bool is_first = true;
    for (uint32_t i = 0; pw_enum_entry_at(PW_ENUM_FEATURE, i).name; i++) {
        pw_enum_entry feature = pw_enum_entry_at(PW_ENUM_FEATURE, i);
        if (features & feature.value) {
            printf("%s%s", is_first ? heading : ", ", feature.name);
            is_first = false;
        }
    }
    fputs(is_first ? "" : "\n", stdout);
}

static void print_device(const pw_device_info *device) {
    if (device->kind == PW_DEVICE_KIND_CPU) {
        printf("cpu: %s (%s, %u threads)\n", device->name, device->driver, device->thread_count);
    } else {
        printf("vulkan:%u: %s (%s)\n", device->index, device->name, device->driver);
    }
    printf("  SIMD-groups of %u, buffers up to %llu MiB\n", device->simd_width,
           (unsigned long long)device->max_buffer_length >> 20);
    print_features("  has: ", device->features);
    print_features("  lacks: ", ~device->features);
}

static int run(const void *settings, const struct cli_list *operands) {
    (void)settings;
    (void)operands;
    for (pw_device_kind kind = PW_DEVICE_KIND_CPU; kind <= PW_DEVICE_KIND_VULKAN; kind++) {
        pw_device_info devices[MAX_DEVICES];
        pw_error error = {0};
        uint32_t count = pw_list_devices(kind, devices, MAX_DEVICES, &error);
        if (count == 0) {
            printf("%s: none: %s\n", pw_enum_name(PW_ENUM_DEVICE_KIND, kind), error.message);
        }
        for (uint32_t i = 0; i < MINIMUM(count, MAX_DEVICES); i++) {
            print_device(&devices[i]);
        }
    }
    return CLI_EXIT_SUCCESS;
}

const struct cli_command cli_devices_command = {
    .name = "devices",
    .operands = "",
    .summary = "List the devices, and what each has",
    .run = run,
};
