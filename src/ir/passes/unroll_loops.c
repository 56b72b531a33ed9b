// Unrolls loops that run a known number of times.
//
// Every instruction becomes 32 lanes of machine code, so size costs compile time. A loop is
// unrolled if it is tiny, or if its counter indexes a local array, which can then live in
// registers. The count comes from running the loop on its constants, so any step and any test will
// do.
#include "ir/passes/passes.h"

#include "ir/fold.h"
#include "ir/passes/rewrite.h"

enum {
    MOST_ITERATIONS = 128,
    SMALL_LOOP_SIZE = 256, // Instructions, once unrolled.
    // A loop that only computes on local arrays, as a hash does, runs about as fast rolled. This
    // still fits the update of an 8x8 tile.
    ARRAY_LOOP_SIZE = 512,
    // A loop that also accesses other memory gains most: its iterations' accesses can be joined.
    TRANSFER_LOOP_SIZE = 4096,
    LARGEST_ARRAY = 512, // Bytes.
    LARGEST_SHADER = 24000,
    TEXTURE_COST = 24,
};

struct known_value {
    bool is_known;
    uint64_t bits;
};

struct unroller {
    struct ir_rewriter rewriter;
    struct known_value *known; // By value, in the iteration being run.
    uint32_t *depends_on;      // By value: the last loop, plus 1, whose counter it was seen to use.
    uint32_t *iterations;      // By loop: how often its body begins, or 0 to keep it.
    uint64_t shader_size;
};

static struct known_value evaluate(const struct unroller *unroller, const struct ir_value *value) {
    return ir_is_constant(value) ? (struct known_value){true, value->bits}
                                 : unroller->known[value->id];
}

static void run_instruction(struct unroller *unroller, const struct ir_instruction *instruction) {
    for (uint32_t i = 0; i < instruction->result_count; i++) {
        unroller->known[instruction->results[i].id].is_known = false;
    }
    if (ir_opcodes[instruction->opcode].signature == IR_SIGNATURE_SPECIAL) {
        return;
    }
    uint64_t bits[3];
    for (uint32_t i = 0; i < instruction->operand_count; i++) {
        struct known_value operand = evaluate(unroller, instruction->operands[i]);
        if (!operand.is_known) {
            return;
        }
        bits[i] = operand.bits;
    }
    struct known_value *result = &unroller->known[instruction->results->id];
    result->is_known = ir_fold(instruction->opcode, instruction->results->type,
                               instruction->operands[0]->type, bits, &result->bits);
}

// Returns whether this iteration surely leaves the loop.
static bool run_iteration(struct unroller *unroller, const struct ir_instruction *loop) {
    IR_FOR_EACH(instruction, loop->body) {
        run_instruction(unroller, instruction);
        if (instruction->opcode != IR_IF) {
            continue;
        }
        struct known_value condition = evaluate(unroller, instruction->operands[0]);
        const struct ir_region *side = condition.bits ? instruction->body : instruction->otherwise;
        if (condition.is_known && side->first->target == loop) {
            return true;
        }
    }
    return false;
}

static uint32_t count_iterations(struct unroller *unroller, const struct ir_instruction *loop,
                                 uint32_t most) {
    struct known_value *next =
        ARENA_ARRAY(&unroller->rewriter.shader->scratch, struct known_value, loop->operand_count);
    const struct ir_instruction *source = loop;
    for (uint32_t iteration = 1; iteration <= most; iteration++) {
        for (uint32_t i = 0; i < loop->operand_count; i++) {
            next[i] = evaluate(unroller, source->operands[i]);
        }
        for (uint32_t i = 0; i < loop->operand_count; i++) {
            unroller->known[loop->parameters[i].id] = next[i];
        }
        if (run_iteration(unroller, loop)) {
            return iteration;
        }
        source = loop->body->last;
    }
    return 0;
}

// Values from the last simulated iteration must not be taken as constants when an inner loop is
// simulated.
static void forget(struct unroller *unroller, const struct ir_instruction *loop) {
    for (uint32_t i = 0; i < loop->operand_count; i++) {
        unroller->known[loop->parameters[i].id].is_known = false;
    }
    IR_FOR_EACH(instruction, loop->body) {
        for (uint32_t i = 0; i < instruction->result_count; i++) {
            unroller->known[instruction->results[i].id].is_known = false;
        }
    }
}

static bool is_small_array(const struct ir_value *pointer) {
    const struct ir_instruction *local = ir_defined_by(ir_pointer_base(pointer), IR_LOCAL);
    return local && local->immediate.variable->size <= LARGEST_ARRAY;
}

static bool reaches_beyond_thread(const struct ir_instruction *at) {
    if (at->opcode != IR_LOAD && at->opcode != IR_STORE) {
        return ir_opcode_is(at->opcode, IR_CROSS_LANE);
    }
    const struct ir_instruction *global =
        ir_defined_by(ir_pointer_base(at->operands[0]), IR_GLOBAL);
    bool is_table = global && global->immediate.variable->contents;
    return at->operands[0]->type != IR_THREAD_POINTER && !is_table;
}

