// What the files of the "instrument" pass share. Each adds the checks of one subject.
#pragma once

#include "cpu/lower/passes.h"
#include "cpu/validation/findings.h"

struct instrumenter {
    struct ir_rewriter rewriter;
    struct cpu_program *program;
    // Of the old code. Only the ranges are filled in, unless it uses matrices.
    struct ir_lanes lanes;
    struct ir_origins origins;     // Of the old code.
    const bool *waits;             // By old loop, or NULL. See sharing.h.
    const uint32_t *nan_lines;     // By old value: the line to mark its NaNs with, or 0.
    struct ir_value *first_ballot; // In a fragment function, the lanes that it started with.
    const uint8_t *zero_bits;      // By old value. See ir/analysis/zero_bits.h.
    const bool *has_all_lanes;     // By old instruction, if the shader uses matrices.
    struct map alignment_tests;    // By new condition: where it was last reported.
    struct map loads;              // The old loads since memory or the running lanes last changed.
    // Products of matrices whose NaNs are not marked yet. A mark would break up a chain of them.
    ARRAY(const struct ir_instruction *) unmarked;
};

static inline struct ir_value *operand(struct instrumenter *in, const struct ir_instruction *old,
                                       uint32_t index) {
    return ir_rewritten(&in->rewriter, old->operands[index]);
}

// ---- instrument.c

// Either operand may be NULL.
void instrument_emit_effect(struct ir_builder *builder, enum ir_opcode opcode,
                            union ir_immediate immediate, struct ir_value *first,
                            struct ir_value *second);
// The values are integers of one type, and may be NULL.
void instrument_report_if(struct ir_builder *builder, enum cpu_rule rule,
                          struct ir_value *condition, struct ir_value *first,
                          struct ir_value *second);
// An IR_I32 with a bit for each lane that is running.
struct ir_value *instrument_running_lanes(struct ir_builder *builder);

// ---- One file for each subject. These see every instruction before it is copied.

void instrument_memory(struct instrumenter *in, const struct ir_instruction *old);
void instrument_synchronization(struct instrumenter *in, const struct ir_instruction *old);
void instrument_textures(struct instrumenter *in, const struct ir_instruction *old);
void instrument_arithmetic(struct instrumenter *in, const struct ir_instruction *old);
void instrument_alignment(struct instrumenter *in, const struct ir_instruction *old);
void instrument_matrices(struct instrumenter *in, const struct ir_instruction *old);
void instrument_fast_math(struct instrumenter *in, const struct ir_instruction *old);
void instrument_outputs(struct instrumenter *in, const struct ir_instruction *old);

// ---- memory.c

// Gives a load the results of an earlier one from the same place in the source, if it can. It then
// needs neither a copy nor checks.
bool instrument_reuse_load(struct instrumenter *in, const struct ir_instruction *old);

// ---- synchronization.c

// Adds the points at which a SIMD-group lets others run. It is called without validation too.
void instrument_yields(struct instrumenter *in, const struct ir_instruction *old);

// ---- outputs.c

// Before and after an instruction is copied: these write lines into the payloads of new NaNs.
void instrument_mark_products(struct instrumenter *in, const struct ir_instruction *old);
void instrument_mark_results(struct instrumenter *in, const struct ir_instruction *old);

// ---- alignment.c

// The low 32 bits of an old pointer's address, without the terms that have `zero_bits` low zeros.
// A variable starts at zero, and does not escape.
struct ir_value *instrument_low_address(struct instrumenter *in, const struct ir_value *pointer,
                                        uint32_t zero_bits);

// ---- matrices.c

// Fills in `lanes`, and `has_all_lanes` if it is needed.
void instrument_analyze_lanes(struct instrumenter *in);
