// Writes the message of a finding: where, what, in which thread, and through which calls.
#include "cpu/validation/writer.h"

#include "backend/formats.h"
#include "base/numbers/floats.h"
#include "base/rules.h"
#include "cpu/validation/nans.h"
#include "cpu/validation/races/device.h"
#include "cpu/validation/thread_rules.h"
#include "ir/analysis/accesses.h"
#include "ir/faults.h"
#include <inttypes.h>
#include <pewter/names.h>
#include <string.h>

void cpu_name_thread(struct text *text, const struct ir_shader *shader,
                     const uint32_t position[3]) {
    if (ir_has_threadgroups(shader)) {
        text_format(text, "thread (%u, %u, %u)", position[0], position[1], position[2]);
    } else if (shader->stage == IR_STAGE_FRAGMENT) {
        text_format(text, "pixel (%u, %u)", position[0], position[1]);
    } else {
        text_format(text, "%s %u of instance %u",
                    shader->patch.type ? "a vertex of patch" : "vertex", position[0], position[1]);
    }
}

void writer_name_place(struct text *text, const struct ir_position *position) {
    position = ir_user_position(position);
    if (position) {
        text_format(text, "%s:%u:%u", position->file, position->line, position->column);
    } else {
        text_append(text, "an unknown place");
    }
}

void writer_name_object(struct writer *writer) {
    const struct cpu_finding *finding = writer->finding;
    const char *name = finding->argument;
    if (finding->origin != CPU_UNKNOWN_SOURCE) {
        const struct ir_instruction *origin = cpu_instruction_at(finding->shader, finding->origin);
        name = origin->opcode == IR_BINDING
                   ? finding->shader->bindings.items[origin->immediate.slot.index].name
                   : origin->immediate.variable->name;
    }
    if (name) {
        text_format(&writer->text, "'%s'", name);
    } else {
        text_append(&writer->text, "what a pointer leads to");
    }
}

const char *writer_verb_of(const struct ir_instruction *at) {
    if (at->opcode == IR_ATOMIC) {
        return "atomic access";
    }
    return at->opcode == IR_STORE ? "write" : "read";
}

void writer_name_offset(struct writer *writer, int64_t offset) {
    const struct ir_value *pointer = writer->at->operands[0];
    while (ir_defined_by(pointer, IR_OFFSET)) {
        pointer = pointer->definition->operands[0];
    }
    const struct ir_instruction *index = ir_defined_by(pointer, IR_INDEX);
    int64_t stride = index ? index->immediate.index.stride : ir_accessed_size(writer->at);
    text_format(&writer->text, "byte %" PRId64, offset);
    if (stride && (index || offset % stride == 0)) {
        text_format(&writer->text, " (index %" PRId64 ")", offset / stride - (offset % stride < 0));
    }
}

// ---- One function for each rule

static void describe_attribute(struct writer *writer) {
    const struct cpu_finding *finding = writer->finding;
    text_format(&writer->text,
                "read out of bounds: attribute '%s' at byte %" PRIu64
                " of its vertex buffer, which has %" PRId64 " bytes",
                finding->shader->inputs.items[writer->at->immediate.slot.index].name,
                (uint64_t)finding->values[0], finding->values[1]);
}

static void describe_index(struct writer *writer) {
    const struct ir_subscript *subscript = writer->at->immediate.subscript;
    int64_t index = writer->finding->values[0];
    text_append(&writer->text, "access out of bounds: index ");
    if (subscript->is_signed) {
        text_format(&writer->text, "%" PRId64, index);
    } else {
        text_format(&writer->text, "%" PRIu64, index & ir_type_mask(writer->at->operands[0]->type));
    }
    text_format(&writer->text, " of '%s', which has %" PRIu64 " elements", subscript->name,
                subscript->length);
}

static void describe_bounds(struct writer *writer) {
    if (writer->at->opcode == IR_CHECK_INDEX) {
        describe_index(writer);
        return;
    }
    if (writer->at->opcode == IR_INPUT) {
        describe_attribute(writer);
        return;
    }
    const int64_t *values = writer->finding->values;
    bool is_unnamed = writer->finding->origin == CPU_UNKNOWN_SOURCE && !writer->finding->argument;
    if (is_unnamed && values[1] == 0) {
        text_format(&writer->text, "%s out of bounds, through %s", writer_verb_of(writer->at),
                    values[2] ? "a pointer to nothing that is bound; if it came from an argument "
                                "buffer, declare its buffer with use_resource"
                              : "a null pointer");
        return;
    }
    text_format(&writer->text, "%s out of bounds: %u bytes at ", writer_verb_of(writer->at),
                ir_accessed_size(writer->at));
    writer_name_offset(writer, values[0]);
    text_append(&writer->text, " of ");
    writer_name_object(writer);
    text_format(&writer->text, ", which has %" PRId64 " bytes", values[1]);
}

