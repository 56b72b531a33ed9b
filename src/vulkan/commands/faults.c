// Gives each shader memory in which to report a broken rule or a limit of the driver, and reads
// those reports once the commands have run.
#include "vulkan/commands/recorder.h"

#include "ir/faults.h"

uint64_t vulkan_faults_address(struct vulkan_recorder *recorder, const struct ir_shader *shader) {
    ARRAY_FOR_EACH(faults, &recorder->faults) {
        if (faults->shader == shader) {
            return faults->memory.address;
        }
    }
    struct vulkan_faults faults = {shader};
    struct spirv_faults none = {SPIRV_CHECKED_ITERATIONS};
    if (!vulkan_copy_to_scratch(recorder, &none, sizeof none, &faults.memory)) {
        return 0;
    }
    ARRAY_PUSH(&recorder->arena, &recorder->faults, faults);
    return faults.memory.address;
}

bool vulkan_check_faults(const struct vulkan_recorder *recorder) {
    const struct vulkan_device *device = recorder->device;
    ARRAY_FOR_EACH(faults, &recorder->faults) {
        const struct spirv_faults *reported = (const struct spirv_faults *)faults->memory.contents;
        if (reported->was_loop_cut) {
            return vulkan_refuse(
                device, recorder->error,
                "loops of more than 65,535 iterations in all, and cut short those of '%s'",
                faults->shader->name);
        }
        if (reported->was_tile_layout_wrong) {
            return vulkan_refuse(device, recorder->error,
                                 "the layout of cooperative matrices that '%s' was compiled for",
                                 faults->shader->name);
        }
        if (reported->was_point_too_large) {
            return vulkan_refuse(device, recorder->error,
                                 "largePoints of more than %g pixels, which '%s' drew",
                                 vulkan_limits(device)->pointSizeRange[1], faults->shader->name);
        }
        for (size_t i = 0; i < IR_FAULT_COUNT; i++) {
            if (reported->broken_rules[i] && ir_fault_rules[i].is_error) {
                return error_set(recorder->error, RULE_SHADER_VALIDATION,
                                 "'%s' broke the rule %s; the CPU device says where",
                                 faults->shader->name, rule_name(ir_fault_rules[i].rule));
            }
        }
    }
    return true;
}
