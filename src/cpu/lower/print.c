// Writes a program as text. What the passes decided comes as comments, so the IR can be read back.
#include "cpu/lower/lower.h"

#include "base/containers/text.h"
#include "ir/text/text.h"
#include <inttypes.h>

static void print_variable(struct text *text, const struct cpu_variable *variable) {
    const struct ir_variable *declared = variable->declared;
    if (declared) {
        text_format(text, "; variable %s", declared->name ? declared->name : "");
    } else {
        text_format(text, "; argument in slot %u", variable->slot);
    }
    text_format(text, ": %s 0x%" PRIx64 ", from byte %u", ir_types[variable->space].name,
                variable->address, variable->start);
    if (variable->record_size) {
        text_format(text, ", in %u planes", variable->record_size / variable->member_size);
    }
    text_append(text, variable->escapes ? ", escapes\n" : "\n");
}

static void print_path(struct text *text, const struct cpu_access_path *path) {
    if (path->runs) {
        text_format(text, "%u run%s", path->runs->count, path->runs->count == 1 ? "" : "s");
    } else {
        text_append(text, path->flipped_bits ? "butterfly"
                          : path->pattern    ? "transposed"
                                             : "own addresses");
    }
    text_append(
        text, path->pattern && path->pattern->wrapping != IR_LANES_EXACT ? " unless it wraps" : "");
    text_append(text, path->is_masked ? " under a mask" : "");
    text_append(text, path->needs_all_lanes ? " if all lanes run" : "");
    text_append(text, path->prefetches || path->history ? " with prefetch" : "");
    text_append(text, ", else ");
}

static void print_access(struct text *text, const struct ir_instruction *at,
                         const struct cpu_access_plan *plan) {
    static const char *const methods[CPU_ACCESS_METHOD_COUNT] = {
        [CPU_ACCESS_LOCAL] = "thread memory", [CPU_ACCESS_SCALAR] = "scalar",
        [CPU_ACCESS_ELEMENT] = "element",     [CPU_ACCESS_GATHER] = "gather",
        [CPU_ACCESS_EACH_LANE] = "each lane", [CPU_ACCESS_LANE_LOOP] = "lane loop",
        [CPU_ACCESS_ROUTINE] = "routine",
    };
    text_append(text, plan->is_always_inside ? " [inside]" : "");
    text_append(text, plan->has_no_writer ? " [no writer]" : "");
    text_append(text, plan->record_flags ? " [write-back]" : "");
    text_append(text, plan->row_prefetch ? " [prefetches its row]" : "");
    if (!cpu_is_check(at->opcode) && at->opcode != IR_ALL_INSIDE) {
        text_append(text, " [");
        for (uint32_t i = 0; i < plan->path_count; i++) {
            print_path(text, &plan->paths[i]);
        }
        text_format(text, "%s]", methods[plan->method]);
    }
}

// Each note starts with a space.
static void add_notes(struct text *text, const struct ir_instruction *at,
                      const struct cpu_program *program) {
    const struct cpu_span *span = cpu_span_of(program, at);
    if (span) {
        text_format(text, " [%u merged, %u bytes from %d%s]", span->member_count, span->length,
                    span->displacement, span->index_stride ? ", index may wrap" : "");
    }
    if (program->plans && program->plans[at->id]) {
        print_access(text, at, program->plans[at->id]);
    }
    if (program->branches && program->branches[at->id]) {
        text_append(text, " [scalar guard]");
    }
    const struct cpu_products *products = program->products ? program->products[at->id] : NULL;
    if (products) {
        text_format(text, " [%u %s]", products->count,
                    products->are_in_memory ? "in memory" : "in line");
    }
    if (at->opcode == IR_SLOT && program->slot_offsets) {
        text_format(text, " [at byte %u]", program->slot_offsets[at->id]);
    }
    if (program->lanes.patterns && at->result_count &&
        ir_is_uniform(&program->lanes, at->results)) {
        text_append(text, " [uniform]");
    }
    if (program->lanes.constructs && at->body && program->lanes.constructs[at->id].is_divergent) {
        text_append(text, " [divergent]");
    }
}

static void annotate(struct text *text, const struct ir_instruction *at, const void *program) {
    struct text notes = {.arena = text->arena};
    add_notes(&notes, at, program);
    text_append(text, notes.length ? text_string(&notes) + 1 : "");
}

const char *cpu_print_program(struct arena *arena, const struct cpu_program *program) {
    struct text text = {.arena = arena};
    ARRAY_FOR_EACH(variable, &program->variables) {
        print_variable(&text, *variable);
    }
    if (program->lane_count) {
        text_format(&text, "; %u lanes%s\n", program->lane_count,
                    program->is_staggered ? ", staggered" : "");
    }
    text_append(&text, ir_print_annotated(arena, program->shader, annotate, program));
    return text_string(&text);
}
