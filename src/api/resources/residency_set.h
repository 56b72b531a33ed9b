// Residency sets, as command buffers see them.
#pragma once

#include "api/commands/command_buffer.h"

// At the commit: declares, to every pass, what the sets of the command buffer and its queue hold.
bool api_declare_residents(pw_command_buffer *commands);
