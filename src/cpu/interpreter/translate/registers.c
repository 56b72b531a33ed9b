// Turns drafts into steps: drops those that nothing needs, gives each temporary a register, and
// lays the steps out. Each part is one walk over the drafts.
//
// Registers are allocated by linear scan. There is no limit to them, but the fewer a frame has, the
// more of it stays in the processor's first cache.
#include "cpu/interpreter/translate/translator.h"

static struct cpu_temporary *temporary_of(const struct draft *draft, uint32_t index) {
    struct cpu_temporary *temporary = draft->registers[index];
    return temporary->coalesced ? temporary->coalesced : temporary;
}

// ---- Dropping

static bool is_needed(const struct draft *draft) {
    bool needed = !(draft->flags & DRAFT_REMOVABLE);
    for (uint32_t i = 0; i < draft->result_count; i++) {
        needed |= draft->registers[i]->is_needed;
    }
    return needed;
}

// Most unneeded drafts compute pointers that an access has taken apart, or jump to the step that
// follows anyway.
static void drop_unneeded(draft_list *drafts) {
    uint32_t next_step = drafts->count;
    for (uint32_t position = drafts->count; position-- > 0;) {
        struct draft *draft = &drafts->items[position];
        bool falls_through = draft->run == cpu_step_jump && draft->target->position > position &&
                             draft->target->position <= next_step;
        draft->is_dropped = falls_through || !is_needed(draft);
        for (uint32_t i = draft->result_count; i < draft->register_count; i++) {
            draft->registers[i]->is_needed |= !draft->is_dropped;
        }
        next_step = draft->is_dropped || !draft->run ? next_step : position;
    }
}

// ---- Registers

struct allocator {
    struct cpu_translator *t;
    uint32_t frame_size;
    struct cpu_temporary **ending; // By position: the temporaries whose live ranges end there.
    ARRAY(uint32_t) free[REGISTER_CLASS_COUNT];
};

static uint32_t lane_size_of(const struct cpu_temporary *temporary) {
    return is_wide(temporary) ? sizeof(uint64_t) : sizeof(uint32_t);
}

static void allocate(struct allocator *allocator, struct cpu_temporary *temporary) {
    __typeof__(allocator->free[0]) *free = &allocator->free[temporary->class];
    if (free->count && !temporary->is_pinned) {
        temporary->offset = free->items[--free->count];
        return;
    }
    size_t chunk_lanes = allocator->t->bytecode->chunk_lanes;
    temporary->offset = allocator->frame_size;
    allocator->frame_size +=
        temporary->class == REGISTER_OBJECT
            ? align_up(sizeof(struct cpu_memory_object), chunk_lanes * sizeof(uint32_t))
            : lane_size_of(temporary) * (is_uniform(temporary) ? chunk_lanes : IR_LANE_COUNT);
}

// A temporary that is defined before a loop and used inside it must stay live for the whole loop.
static void extend_live_range(struct cpu_temporary *temporary, uint32_t position,
                              const struct loop *loop) {
    if (!temporary->is_placed) {
        temporary->is_placed = true;
        temporary->start = position;
    }
    for (; loop && loop->start > temporary->start; loop = loop->outer) {
        position = loop->end;
    }
    temporary->end = MAXIMUM(temporary->end, position);
}

static void find_live_ranges(const draft_list *body) {
    for (uint32_t position = 0; position < body->count; position++) {
        const struct draft *draft = &body->items[position];
        for (uint32_t i = 0; i < draft->register_count && !draft->is_dropped; i++) {
            extend_live_range(temporary_of(draft, i), position, draft->loop);
        }
    }
}

static void release_ended(struct allocator *allocator, uint32_t position) {
    for (struct cpu_temporary **ended = &allocator->ending[position]; *ended;
         *ended = (*ended)->next_to_end) {
        if (!(*ended)->is_pinned) {
            ARRAY_PUSH(allocator->t->arena, &allocator->free[(*ended)->class], (*ended)->offset);
        }
    }
}

