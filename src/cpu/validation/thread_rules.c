// Writes the messages of the rules that one thread or one SIMD-group can break by itself.
#include "cpu/validation/thread_rules.h"

#include "base/numbers/floats.h"
#include "ir/analysis/accesses.h"
#include <inttypes.h>

// Appends the quoted name of what an access, a texture instruction or an output is about.
static void name_target(struct writer *writer, const struct ir_instruction *at) {
    const struct ir_shader *shader = writer->finding->shader;
    const char *name = NULL;
    const char *kind = "an output";
    if (at->opcode == IR_OUTPUT) {
        name = shader->outputs.items[at->immediate.slot.index].name;
    } else {
        const struct ir_value *base = ir_pointer_base(at->operands[0]);
        kind = base->type == IR_TEXTURE ? "a texture" : "what a pointer leads to";
        if (ir_defined_by(base, IR_BINDING)) {
            name = shader->bindings.items[base->definition->immediate.slot.index].name;
        } else if (ir_defined_by(base, IR_LOCAL) || ir_defined_by(base, IR_GLOBAL)) {
            name = base->definition->immediate.variable->name;
        }
    }
    bool is_named = name && name[0];
    text_format(&writer->text, is_named ? "'%s'" : "%s", is_named ? name : kind);
}

// ---- Unset values

static void name_use(struct writer *writer) {
    if (writer->at->opcode == IR_IF) {
        text_append(&writer->text, "decides this branch");
        return;
    }
    bool is_address = writer->finding->values[1] == CPU_UNSET_IN_ADDRESS;
    text_append(&writer->text, is_address ? "is in this address into " : "reaches ");
    name_target(writer, writer->at);
}

static void name_origin(struct writer *writer, const struct ir_instruction *origin) {
    struct text *text = &writer->text;
    bool is_variable = origin->opcode == IR_UNSET || origin->opcode == IR_LOCAL;
    bool is_shuffle = origin->opcode == IR_SIMD_SHUFFLE || origin->opcode == IR_QUAD_SHUFFLE;
    if (is_variable) {
        text_format(text, "; it comes from '%s', declared at ", origin->immediate.variable->name);
    } else if (is_shuffle) {
        text_append(text, "; it comes from the shuffle at ");
    } else {
        text_append(text, "; it was read from ");
        name_target(writer, origin);
        text_append(text, " at ");
    }
    writer_name_place(text, origin->position);
}

void writer_describe_unset(struct writer *writer) {
    const struct cpu_finding *finding = writer->finding;
    if (finding->values[0] == 0) {
        text_append(&writer->text, "this draw tests depth against undefined contents; clear the "
                                   "depth attachment, or store it in the pass before");
        return;
    }
    text_append(&writer->text, finding->rule == CPU_RULE_UNSET_VALUE ? "a value that was never set "
                               : finding->rule == CPU_RULE_INACTIVE_LANE
                                   ? "a value from an inactive lane "
                                   : "an undefined value ");
    name_use(writer);
    name_origin(writer, cpu_instruction_at(finding->shader,
                                           finding->values[0] % (1 << CPU_UNSET_RULE_SHIFT)));
    if (finding->rule == CPU_RULE_UNDEFINED_CONTENTS) {
        text_append(&writer->text, ", where nothing has been written since it was created, "
                                   "discarded by dontCare, or overlapped in its heap");
    }
}

// ---- Drawing

void writer_describe_feedback(struct writer *writer) {
    text_append(&writer->text, "feedback loop: this reads ");
    name_target(writer, writer->at);
    text_append(&writer->text, " while the pass draws to it; draw to another texture, or read the "
                               "pixel as a [[color]] input");
}

void writer_describe_point_size(struct writer *writer) {
    text_append(&writer->text,
                "points are drawn with no [[point_size]] output, so their size is undefined");
}

// ---- Memory and textures

void writer_describe_misaligned(struct writer *writer) {
    if (writer->at->opcode == IR_CHECK_ALIGNMENT) {
        text_append(&writer->text, "misaligned access to a vector in ");
    } else {
        text_format(&writer->text, "misaligned %s of %u bytes in ", writer_verb_of(writer->at),
                    ir_accessed_size(writer->at));
    }
    name_target(writer, writer->at);
    text_format(&writer->text,
                ": the address is %" PRId64 " bytes past a multiple of %" PRId64
                ", which its type needs",
                writer->finding->values[0], writer->finding->values[1]);
}

void writer_describe_before_offset(struct writer *writer) {
    text_format(&writer->text, "%s before the offset that its buffer is bound at: %u bytes at ",
                writer_verb_of(writer->at), ir_accessed_size(writer->at));
    writer_name_offset(writer, writer->finding->values[0]);
    text_append(&writer->text, " of ");
    writer_name_object(writer);
}

