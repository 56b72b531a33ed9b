// The options that choose a device.
#include "cli/cli.h"
#include <stdlib.h>

#define DEFAULT_TIMEOUT_SECONDS 30

#define AT(member) offsetof(struct cli_device_settings, member)
const struct cli_option cli_device_options[] = {
    {"--device", "cpu|vulkan[:INDEX]", CLI_STRING, AT(device), "Where shaders run (default: cpu)"},
    {"--threads", "N", CLI_COUNT, AT(threads),
     "Threads of the CPU device (default: one a processor)", 1, 1024},
    {"--timeout", "SECONDS", CLI_STRING, AT(timeout),
     "Stop shaders that run for longer (default: 30; 0: never)"},
    {0},
};

int cli_open_described_device(const struct cli_device_settings *settings,
                              pw_device_descriptor descriptor, pw_device **device) {
    if (settings->device && !pw_device_descriptor_set_name(&descriptor, settings->device)) {
        return cli_usage_error("--device takes cpu, vulkan or vulkan:INDEX, not '%s'",
                               settings->device);
    }
    descriptor.thread_count = settings->threads;
    descriptor.timeout_seconds = DEFAULT_TIMEOUT_SECONDS;
    if (settings->timeout) {
        char *end = NULL;
        descriptor.timeout_seconds = strtod(settings->timeout, &end);
        if (end == settings->timeout || *end ||
            !(descriptor.timeout_seconds >= 0 && descriptor.timeout_seconds <= 1e9)) {
            return cli_usage_error("--timeout takes a number of seconds, not '%s'",
                                   settings->timeout);
        }
    }
    pw_error error;
    *device = pw_device_create(&descriptor, &error);
    return *device ? CLI_EXIT_SUCCESS : cli_fail(&error);
}

int cli_open_device(const struct cli_device_settings *settings, pw_device **device) {
    return cli_open_described_device(settings, (pw_device_descriptor){0}, device);
}