static void describe_race(struct writer *writer) {
    const struct cpu_finding *finding = writer->finding;
    const struct ir_instruction *other =
        cpu_instruction_at(finding->shader, finding->other_source_id);
    text_format(&writer->text, "race on threadgroup memory: no barrier separates this %s of ",
                writer_verb_of(writer->at));
    writer_name_object(writer);
    text_append(&writer->text, " at ");
    writer_name_offset(writer, finding->values[0]);
    text_format(&writer->text, " from the %s at ", writer_verb_of(other));
    writer_name_place(&writer->text, other->position);
    text_append(&writer->text, " by ");
    cpu_name_thread(&writer->text, finding->shader, finding->other_position);
    if (finding->rule == CPU_RULE_SAME_VALUE_RACE) {
        text_append(&writer->text, "; both write the same value");
    } else if (finding->rule == CPU_RULE_LOCKSTEP_RACE) {
        text_append(&writer->text,
                    "; this counts on the SIMD-group running in step, so add a simdgroup_barrier");
    }
}

static void describe_barrier(struct writer *writer) {
    text_append(&writer->text, "only some threads of the threadgroup reach this barrier; move it "
                               "out of the branch or loop that the others skip");
}

static void describe_null_texture(struct writer *writer) {
    const struct ir_instruction *binding =
        ir_defined_by(writer->at->operands[IR_OPERAND_TEXTURE], IR_BINDING);
    if (binding) {
        text_format(&writer->text, "'%s' is a null texture",
                    writer->finding->shader->bindings.items[binding->immediate.slot.index].name);
    } else if (writer->finding->values[0]) {
        text_append(&writer->text,
                    "null texture: one from an argument buffer must be declared with "
                    "use_resource");
    } else {
        text_append(&writer->text, "use of a null texture");
    }
}

static const char *type_name_of(enum ir_texture_shape shape) {
    return pw_enum_name(PW_ENUM_TEXTURE_TYPE, backend_texture_type(shape));
}

static void describe_texture_mismatch(struct writer *writer) {
    struct ir_texture_type declared = writer->at->immediate.texture.type;
    const int64_t *actual = writer->finding->values;
    text_format(&writer->text, "this needs a %s texture of %s, and is given a %s texture of %s",
                type_name_of(declared.shape), backend_kind_name(declared.texel),
                type_name_of(actual[0]), backend_kind_name(actual[1]));
}

static void describe_quad(struct writer *writer) {
    bool is_derivative = writer->at->operand_count == 1;
    text_format(&writer->text,
                "%s in a divergent quad: a neighbouring pixel does not run this line; move it out "
                "of the branch%s",
                is_derivative ? "derivative" : "implicit level of detail",
                is_derivative ? "" : ", or give a level or gradients");
}

static void describe_unwritten(struct writer *writer) {
    text_append(&writer->text, "read of uninitialised threadgroup memory: ");
    writer_name_offset(writer, writer->finding->values[0]);
    text_append(&writer->text, " of ");
    writer_name_object(writer);
    text_append(&writer->text, " was never written");
}

static void describe_overflow(struct writer *writer) {
    static const char signs[IR_OPCODE_COUNT] = {
        [IR_ADD] = '+', [IR_SUBTRACT] = '-', [IR_MULTIPLY] = '*', [IR_DIVIDE_SIGNED] = '/'};
    text_format(&writer->text,
                "signed overflow: %" PRId64 " %c %" PRId64 " does not fit in %d bits",
                writer->finding->values[0], signs[writer->at->opcode], writer->finding->values[1],
                ir_types[writer->at->results->type].bits);
}

static void describe_division(struct writer *writer) {
    enum ir_opcode opcode = writer->at->opcode;
    int64_t dividend = writer->finding->values[0];
    text_append(&writer->text, "integer division by zero: ");
    if (opcode == IR_DIVIDE_SIGNED || opcode == IR_REMAINDER_SIGNED) {
        text_format(&writer->text, "%" PRId64, dividend);
    } else {
        text_format(&writer->text, "%" PRIu64, dividend & ir_type_mask(writer->at->results->type));
    }
    text_append(&writer->text, opcode <= IR_DIVIDE_UNSIGNED ? " / 0" : " % 0");
}