static void allocate_in_body(struct allocator *allocator, const draft_list *body) {
    allocator->ending = ARENA_ARRAY(allocator->t->arena, struct cpu_temporary *, body->count);
    for (uint32_t position = 0; position < body->count; position++) {
        const struct draft *draft = &body->items[position];
        if (draft->flags & DRAFT_IN_PLACE) {
            release_ended(allocator, position);
        }
        for (uint32_t i = 0; i < draft->register_count && !draft->is_dropped; i++) {
            struct cpu_temporary *temporary = temporary_of(draft, i);
            if (!temporary->offset) {
                allocate(allocator, temporary);
                temporary->next_to_end = allocator->ending[temporary->end];
                allocator->ending[temporary->end] = temporary;
            }
        }
        release_ended(allocator, position);
        // A function overwrites its registers whenever it is called, so later code must not reuse
        // them.
        for (int i = 0; draft->run == cpu_step_return && i < REGISTER_CLASS_COUNT; i++) {
            allocator->free[i].count = 0;
        }
    }
}

static void allocate_registers(struct cpu_translator *t) {
    struct allocator allocator = {t, sizeof(struct cpu_frame)};
    ARRAY_FOR_EACH(draft, &t->prologue) {
        for (uint32_t i = 0; i < draft->result_count && !draft->is_dropped; i++) {
            allocate(&allocator, draft->registers[i]);
        }
    }
    struct cpu_bytecode *bytecode = t->bytecode;
    bytecode->prologue_size = allocator.frame_size;
    find_live_ranges(&t->body);
    allocate_in_body(&allocator, &t->body);
    bytecode->thread_memory = align_up(allocator.frame_size, 64);
    bytecode->frame_size = bytecode->thread_memory + t->program->thread_memory_size * IR_LANE_COUNT;
}

// ---- Laying out

static bool becomes_step(const struct draft *draft) {
    return draft->run && !draft->is_dropped;
}

static void write_step(struct cpu_step *step, const struct draft *draft, const draft_list *drafts,
                       uint32_t chunk_lanes) {
    *step = (struct cpu_step){draft->run, draft->immediate};
    if (draft->target) {
        step->immediate.jump.distance =
            (int32_t)(drafts->items[draft->target->position].offset - draft->offset);
    }
    for (uint32_t i = 0; i < draft->register_count; i++) {
        const struct cpu_temporary *temporary = temporary_of(draft, i);
        uint32_t lane_size = lane_size_of(temporary);
        step->registers[i] = (struct cpu_register){
            temporary->offset, is_uniform(temporary) ? 0 : lane_size * chunk_lanes, lane_size};
    }
}

static const struct cpu_step *lay_out(struct cpu_bytecode *bytecode, const draft_list *drafts) {
    uint32_t size = 0;
    ARRAY_FOR_EACH(draft, drafts) {
        draft->offset = size;
        if (becomes_step(draft)) {
            size += sizeof(struct cpu_step) + draft->register_count * sizeof(struct cpu_register);
        }
    }
    char *steps = arena_allocate(&bytecode->arena, 1, size);
    ARRAY_FOR_EACH(draft, drafts) {
        if (becomes_step(draft)) {
            write_step((struct cpu_step *)(steps + draft->offset), draft, drafts,
                       bytecode->chunk_lanes);
        }
    }
    return (const struct cpu_step *)steps;
}

void translator_finish(struct cpu_translator *t) {
    ARRAY_PUSH(t->arena, &t->prologue, (struct draft){cpu_step_end});
    ARRAY_PUSH(t->arena, &t->body, (struct draft){cpu_step_end});
    drop_unneeded(&t->body);
    drop_unneeded(&t->prologue);
    allocate_registers(t);
    t->bytecode->prologue = lay_out(t->bytecode, &t->prologue);
    t->bytecode->body = lay_out(t->bytecode, &t->body);
}
