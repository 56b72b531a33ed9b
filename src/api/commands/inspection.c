// What a command buffer tells of its draws and of the lines that its shaders ran.
#include "api/commands/command_buffer.h"

const char *pw_outcome_name(pw_outcome outcome) {
    static const char *const names[] = {
        [PW_OUTCOME_MISSED] = "missed",
        [PW_OUTCOME_CULLED] = "culled",
        [PW_OUTCOME_CLIPPED] = "clipped",
        [PW_OUTCOME_SCISSORED] = "scissored",
        [PW_OUTCOME_STENCIL_FAILED] = "stencil-failed",
        [PW_OUTCOME_DEPTH_FAILED] = "depth-failed",
        [PW_OUTCOME_DISCARDED] = "discarded",
        [PW_OUTCOME_HIDDEN] = "hidden",
        [PW_OUTCOME_DRAWN] = "drawn",
    };
    return (unsigned)outcome < COUNT_OF(names) ? names[outcome] : NULL;
}

bool pw_command_buffer_inspect(pw_command_buffer *commands, const pw_inspection *inspection,
                               pw_error *error) {
    HOST_CALL();
    if (!api_require(commands, "the command buffer", error) ||
        !api_require(inspection, "the inspection", error) ||
        !api_check_feature(commands->object.device, PW_FEATURE_DRAW_INSPECTION, error)) {
        return false;
    }
    if (commands->status >= PW_COMMAND_BUFFER_STATUS_COMMITTED) {
        return api_fail(error, RULE_ALREADY_COMMITTED,
                        "the command buffer was asked for an inspection after its commit");
    }
    commands->execution.inspection = *inspection;
    commands->execution.inspection_mode = host_lasting_mode();
    return true;
}

uint32_t pw_command_buffer_site_count(pw_command_buffer *commands) {
    bool has_finished = commands && commands->status >= PW_COMMAND_BUFFER_STATUS_COMPLETED;
    return has_finished ? commands->execution.sites.count : 0;
}

const pw_code_site *pw_command_buffer_site(pw_command_buffer *commands, uint32_t index) {
    bool exists = index < pw_command_buffer_site_count(commands);
    return exists ? commands->execution.sites.items[index] : NULL;
}
