// Which engine runs a device's shaders.
#pragma once

#include "base/error.h"
#include <pewter/device.h>

enum cpu_tier {
    // Machine code from the disk cache at once. Otherwise the interpreter, until a shader has shown
    // that compiling it pays; that then happens in the background.
    CPU_TIER_AUTO,
    CPU_TIER_INTERPRET,
    CPU_TIER_COMPILE,
    CPU_TIER_COMPILE_IF_POSSIBLE, // Without LLVM, the interpreter.
};

// From PEWTER_TIER and the options. Fails if the variable names no tier.
bool cpu_tier_choose(const pw_device_descriptor *options, enum cpu_tier *tier, pw_error *error);

// A shader that is only checked goes through LLVM too, unless that is ruled out.
static inline enum cpu_tier cpu_tier_for_checking(enum cpu_tier tier) {
    return tier == CPU_TIER_AUTO ? CPU_TIER_COMPILE_IF_POSSIBLE : tier;
}
