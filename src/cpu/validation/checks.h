// The code that validation, logging and tracing add to a shader. It only watches: the values that
// the shader computes stay the same, apart from the payloads of NaNs.
#pragma once

#include "cpu/codegen/address.h"
#include "cpu/validation/findings.h"

// Tells the worker which threads are running, so that findings and lines can name them.
void cpu_begin_checks(struct cpu_emitter *e);

// Checks what can be checked from an instruction's operands.
void cpu_check_before(struct cpu_emitter *e, const struct ir_instruction *at);

// Writes the instruction's line into the NaNs among its results that do not have one.
void cpu_mark_new_nans(struct cpu_emitter *e, const struct ir_instruction *at);

// Reports the running lanes in which `condition` holds. The values are integers, and may be NULL.
void cpu_report_if(struct cpu_emitter *e, const struct ir_instruction *at, enum cpu_rule rule,
                   LLVMValueRef condition, LLVMValueRef first, LLVMValueRef second);

// `shape` is what `cpu_describe_access` has just returned.
void cpu_emit_bounds_check(struct cpu_emitter *e, const struct cpu_address *address,
                           union cpu_access_shape shape);
void cpu_emit_index_check(struct cpu_emitter *e, const struct ir_instruction *at);
void cpu_emit_race_check(struct cpu_emitter *e, const struct cpu_address *address);
void cpu_emit_texture_check(struct cpu_emitter *e, const struct ir_instruction *at,
                            LLVMValueRef texture, LLVMValueRef is_null);

// A LOG or a TRACE.
void cpu_emit_print(struct cpu_emitter *e, const struct ir_instruction *at);
