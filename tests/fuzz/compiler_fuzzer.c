// Source text through the whole front end to SPIR-V. What is accepted must give valid IR and
// SPIR-V.
#include "fuzzer.h"
#include "msl/msl.h"
#include "vulkan/spirv/spirv.h"
#include <spirv-tools/libspirv.h>

static void translate(const struct ir_shader *shader) {
    pw_error error = {0};
    require(ir_validate(shader, &error), error.message);
    struct arena arena = {0};
    struct spirv_module module;
    if (spirv_emit(&arena, shader, &(struct spirv_options){.features = SPIRV_FEATURE_ALL}, &module,
                   &error)) {
        spv_context context = spvContextCreate(SPV_ENV_VULKAN_1_3);
        spv_diagnostic diagnostic = NULL;
        spvValidateBinary(context, module.code, module.size / 4, &diagnostic);
        require(!diagnostic, diagnostic ? diagnostic->error : "");
        spvContextDestroy(context);
    } else {
        require_clean_refusal(&error);
    }
    arena_release(&arena);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    pw_error error = {0};
    struct msl_source source = {"input.metal", (const char *)data, size};
    struct msl_library *library =
        msl_library_create(&source, 1, &(struct msl_options){0}, NULL, &error);
    if (!library) {
        require_clean_refusal(&error);
        return 0;
    }
    msl_library_check(library, NULL, &error);
    for (size_t i = 0; i < msl_entry_point_count(library); i++) {
        struct msl_specialization specialization = {.constants_at_run_time = true};
        msl_reflect_entry_point(library, i, NULL, &error);
        struct ir_shader *shader = msl_lower_entry_point(library, i, &specialization, NULL, &error);
        if (shader) {
            translate(shader);
            ir_shader_destroy(shader);
        } else {
            require_clean_refusal(&error);
        }
    }
    msl_library_destroy(library);
    return 0;
}
