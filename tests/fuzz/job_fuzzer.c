// A job file, run on the CPU device. Jobs can write files, so run this in a folder of its own.
#include "fuzzer.h"
#include <pewter/job.h>
#include <pewter/pewter.h>
#include <string.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    // Without slashes, escapes or "..", no path can lead out of the folder.
    if (memchr(data, '/', size) || memchr(data, '\\', size) || memmem(data, size, "..", 2)) {
        return 0;
    }
    static pw_device *device;
    pw_error error = {0};
    if (!device) {
        pw_device_descriptor descriptor = {
            .thread_count = 1, .shader_validation = true, .timeout_seconds = 2};
        device = pw_device_create(&descriptor, &error);
        require(device, error.message);
    }
    if (!pw_job_run_text(device, (const char *)data, size, "input.yaml", NULL, &error)) {
        require_clean_refusal(&error);
    }
    return 0;
}