struct body_measure {
    uint64_t size;
    bool indexes_array;
    bool transfers; // It reaches beyond the thread, to memory or to other lanes.
};

static struct body_measure examine_body(struct unroller *unroller,
                                        const struct ir_instruction *loop) {
    struct body_measure measure = {0};
    uint32_t mark = loop->id + 1;
    for (uint32_t i = 0; i < loop->operand_count; i++) {
        if (ir_is_constant(loop->operands[i]) && ir_is_integer(loop->operands[i]->type)) {
            unroller->depends_on[loop->parameters[i].id] = mark;
        }
    }
    for (const struct ir_instruction *at = loop->body->first; at != loop->next;
         at = ir_next_in_program(at)) {
        bool is_texture = at->opcode >= IR_TEXTURE_SAMPLE && at->opcode <= IR_TEXTURE_ATOMIC;
        // A loop unrolls alike with and without validation, so that both builds round alike.
        measure.size += is_texture ? TEXTURE_COST : !ir_only_watches(at->opcode);
        // A loop with a call waits until that is inlined, and its true size shows.
        measure.size += at->opcode == IR_CALL ? TRANSFER_LOOP_SIZE : 0;
        measure.transfers |= is_texture || reaches_beyond_thread(at);
        bool uses_counter = false;
        for (uint32_t i = 0; i < at->operand_count; i++) {
            uses_counter |= at->operands[i] && unroller->depends_on[at->operands[i]->id] == mark;
        }
        if (uses_counter && ir_opcode_is(at->opcode, IR_PURE)) {
            unroller->depends_on[at->results->id] = mark;
            measure.indexes_array |= at->opcode == IR_INDEX && is_small_array(at->results);
        }
    }
    return measure;
}

static bool plan(struct unroller *unroller, const struct ir_instruction *loop) {
    if (loop->body->last->opcode != IR_CONTINUE) {
        return false;
    }
    struct body_measure measure = examine_body(unroller, loop);
    uint64_t allowed = !measure.indexes_array ? SMALL_LOOP_SIZE
                       : measure.transfers    ? TRANSFER_LOOP_SIZE
                                              : ARRAY_LOOP_SIZE;
    // The last iteration only finds that it is time to leave. A loop that runs once cannot grow.
    uint64_t most = CLAMP(allowed / measure.size, 1, MOST_ITERATIONS) + 1;
    uint32_t iterations = count_iterations(unroller, loop, (uint32_t)most);
    forget(unroller, loop);
    uint64_t growth = iterations > 2 ? (iterations - 2) * measure.size : 0;
    if (iterations == 0 || (growth > 0 && unroller->shader_size + growth > LARGEST_SHADER)) {
        return false;
    }
    unroller->shader_size += growth;
    unroller->iterations[loop->id] = iterations;
    return true;
}

// Inner loops are unrolled first. The loop around them is measured in the next run of the pass,
// once its new size is known.
static bool plan_region(struct unroller *unroller, const struct ir_region *region) {
    bool has_planned = false;
    IR_FOR_EACH(instruction, region) {
        bool inside = instruction->body && plan_region(unroller, instruction->body);
        inside |= instruction->otherwise && plan_region(unroller, instruction->otherwise);
        has_planned |= inside || (instruction->opcode == IR_LOOP && plan(unroller, instruction));
    }
    return has_planned;
}

static void visit(struct ir_rewriter *rewriter, const struct ir_instruction *old) {
    uint32_t iterations = ((struct unroller *)rewriter)->iterations[old->id];
    if (iterations == 0) {
        ir_rewrite_copy(rewriter, old);
        return;
    }
    ir_rewrite_begin_block(rewriter, old);
    const struct ir_instruction *source = old;
    for (uint32_t iteration = 0; iteration < iterations && ir_is_reachable(&rewriter->builder);
         iteration++) {
        struct ir_value **values = ir_rewritten_operands(rewriter, source);
        for (uint32_t i = 0; i < old->operand_count; i++) {
            rewriter->values[old->parameters[i].id] = values[i];
        }
        ir_rewrite_until_terminator(rewriter, old->body->first);
        source = old->body->last;
    }
    // The last iteration has left, even if the builder kept a test that it could have folded.
    ir_append(&rewriter->builder, IR_UNREACHABLE, NULL, 0);
    ir_rewrite_end(rewriter, old);
}

bool ir_unroll_loops(struct ir_shader *shader) {
    struct unroller unroller = {
        .rewriter = {.shader = shader, .visit = visit, .has_changed = true},
        .known = IR_TABLE_BY_VALUE(shader, struct known_value),
        .depends_on = IR_TABLE_BY_VALUE(shader, uint32_t),
        .iterations = IR_TABLE_BY_INSTRUCTION(shader, uint32_t),
        .shader_size = shader->code->instruction_count,
    };
    if (!plan_region(&unroller, shader->code->body)) {
        arena_release(&shader->scratch);
        return false;
    }
    return ir_rewrite(&unroller.rewriter);
}
