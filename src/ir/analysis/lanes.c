// Works out lane patterns in program order. A loop's parameter is first assumed to keep the pattern
// that it starts with, and a construct to be left by all lanes together. Whenever either proves
// wrong the walk is repeated; assumptions are only ever dropped, so it ends.
#include "ir/analysis/lane_analysis.h"

// ---- Instructions

static pattern_ref position_pattern(struct lane_analysis *analysis, int axis, bool is_in_grid) {
    int length = analysis->layout.row_length;
    if (length == 0) {
        return NULL;
    }
    int extent = (int[]){length, IR_LANE_COUNT / length, 1}[axis];
    int zero_bits = !is_in_grid || analysis->layout.is_aligned ? zero_bits_of(extent) : 0;
    if (axis == 0 && !is_in_grid && length < IR_LANE_COUNT) {
        zero_bits = IR_ALL_ZERO_BITS; // The rows span the threadgroup.
    }
    return pattern_staircase(analysis, axis == 0 ? 1 : length, extent, zero_bits);
}

static pattern_ref builtin_pattern(struct lane_analysis *analysis,
                                   const struct ir_instruction *at) {
    uint32_t builtin = at->immediate.slot.index;
    if (analysis->spans_threadgroup && (builtin >= IR_BUILTIN_THREAD_INDEX_IN_THREADGROUP ||
                                        builtin == IR_BUILTIN_THREAD_POSITION_IN_THREADGROUP ||
                                        builtin == IR_BUILTIN_THREAD_POSITION_IN_GRID)) {
        return NULL;
    }
    switch (at->immediate.slot.index) {
    case IR_BUILTIN_THREAD_INDEX_IN_SIMDGROUP:
        return pattern_staircase(analysis, 1, IR_LANE_COUNT, IR_ALL_ZERO_BITS);
    case IR_BUILTIN_THREAD_INDEX_IN_QUADGROUP:
        return pattern_staircase(analysis, 1, 4, IR_ALL_ZERO_BITS);
    case IR_BUILTIN_THREAD_INDEX_IN_THREADGROUP:
        return pattern_staircase(analysis, 1, IR_LANE_COUNT, zero_bits_of(IR_LANE_COUNT));
    case IR_BUILTIN_THREAD_POSITION_IN_THREADGROUP:
        return position_pattern(analysis, at->immediate.slot.component, false);
    case IR_BUILTIN_THREAD_POSITION_IN_GRID:
        return position_pattern(analysis, at->immediate.slot.component, true);
    case IR_BUILTIN_TILE_SIZE:
    case IR_BUILTIN_TILE_INDEX:
    case IR_BUILTIN_IMAGEBLOCK_STRIDE:
    case IR_BUILTIN_MATCHES_TILE_SIZE:
        return analysis->uniform;
    default:
        return ir_has_threadgroups(analysis->shader) ? analysis->uniform : NULL;
    }
}

static bool gives_uniform_results(struct lane_analysis *analysis, const struct ir_instruction *at) {
    if (analysis->spans_threadgroup && ir_opcode_is(at->opcode, IR_CROSS_LANE)) {
        return false;
    }
    switch (at->opcode) {
    case IR_LOCAL:
    case IR_GLOBAL:
    case IR_ALL_LANES:
    case IR_ALL_INSIDE:
    case IR_SIMD_BALLOT:
    case IR_FUNCTION_CONSTANT:
    case IR_FUNCTION_CONSTANT_DEFINED:
        return true;
    case IR_BINDING:
    case IR_TEXTURE_QUERY:
        return pattern_has_uniform_operands(analysis, at);
    case IR_LOAD:
    case IR_LOAD_SPAN:
        return at->operands[0]->type != IR_THREAD_POINTER &&
               pattern_has_uniform_operands(analysis, at);
    case IR_SIMD_SHUFFLE:
        return ir_is_uniform(&analysis->lanes, at->operands[1]);
    case IR_SIMD_REDUCE:
        return at->immediate.group.width == IR_LANE_COUNT;
    default:
        return false;
    }
}

static pattern_ref without_wrapping(struct lane_analysis *analysis, pattern_ref pattern) {
    if (!pattern) {
        return NULL;
    }
    struct ir_lane_pattern exact = *pattern;
    exact.wrapping = IR_LANES_EXACT;
    return pattern_intern(analysis, &exact, IR_I64);
}

