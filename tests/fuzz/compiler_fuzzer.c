// Source text through the public API to SPIR-V, which must be valid. Lowering validates the IR, and
// reports a fault in it as an internal error.
#include "fuzzer.h"
#include <pewter/pewter.h>
#include <spirv-tools/libspirv.h>

static void validate(const pw_data *module) {
    spv_context context = spvContextCreate(SPV_ENV_VULKAN_1_3);
    spv_diagnostic diagnostic = NULL;
    spvValidateBinary(context, pw_data_bytes(module), pw_data_size(module) / 4, &diagnostic);
    require(!diagnostic, diagnostic ? diagnostic->error : "");
    spvContextDestroy(context);
}

static void translate(pw_library *library, const char *name) {
    pw_error error = {0};
    if (!pw_library_reflect_function(library, name, &error)) {
        require_clean_refusal(&error);
    }
    const pw_function_descriptor descriptor = {.name = name, .leaves_constants_open = true};
    pw_function *function = pw_function_create_specialized(library, &descriptor, &error);
    pw_data *module =
        function ? pw_function_translate(function, PW_TRANSLATION_SPIRV, &error) : NULL;
    if (module) {
        validate(module);
    } else {
        require_clean_refusal(&error);
    }
    pw_release(module);
    pw_release(function);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    pw_error error = {0};
    char *text = strndup((const char *)data, size);
    pw_library *library = pw_library_create_with_source(text, &error);
    if (!library || !pw_library_check(library, &error)) {
        require_clean_refusal(&error);
    }
    for (size_t i = 0; library && i < pw_library_function_count(library); i++) {
        translate(library, pw_library_function_name(library, i));
    }
    pw_release(library);
    free(text);
    return 0;
}