static void describe_depth(struct writer *writer) {
    text_format(&writer->text,
                "broken promise of conservative depth: [[depth(%s)]] is %.9g where the "
                "rasterised depth is %.9g",
                writer->finding->shader->depth_promise == IR_DEPTH_GREATER ? "greater" : "less",
                float_from_bits(writer->finding->values[0]),
                float_from_bits(writer->finding->values[1]));
}

static void describe_nan(struct writer *writer) {
    const struct ir_shader *shader = writer->finding->shader;
    const struct ir_instruction *at = writer->at;
    const struct ir_instruction *binding = NULL;
    if (at->opcode != IR_OUTPUT) {
        binding = ir_defined_by(ir_pointer_base(at->operands[0]), IR_BINDING);
    }
    const char *name = binding ? shader->bindings.items[binding->immediate.slot.index].name : NULL;
    name = at->opcode == IR_OUTPUT ? shader->outputs.items[at->immediate.slot.index].name : name;
    bool is_named = name && name[0];
    text_format(&writer->text, is_named ? "a NaN reaches '%s'" : "a NaN reaches %s",
                is_named ? name : "an output");
    struct cpu_nan_lines lines = cpu_find_nan_lines(writer->text.arena, shader);
    const struct ir_position *line = cpu_line_of_nan(&lines, (uint32_t)writer->finding->values[0]);
    if (line) {
        text_format(&writer->text, "; it first came out of %s:%u", line->file, line->line);
    } else {
        text_append(&writer->text, "; it was already in the shader's inputs or constants");
    }
}

static void describe_fault(struct writer *writer) {
    const char *text = writer->at->immediate.message->text;
    const char *number = strstr(text, "%u");
    if (number) {
        text_format(&writer->text, "%.*s%u", (int)(number - text), text,
                    (uint32_t)writer->finding->values[0]);
    }
    text_append(&writer->text, number ? number + strlen("%u") : text);
}

static const struct report_kind {
    enum rule rule;
    bool is_error;
    void (*describe)(struct writer *writer);
} kinds[CPU_RULE_COUNT] = {
    [CPU_RULE_BUFFER_BOUNDS] = {RULE_BUFFER_OUT_OF_BOUNDS, true, describe_bounds},
    [CPU_RULE_THREADGROUP_BOUNDS] = {RULE_THREADGROUP_OUT_OF_BOUNDS, true, describe_bounds},
    [CPU_RULE_LOCAL_BOUNDS] = {RULE_LOCAL_OUT_OF_BOUNDS, true, describe_bounds},
    [CPU_RULE_RACE] = {RULE_THREADGROUP_RACE, true, describe_race},
    [CPU_RULE_DIVERGENT_BARRIER] = {RULE_DIVERGENT_BARRIER, true, describe_barrier},
    [CPU_RULE_NULL_TEXTURE] = {RULE_NULL_TEXTURE, true, describe_null_texture},
    [CPU_RULE_TEXTURE_MISMATCH] = {RULE_TEXTURE_MISMATCH, true, describe_texture_mismatch},
    [CPU_RULE_INDEX_IN_BUFFER] = {RULE_INDEX_OUT_OF_RANGE, false, describe_index},
    [CPU_RULE_SAME_VALUE_RACE] = {RULE_SAME_VALUE_RACE, false, describe_race},
    [CPU_RULE_LOCKSTEP_RACE] = {RULE_LOCKSTEP_RACE, false, describe_race},
    [CPU_RULE_DEVICE_RACE] = {RULE_DEVICE_RACE, true, cpu_describe_device_race},
    [CPU_RULE_TEXTURE_RACE] = {RULE_TEXTURE_RACE, true, cpu_describe_device_race},
    [CPU_RULE_COMMAND_RACE] = {RULE_COMMAND_RACE, true, cpu_describe_device_race},
    [CPU_RULE_DEVICE_SAME_VALUE_RACE] = {RULE_SAME_VALUE_RACE, false, cpu_describe_device_race},
    [CPU_RULE_DEVICE_LOCKSTEP_RACE] = {RULE_LOCKSTEP_RACE, false, cpu_describe_device_race},
    [CPU_RULE_UNFENCED_HAND_OVER] = {RULE_UNFENCED_HAND_OVER, false, cpu_describe_device_race},
    [CPU_RULE_DIVERGENT_QUAD] = {RULE_DIVERGENT_QUAD, false, describe_quad},
    [CPU_RULE_UNWRITTEN_READ] = {RULE_UNWRITTEN_READ, false, describe_unwritten},
    [CPU_RULE_SIGNED_OVERFLOW] = {RULE_SIGNED_OVERFLOW, false, describe_overflow},
    [CPU_RULE_DIVISION_BY_ZERO] = {RULE_DIVISION_BY_ZERO, false, describe_division},
    [CPU_RULE_DEPTH_PROMISE] = {RULE_DEPTH_PROMISE, false, describe_depth},
    [CPU_RULE_NAN_OUTPUT] = {RULE_NAN_OUTPUT, false, describe_nan},
    [CPU_RULE_UNSET_VALUE] = {RULE_UNSET_VALUE, false, writer_describe_unset},
    [CPU_RULE_INACTIVE_LANE] = {RULE_INACTIVE_LANE, false, writer_describe_unset},
    [CPU_RULE_UNDEFINED_CONTENTS] = {RULE_UNDEFINED_CONTENTS, false, writer_describe_unset},
    [CPU_RULE_FEEDBACK_LOOP] = {RULE_FEEDBACK_LOOP, false, writer_describe_feedback},
    [CPU_RULE_MISSING_POINT_SIZE] = {RULE_MISSING_POINT_SIZE, false, writer_describe_point_size},
    [CPU_RULE_MISALIGNED] = {RULE_MISALIGNED_ACCESS, false, writer_describe_misaligned},
    [CPU_RULE_BEFORE_OFFSET] = {RULE_ACCESS_BEFORE_OFFSET, false, writer_describe_before_offset},
    [CPU_RULE_TEXTURE_BOUNDS] = {RULE_TEXTURE_OUT_OF_BOUNDS, false, writer_describe_texel},
    [CPU_RULE_DIVERGENT_MATRIX] = {RULE_DIVERGENT_MATRIX, true, writer_describe_divergent_matrix},
    [CPU_RULE_VARYING_MATRIX_ADDRESS] = {RULE_VARYING_MATRIX_ADDRESS, false,
                                         writer_describe_matrix_address},
    [CPU_RULE_ASSERTION] = {RULE_ASSERTION, true, writer_describe_assertion},
    [CPU_RULE_INFINITE_OUTPUT] = {RULE_INFINITE_OUTPUT, false, writer_describe_infinity},
    [CPU_RULE_FAST_MATH] = {RULE_FAST_MATH, false, writer_describe_fast_math},
};

