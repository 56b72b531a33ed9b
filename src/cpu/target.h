// What the lowering passes and the emitter need to know about a processor. They ask for one of
// these properties, and never for the name of an instruction set.
#pragma once

#include "cpu/isa.h"

// The struct has no padding, because its bytes are part of the cache key of all machine code.
struct cpu_target {
    uint8_t vector_lanes; // How many 32-bit values a register holds.
    uint8_t vector_registers;
    bool has_variable_shuffles; // One instruction picks words of a register by run-time indices.
    bool has_wide_shuffles;     // One instruction picks any elements of two registers.
    bool converts_halves;       // One instruction converts between half and float.
    bool has_gather;
    bool has_fast_gather;        // A gather is quicker than a load for each lane.
    bool has_scatter;            // The processor has a scatter instruction.
    bool has_masked_stores;      // For elements of any size, and about as quick as plain stores.
    bool has_masked_word_stores; // For 32 or 64-bit elements, at any speed.
    bool has_mask_registers;     // A mask is a bit for each lane. Otherwise it fills a vector.
    bool has_upper_halves;       // Vector registers have upper halves to clear before a call.
    uint8_t isa;                 // enum cpu_isa, only to name the processor to LLVM.
};

// A typical processor with that instruction set, the same on every machine.
struct cpu_target cpu_target_for(enum cpu_isa isa);

// This machine's processor, limited to the instruction set of `cpu_isa_current`.
struct cpu_target cpu_target_current(void);
