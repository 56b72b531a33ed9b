#include "model_memory.h"

#include <string.h>

enum {
    SEVERAL = UINT16_MAX, // As a thread, a group, or a kind of atomic.
};

// The accesses of one kind that a later one may race with.
struct touch {
    uint16_t thread; // 0 if there was none.
    uint16_t group;
    uint16_t epoch;
};

struct history {
    struct touch read, write, atomic;
    uint16_t atomic_kind;
};

// Thread memory has a copy for each thread of a threadgroup.
static size_t bytes_for(const struct program *program, const struct object *object) {
    return (size_t)object->size * (object->space == THREAD ? volume_of(program->group_size) : 1);
}

static bool can_race(const struct object *object) {
    return object->space == DEVICE || object->space == THREADGROUP;
}

struct memory memory_create(struct arena *arena, const struct program *program,
                            struct outcome *outcome) {
    uint32_t count = program->objects.count;
    struct memory memory = {program, outcome, ARENA_ARRAY(arena, struct history *, count)};
    outcome->contents = ARENA_ARRAY(arena, uint8_t *, count);
    for (uint32_t i = 0; i < count; i++) {
        const struct object *object = program->objects.items[i];
        outcome->contents[i] = object->contents
                                   ? arena_copy(arena, object->contents, object->size)
                                   : ARENA_ARRAY(arena, uint8_t, bytes_for(program, object));
        memory.histories[i] =
            can_race(object) ? ARENA_ARRAY(arena, struct history, object->size) : NULL;
    }
    return memory;
}

void memory_begin_threadgroup(struct memory *memory) {
    ARRAY_FOR_EACH(entry, &memory->program->objects) {
        const struct object *object = *entry;
        if (object->space == THREAD) {
            memset(memory->outcome->contents[object->id], 0, bytes_for(memory->program, object));
        } else if (object->space == THREADGROUP) {
            memset(memory->histories[object->id], 0, object->size * sizeof(struct history));
        }
    }
}

static void require(struct memory *memory, bool condition) {
    memory->outcome->is_defined &= condition;
}

bool memory_reaches(struct memory *memory, struct address address, struct element element,
                    bool is_whole, bool is_write) {
    const struct object *object = address.object;
    int64_t first = -(int64_t)object->skipped;
    int64_t end = address.offset + (int64_t)element.count * scalars[element.type].size;
    require(memory, address.offset % alignment_of(element) == 0);
    if (address.offset >= 0 && end <= object->size) {
        return true;
    }
    if (address.offset >= first && end <= object->size) {
        require(memory, !is_write && end <= 0); // The zeros of a large buffer are only read.
        return false;
    }
    bool is_all_outside = end <= first || address.offset >= object->size;
    require(memory, is_all_outside || (is_whole && element.form != RECORD));
    memory->outcome->strays = true;
    memory->outcome->loses_stores |= is_write && object->space == DEVICE;
    return false;
}

// ---- Races

static bool comes_before(struct touch touch, const struct accessor *accessor, enum space space) {
    return touch.thread == 0 || touch.thread == accessor->thread ||
           (touch.group == accessor->group && touch.epoch < accessor->epochs[space]);
}

static void add_touch(struct touch *touch, const struct accessor *accessor, enum space space) {
    bool replaces = comes_before(*touch, accessor, space);
    touch->thread = replaces ? accessor->thread : SEVERAL;
    touch->group = replaces || touch->group == accessor->group ? accessor->group : SEVERAL;
    touch->epoch = accessor->epochs[space];
}

static uint8_t *bytes_at(struct memory *memory, const struct accessor *accessor,
                         struct address address) {
    const struct object *object = address.object;
    size_t copy = object->space == THREAD ? accessor->local_index : 0;
    return memory->outcome->contents[object->id] + copy * object->size + address.offset;
}

static struct history *history_at(struct memory *memory, struct address address) {
    return memory->histories[address.object->id] + address.offset;
}

// Threadgroup memory holds nothing certain until it is written.
static bool can_be_read(const struct history *history, const struct accessor *accessor,
                        enum space space) {
    return comes_before(history->write, accessor, space) &&
           (space != THREADGROUP || history->write.thread);
}

static uint64_t peek(const uint8_t *bytes, enum scalar type) {
    uint64_t bits = 0;
    memcpy(&bits, bytes, scalars[type].size);
    return wrap(type, bits);
}

uint64_t memory_read(struct memory *memory, const struct accessor *accessor, struct address address,
                     enum scalar type) {
    enum space space = address.object->space;
    for (uint32_t i = 0; i < scalars[type].size && can_race(address.object); i++) {
        struct history *history = history_at(memory, address) + i;
        require(memory, can_be_read(history, accessor, space) &&
                            comes_before(history->atomic, accessor, space));
        add_touch(&history->read, accessor, space);
    }
    uint64_t value = peek(bytes_at(memory, accessor, address), type);
    require(memory, is_portable(type, value));
    return value;
}

void memory_write(struct memory *memory, const struct accessor *accessor, struct address address,
                  enum scalar type, uint64_t value) {
    enum space space = address.object->space;
    uint8_t *bytes = bytes_at(memory, accessor, address);
    // Threads may all store one value in a buffer, as they do for a flag.
    bool agrees = space == DEVICE && peek(bytes, type) == value;
    for (uint32_t i = 0; i < scalars[type].size && can_race(address.object); i++) {
        struct history *history = history_at(memory, address) + i;
        require(memory, (agrees || comes_before(history->write, accessor, space)) &&
                            comes_before(history->read, accessor, space) &&
                            comes_before(history->atomic, accessor, space));
        add_touch(&history->write, accessor, space);
    }
    memcpy(bytes, &value, scalars[type].size);
}

void memory_accumulate(struct memory *memory, const struct accessor *accessor,
                       struct address address, const struct statement *atomic, uint64_t operand) {
    enum space space = address.object->space;
    enum scalar type = atomic->values[0]->type;
    uint16_t kind = atomic->operation * SCALAR_COUNT + type;
    for (uint32_t i = 0; i < scalars[type].size; i++) {
        struct history *history = history_at(memory, address) + i;
        bool commutes = !history->atomic.thread || history->atomic_kind == kind;
        require(memory, can_be_read(history, accessor, space) &&
                            comes_before(history->read, accessor, space) &&
                            (commutes || comes_before(history->atomic, accessor, space)));
        history->atomic_kind = commutes ? kind : SEVERAL;
        add_touch(&history->atomic, accessor, space);
    }
    uint8_t *bytes = bytes_at(memory, accessor, address);
    uint64_t result = 0;
    compute(atomic->operation, type, (uint64_t[3]){peek(bytes, type), operand}, &result);
    memcpy(bytes, &result, scalars[type].size);
}