static pattern_ref result_pattern(struct lane_analysis *analysis, const struct ir_instruction *at) {
    if (at->opcode == IR_BUILTIN) {
        struct ir_range range = ir_range_of(&analysis->lanes, at->results);
        return ir_is_integer(at->results->type) && range.low == range.high
                   ? pattern_constant(analysis, range.low, IR_I32)
                   : builtin_pattern(analysis, at);
    }
    if (at->opcode == IR_SLICE || at->opcode == IR_RESTORE) {
        return pattern_slice(analysis, pattern_of(analysis, at->operands[0]), at->results->type);
    }
    if (at->opcode == IR_ASSUME_INSIDE) {
        return without_wrapping(analysis, pattern_of(analysis, at->operands[0]));
    }
    bool is_arithmetic = ir_opcodes[at->opcode].signature != IR_SIGNATURE_SPECIAL ||
                         at->opcode == IR_SELECT || at->opcode == IR_OFFSET ||
                         at->opcode == IR_INDEX;
    if (is_arithmetic && ir_opcode_is(at->opcode, IR_PURE)) {
        return pattern_of_arithmetic(analysis, at);
    }
    return gives_uniform_results(analysis, at) ? analysis->uniform : NULL;
}

// ---- Control flow

static void set_flag(struct lane_analysis *analysis, bool *flag) {
    analysis->changed |= !*flag;
    *flag = true;
}

// A carrier is a loop's parameter or a slot: it is given several values in turn.
static void give_first(struct lane_analysis *analysis, const struct ir_value *carrier,
                       const struct ir_value *value) {
    pattern_ref first = pattern_of(analysis, value);
    if (!first || analysis->is_varying[carrier->id]) {
        analysis->lanes.patterns[carrier->id] = NULL;
        return;
    }
    struct ir_lane_pattern pattern = *first;
    int limit = MINIMUM(IR_ALL_ZERO_BITS - analysis->lost_zero_bits[carrier->id],
                        ir_types[carrier->type].bits - 1);
    pattern.zero_bits = MINIMUM(pattern.zero_bits, limit);
    analysis->lanes.patterns[carrier->id] = ir_is_integer(carrier->type)
                                                ? pattern_intern(analysis, &pattern, carrier->type)
                                                : pattern_loosen(analysis, first, carrier->type);
}

// A carrier keeps its pattern if each value only moves its bases, and as much of their alignment
// as those steps have.
static void give_next(struct lane_analysis *analysis, const struct ir_value *carrier,
                      const struct ir_value *value) {
    pattern_ref known = analysis->lanes.patterns[carrier->id];
    pattern_ref next = pattern_of(analysis, value);
    if (!known) {
        return;
    }
    if (pattern_loosen(analysis, known, carrier->type) !=
        pattern_loosen(analysis, next, carrier->type)) {
        set_flag(analysis, &analysis->is_varying[carrier->id]);
        return;
    }
    uint64_t steps = 0;
    for (int lane = 0; lane < IR_LANE_COUNT; lane++) {
        steps |= (uint64_t)next->offset[lane] - known->offset[lane];
    }
    int zero_bits = MINIMUM(next->zero_bits, zero_bits_of(steps));
    if (zero_bits < known->zero_bits) {
        analysis->lost_zero_bits[carrier->id] = IR_ALL_ZERO_BITS - zero_bits;
        analysis->changed = true;
    }
}

static void save(struct lane_analysis *analysis, const struct ir_instruction *at) {
    const struct ir_value *slot = at->operands[0];
    if (analysis->lane_count < IR_LANE_COUNT) {
        set_flag(analysis, &analysis->is_varying[slot->id]);
    }
    bool *is_filled = &analysis->is_reached[slot->definition->id];
    (*is_filled ? give_next : give_first)(analysis, slot, at->operands[1]);
    *is_filled = true;
}

static void join_slices(struct lane_analysis *analysis, const struct ir_instruction *slices) {
    for (uint32_t i = 0; i < slices->immediate.slices.uniform_count; i++) {
        analysis->lanes.patterns[slices->results[i].id] = analysis->uniform;
    }
    analysis->lane_count = IR_LANE_COUNT;
}

static void merge_results(struct lane_analysis *analysis, const struct ir_instruction *at) {
    const struct ir_instruction *target = at->target;
    for (uint32_t i = 0; i < at->operand_count; i++) {
        pattern_ref *known = &analysis->lanes.patterns[target->results[i].id];
        pattern_ref given = pattern_loosen(analysis, pattern_of(analysis, at->operands[i]),
                                           target->results[i].type);
        bool agrees =
            target->opcode != IR_FUNCTION && (!analysis->is_reached[target->id] || given == *known);
        *known = agrees && !analysis->lanes.constructs[target->id].is_divergent ? given : NULL;
    }
    analysis->is_reached[target->id] = true;
}

