// Runs commands among which some may execute an indirect command buffer.
#pragma once

#include "api/commands/command_buffer.h"

bool api_uses_indirect_commands(const pw_command_buffer *commands);

// Runs the commands through `execute`, which never sees a placeholder.
bool api_run_with_indirect_commands(pw_command_buffer *commands, uint32_t first, uint32_t end,
                                    api_executor *execute);
