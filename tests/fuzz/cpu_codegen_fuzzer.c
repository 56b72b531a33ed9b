// Source text through the public API to the CPU device's machine code.
#include "fuzzer.h"
#include <pewter/pewter.h>
#include <string.h>

static void generate_code(pw_library *library) {
    static pw_device *device;
    pw_error error = {0};
    if (!device) {
        device = pw_device_create(
            &(pw_device_descriptor){.thread_count = 1, .shader_validation = true}, &error);
        require(device, error.message);
    }
    for (size_t i = 0; i < pw_library_function_count(library); i++) {
        pw_function *function =
            pw_function_create(library, pw_library_function_name(library, i), &error);
        if (!function || !pw_function_check_codegen(function, device, &error)) {
            require_clean_refusal(&error);
        }
        pw_release(function);
    }
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    char *text = strndup((const char *)data, size);
    pw_library *library = pw_library_create_with_source(text, NULL);
    if (library) {
        generate_code(library);
    }
    pw_release(library);
    free(text);
    return 0;
}
