// Refuses every shader, in a build without the translation to SPIR-V.
#include "base/error.h"
#include "vulkan/spirv/spirv.h"

bool spirv_emit(struct arena *arena, const struct ir_shader *shader,
                const struct spirv_options *options, struct spirv_module *module, pw_error *error) {
    (void)arena, (void)shader, (void)options, (void)module;
    return error_set(error, PW_STATUS_UNSUPPORTED, "missing-feature",
                     "SPIR-V is not supported yet");
}