// `at` is a BREAK or a RETURN.
static void leave(struct lane_analysis *analysis, const struct ir_instruction *at) {
    const struct ir_instruction *target = at->opcode == IR_BREAK ? at->target : NULL;
    bool others_wait = false;
    for (const struct ir_instruction *around = at->region->owner; around != target;
         around = around->region->owner) {
        struct ir_construct_lanes *crossed = &analysis->lanes.constructs[around->id];
        crossed->is_escaped = true;
        if (around->opcode == IR_EACH_SIMDGROUP) {
            return; // The threadgroup goes on without the lanes that returned.
        }
        others_wait |= crossed->is_divergent;
    }
    if (!target) {
        return;
    }
    if (target->opcode == IR_EACH_SLICE) {
        join_slices(analysis, target);
        return;
    }
    struct ir_construct_lanes *construct = &analysis->lanes.constructs[target->id];
    if (others_wait) {
        set_flag(analysis, &construct->is_divergent);
    }
    merge_results(analysis, at);
}

static void visit(struct lane_analysis *analysis, const struct ir_instruction *at) {
    analysis->is_reached[at->id] = false;
    switch (at->opcode) {
    case IR_IF:
        analysis->lanes.constructs[at->id].is_divergent |=
            !pattern_has_uniform_operands(analysis, at);
        break;
    case IR_BLOCK:
    case IR_EACH_SIMDGROUP:
    case IR_SLOT:
        break;
    case IR_EACH_SLICE:
        analysis->lane_count = at->immediate.slices.lane_count;
        break;
    case IR_LOOP:
        for (uint32_t i = 0; i < at->operand_count; i++) {
            give_first(analysis, &at->parameters[i], at->operands[i]);
        }
        break;
    case IR_CONTINUE:
        for (uint32_t i = 0; i < at->operand_count; i++) {
            give_next(analysis, &at->target->parameters[i], at->operands[i]);
        }
        break;
    case IR_SAVE:
        save(analysis, at);
        break;
    case IR_BREAK:
    case IR_RETURN:
        leave(analysis, at);
        break;
    default: {
        pattern_ref pattern = at->result_count ? result_pattern(analysis, at) : NULL;
        if (analysis->lane_count == 1 && !(pattern && pattern->is_uniform)) {
            pattern = analysis->uniform;
        }
        for (uint32_t i = 0; i < at->result_count; i++) {
            analysis->lanes.patterns[at->results[i].id] = pattern;
        }
    }
    }
}

static struct ir_lanes analyze(struct arena *arena, const struct ir_shader *shader,
                               struct ir_lane_layout layout, bool spans_threadgroup) {
    const struct ir_code *code = shader->code;
    struct lane_analysis analysis = {
        .arena = arena,
        .shader = shader,
        .layout = layout,
        .lanes.patterns = ARENA_ARRAY(arena, pattern_ref, code->value_count),
        .lanes.constructs = ARENA_ARRAY(arena, struct ir_construct_lanes, code->instruction_count),
        .is_varying = ARENA_ARRAY(arena, bool, code->value_count),
        .lost_zero_bits = ARENA_ARRAY(arena, uint8_t, code->value_count),
        .is_reached = ARENA_ARRAY(arena, bool, code->instruction_count),
        .spans_threadgroup = spans_threadgroup,
        .lane_count = IR_LANE_COUNT,
        .changed = true,
    };
    ir_find_ranges(arena, shader, layout, &analysis.lanes);
    analysis.uniform = pattern_staircase(&analysis, 1, 1, 0);
    while (analysis.changed) {
        analysis.changed = false;
        for (const struct ir_instruction *at = code->body->first; at; at = ir_next_in_program(at)) {
            visit(&analysis, at);
        }
    }
    return analysis.lanes;
}

struct ir_lanes ir_analyze_lanes(struct arena *arena, const struct ir_shader *shader,
                                 struct ir_lane_layout layout) {
    return analyze(arena, shader, layout, false);
}

struct ir_lanes ir_analyze_threadgroup(struct arena *arena, const struct ir_shader *shader,
                                       struct ir_lane_layout layout) {
    return analyze(arena, shader, layout, true);
}