// Source positions record the calls that were inlined, and the finding records the others.
static void list_calls(struct writer *writer, const struct ir_position *position) {
    const struct ir_instruction *function = ir_function_of(writer->at);
    while (position && (position->caller || function)) {
        const struct ir_position *call = position->caller;
        if (!call) {
            const struct ir_instruction *at =
                cpu_instruction_at(writer->finding->shader,
                                   writer->finding->calls[function->immediate.function.height]);
            call = at->position;
            function = ir_function_of(at);
        }
        text_format(&writer->text, "\n  in '%s', called at %s:%u:%u", position->function,
                    call->file, call->line, call->column);
        position = call;
    }
}

static struct report_kind kind_of(const struct writer *writer) {
    if (writer->finding->rule != CPU_RULE_FAULT) {
        return kinds[writer->finding->rule];
    }
    const struct ir_fault_rule *fault = &ir_fault_rules[writer->at->operands[0]->bits];
    return (struct report_kind){fault->rule, fault->is_error, describe_fault};
}

pw_shader_report cpu_write_report(struct arena *arena, const struct cpu_finding *finding) {
    const struct ir_shader *shader = finding->shader;
    struct writer writer = {
        {.arena = arena}, finding, cpu_instruction_at(shader, finding->source_id)};
    const struct ir_position *position = ir_user_position(writer.at->position);
    struct report_kind kind = kind_of(&writer);
    writer_name_place(&writer.text, position);
    text_append(&writer.text, kind.is_error ? ": error: " : ": warning: ");
    kind.describe(&writer);
    list_calls(&writer, position);
    text_format(&writer.text, "\n  in '%s', first for ", shader->name);
    cpu_name_thread(&writer.text, shader, finding->thread.position);

    const uint32_t *thread = finding->thread.position;
    return (pw_shader_report){
        .is_error = kind.is_error,
        .rule = rule_name(kind.rule),
        .message = text_string(&writer.text),
        .file = position ? position->file : NULL,
        .line = position ? position->line : 0,
        .column = position ? position->column : 0,
        .function = shader->name,
        .position = {thread[0], thread[1], thread[2]},
        .count = finding->count,
    };
}
