// Translates lane IR to the interpreter's steps, with the help of the pipeline stage that runs it.
#pragma once

#include "cpu/interpreter/interpreter.h"

struct cpu_translator;
struct cpu_temporary; // A value that will get a register.

// What differs between kernels, vertex functions and fragment functions.
struct cpu_stage_translator {
    // Translates what comes before the shader. It gives the 32-bit values that name each lane in
    // reports, logs and traces, and leaves NULL for zero.
    void (*begin)(struct cpu_translator *t, const void *context, struct cpu_temporary *names[3]);
    // Gives the value of a BUILTIN, INPUT, INPUT_AT or SAMPLE_POSITION. It is not asked for a
    // thread's index in its SIMD-group or quad.
    struct cpu_temporary *(*read)(struct cpu_translator *t, const void *context,
                                  const struct ir_instruction *at);
    // Translates what comes after the shader, which does not run if the watchdog ends a loop. May
    // be NULL.
    void (*end)(struct cpu_translator *t, const void *context);
};

// Returns NULL on failure. `shader` must outlive the result.
struct cpu_bytecode *cpu_translate(const struct ir_shader *shader,
                                   struct cpu_lowering_options options,
                                   const struct cpu_stage_translator *stage, const void *context,
                                   pw_error *error);

// ---- For the stage

// How often a 32-bit value in one of the frame's areas changes.
enum cpu_variation {
    CPU_PER_LANE, // The area holds 32 values.
    CPU_PER_RUN,
    CPU_PER_COMMAND, // The prologue may read it.
};

struct cpu_temporary *translator_read_area(struct cpu_translator *t, uint32_t area, size_t offset,
                                           enum cpu_variation variation);
void translator_write_area(struct cpu_translator *t, uint32_t area, size_t offset,
                           struct cpu_temporary *value);

// Returns NULL if `value` is NULL.
struct cpu_temporary *translator_value(struct cpu_translator *t, const struct ir_value *value);
bool translator_is_uniform(const struct cpu_translator *t, const struct ir_value *value);
// NULL if the shader never sets it.
struct cpu_temporary *translator_output(struct cpu_translator *t, uint32_t index,
                                        uint32_t component);

struct cpu_temporary *translator_constant(struct cpu_translator *t, enum ir_type type,
                                          uint64_t bits);
// A 32-bit constant: the lane's number, with only the bits of `keep`, and those of `flip` flipped.
struct cpu_temporary *translator_lane_number(struct cpu_translator *t, uint32_t keep,
                                             uint32_t flip);

// Applies an arithmetic opcode, other than a conversion, to operands of `type`. Pass NULL for the
// operands that it does not take.
struct cpu_temporary *translator_compute(struct cpu_translator *t, enum ir_opcode opcode,
                                         enum ir_type type, struct cpu_temporary *a,
                                         struct cpu_temporary *b, struct cpu_temporary *c);
struct cpu_temporary *translator_convert(struct cpu_translator *t, enum ir_opcode opcode,
                                         enum ir_type from, enum ir_type to,
                                         struct cpu_temporary *value);
// The derivative along x for axis 0, and along y for axis 1.
struct cpu_temporary *translator_derivative(struct cpu_translator *t, struct cpu_temporary *value,
                                            uint32_t axis);

// Makes helpers of the lanes in which `flags` is zero.
void translator_keep_live(struct cpu_translator *t, struct cpu_temporary *flags);
// A bool that is true in the lanes that are not helpers.
struct cpu_temporary *translator_is_live(struct cpu_translator *t);
