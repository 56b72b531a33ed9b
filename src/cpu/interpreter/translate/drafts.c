// Temporaries, constants, labels, and the lists of drafts.
#include "cpu/interpreter/translate/translator.h"

#include <string.h>

struct cpu_temporary *translator_temporary(struct cpu_translator *t, enum register_class class) {
    struct cpu_temporary *temporary = ARENA_NEW(t->arena, struct cpu_temporary);
    temporary->class = class;
    return temporary;
}

struct cpu_temporary *translator_temporary_like(struct cpu_translator *t, bool wide, bool uniform) {
    return translator_temporary(t, (uniform ? REGISTER_UNIFORM_32 : REGISTER_VARYING_32) + wide);
}

// Every operation is total, so it does no harm to compute one whose branch is never taken.
static bool belongs_in_prologue(const struct draft *draft) {
    bool is_invariant = draft->flags & DRAFT_HOISTABLE;
    for (uint32_t i = draft->result_count; i < draft->register_count; i++) {
        is_invariant &= draft->registers[i]->is_invariant;
    }
    return is_invariant;
}

void translator_add(struct cpu_translator *t, struct draft draft) {
    if (draft.register_count) {
        draft.registers =
            arena_copy(t->arena, draft.registers, draft.register_count * sizeof *draft.registers);
    }
    if (belongs_in_prologue(&draft)) {
        for (uint32_t i = 0; i < draft.result_count; i++) {
            draft.registers[i]->is_invariant = true;
        }
        ARRAY_PUSH(t->arena, &t->prologue, draft);
        return;
    }
    for (uint32_t i = draft.result_count; i < draft.register_count; i++) {
        draft.registers[i]->last_use = t->body.count;
    }
    draft.loop = t->loop;
    ARRAY_PUSH(t->arena, &t->body, draft);
}

struct cpu_temporary *translator_define(struct cpu_translator *t, struct draft draft) {
    for (uint32_t i = 0; i < draft.result_count; i++) {
        draft.registers[i]->has_one_definition = true;
        draft.registers[i]->definition = t->body.count;
    }
    translator_add(t, draft);
    return draft.result_count ? draft.registers[0] : NULL;
}

// ---- Labels and loops

struct label *translator_label(struct cpu_translator *t) {
    return ARENA_NEW(t->arena, struct label);
}

void translator_place(struct cpu_translator *t, struct label *label) {
    label->position = t->body.count;
}

void translator_jump(struct cpu_translator *t, const struct label *target) {
    translator_add(t, (struct draft){cpu_step_jump, .target = target});
}

struct label *translator_begin_loop(struct cpu_translator *t) {
    struct loop loop = {.start = t->body.count, .outer = t->loop};
    t->loop = arena_copy(t->arena, &loop, sizeof loop);
    struct label *header = translator_label(t);
    translator_place(t, header);
    return header;
}

void translator_end_loop(struct cpu_translator *t) {
    t->loop->end = t->body.count - 1;
    t->loop = t->loop->outer;
}

// ---- Constants

struct cpu_temporary *translator_constant(struct cpu_translator *t, enum ir_type type,
                                          uint64_t bits) {
    bool wide = is_wide_type(type);
    uint64_t key[] = {wide, bits & ir_type_mask(type)};
    struct map_entry *entry = map_insert(t->arena, &t->constants, key, sizeof key);
    if (!entry->value) {
        struct cpu_temporary *result = translator_temporary_like(t, wide, true);
        entry->value = translator_define(
            t,
            (struct draft){
                t->arithmetic_steps->constant[wide], {key[1]}, DRAFT_PURE, 1, REGISTERS(result)});
    }
    return entry->value;
}

struct cpu_temporary *translator_table(struct cpu_translator *t,
                                       const uint32_t values[IR_LANE_COUNT]) {
    size_t size = sizeof(uint32_t[IR_LANE_COUNT]);
    struct map_entry *entry = map_insert(t->arena, &t->constants, values, size);
    if (!entry->value) {
        struct cpu_temporary *result = translator_temporary(t, REGISTER_VARYING_32);
        entry->value = translator_define(
            t, (struct draft){t->lane_steps->read_table,
                              {.pointer = arena_copy(&t->bytecode->arena, values, size)},
                              DRAFT_PURE,
                              1,
                              REGISTERS(result)});
    }
    return entry->value;
}

struct cpu_temporary *translator_lane_number(struct cpu_translator *t, uint32_t keep,
                                             uint32_t flip) {
    uint32_t numbers[IR_LANE_COUNT];
    for (uint32_t lane = 0; lane < IR_LANE_COUNT; lane++) {
        numbers[lane] = (lane & keep) ^ flip;
    }
    return translator_table(t, numbers);
}

struct cpu_temporary *translator_value(struct cpu_translator *t, const struct ir_value *value) {
    if (value && ir_is_constant(value) && !t->values[value->id]) {
        t->values[value->id] = translator_constant(t, value->type, value->bits);
    }
    return value ? t->values[value->id] : NULL;
}

bool translator_is_uniform(const struct cpu_translator *t, const struct ir_value *value) {
    return ir_is_uniform(&t->lanes, value);
}

// ---- Moves

struct cpu_temporary *translator_varying(struct cpu_translator *t, struct cpu_temporary *value) {
    if (!is_uniform(value)) {
        return value;
    }
    struct cpu_temporary *result = translator_temporary_like(t, is_wide(value), false);
    return translator_define(t, (struct draft){t->arithmetic_steps->move[is_wide(value)].varying,
                                               .flags = DRAFT_PURE, .result_count = 1,
                                               REGISTERS(result, value)});
}

void translator_move(struct cpu_translator *t, struct cpu_temporary *to, struct cpu_temporary *from,
                     bool is_masked) {
    struct cpu_step_forms forms = t->arithmetic_steps->move[is_wide(to)];
    cpu_step_routine *whole = is_uniform(to) ? forms.uniform : forms.varying;
    translator_add(t,
                   (struct draft){is_masked ? t->arithmetic_steps->move_masked[is_wide(to)] : whole,
                                  .result_count = 1, REGISTERS(to, from)});
}