void writer_describe_texel(struct writer *writer) {
    static const struct {
        const char *name, *limit;
    } operands[IR_OPERAND_COORDINATE + CPU_TEXTURE_LIMIT_SCALE] = {
        [IR_OPERAND_COORDINATE] = {"x", "width"},
        {"y", "height"},
        {"z", "depth"},
        [IR_OPERAND_LAYER] = {"slice", "count of slices"},
        [IR_OPERAND_LEVEL] = {"level", "count of levels"},
        [IR_OPERAND_SAMPLE_INDEX] = {"sample", "count of samples"},
    };
    uint32_t limit = (uint32_t)writer->finding->values[1];
    uint32_t which = IR_OPERAND_COORDINATE + limit % CPU_TEXTURE_LIMIT_SCALE;
    text_format(&writer->text, "texture %s outside ",
                writer->at->opcode == IR_TEXTURE_READ ? "read" : "write");
    name_target(writer, writer->at);
    text_format(&writer->text, ": %s is %u, and the %s is %u", operands[which].name,
                (uint32_t)writer->finding->values[0], operands[which].limit,
                limit / CPU_TEXTURE_LIMIT_SCALE);
}

// ---- Matrices and assertions

void writer_describe_divergent_matrix(struct writer *writer) {
    uint32_t lanes = (uint32_t)writer->finding->values[0];
    text_format(&writer->text,
                "only %d of the SIMD-group's %d threads run this matrix function (lanes 0x%08x), "
                "and it needs them all",
                __builtin_popcount(lanes), IR_LANE_COUNT, lanes);
}

void writer_describe_matrix_address(struct writer *writer) {
    bool is_stride = writer->finding->values[1];
    text_format(&writer->text,
                "the threads of a SIMD-group must give a matrix function one %s, and this thread's "
                "is %" PRId64 " %s from the first's",
                is_stride ? "stride" : "pointer and origin", writer->finding->values[0],
                is_stride ? "elements" : "bytes");
}

void writer_describe_assertion(struct writer *writer) {
    text_format(&writer->text, "assertion failed: %s", writer->at->immediate.message->text);
}

// ---- Floats

bool cpu_can_overflow_to_infinity(const struct ir_instruction *at) {
    switch (at->opcode) {
    case IR_FLOAT_ADD:
    case IR_FLOAT_SUBTRACT:
    case IR_FLOAT_MULTIPLY:
    case IR_FLOAT_DIVIDE:
    case IR_MULTIPLY_ADD:
    case IR_MATRIX_MULTIPLY_ADD:
        return true;
    case IR_FLOAT_CONVERT:
        return at->results->type != IR_F32;
    case IR_SIMD_REDUCE:
    case IR_SIMD_SCAN_INCLUSIVE:
    case IR_SIMD_SCAN_EXCLUSIVE:
        return ir_is_float(at->results->type) &&
               (at->immediate.group.operation == IR_OPERATION_ADD ||
                at->immediate.group.operation == IR_OPERATION_MULTIPLY);
    default:
        return false;
    }
}

// The last instruction on the way to a value that can overflow, or NULL. `budget` bounds the
// search.
static const struct ir_instruction *find_overflow(const struct ir_value *value, int *budget) {
    if (!value || ir_is_constant(value) || !ir_is_float(value->type) || --*budget < 0) {
        return NULL;
    }
    const struct ir_instruction *at = value->definition;
    if (value->kind == IR_VALUE_PARAMETER) {
        const struct ir_instruction *back = at->body->last;
        return back->opcode == IR_CONTINUE
                   ? find_overflow(back->operands[value - at->parameters], budget)
                   : NULL;
    }
    const struct ir_instruction *found = cpu_can_overflow_to_infinity(at) ? at : NULL;
    for (const struct ir_instruction *exit = at->earlier_break; exit && !found;
         exit = exit->earlier_break) {
        found = find_overflow(exit->operands[value - at->results], budget);
    }
    for (uint32_t i = 0; i < at->operand_count && !found && !at->body; i++) {
        found = find_overflow(at->operands[i], budget);
    }
    return found;
}

void writer_describe_infinity(struct writer *writer) {
    text_append(&writer->text, "finite values overflow to an infinity, which reaches ");
    name_target(writer, writer->at);
    int budget = 64;
    const struct ir_instruction *last =
        find_overflow(writer->at->operands[writer->finding->values[0]], &budget);
    const struct ir_position *line = last ? ir_user_position(last->position) : NULL;
    if (line) {
        text_format(&writer->text, "; it came out of %s:%u, as a %s", line->file, line->line,
                    last->results->type == IR_F16    ? "half"
                    : last->results->type == IR_BF16 ? "bfloat"
                                                     : "float");
    }
}

void writer_describe_fast_math(struct writer *writer) {
    double value = float_from_bits(writer->finding->values[0]);
    if (ir_opcodes[writer->at->opcode].signature == IR_SIGNATURE_COMPARE_FLOAT) {
        text_format(&writer->text,
                    "this test meets %s, and fast maths lets a compiler assume that there is none "
                    "and remove the test",
                    __builtin_isnan(value) ? "a NaN" : "an infinity");
    } else {
        text_format(&writer->text,
                    "this compensation term is %.9g, and fast maths lets a compiler regroup the "
                    "sums and make it 0",
                    value);
    }
    text_append(&writer->text,
                "; use #pragma METAL fp math_mode(safe), or compile without fast maths");
}
